import {
  Batch,
  defineChannel,
  defineInterceptor,
  definePlugin,
  defineSink,
  defineSource,
  field,
  memoryStore,
  retryAfter,
  sleep,
  stopComponent,
  z,
} from "@millrace/core";
import { TestAgent } from "@millrace/testkit";
import { afterEach, expect, test } from "vitest";

let agent;
afterEach(() => agent.dispose());

const config = z.object({});
const withParts = (...components) => (agent = new TestAgent({ plugins: [definePlugin({ components })] }));
const customSink = (create) => defineSink({ type: "custom", config, create });
const customSource = (create) => defineSource({ type: "custom", config, create });
const CUSTOM_SINK = "a.sinks.k.type = custom\n";
const CUSTOM_SOURCE = "a.sources.r.type = custom\n";
const SECOND_BRANCH = `
a.channels = c d
a.sinks = k j
a.sources.r.channels = c d
a.channels.d.type = test
a.channels.d.capacity = 2
a.sinks.j.type = custom
a.sinks.j.channel = d
`;

test("a failed write is retried on a new instance, after the old one is closed, and logged once", async () => {
  const calls = [];
  let failures = 3;
  withParts(
    customSink(() => ({
      write(batch) {
        if (failures-- > 0) throw retryAfter(1, "refused");
        calls.push(`wrote ${batch.length}`);
      },
      close: () => void calls.push("closed"),
    })),
  );
  await agent.start(CUSTOM_SINK);
  await agent.emit(["a", "b"]).safe;
  expect(calls).toEqual(["closed", "closed", "closed", "wrote 2"]);
  await expect
    .poll(() => agent.logs)
    .toEqual(["error sink k: refused; retrying", "info sink k: recovered after 3 failed attempts"]);
  expect(agent.status("sink")).toMatchObject({
    state: "running",
    lastError: { message: "refused" },
    counters: { EventWriteFail: 3, EventDrainAttemptCount: 8, EventDrainSuccessCount: 2 },
  });
});

test("a failure does not repeat what a sink with no sync had already delivered", async () => {
  const delivered = [];
  let writes = 0;
  withParts(
    customSink(() => ({
      batchSize: 1,
      write(batch) {
        if (++writes === 4) throw retryAfter(1, "refused");
        delivered.push(String(batch.body(0)));
      },
    })),
  );
  await agent.start(CUSTOM_SINK);
  await agent.emit(["1", "2", "3", "4", "5"]).safe;
  expect(delivered).toEqual(["1", "2", "3", "4", "5"]);
});

test("a write past its deadline is aborted and retried", async () => {
  const signals = [];
  withParts(
    customSink(() => ({
      timeoutMs: 20,
      write: (_, signal) => (signals.push(signal) === 1 ? new Promise(() => {}) : undefined),
    })),
  );
  await agent.start(CUSTOM_SINK);
  await agent.emit(["a"]).safe;
  expect(signals.map(({ aborted }) => aborted)).toEqual([true, false]);
});

test("writes share a sync, are safe only after it, and come again with the last state if it fails", async () => {
  const [syncs, recoveries, sizes] = [[], [], []];
  withParts(
    customSink(() => {
      let length;
      return {
        batchSize: 2,
        start: (recovery) => void (recoveries.push(recovery), (length = recovery.state ?? 0)),
        write: (batch) => void (sizes.push(batch.length), (length += batch.length)),
        sync() {
          const state = length;
          return recoveries.length > 1
            ? Promise.resolve(state)
            : new Promise((resolve, reject) => syncs.push({ pass: () => resolve(state), reject }));
        },
      };
    }),
  );
  await agent.start(CUSTOM_SINK);
  let isSafe = false;
  const safe = agent.emit(["1", "2", "3", "4", "5"]).safe.then(() => (isSafe = true));
  await expect.poll(() => sizes).toEqual([2, 2, 1]);
  syncs[0].pass();
  await expect.poll(() => syncs.length).toBe(2);
  expect(isSafe).toBe(false);
  syncs[1].reject(new Error("EIO"));
  await safe;
  expect([sizes, recoveries[1]]).toEqual([[2, 2, 1, 2, 1], { state: 2, declared: [], willReplay: true }]);
});

