import { rejectEvents } from "@millrace/core";
import { sizeOf } from "./cell-set.ts";
import type { Gateway } from "./gateway.ts";
import type { Change } from "./serializer.ts";

const LONGEST_KEY_BYTES = 32_767;
/** A request ends once it is this large. The gateway holds each one in memory several times over. */
const REQUEST_BYTES = 4 * 2 ** 20;

export interface RequestLimits {
  readonly batchSize: number;
  readonly connections: number;
}

/** Applies the changes of a batch: all puts, then the increments. Then it rejects the events that HBase cannot take. */
export async function deliver(
  changes: readonly Change[],
  gateway: Gateway,
  { batchSize, connections }: RequestLimits,
  signal: AbortSignal,
): Promise<void> {
  const faults = changes.map(faultOf);

  async function put(rows: readonly number[]): Promise<void> {
    const puts = rows.flatMap((row) => changes[row]!.puts!);
    if (await gateway.put(puts, signal)) return;
    if (rows.length === 1) {
      faults[rows[0]!] = "the event is too large for HBase or its gateway";
    } else {
      await put(rows.slice(0, rows.length >>> 1));
      await put(rows.slice(rows.length >>> 1));
    }
  }

  // The senders share one generator, which the first failure closes for all.
  const requests = requestsOf(changes, faults, batchSize);
  const send = async () => {
    for (const rows of requests) await put(rows);
  };
  await Promise.all(Array.from({ length: connections }, send));
  const increments = changes.flatMap((change, row) => (faults[row] === undefined && change.increments) || []);
  await gateway.increment(increments, signal);

  const rows = faults.flatMap((fault, row) => (fault === undefined ? [] : row));
  if (rows.length === 0) return;
  throw rejectEvents([...new Set(rows.map((row) => faults[row]))].join(", or "), {
    rows,
    othersWritten: true,
  });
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

/** The events of each request. */
function* requestsOf(changes: readonly Change[], faults: readonly (string | undefined)[], batchSize: number) {
  let rows: number[] = [];
  let bytes = 0;
  for (const [row, { puts }] of changes.entries()) {
    if (faults[row] !== undefined || !puts?.length) continue;
    rows.push(row);
    for (const { cells } of puts) for (const [, value] of cells) bytes += value.length;
    if (rows.length < batchSize && bytes < REQUEST_BYTES) continue;
    yield rows;
    [rows, bytes] = [[], 0];
  }
  if (rows.length > 0) yield rows;
}
