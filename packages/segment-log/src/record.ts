// A record, with little-endian integers:
//
//    0  "MREC"
//    4  u32  length of the payload
//    8  u64  number of its first entry
//   16  u32  count of its entries
//   20  u32  CRC-32 of the payload
//   24  u32  CRC-32 of bytes 0 to 23, started from a seed that stands for the record's place
//   28  the payload
//
// The seed keeps a search for the next whole record from believing one that is quoted in a payload.

import { crc32 } from "node:zlib";

export const RECORD_MARK = Buffer.from("MREC");
export const RECORD_HEADER_BYTES = 28;

/** The entries numbered `first` to `first + count - 1`. What an entry is, is the caller's business. */
interface Numbered {
  readonly first: number;
  readonly count: number;
}

export interface NewRecord extends Numbered {
  /** The payload, in pieces. They must not change until the append has settled. */
  readonly parts: readonly Uint8Array[];
}

export interface LogRecord extends Numbered {
  readonly payload: Buffer;
}

export interface RecordHeader extends Numbered {
  /** Of the header and the payload together. */
  readonly bytes: number;
  readonly checksum: number;
}

export function encodeHeader(record: NewRecord, seed: number): { header: Buffer; bytes: number } {
  let length = 0;
  let checksum = 0;
  for (const part of record.parts) {
    // zlib answers 0 for a buffer with no memory behind it, whatever the running value.
    if (part.length > 0) checksum = crc32(part, checksum);
    length += part.length;
  }
  const header = Buffer.allocUnsafe(RECORD_HEADER_BYTES);
  RECORD_MARK.copy(header);
  header.writeUInt32LE(length, 4);
  header.writeBigUInt64LE(BigInt(record.first), 8);
  header.writeUInt32LE(record.count, 16);
  header.writeUInt32LE(checksum, 20);
  header.writeUInt32LE(crc32(header.subarray(0, 24), seed), 24);
  return { header, bytes: RECORD_HEADER_BYTES + length };
}

/** Returns undefined unless a whole, undamaged header stands at `at`. */
export function decodeHeader(data: Buffer, at: number, seed: number): RecordHeader | undefined {
  if (at + RECORD_HEADER_BYTES > data.length) return undefined;
  if (crc32(data.subarray(at, at + 24), seed) !== data.readUInt32LE(at + 24)) return undefined;
  if (RECORD_MARK.compare(data, at, at + RECORD_MARK.length) !== 0) return undefined;
  return {
    bytes: RECORD_HEADER_BYTES + data.readUInt32LE(at + 4),
    first: Number(data.readBigUInt64LE(at + 8)),
    count: data.readUInt32LE(at + 16),
    checksum: data.readUInt32LE(at + 20),
  };
}

/** Returns undefined unless the payload that `header` announces is all there and undamaged. */
export function decodeRecord(data: Buffer, at: number, header: RecordHeader): LogRecord | undefined {
  if (at + header.bytes > data.length) return undefined;
  const payload = data.subarray(at + RECORD_HEADER_BYTES, at + header.bytes);
  if (crc32(payload) !== header.checksum) return undefined;
  return { first: header.first, count: header.count, payload };
}
