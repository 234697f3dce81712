// What kafkajs's own producer and connections get wrong. A real broker cannot be made to give these answers on cue.

import { Batch, Column } from "@millrace/core";
import RequestQueue from "kafkajs/src/network/requestQueue/index.js";
import { afterEach, expect, test, vi } from "vitest";
import { Cluster } from "../client/cluster.ts";
import { batchCodecs } from "../records/compression.ts";
import { decodeRecords } from "../records/decode.ts";
import { EventWriter } from "./event-writer.ts";
import { Producer } from "./producer.ts";

const NOT_LEADER = 6;
const NOT_ENOUGH_REPLICAS = 19;
const NOT_AUTHORIZED = 29;
const codecs = batchCodecs({});

/** A producer whose two partitions start on brokers of their own. `answer` gives each batch's error code. */
function scripted(answer) {
  const options = { acks: -1, compression: "none", codecs, mostRequestBytes: 1 << 20, deliveryMs: 60_000 };
  const producer = new Producer(options, { log: { warn() {} }, count() {} });
  const [stored, requests] = [[[], []], []];
  let leaders = [0, 1];
  const produce = async (broker, { topic, partition, parts }) => {
    const data = Buffer.concat(parts);
    requests.push(data.length);
    const errorCode = answer(broker, partition);
    const { values } = await decodeRecords({ data, aborted: [] }, 0, [], codecs);
    if (errorCode === 0)
      for (let row = 0; row < values.length; row++) stored[partition].push(Number(values.text(row)));
    return { topic, partition, errorCode };
  };
  Object.assign(producer.cluster, {
    leaderOf: ({ partition }) => leaders[partition],
    refresh: async () => (leaders = [0, 0]),
    linkToBroker: (broker) => ({
      produce: (batches) => Promise.all(batches.map((batch) => produce(broker, batch))),
    }),
  });
  const send = (numbers) => {
    const rowsOf = (partition) =>
      Uint32Array.from(numbers.keys()).filter((row) => numbers[row] % 2 === partition);
    const parts = [0, 1].map((partition) => ({ topic: "t", partition, rows: rowsOf(partition) }));
    return producer.send({ values: Column.from(numbers.map(String)), headers: [] }, parts);
  };
  return { send, stored, requests };
}

const range = (from, to) => Array.from({ length: to - from }, (_, index) => from + index);
const byPartition = (numbers) =>
  [0, 1].map((partition) => numbers.filter((number) => number % 2 === partition));

afterEach(() => void vi.useRealTimers().restoreAllMocks());

test("when a leader moves to a broker that has already answered, every record is stored once and in order", async () => {
  const { send, stored } = scripted((broker) => (broker === 1 ? NOT_LEADER : 0));
  expect(await Promise.all([send(range(0, 101)), send(range(101, 200))])).toEqual([[], []]);
  expect(stored).toEqual(byPartition(range(0, 200)));
});

test("after a passing error, records go to the partition that they were meant for", async () => {
  const errors = [NOT_ENOUGH_REPLICAS, NOT_ENOUGH_REPLICAS];
  const { send, stored } = scripted((_, partition) => (partition === 1 && errors.pop()) || 0);
  await send(range(0, 101));
  expect(stored).toEqual(byPartition(range(0, 101)));
});

test("a refused permission fails the send, and rejects no record", async () => {
  const { send } = scripted((_, partition) => (partition === 1 ? NOT_AUTHORIZED : 0));
  await expect(send(range(0, 10))).rejects.toThrow("TOPIC_AUTHORIZATION_FAILED");
});

test("events for a topic that vanishes while another is looked up are not taken for stored", async () => {
  const leaders = { old: [0] };
  const link = { produce: async (batches) => batches.map((batch) => ({ ...batch, errorCode: 0 })) };
  const stubs = {
    contact: async () => link,
    linkToBroker: () => link,
    leadersOf: (topic) => leaders[topic] ?? [],
    describe: async ([topic]) => topic === "new" && Object.assign(leaders, { old: [], new: [0] }),
  };
  for (const [name, stub] of Object.entries(stubs))
    vi.spyOn(Cluster.prototype, name).mockImplementation(stub);
  const options = { compression: "none", codecs, mostRequestBytes: 1 << 20, metadataAgeMs: 60_000 };
  const writer = new EventWriter(options, {}, { count() {} });
  await (
    await writer.write(Batch.from([{ body: "one" }]), "old")
  ).done;
  await expect(
    writer.write(Batch.from([{ body: "two" }, { body: "three" }]), ["old", "new"]),
  ).rejects.toThrow("no partitions");
});

test("a large send takes a few bounded requests, and work in proportion to its size", async () => {
  const { send, stored, requests } = scripted(() => 0);
  const sizings = vi.spyOn(Column.prototype, "sizeOf");
  const count = 30_000;
  await send(range(0, count));
  expect(sizings.mock.calls.length).toBeLessThan(10 * count);
  sizings.mockRestore();
  expect(stored.flat()).toHaveLength(count);
  expect(requests.length).toBeLessThan(10);
  expect(Math.max(...requests)).toBeLessThanOrEqual(512 * 1024);
});

test("an idle connection sets no timer, and a throttled one still sends", () => {
  vi.useFakeTimers();
  const queue = new RequestQueue({ requestTimeout: 1000, logger: { debug() {} } });
  queue.checkPendingRequests();
  expect(vi.getTimerCount()).toBe(0);
  const sendRequest = vi.fn();
  queue.maybeThrottle(50);
  queue.push({ entry: { correlationId: 1 }, expectResponse: true, sendRequest });
  expect(sendRequest).not.toHaveBeenCalled();
  vi.advanceTimersByTime(50);
  expect(sendRequest).toHaveBeenCalledOnce();
  expect(vi.getTimerCount()).toBe(0);
});
