// What one append stores. It is versioned by the queue's row, and its integers are little-endian.
//
//   u32   CRC-32 of the rest
//   ...   for each entry: the number of its first event as f64, a length as u32, and that much of core's `encodeBatch`

import { crc32 } from "node:zlib";
import { decodeBatch, encodeBatch, type Entry } from "@millrace/core";

const [CRC_BYTES, HEADER_BYTES] = [4, 12];

export function encodeRecord(entries: readonly Entry[]): Buffer {
  const pieces = entries.flatMap(({ first, batch, note }) => {
    const parts = encodeBatch(batch, note);
    const header = Buffer.alloc(HEADER_BYTES);
    header.writeUInt32LE(
      parts.reduce((sum, part) => sum + part.length, 0),
      header.writeDoubleLE(first),
    );
    return [header, ...parts];
  });
  const record = Buffer.concat([Buffer.alloc(CRC_BYTES), ...pieces]);
  record.writeUInt32LE(crc32(record.subarray(CRC_BYTES)));
  return record;
}

/** Undefined if it is damaged. */
export function decodeRecord(record: Buffer): Entry[] | undefined {
  if (record.length <= CRC_BYTES || record.readUInt32LE() !== crc32(record.subarray(CRC_BYTES)))
    return undefined;
  const entries = [];
  for (let at = CRC_BYTES; at < record.length;) {
    const end = at + HEADER_BYTES + record.readUInt32LE(at + 8);
    entries.push({ first: record.readDoubleLE(at), ...decodeBatch(record.subarray(at + HEADER_BYTES, end)) });
    at = end;
  }
  return entries;
}
