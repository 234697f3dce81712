import type { Column } from "@millrace/core";
import { crc32c } from "@node-rs/crc32";
import { COMPRESSIONS, type BatchCodecs, type Compression } from "./compression.ts";
import { AT, VERSION, type Records } from "./records.ts";

/** A record's attributes, and its six numbers at their longest. */
const MOST_OVERHEAD = 1 + 10 + 5 * 5;
const MOST_HEADER_OVERHEAD = 2 * 5;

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

/** One record batch. `size` is the sum of the records' `sizeAtMost`. */
export async function encodeBatch(
  selections: readonly Selection[],
  size: number,
  compression: Compression,
  codecs: BatchCodecs,
): Promise<Buffer> {
  const now = Date.now();
  let batch = Buffer.allocUnsafe(AT.records + size);
  let [at, count, latest] = [AT.records as number, 0, 0];
  let base: number | undefined;
  for (const { records, rows } of selections) {
    const { timestamps } = records;
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index]!;
      const timestamp = timestamps && timestamps[row]! >= 0 ? timestamps[row]! : now;
      base ??= timestamp;
      if (timestamp > latest) latest = timestamp;
      at = writeRecord(batch, at, records, row, timestamp - base, count++);
    }
  }
  batch = batch.subarray(0, at);
  const codecId = COMPRESSIONS.indexOf(compression);
  const codec = codecs[codecId];
  if (codec)
    batch = Buffer.concat([batch.subarray(0, AT.records), await codec.compress(batch.subarray(AT.records))]);

  batch.fill(0, 0, AT.length).fill(0xff, AT.leaderEpoch, AT.version).fill(0xff, AT.producer, AT.count);
  batch.writeInt32BE(batch.length - AT.leaderEpoch, AT.length);
  batch[AT.version] = VERSION;
  batch.writeInt16BE(codecId, AT.attributes);
  batch.writeInt32BE(count - 1, AT.lastOffsetDelta);
  batch.writeBigInt64BE(BigInt(base ?? now), AT.baseTimestamp);
  batch.writeBigInt64BE(BigInt(latest), AT.latestTimestamp);
  batch.writeInt32BE(count, AT.count);
  batch.writeUInt32BE(crc32c(batch.subarray(AT.attributes)), AT.crc);
  return batch;
}

function writeRecord(
  output: Buffer,
  at: number,
  { values, keys, headers }: Records,
  row: number,
  timeDelta: number,
  offsetDelta: number,
): number {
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
  at = writeBytes(output, writeBytes(output, at, keys, row), values, row);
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
