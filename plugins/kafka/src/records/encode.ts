import { RowCopier, type Column } from "@millrace/core";
import { crc32c } from "@node-rs/crc32";
import { COMPRESSIONS, type BatchCodecs, type Compression } from "./compression.ts";
import { AT, VERSION, type Records } from "./records.ts";

/** A record's attributes, and its six numbers at their longest. */
const MOST_OVERHEAD = 1 + 10 + 5 * 5;
const MOST_HEADER_OVERHEAD = 2 * 5;

type Untimed = Omit<Records, "timestamps">;

/** Some of a set of records. */
export interface Selection {
  readonly records: Records;
  readonly rows: Uint32Array;
}

/** No less than what a record takes in a batch. */
export function sizeAtMost({ values, keys, headers }: Records, row: number): number {
  let size = MOST_OVERHEAD + values.sizeOf(row) + (keys?.sizeOf(row) ?? 0);
  for (const header of headers) size += MOST_HEADER_OVERHEAD + header.name.length + header.values.sizeOf(row);
  return size;
}

export const sizeOf = (parts: readonly Buffer[]) => parts.reduce((sum, { length }) => sum + length, 0);

/** One record batch, in parts. */
export async function encodeBatch(
  selections: readonly Selection[],
  compression: Compression,
  codecs: BatchCodecs,
): Promise<Buffer[]> {
  const now = Date.now();
  let [count, latest] = [0, 0];
  let base: number | undefined;
  let parts = selections.map(({ records, rows }) => {
    const { timestamps } = records;
    const own = select(records, rows);
    const copier = new RowCopier(own.values, extraBytesOf(own));
    let at = 0;
    for (let row = 0; row < rows.length; row++) {
      const timestamp = timestamps && timestamps[rows[row]!]! >= 0 ? timestamps[rows[row]!]! : now;
      base ??= timestamp;
      if (timestamp > latest) latest = timestamp;
      at = writeRecord(copier, at, own, row, timestamp - base, count++);
    }
    return copier.output.subarray(0, at);
  });
  const codecId = COMPRESSIONS.indexOf(compression);
  const codec = codecs[codecId];
  if (codec) parts = [await codec.compress(parts.length === 1 ? parts[0]! : Buffer.concat(parts))];

  const head = Buffer.alloc(AT.records)
    .fill(0xff, AT.leaderEpoch, AT.version)
    .fill(0xff, AT.producer, AT.count);
  head.writeInt32BE(AT.records + sizeOf(parts) - AT.leaderEpoch, AT.length);
  head[AT.version] = VERSION;
  head.writeInt16BE(codecId, AT.attributes);
  head.writeInt32BE(count - 1, AT.lastOffsetDelta);
  head.writeBigInt64BE(BigInt(base ?? now), AT.baseTimestamp);
  head.writeBigInt64BE(BigInt(latest), AT.latestTimestamp);
  head.writeInt32BE(count, AT.count);
  head.writeUInt32BE(
    parts.reduce((crc, part) => crc32c(part, crc), crc32c(head.subarray(AT.attributes))),
    AT.crc,
  );
  return [head, ...parts];
}

function select({ values, keys, headers }: Records, rows: Uint32Array): Untimed {
  return {
    values: values.select(rows),
    keys: keys?.select(rows),
    headers: headers.map((header) => ({ ...header, values: header.values.select(rows) })),
  };
}

/** No less than what the records take beside their values. */
function extraBytesOf({ values: { length }, keys, headers }: Untimed): number {
  let size = length * MOST_OVERHEAD + (keys?.bytes ?? 0);
  for (const { name, values } of headers)
    size += length * (MOST_HEADER_OVERHEAD + name.length) + values.bytes;
  return size;
}

function writeRecord(
  copier: RowCopier,
  at: number,
  { values, keys, headers }: Untimed,
  row: number,
  timeDelta: number,
  offsetDelta: number,
): number {
  const { output } = copier;
  let size =
    1 + numberSize(timeDelta) + numberSize(offsetDelta) + bytesSize(keys, row) + bytesSize(values, row);
  let headerCount = 0;
  for (const { name, values: column } of headers) {
    if (!column.has(row)) continue;
    headerCount++;
    size += numberSize(name.length) + name.length + bytesSize(column, row);
  }
  at = writeNumber(output, at, size + numberSize(headerCount));
  output[at++] = 0;
  at = writeNumber(output, writeNumber(output, at, timeDelta), offsetDelta);
  at = writeBytes(output, at, keys, row);
  at = values.has(row)
    ? copier.copy(row, writeNumber(output, at, values.sizeOf(row)))
    : writeNumber(output, at, -1);
  at = writeNumber(output, at, headerCount);
  for (const { name, values: column } of headers) {
    if (!column.has(row)) continue;
    at = writeNumber(output, at, name.length);
    output.set(name, at);
    at = writeBytes(output, at + name.length, column, row);
  }
  return at;
}

function bytesSize(column: Column | undefined, row: number): number {
  return column?.has(row) ? numberSize(column.sizeOf(row)) + column.sizeOf(row) : 1;
}

function writeBytes(output: Buffer, at: number, column: Column | undefined, row: number): number {
  return column?.has(row)
    ? column.copy(row, output, writeNumber(output, at, column.sizeOf(row)))
    : writeNumber(output, at, -1);
}

const zigzag = (value: number) => (value < 0 ? -2 * value - 1 : 2 * value);
/** Timestamps can differ by more than the 32 bits that a shift takes. */
const nextBits = (bits: number) => (bits < 2 ** 31 ? bits >> 7 : Math.floor(bits / 128));

function numberSize(value: number): number {
  let size = 1;
  for (let bits = zigzag(value); bits > 0x7f; bits = nextBits(bits)) size++;
  return size;
}

function writeNumber(output: Buffer, at: number, value: number): number {
  let bits = zigzag(value);
  for (; bits > 0x7f; bits = nextBits(bits)) output[at++] = (bits & 0x7f) | 0x80;
  output[at] = bits;
  return at + 1;
}