test("a clean stop keeps what a dead sink could not take, beyond the capacity too", async () => {
  withParts();
  agent.block();
  await agent.start("a.channels.c.capacity = 2");
  const { safe } = agent.emit([{ body: "1", headers: { k: "v" } }, "2", "3", "4", "5"]);
  expect(await agent.stop()).toEqual({ lostEvents: 0 });
  await safe;
  await agent.start();
  agent.emit(["6"]);
  await agent.stop();

  agent.unblock();
  for (let run = 0; run < 2; run++) await agent.start().then(() => agent.stop());
  expect(agent.bodies()).toEqual(["1", "2", "3", "4", "5", "6"]);
  expect(agent.events()[0].headers).toEqual({ k: "v" });
});

test("a stop does not wait for a hung sink for ever, and keeps its events", async () => {
  withParts(customSink(() => ({ write: () => new Promise(() => {}) })));
  await agent.start(CUSTOM_SINK);
  await agent.emit(["a"]).accepted;
  expect(await agent.stop({ drainMs: 10 })).toEqual({ lostEvents: 0 });
  await agent.start("").then(() => agent.stop());
  expect(agent.bodies()).toEqual(["a"]);
});

test("a sink that says stop is not retried", async () => {
  let instances = 0;
  withParts(customSink(() => (instances++, { write: () => Promise.reject(stopComponent("wrong table")) })));
  await agent.start(CUSTOM_SINK);
  agent.emit(["a"]);
  await expect.poll(() => agent.status("sink").state).toBe("failed");
  await sleep(250);
  expect([instances, agent.status("channel").counters.ChannelSize]).toEqual([1, 1]);
});

test("a full channel holds back the source and makes no other channel repeat", async () => {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  withParts(customSink(() => ({ write: () => released })));
  await agent.start(SECOND_BRANCH);
  let isAccepted = false;
  const receipt = agent.emit(["1", "2", "3"]);
  void receipt.accepted.then(() => (isAccepted = true));
  await expect.poll(() => agent.bodies("k")).toEqual(["1", "2", "3"]);
  expect(isAccepted).toBe(false);
  release();
  await receipt.safe;
  expect(agent.bodies("k")).toEqual(["1", "2", "3"]);
});

test("an optional channel is not waited for, and counts what it drops", async () => {
  withParts(customSink(() => ({ write: () => Promise.reject(new Error("down")) })));
  await agent.start(`${SECOND_BRANCH}a.sources.r.selector.optional = d`);
  for (let index = 0; index < 30; index++) await agent.emit([{ body: Buffer.alloc(1 << 20) }]).safe;
  const { EventPutAttemptCount, EventOptionalDroppedCount } = agent.status("channel", "d").counters;
  expect(EventOptionalDroppedCount).toBeGreaterThan(0);
  expect(EventPutAttemptCount + EventOptionalDroppedCount).toBe(30);
});

test("a failed start is retried, and parts start and stop in order", async () => {
  const calls = [];
  const record = (part, steps) =>
    Object.fromEntries(steps.map((step) => [step, async () => void calls.push(`${part} ${step}`)]));
  let attempts = 0;
  withParts(
    customSource(() =>
      attempts++ === 0
        ? { start: () => Promise.reject(new Error("port is busy")) }
        : record("source", ["open", "start", "stop", "close"]),
    ),
    customSink(() => ({ write() {}, ...record("sink", ["start", "finish", "close"]) })),
  );
  await agent.start(CUSTOM_SOURCE + CUSTOM_SINK);
  expect(agent.status("source")).toMatchObject({ state: "failing", lastError: { message: "port is busy" } });
  await expect.poll(() => agent.status("source").state).toBe("running");
  await agent.stop();
  expect(calls).toEqual([
    "sink start",
    "source open",
    "source start",
    "source stop",
    "sink finish",
    "sink close",
    "source close",
  ]);
});

