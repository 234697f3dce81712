import { Batch, Column, overlay, overlayHeader } from "@millrace/core";
import { decodeBareEvents } from "@millrace/flume-rpc";
import { KEY, TOMBSTONE } from "../header-names.ts";
import type { Received } from "../records/decode.ts";

export const MALFORMED = "the record is not in Flume's event encoding";
const TRUE = Buffer.from("true");

/** Events, and the rows of the records that they came from, unless that is all of them. */
export interface Part {
  readonly batch: Batch;
  readonly rows: Uint32Array | undefined;
}

/** A part's share of what is known for each record. */
export const columnOf = (column: Column, { rows }: Part): Column => (rows ? column.select(rows) : column);

export const numbersOf = (numbers: Float64Array, { rows }: Part): Float64Array =>
  rows ? Float64Array.from(rows, (row) => numbers[row]!) : numbers;

/** Each record as an event with its key. Those that are not in the expected encoding are set apart, as they are. */
export function toEvents(
  { values, keys }: Received,
  isFlumeEncoded: boolean,
): { parts: Part[]; malformed: Part | undefined } {
  let hasNulls = false;
  for (let row = 0; row < values.length; row++) hasNulls ||= !values.has(row);
  const finish = (part: Part): Part => {
    let batch = overlayHeader(part.batch, KEY, columnOf(keys, part));
    if (hasNulls) batch = overlayHeader(batch, TOMBSTONE, columnOf(tombstones(values), part));
    return { ...part, batch };
  };
  if (!isFlumeEncoded) {
    const bodies = hasNulls ? overlay(values, Column.repeat("", values.length)) : values;
    return { parts: [finish({ batch: new Batch(bodies), rows: undefined })], malformed: undefined };
  }
  const { batches, rows, malformed } = decodeBareEvents(values);
  let first = 0;
  return {
    parts: batches.map((batch) =>
      finish({
        batch,
        rows: batch.length === values.length ? undefined : rows.subarray(first, (first += batch.length)),
      }),
    ),
    malformed:
      malformed.length > 0
        ? finish({ batch: new Batch(values.select(malformed)), rows: malformed })
        : undefined,
  };
}

function tombstones(values: Column): Column {
  const starts = values.starts.map((_, row) => (values.has(row) ? TRUE.length + 1 : 0));
  return new Column(TRUE, starts, new Uint32Array(values.length).fill(TRUE.length));
}

/** Whole numbers as text. A negative one, which stands for none, has no value. */
export function decimals(numbers: Float64Array): Column {
  let largest = 0;
  for (let row = 0; row < numbers.length; row++) if (numbers[row]! > largest) largest = numbers[row]!;
  const width = String(largest).length;
  const data = Buffer.allocUnsafe(width * numbers.length);
  const [starts, ends] = [new Uint32Array(numbers.length), new Uint32Array(numbers.length)];
  let end = 0;
  for (let row = 0; row < numbers.length; row++) {
    let value = numbers[row]!;
    if (value < 0) {
      starts[row] = 1;
    } else if (row > 0 && value === numbers[row - 1]) {
      starts[row] = starts[row - 1]!;
      ends[row] = end;
    } else {
      let at = (ends[row] = end += width);
      for (; value > 0x7fffffff; value = Math.floor(value / 10)) data[--at] = 48 + (value % 10);
      let small = value | 0;
      do data[--at] = 48 + (small % 10);
      while ((small = (small / 10) | 0) > 0);
      starts[row] = at;
    }
  }
  return new Column(data.subarray(0, end), starts, ends);
}
