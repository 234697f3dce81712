import { appendFileSync, existsSync, openSync, readFileSync, statSync, truncateSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { definePlugin, defineSink, field, rejectEvents, sleep, z } from "@millrace/core";
import { describe, expect, test } from "vitest";
import { checkSink } from "./sink.ts";

const linesOf = (batch) => Array.from(batch, ({ body }) => `${body}\n`).join("");

/** Appends to one file, and at a start cuts off what will come again. */
const soundSink = (path) => ({
  start({ state = 0, willReplay }) {
    appendFileSync(path, "");
    if (willReplay) truncateSync(path, state);
  },
  write(batch) {
    if (existsSync(`${path}.down`)) throw new Error("the destination is down");
    appendFileSync(path, linesOf(batch));
  },
  sync: async () => statSync(path).size,
});

function check(flaw, options = {}) {
  const sink = defineSink({
    type: "sample",
    config: z.object({ path: field.path() }),
    create: ({ path }) => ({ ...soundSink(path), ...flaw(path, soundSink(path)) }),
  });
  return checkSink({
    plugin: definePlugin({ components: [sink] }),
    type: "sample",
    guarantee: "exactly-once",
    config: ({ directory }) => ({ path: `${directory}/out` }),
    delivered: ({ directory }) => readFileSync(`${directory}/out`, "utf8"),
    outage: async ({ directory }) => {
      await writeFile(`${directory}/out.down`, "");
      return () => rm(`${directory}/out.down`);
    },
    ...options,
  });
}

describe.concurrent("a sink", () => {
  test("that is sound passes every rule", async () => {
    expect(await check(() => ({}))).toHaveLength(7);
  });

  test("with a bad config gets the config's error", async () => {
    await expect(check(() => ({}), { config: {} })).rejects.toThrow(/path/);
  });

  test("that never ends a write is named, and does not hang the test", async () => {
    const stuck = { write: () => new Promise(() => {}) };
    await expect(check(() => stuck, { timeoutMs: 300 })).rejects.toThrow("- ends a write that is aborted: ");
  });

  test("that repeats events passes only as at-least-once", async () => {
    const flaw = (path) => ({ start: () => appendFileSync(path, "") });
    await expect(check(flaw)).rejects.toThrow(/loses nothing through failures: .* repeated/);
    expect(await check(flaw, { guarantee: "at-least-once" })).toHaveLength(7);
  });

  test.each([
    [
      "drops the last event of a batch",
      (_, sound) => ({ write: (batch) => sound.write(batch.slice(0, batch.length - 1)) }),
      /has delivered what is committed: 1 of 1 events were lost \(0\)/,
    ],
    [
      "holds events back until it is closed",
      (path) => {
        let held = "";
        return { write: (batch) => void (held += linesOf(batch)), close: () => appendFileSync(path, held) };
      },
      /has delivered what is committed: .* lost/,
    ],
    [
      "swallows errors",
      (_, sound) => ({ write: (batch) => (async () => sound.write(batch))().catch(() => {}) }),
      /loses nothing through an outage: .* lost/,
    ],
    [
      "takes an outage for bad events",
      (_, sound) => ({
        write: (batch) =>
          (async () => sound.write(batch))().catch(() => {
            throw rejectEvents("refused", { rows: Array.from(batch, (__, row) => row) });
          }),
      }),
      /loses nothing through an outage: it rejected good events: refused/,
    ],
    [
      "cuts what will not come again",
      (_, sound) => ({ start: ({ state }) => sound.start({ state, willReplay: true }) }),
      /keeps what will not come again: .* lost/,
    ],
    [
      "writes after it is closed",
      (_, sound) => ({ write: (batch) => sleep(1).then(() => sound.write(batch)) }),
      /ends a write that is aborted: it wrote after close/,
    ],
    [
      "cannot be closed before it starts",
      (_, sound) => {
        let connection;
        return {
          start: (recovery) => sound.start((connection = recovery)),
          close: () => connection.state,
        };
      },
      /closes at any time: close before start failed/,
    ],
    [
      "leaves a timer running",
      () => ({ finish: () => void setInterval(() => {}, 60_000) }),
      /leaves no handle open: a timer/,
    ],
  ])("that %s fails", async (_, flaw, message) => {
    await expect(check(flaw)).rejects.toThrow(message);
  });

  test.runIf(process.platform === "linux")("that leaves a file open fails", async () => {
    const flaw = (path) => ({ finish: () => void openSync(path, "r") });
    await expect(check(flaw)).rejects.toThrow(/leaves no handle open: the file .*out/);
  });
});

test("a sink is given the sequence of what it writes", async () => {
  const sequences = [];
  await check((_, sound) => ({
    write(batch, _signal, sequence) {
      if (sequence) sequences.push(sequence);
      sound.write(batch);
    },
  }));
  expect(sequences).not.toEqual([]);
}, 60_000);
