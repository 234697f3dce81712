import { once } from "node:events";
import { appendFileSync, readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { text } from "node:stream/consumers";
import { Batch, definePlugin, defineSource, field, sleep, z } from "@millrace/core";
import { describe, expect, test } from "vitest";
import { checkSource } from "./source.ts";

const batchOf = (bodies) => Batch.from(bodies.map((body) => ({ body })));

function check(spec, options) {
  const source = defineSource({ type: "sample", config: z.object({}), ...spec });
  return checkSource({
    plugin: definePlugin({ components: [source] }),
    type: "sample",
    send: null,
    ...options,
  });
}

/** Takes the words of each connection as a batch, and answers by closing it. */
function checkListener({ answersEarly = false, shedsLoad = false, staysOpen = false }) {
  const create = ({ port }, { emit }) => {
    const server = createServer({ allowHalfOpen: true }, (socket) => {
      let words = "";
      socket.on("data", (chunk) => (words += chunk));
      socket.on("end", async () => {
        const { accepted } = emit(batchOf(words.split(" ").slice(0, shedsLoad ? 100 : undefined)));
        if (!answersEarly) await accepted;
        socket.end();
      });
    });
    let listening;
    return {
      start: () => (listening = once(server.listen(port, "127.0.0.1"), "listening")),
      async stop() {
        await listening;
        server.close();
        if (staysOpen) createServer().listen(0, "127.0.0.1");
      },
    };
  };
  return check(
    { config: z.object({ port: field.integer() }), create },
    {
      config: ({ port }) => ({ port }),
      acknowledges: true,
      send: (texts, { port }) => text(connect(port, "127.0.0.1").end(texts.join(" "))),
      ...(shedsLoad && { timeoutMs: 2000 }),
    },
  );
}

/** Reads a file of lines, and knows its place by their count. */
function checkReader({ resumesAt }, options = {}) {
  const create = ({ path }, { openStreams }) => {
    const lines = () => readFileSync(path, { encoding: "utf8", flag: "a+" }).split("\n").slice(0, -1);
    let stream;
    return {
      backoff: { stepMs: 5, maxMs: 5 },
      async open() {
        const streams = await openStreams();
        [stream] = streams;
        if (resumesAt !== "checkpoint") stream?.end();
        if (!stream || resumesAt !== "checkpoint")
          stream = streams.create({ position: resumesAt === "end" ? lines().length : 0, mark: null });
      },
      async poll() {
        const { position } = stream;
        const fresh = lines().slice(position);
        const ends = Float64Array.from(fresh, (_, row) => position + row + 1);
        if (fresh.length > 0) await stream.emit(batchOf(fresh), ends, { position: ends.at(-1), mark: null });
        return fresh.length > 0;
      },
    };
  };
  return check(
    { config: z.object({ path: field.path() }), replays: true, create },
    {
      config: ({ directory }) => ({ path: `${directory}/in` }),
      send: (texts, { directory }) => appendFileSync(`${directory}/in`, `${texts.join("\n")}\n`),
      ...options,
    },
  );
}

const checkGenerator = (flaw, options) =>
  check(
    { create: (_, context) => ({ start: () => void context.emit(batchOf(["tick"])), ...flaw(context) }) },
    options,
  );

describe.concurrent("a source", () => {
  test("that is sound passes, with the rules that apply to it", async () => {
    const rules = await Promise.all([
      checkListener({}),
      checkReader({ resumesAt: "checkpoint" }),
      checkGenerator(() => ({})),
    ]);
    expect(rules.map(({ length }) => length)).toEqual([7, 7, 4]);
  });

  test.each([
    [
      "answers before its events are stored",
      () => checkListener({ answersEarly: true }),
      /acknowledges only what is stored: it acknowledged/,
    ],
    [
      "drops the end of a burst",
      () => checkListener({ shedsLoad: true }),
      /- loses nothing while its channel is stuck: /,
    ],
    ["leaves a server listening", () => checkListener({ staysOpen: true }), /no handle open: a TCP server/],
    [
      "starts over at each start",
      () => checkReader({ resumesAt: "start" }),
      /loses nothing through restarts: .* repeated/,
    ],
    [
      "skips what it had read and not stored",
      () => checkReader({ resumesAt: "end" }, { timeoutMs: 2000 }),
      /- emits again what was not stored: /,
    ],
    [
      "emits after its stop",
      () => checkGenerator(({ emit }) => ({ close: () => void emit(batchOf(["late"])) })),
      /emits only between start and stop: it emitted after stop/,
    ],
    [
      "cannot close unless it opened",
      () =>
        checkGenerator(() => {
          let file;
          return { open: async () => void (file = {}), close: () => file.path };
        }),
      /stops and closes however far it got: close failed/,
    ],
    [
      "sleeps through an abort",
      () => checkGenerator(() => ({ poll: () => sleep(3000).then(() => false) }), { timeoutMs: 300 }),
      /- emits only between start and stop: .* within 300 ms/,
    ],
  ])("that %s fails", async (_, run, message) => {
    await expect(run()).rejects.toThrow(message);
  });
});
