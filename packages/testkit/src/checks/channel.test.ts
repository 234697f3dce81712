import { BatchLog, defineChannel, definePlugin, memoryStore, z } from "@millrace/core";
import { describe, expect, test } from "vitest";
import { checkChannel } from "./channel.ts";

const limits = { events: 1000, bytes: Infinity, keepAliveMs: 3000 };

function diskStore({ stateDirectory, log }) {
  const batches = new BatchLog({ directories: [stateDirectory], segmentBytes: 1 << 20, log });
  return {
    durable: true,
    limits,
    open: () => batches.open(),
    append: (entries) => batches.append(entries),
    read: (from) => batches.read(from),
    release: (before) => batches.release(before),
    close: () => batches.close(),
  };
}

function check(createSound, flaw) {
  const create = (_, context) => {
    const sound = createSound(context);
    return { ...sound, ...flaw(sound) };
  };
  const channel = defineChannel({ type: "sample", config: z.object({}), create });
  return checkChannel({ plugin: definePlugin({ components: [channel] }), type: "sample" });
}

const inMemory = () => memoryStore(limits);
const changing = (change) => (sound) => ({ append: (entries) => sound.append(entries.map(change)) });

describe.concurrent("a channel", () => {
  test("that is sound passes every rule", async () => {
    expect(await check(diskStore, () => ({}))).toHaveLength(6);
  });

  test.each([
    [
      "forgets what was read once",
      inMemory,
      (sound) => ({
        read(from) {
          const [entry] = sound.read(from);
          if (entry) sound.release(entry.first + entry.batch.length);
          return entry ? [entry] : [];
        },
      }),
      /agrees with a model.*with seed 1, .*\n[^]*keeps its events through a stop: .* lost/,
    ],
    [
      "stores a batch backwards",
      inMemory,
      changing((entry) => ({
        ...entry,
        batch: entry.batch.select(Array.from(entry.batch, (_, row) => row).toReversed()),
      })),
      /gives rolled-back events again in order: .* out of order/,
    ],
    [
      "releases an entry that is partly wanted",
      inMemory,
      (sound) => ({ release: (before) => sound.release(before + 1) }),
      /agrees with a model under random actions: .*read\(\d+\)/,
    ],
    ["drops notes", inMemory, changing((entry) => ({ ...entry, note: undefined })), /with another note/],
    [
      "drops an empty header",
      inMemory,
      changing((entry) => ({ ...entry, batch: entry.batch.withHeader("empty", undefined) })),
      /with other bodies or headers/,
    ],
    [
      "writes to disk only when it closes",
      diskStore,
      (sound) => {
        const held = [];
        return {
          append: (entries) => void held.push(...entries),
          async read(from) {
            const stored = await sound.read(from);
            return stored.length > 0
              ? stored
              : held.filter(({ first, batch }) => first + batch.length > from);
          },
          release: () => {},
          close: async () => {
            if (held.length > 0) await sound.append(held);
            await sound.close();
          },
        };
      },
      /keeps safe events through a crash: 60 of 80 events were lost/,
    ],
  ])("that %s fails", async (_, createSound, flaw, message) => {
    await expect(check(createSound, flaw)).rejects.toThrow(message);
  });
});
