// Kafka's record batch, version 2. Numbers are big-endian.
//
//    0 base offset (8)         21 attributes (2)           43 producer id (8)
//    8 bytes that follow (4)   23 last offset delta (4)    51 producer epoch (2)
//   12 leader epoch (4)        27 base timestamp (8)       53 base sequence (4)
//   16 version (1)             35 latest timestamp (8)     57 number of records (4)
//   17 CRC-32C of the rest                                 61 the records, perhaps compressed
//
// A record is its size, a byte of attributes, its timestamp and offset less the batch's, its key, its value and its
// headers, each a name and a value. Its numbers are zigzag varints, and bytes follow their length, which is -1 for null.

import type { Column } from "@millrace/core";

export const AT = {
  length: 8,
  leaderEpoch: 12,
  version: 16,
  crc: 17,
  attributes: 21,
  lastOffsetDelta: 23,
  baseTimestamp: 27,
  latestTimestamp: 35,
  producer: 43,
  count: 57,
  records: 61,
} as const;

export const VERSION = 2;

/** Records as columns. A row with no value is a null, or a header that the record lacks. */
export interface Records {
  readonly values: Column;
  readonly keys: Column | undefined;
  /** When sending, NaN stands for the present. */
  readonly timestamps: Float64Array | undefined;
  readonly headers: readonly { readonly name: Buffer; readonly values: Column }[];
}
