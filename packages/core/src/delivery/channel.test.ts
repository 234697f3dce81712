import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { Batch } from "../events/batch.ts";
import { Monitor } from "../runtime/monitor.ts";
import { recoverChannel } from "./channel-recovery.ts";
import { Channel } from "./channel.ts";
import { memoryStore } from "./memory-store.ts";
import { SavingStore } from "./saving-store.ts";
import { Condition, sleep } from "../util/async.ts";

const root = mkdtempSync(join(tmpdir(), "channel-"));
afterAll(() => rmSync(root, { recursive: true }));

const settle = () => new Promise((resolve) => setImmediate(resolve));
const numbersIn = (batch) => Array.from(batch, ({ body }) => Number(body));

/** The events numbered `from` to `to - 1` of one stream, in which event n ends at position n + 1. */
function numbered(from, to) {
  const numbers = Array.from({ length: to - from }, (_, index) => from + index);
  const origin = { stream: "r/1", from, to, ends: Float64Array.from(numbers, (number) => number + 1) };
  return Batch.from(numbers.map((number) => ({ body: String(number) }))).withOrigin(origin);
}

/** What survives a crash. A crashed channel's writes no longer reach it. */
class Disk {
  ledger;
  entries = [];
  next = 0;
  epoch = 0;
  directory = mkdtempSync(join(root, "disk-"));

  async open(durable, limits) {
    const epoch = ++this.epoch;
    const write = async (change) => {
      await settle();
      if (epoch !== this.epoch) await new Promise(() => {});
      change();
    };
    await this.store?.close();
    const monitor = new Monitor("channel", "c", "test", () => {});
    const store = (this.store = durable
      ? {
          durable,
          limits,
          open: async () => ({ id: "log", first: this.entries[0]?.first ?? this.next, next: this.next }),
          append: (entries) =>
            write(() => {
              this.entries.push(
                ...entries.map((entry) => ({ ...entry, batch: entry.batch.withOrigin(undefined) })),
              );
              this.next = entries.at(-1).first + entries.at(-1).batch.length;
            }),
          read: (from) => this.entries.filter(({ first, batch }) => first + batch.length > from).slice(0, 2),
          release: (before) =>
            write(
              () => (this.entries = this.entries.filter(({ first, batch }) => first + batch.length > before)),
            ),
          close: async () => {},
        }
      : new SavingStore(memoryStore(limits), this.directory, monitor.log));
    const contents = await store.open();
    const ledger = {
      write: (record) => write(() => (this.ledger = JSON.parse(JSON.stringify(record)))),
      close: async () => {},
    };
    const recovered = await recoverChannel(
      store,
      contents,
      { saved: this.ledger, isDamaged: false },
      new Set(["r"]),
    );
    const channel = new Channel({
      ...recovered,
      store,
      storeId: contents.id,
      next: contents.next,
      ledger,
      monitor,
      changed: new Condition(),
    });
    await channel.setFeeders(["r"]);
    monitor.running();
    return { channel, monitor };
  }
}

const openChannel = async (limits) =>
  new Disk().open(false, { events: Infinity, bytes: Infinity, keepAliveMs: 10, ...limits });

describe.each([
  ["a durable store", true],
  ["a volatile store", false],
])("over %s", (_, durable) => {
  const step = fc.oneof(
    { weight: 4, arbitrary: fc.record({ do: fc.constant("emit"), count: fc.integer({ min: 1, max: 9 }) }) },
    { weight: 4, arbitrary: fc.record({ do: fc.constant("write"), count: fc.integer({ min: 1, max: 6 }) }) },
    { weight: 3, arbitrary: fc.record({ do: fc.constantFrom("commit", "wait") }) },
    {
      weight: 3,
      arbitrary: fc.record({
        do: fc.constantFrom("fail", "save checkpoint", "restart source", "crash", "stop"),
      }),
    },
  );

  test("a replaying source and a file that is cut back to the ledger give each event once, in order", async () => {
    await fc.assert(
      fc.asyncProperty(
        fc.array(step, { maxLength: 60, size: "max" }),
        fc.integer({ min: 1, max: 12 }),
        async (steps, capacity) => {
          const disk = new Disk();
          const file = [];
          let [channel, leases, read, safe, saved, highest, session] = [undefined, [], 0, 0, 0, 0, 0];

          const restartSource = () => {
            session++;
            read = safe = saved;
          };
          const cutFile = () => {
            const record = channel.sinkRecord("k");
            expect(record?.keepsExcess).toBeUndefined();
            file.length = record?.state ?? 0;
            leases = [];
          };
          const start = async () => {
            ({ channel } = await disk.open(durable, {
              events: capacity,
              bytes: Infinity,
              keepAliveMs: 60_000,
            }));
            restartSource();
            cutFile();
          };
          const emit = (count) => {
            const [to, emitter] = [read + count, session];
            void channel
              .put(numbered(read, to))
              .safe.then(() => emitter === session && (safe = Math.max(safe, to)));
            highest = Math.max(highest, (read = to));
          };
          const write = async (count) => {
            const taken = await channel.take(count);
            if (!taken) return;
            file.push(...numbersIn(taken.batch));
            channel.written(taken.lease);
            leases.push(taken.lease);
          };
          const commit = () =>
            channel.commit(leases.splice(0), {
              name: "k",
              record: { type: "test", state: file.length, declared: [] },
            });

          await start();
          for (const { do: action, count } of steps) {
            if (action === "emit") emit(count);
            if (action === "write") await write(count);
            if (action === "commit") void commit();
            if (action === "wait") await settle();
            if (action === "save checkpoint") channel.prune(() => (saved = safe));
            if (action === "restart source") restartSource();
            if (action === "fail" || action === "stop") for (const lease of leases) channel.rollback(lease);
            if (action === "fail") cutFile();
            if (action === "stop") await channel.close();
            if (action === "crash" || action === "stop") await start();
          }
          if (read < highest) emit(highest - read);
          while (channel.backlog > 0) await write(5).then(commit);
          expect(file).toEqual(Array.from({ length: highest }, (_unused, index) => index));
          await channel.close();
        },
      ),
      { seed: 4, numRuns: 150 },
    );
  });
});

