// A stored batch. It is versioned by the log that holds it, and its integers are little-endian.
//
//   u32   length of the outline
//   ...   the outline, JSON: [note or null, count of events, [[header name, shared text or null], ...]]
//   ...   the bodies as a column, then a column for each header that has no shared text
//
// A column is padded to start at a multiple of four:
//
//   u32           length of the data
//   u32 x count   starts
//   u32 x count   ends
//   ...           the data

import { Batch, type HeaderValues } from "./batch.ts";
import { Column } from "./column.ts";

type Outline = [note: string | null, count: number, headers: [name: string, shared: string | null][]];

const LINE_END_BYTES = 2;

/** Encodes a batch, less its origin, and a note. The pieces share memory with the batch. */
export function encodeBatch(batch: Batch, note: string | undefined): Uint8Array[] {
  const headers = [...batch.headers];
  const outline: Outline = [
    note ?? null,
    batch.length,
    headers.map(([name, values]) => [name, typeof values === "string" ? values : null]),
  ];
  const text = Buffer.from(JSON.stringify(outline));
  const parts: Uint8Array[] = [asBytes(Uint32Array.of(text.length)), text];
  let unaligned = text.length;
  for (const values of [batch.bodies, ...batch.headers.values()]) {
    if (typeof values === "string") continue;
    const { table, data } = encodeColumn(values);
    parts.push(new Uint8Array(-unaligned & 3), asBytes(table), data);
    unaligned = data.length;
  }
  return parts;
}

/** The batch shares memory with `payload`, which must have passed its checksum. */
export function decodeBatch(payload: Buffer): { batch: Batch; note: string | undefined } {
  let at = 4 + payload.readUInt32LE(0);
  const [note, count, names] = JSON.parse(payload.toString("utf8", 4, at)) as Outline;
  const readColumn = () => {
    at += -at & 3;
    const table = new Uint32Array(1 + 2 * count);
    const dataAt = at + payload.copy(asBytes(table), 0, at);
    at = dataAt + table[0]!;
    return new Column(payload.subarray(dataAt, at), table.subarray(1, 1 + count), table.subarray(1 + count));
  };
  const bodies = readColumn();
  const headers = new Map<string, HeaderValues>(
    names.map(([name, shared]) => [name, shared ?? readColumn()]),
  );
  return { batch: new Batch(bodies, headers), note: note ?? undefined };
}

function encodeColumn(column: Column): { table: Uint32Array; data: Uint8Array } {
  const { starts, ends, length } = column;
  let low = Infinity;
  let high = 0;
  let widestGap = 0;
  for (let row = 0; row < length; row++) {
    if (!column.has(row)) continue;
    if (low <= high) widestGap = Math.max(widestGap, starts[row]! - high, low - ends[row]!);
    low = Math.min(low, starts[row]!);
    high = Math.max(high, ends[row]!);
  }
  // Values are stored where they lie, line ends and all. A wider gap may hold an event that was filtered
  // out, which must not reach the disk.
  if (widestGap > LINE_END_BYTES) return encodeColumn(Column.concat([column]));

  const table = new Uint32Array(1 + 2 * length);
  const data = column.data.subarray(low, high);
  table[0] = data.length;
  for (let row = 0; row < length; row++) {
    const has = column.has(row);
    table[1 + row] = has ? starts[row]! - low : 1;
    table[1 + length + row] = has ? ends[row]! - low : 0;
  }
  return { table, data };
}

function asBytes(integers: Uint32Array): Uint8Array {
  return new Uint8Array(integers.buffer, integers.byteOffset, integers.byteLength);
}