test("a source waits for a channel that cannot open yet", async () => {
  let attempts = 0;
  const flaky = defineChannel({
    type: "flaky",
    config,
    create() {
      if (attempts++ < 2) throw new Error("not mounted");
      return memoryStore({ events: 10, bytes: Infinity, keepAliveMs: 1000 });
    },
  });
  withParts(
    flaky,
    customSource((_, { emit }) => ({ start: () => void emit(Batch.from([{ body: "a" }])) })),
  );
  await agent.start(`${CUSTOM_SOURCE}a.channels.c.type = flaky`);
  await expect.poll(() => agent.bodies()).toEqual(["a"]);
  expect(agent.status("channel")).toMatchObject({ state: "running", lastError: { message: "not mounted" } });
});

test("an empty poll backs off until it is woken", async () => {
  let [polls, wake] = [0];
  withParts(
    customSource(
      (_, context) => (
        (wake = context.wake),
        { backoff: { stepMs: 60_000, maxMs: 60_000 }, poll: () => ++polls < 3 }
      ),
    ),
  );
  await agent.start(CUSTOM_SOURCE);
  await expect.poll(() => polls).toBe(3);
  await sleep(30);
  expect(polls).toBe(3);
  wake();
  await expect.poll(() => polls).toBe(4);
});

test("a source that fails and replays repeats nothing, and the counters balance", async () => {
  let instances = 0;
  const replaying = customSource((_, { openStreams }) => {
    const isFirst = instances++ === 0;
    let stream;
    return {
      async open() {
        const streams = await openStreams();
        [stream = streams.create({ position: 0, mark: null })] = streams;
      },
      async poll() {
        const next = stream.position + 1;
        if (isFirst && next === 4) throw new Error("broken");
        if (next <= 6)
          await stream.emit(Batch.from([{ body: String(next) }]), Float64Array.of(next), {
            position: next,
            mark: null,
          });
        return next <= 6;
      },
    };
  });
  const dropTwo = defineInterceptor({
    type: "drop",
    config,
    create: () => ({ intercept: (batch) => batch.filter((row) => String(batch.body(row)) !== "2") }),
  });
  withParts(replaying, dropTwo);
  agent.block();
  await agent.start(`${CUSTOM_SOURCE}a.sources.r.interceptors = i\na.sources.r.interceptors.i.type = drop`);
  await expect.poll(() => agent.status("source").counters.EventReceivedCount).toBe(9);
  agent.unblock();
  await expect.poll(() => agent.bodies()).toEqual(["1", "3", "4", "5", "6"]);
  expect(agent.status("source").counters).toMatchObject({ EventFilteredCount: 2, EventAcceptedCount: 7 });
  await expect
    .poll(() => agent.status("channel").counters)
    .toMatchObject({
      EventPutAttemptCount: 7,
      EventRepeatDroppedCount: 2,
      EventPutSuccessCount: 5,
      EventTakeSuccessCount: 5,
      ChannelSize: 0,
    });
});

test("one plugin reaches another through its context", async () => {
  const written = [];
  withParts(
    defineSink({
      type: "custom",
      config: z.object({ format: field.word() }),
      create({ format }, { resolve }) {
        let serializer;
        return {
          start: async () =>
            void (serializer = await resolve("serializer", format, { appendNewline: "false" })),
          write: (batch) => void written.push(String(Buffer.concat(serializer.serialize(batch)))),
        };
      },
    }),
  );
  await agent.start(`${CUSTOM_SINK}a.sinks.k.format = header_and_text`);
  await agent.emit([{ headers: { k: "v" }, body: "a" }]).safe;
  expect(written).toEqual(["{k=v} a"]);
});