test("rolled-back events return to the head in their old order", async () => {
  const { channel } = await openChannel();
  await channel.put(numbered(0, 6)).accepted;
  const [first, second, third] = [await channel.take(2), await channel.take(2), await channel.take(1)];
  channel.rollback(third.lease);
  channel.rollback(first.lease);
  await channel.commit([second.lease]);
  expect([numbersIn((await channel.take()).batch), numbersIn((await channel.take()).batch)]).toEqual([
    [0, 1],
    [4, 5],
  ]);
  await channel.close();
});

test("a put takes what fits, and is accepted when a sink has written enough", async () => {
  const { channel, monitor } = await openChannel({ events: 3 });
  const receipt = channel.put(numbered(0, 5));
  const moments = [];
  for (const moment of ["accepted", "safe"]) void receipt[moment].then(() => moments.push(moment));
  await sleep(30);
  expect([moments, monitor.state, monitor.status().counters.ChannelSize]).toEqual([[], "full", 3]);

  const first = await channel.take();
  channel.written(first.lease);
  await settle();
  expect([moments, monitor.state]).toEqual([["accepted"], "running"]);
  await channel.commit([first.lease, (await channel.take()).lease]);
  await settle();
  expect(moments).toEqual(["accepted", "safe"]);
  await channel.close();
});

test("an event above the byte limit enters an empty channel alone", async () => {
  const { channel } = await openChannel({ bytes: 10 });
  channel.put(Batch.from(["1234", "x".repeat(50), "5678", "90"].map((body) => ({ body }))));
  const sizes = [];
  while (channel.backlog > 0) {
    await settle();
    const { lease, batch } = await channel.take();
    sizes.push(batch.bytes);
    await channel.commit([lease]);
  }
  expect(sizes).toEqual([4, 50, 6]);
  await channel.close();
});

test("events that share a position are admitted and leased together", async () => {
  const { channel } = await openChannel({ events: 2 });
  const batch = numbered(0, 4);
  channel.put(batch.withOrigin({ ...batch.origin, ends: Float64Array.of(3, 3, 3, 4) }));
  await settle();
  expect(numbersIn((await channel.take(1)).batch)).toEqual([0, 1, 2]);
  await channel.close();
});

test.each([
  ["every feeder has resumed", { feeders: ["r"] }, {}, undefined],
  ["the channel was closed in good order", { feeders: null, closed: true }, {}, undefined],
  ["a feeder cannot replay", { feeders: null }, {}, true],
  ["a feeder has not resumed", { feeders: ["r", "s"] }, {}, true],
  ["the ledger is damaged", { feeders: ["r"] }, { isDamaged: true }, true],
  ["saved events are missing", { closed: true, tail: 5, outstanding: [[0, 5]] }, {}, true],
])(
  "whether a sink of a volatile channel keeps what it had not committed, when %s",
  async (_, record, ledger, keepsExcess) => {
    const saved = {
      storeId: "log",
      epochs: [],
      tail: 0,
      outstanding: [],
      streams: {},
      sinks: { k: { type: "test", state: 7, declared: [] } },
      closed: false,
      ...record,
    };
    const { sinks } = await recoverChannel(
      memoryStore({}),
      { id: "log", first: 0, next: 0 },
      { saved, isDamaged: false, ...ledger },
      new Set(["r"]),
    );
    expect(sinks.get("k").keepsExcess).toBe(keepsExcess);
  },
);
