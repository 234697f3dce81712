import { rejectEvents, type Batch } from "@millrace/core";
import { sizeOf } from "./cell-set.ts";
import { Counters } from "./counters.ts";
import type { Gateway } from "./gateway.ts";
import type { Change, Put } from "./serializer.ts";

const LONGEST_KEY_BYTES = 32_767;
/** A request ends once its bodies are this large. The gateway holds each one in memory several times over. */
const REQUEST_BYTES = 4 * 2 ** 20;

export interface Delivery {
  readonly gateway: Gateway;
  readonly batchSize: number;
  readonly connections: number;
  /** Serializes these rows of the batch. */
  changesOf(this: void, from: number, to: number): readonly Change[];
  /** Takes the increments of events whose rows are stored. */
  count(this: void, counters: Counters): void;
}

/** Stores the rows of a batch, and then rejects the events that HBase cannot take. */
export async function deliver(batch: Batch, delivery: Delivery, signal: AbortSignal): Promise<void> {
  const { gateway, batchSize, connections, changesOf, count } = delivery;
  const faults = new Map<number, string>();

  /** Serializes only what it sends, and keeps none of it, so that the objects of each event die young. */
  function start(from: number, to: number, counters: Counters): Promise<boolean> | true {
    const puts: Put[] = [];
    changesOf(from, to).forEach((change, index) => {
      const fault = faultOf(change);
      if (fault !== undefined) return void faults.set(from + index, fault);
      for (const row of change.puts ?? []) puts.push(row);
      for (const increment of change.increments ?? []) counters.add(increment);
    });
    return puts.length === 0 || gateway.put(puts, signal);
  }

  async function put(from: number, to: number): Promise<void> {
    const counters = new Counters();
    if (await start(from, to, counters)) return count(counters);
    if (to - from === 1) return void faults.set(from, "the event is too large for HBase or its gateway");
    const middle = (from + to) >>> 1;
    await put(from, middle);
    await put(middle, to);
  }

  // The senders share one generator, which the first failure closes for all.
  const requests = requestsOf(batch, batchSize);
  const send = async () => {
    for (const [from, to] of requests) await put(from, to);
  };
  await Promise.all(Array.from({ length: connections }, send));

  if (faults.size === 0) return;
  const rows = [...faults.keys()].sort((a, b) => a - b);
  throw rejectEvents([...new Set(faults.values())].join(", or "), { rows, othersWritten: true });
}

function faultOf({ rejected, puts = [], increments = [] }: Change): string | undefined {
  if (rejected !== undefined) return rejected;
  if (puts.some(({ cells }) => cells.length === 0)) return "the row would have no cell";
  const hasBadKey = ({ key }: { key: Uint8Array | string }) =>
    key.length === 0 || sizeOf(key) > LONGEST_KEY_BYTES;
  if (puts.some(hasBadKey) || increments.some(hasBadKey))
    return `a row key must have from 1 to ${LONGEST_KEY_BYTES} bytes`;
  return undefined;
}

function* requestsOf({ bodies }: Batch, batchSize: number): Generator<[from: number, to: number]> {
  for (let from = 0, to = 0; from < bodies.length; from = to) {
    const end = Math.min(bodies.length, from + batchSize);
    for (let bytes = 0; to < end && bytes < REQUEST_BYTES; to++) bytes += bodies.sizeOf(to);
    yield [from, to];
  }
}
