import { Batch, Column, definePlugin, definerOf, z } from "@millrace/core";
import { expect, test } from "vitest";
import {
  checkConfigFilter,
  checkDeserializer,
  checkHttpHandler,
  checkInterceptor,
  checkSelector,
  checkSerializer,
  checkSinkProcessor,
} from "../index.ts";

const sample = (kind, create) => ({
  type: "sample",
  plugin: definePlugin({ components: [definerOf(kind)({ type: "sample", config: z.object({}), create })] }),
});

test.each([
  ["rebuilds the batch", (batch) => Batch.from(batch), /accounts for every event: .* lost the origin/],
  ["drops events unasked", (batch) => batch.filter((row) => row !== 3), /it dropped 1 of 60 events/],
  ["changes bodies in place", (batch) => (batch.body(0).fill(0), batch), /leaves its input as it was: /],
  ["reorders events", (batch) => batch.select([batch.length - 1, 0]), /it reordered events/],
  [
    "passes what it rejects",
    (batch, reject) => (reject([0], "bad"), batch),
    /passed an event that it rejected/,
  ],
  [
    "judges a batch by its first event",
    (batch) => (batch.body(0).at(-1) % 2 ? batch.withHeader("odd", "true") : batch),
    /treats events alike however they are batched: in batches of 1/,
  ],
])("an interceptor that %s fails", async (_, intercept, message) => {
  await expect(checkInterceptor(sample("interceptor", () => ({ intercept })))).rejects.toThrow(message);
});

test("an interceptor that one bad event spoils fails", async () => {
  const create = () => {
    let isSpoiled = false;
    return { intercept: (batch) => batch.filter((row) => !(isSpoiled ||= batch.body(row).length === 0)) };
  };
  await expect(checkInterceptor(sample("interceptor", create))).rejects.toMatchObject({
    name: "ConformanceError",
    broken: [{ rule: "goes on after awkward events and a new start" }],
  });
});

const to = (channel, batch) => ({ channel, batch, optional: false });

test.each([
  ["drops an event", false, (batch) => [to("c1", batch.slice(1))], /1 of 65 events were lost/],
  ["routes an event twice", false, (batch) => [to("c1", batch), to("c1", batch)], /gave c1 an event twice/],
  ["only says that it replicates", true, (batch) => [to("c1", batch)], /gave c2 only some/],
  ["waits for an undeclared channel", false, (batch) => [to("c3", batch)], /routes only as it declares: /],
])("a selector that %s fails", async (_, replicates, routesOf, message) => {
  const route = (batch) => ({ routes: routesOf(batch) });
  const create = () => ({ replicates, required: ["c1", "c2"], optional: [], route });
  await expect(checkSelector(sample("selector", create))).rejects.toThrow(message);
});

test.each([
  ["waits for a sink that is down", { choose: () => "k1" }, /it chose k1 with k1 down, k2 ready/],
  [
    "rests a sink for ever",
    { choose: () => "k1", restMs: (_, failures) => 2 ** failures },
    /after 40 failures/,
  ],
])("a sink processor that %s fails", async (_, processor, message) => {
  await expect(checkSinkProcessor(sample("sink_processor", () => processor))).rejects.toThrow(message);
});

const reused = Buffer.alloc(4096);

test.each([
  ["writes a slice's whole buffer", { serialize: ({ bodies }) => [bodies.data] }, /were repeated/],
  [
    "reuses its buffer",
    { serialize: (batch) => [reused.subarray(0, Column.concat([batch.bodies]).data.copy(reused))] },
    /writes every event once and in order: /,
  ],
  [
    "omits its terminator",
    { terminator: 10, serialize: (batch) => Array.from(batch, ({ body }) => body) },
    /does not end with the byte 10/,
  ],
])("a serializer that %s fails", async (_, serializer, message) => {
  await expect(checkSerializer(sample("serializer", () => serializer))).rejects.toThrow(message);
});

function checkWords({ takesTornWord = false, endsAt = (end) => end }) {
  async function* read(input, { position }) {
    const text = String(await input.read(position, Infinity));
    for (const { 0: body, index } of text.matchAll(takesTornWord ? /\S+ ?/g : /\S+ /g)) {
      const end = position + index + body.length;
      yield {
        batch: Batch.from([{ body }]),
        ends: Float64Array.of(endsAt(end, position)),
        next: { position: end },
      };
    }
  }
  return checkDeserializer({
    ...sample("deserializer", () => ({ read })),
    file: (texts) => `${texts.join(" ")} `,
  });
}

test("a deserializer that is sound passes", async () => {
  expect(await checkWords({})).toHaveLength(3);
});

test.each([
  ["emits a record that is still being written", { takesTornWord: true }, /differ after a first read of/],
  ["counts ends from where it resumed", { endsAt: (end, from) => end - from }, /past the previous cursor/],
])("a deserializer that %s fails", async (_, flaw, message) => {
  await expect(checkWords(flaw)).rejects.toThrow(message);
});

const batchOf = (texts) => Batch.from(texts.map((body) => ({ body })));
const shared = [];

test.each([
  ["drops an event", (texts) => [batchOf(texts.slice(1))], /3 of 28 events were lost/],
  ["shares its result between requests", (texts) => ((shared[0] = batchOf(texts)), shared), /were lost/],
  ["lets its parser's error out", (texts) => [batchOf(texts)], /an empty body failed.*answered with 500/],
])("an HTTP handler that %s fails", async (_, batchesOf, message) => {
  const create = () => ({ events: ({ body }) => batchesOf(JSON.parse(body)) });
  const request = (texts) => ({ body: JSON.stringify(texts) });
  await expect(checkHttpHandler({ ...sample("http_handler", create), request })).rejects.toThrow(message);
});

const values = { USER_NAME: "alice", PASSWORD: "s3cret é" };

test.each([
  ["env", {}],
  ["external", { command: "printenv" }],
])("the %s config filter passes", async (type, config) => {
  const env = { ...values, PATH: process.env.PATH };
  expect(await checkConfigFilter({ type, config, env, values })).toHaveLength(3);
});

function tellAll(key) {
  if (Object.hasOwn(values, key)) return values[key];
  throw new Error(`no ${key} in ${JSON.stringify(values)}`);
}

test.each([
  ["cuts a value short", (key) => values[key]?.split?.(" ")[0], /another value for PASSWORD/],
  ["reads inherited keys", (key) => values[key], /gave a value for constructor/],
  ["quotes secrets in an error", tellAll, /its error holds a value/],
])("a config filter that %s fails", async (_, lookUp, message) => {
  await expect(checkConfigFilter({ ...sample("config_filter", () => ({ lookUp })), values })).rejects.toThrow(
    message,
  );
});
