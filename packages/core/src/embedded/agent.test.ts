import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import {
  Batch,
  defineChannel,
  definePlugin,
  defineSink,
  EmbeddedAgent,
  field,
  memoryStore,
  sleep,
  z,
} from "../index.ts";

function setUp() {
  const stateDirectory = mkdtempSync(join(tmpdir(), "millrace-embedded-"));
  const agents = [];
  onTestFinished(async () => {
    for (const agent of agents) await agent.stop({ drainMs: 0 });
    rmSync(stateDirectory, { recursive: true });
  });
  const seen = { batches: [], logs: [], config: undefined, isDown: false };
  const channel = defineChannel({
    type: "queue",
    config: z.object({ capacity: field.integer({ min: 1 }).default(100_000) }),
    create: ({ capacity }) => memoryStore({ events: capacity, bytes: Infinity, keepAliveMs: 10 }),
  });
  const sink = defineSink({
    type: "keep",
    config: z.object({
      text: field.text().optional(),
      word: field.word().optional(),
      regex: field.regex().optional(),
    }),
    create: (config) => ({
      write(batch) {
        if (seen.isDown) throw new Error("down");
        seen.config = config;
        seen.batches.push(batch);
      },
    }),
  });
  const start = async (settings = {}) => {
    const agent = await EmbeddedAgent.start({
      plugins: [definePlugin({ components: [channel, sink] })],
      stateDirectory,
      log: (level, _, message) => seen.logs.push(`${level} ${message}`),
      channels: { c: { type: "queue" } },
      sinks: { k: { type: "keep", channel: "c" } },
      ...settings,
    });
    agents.push(agent);
    return agent;
  };
  const events = () => seen.batches.flatMap((batch) => [...batch]);
  return { seen, start, events, bodies: () => events().map(({ body }) => String(body)) };
}

const numbers = (length) => Array.from({ length }, (_, index) => String(index));

test("concurrent puts share batches, keep their order and are taken in by a stop", async () => {
  const { start, seen, bodies } = setUp();
  const agent = await start();
  const puts = numbers(10_000).map((text) => agent.put(text === "77" ? Batch.from([{ body: text }]) : text));
  expect(await agent.stop()).toEqual({ lostEvents: 0 });
  await Promise.all(puts);
  expect(bodies()).toEqual(numbers(10_000));
  expect(seen.batches.length).toBeLessThan(10);
  await expect(agent.put("late")).rejects.toThrow("was stopped");
});

test("a put waits while the channel is full", async () => {
  const { start, seen, bodies } = setUp();
  seen.isDown = true;
  const agent = await start({ channels: { c: { type: "queue", capacity: 2 } } });
  await agent.put(["0", "1"]);
  const put = agent.put("2").then(() => "accepted");
  expect(await Promise.race([put, sleep(100)])).toBeUndefined();
  seen.isDown = false;
  await put;
  await vi.waitFor(() => expect(bodies()).toEqual(numbers(3)));
});

test("what a stop could not deliver arrives after the next start", async () => {
  const { start, seen, bodies } = setUp();
  const channels = { c: { type: "queue", capacity: 2 } };
  seen.isDown = true;
  const first = await start({ channels });
  const put = first.put(numbers(5));
  await first.stop({ drainMs: 0 });
  await put;
  seen.isDown = false;
  await start({ channels });
  await vi.waitFor(() => expect(bodies()).toEqual(numbers(5)));
});

test("events are copied at once, and a bad one fails only its own put", async () => {
  const { start, events } = setUp();
  const agent = await start();
  const event = { body: Buffer.from("a"), headers: JSON.parse('{"__proto__":"x"}') };
  const good = agent.put(event);
  event.body.fill("b");
  event.headers.later = "y";
  await expect(agent.put({ body: "c", headers: { n: 1 } })).rejects.toThrow("header n must be text");
  await expect(agent.put([{ body: 1 }])).rejects.toThrow("text or bytes");
  await good;
  await agent.stop();
  expect(events().map(({ body, headers }) => [String(body), Object.entries(headers)])).toEqual([
    ["a", [["__proto__", "x"]]],
  ]);
});

test("puts that each bring a new header name take linear memory", async () => {
  const { start, seen, events } = setUp();
  const agent = await start();
  await agent.put(numbers(3000).map((name) => ({ body: name, headers: { [name]: "v" } })));
  await agent.stop();
  expect(events().map(({ headers }) => Object.keys(headers).join())).toEqual(numbers(3000));
  expect(seen.batches.reduce((cells, batch) => cells + batch.length * batch.headers.size, 0)).toBeLessThan(
    300_000,
  );
});

test("text in the settings is literal", async () => {
  const { start, seen } = setUp();
  const text = " a\\tb # ${env:HOME} $${x}\n\uFFFD ";
  const agent = await start({
    sinks: { k: { type: "keep", channel: "c", text, word: "a#b", regex: String.raw`\d+` } },
  });
  await agent.put("x");
  await agent.stop();
  expect(seen.config).toMatchObject({ text, word: "a#b" });
  expect(seen.logs.filter((line) => line.startsWith("warn"))).toEqual([]);
});

test("interceptors, selectors and sink groups are wired from objects", async () => {
  const { start, bodies } = setUp();
  const agent = await start({
    input: {
      interceptors: {
        level: { type: "regex_extractor", regex: String.raw`^(\d)`, serializers: { s: { name: "n" } } },
      },
      selector: { type: "multiplexing", header: "n", "mapping.1": ["c", "d"], default: ["c"] },
    },
    channels: { c: { type: "queue" }, d: { type: "queue" } },
    sinks: {
      k: { type: "keep", channel: "c" },
      l: { type: "keep", channel: "d" },
      m: { type: "keep", channel: "d" },
    },
    sinkgroups: { g: { sinks: ["l", "m"], processor: { type: "load_balance" } } },
  });
  await agent.put(["1", "2"]);
  await agent.stop();
  expect(bodies().toSorted((a, b) => a - b)).toEqual(["1", "1", "2"]);
});

test("wrong settings are reported together, and a state directory has one agent", async () => {
  const { start } = setUp();
  await expect(
    start({ channels: { c: { type: "queue", capacity: 0 } }, sinks: { k: { type: "kep", channel: "c" } } }),
  ).rejects.toThrow(/(?=.*capacity = 0: must be at least 1)(?=.*"kep")/s);
  await expect(start({ channels: { "a.b": { type: "queue" } } })).rejects.toThrow("no blank, comma or dot");
  await start();
  await expect(start()).rejects.toThrow("millrace-embedded-");
});
