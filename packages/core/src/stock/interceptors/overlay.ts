import type { Batch } from "../../events/batch.ts";
import { Column } from "../../events/column.ts";

/** For each row the value of `upper`, or where that has none, of `lower`. Copies only if it must. */
export function overlay(upper: Column, lower: Column): Column {
  const { length } = upper;
  let upperRows = 0;
  let lowerRows = 0;
  let size = 0;
  for (let row = 0; row < length; row++) {
    if (upper.has(row)) upperRows++;
    else if (lower.has(row)) lowerRows++;
    size += (upper.has(row) ? upper : lower).sizeOf(row);
  }
  if (lowerRows === 0) return upper;
  if (upperRows === 0) return lower;

  const data = Buffer.allocUnsafe(size);
  const starts = new Uint32Array(length);
  const ends = new Uint32Array(length);
  for (let row = 0, at = 0; row < length; row++) {
    const column = upper.has(row) ? upper : lower;
    if (column.has(row)) {
      starts[row] = at;
      ends[row] = at = column.copy(row, data, at);
    } else {
      starts[row] = 1;
    }
  }
  return new Column(data, starts, ends);
}

/** Sets a header on the events for which `values` has one. The others keep what they had. */
export function overlayHeader(batch: Batch, name: string, values: Column): Batch {
  let row = 0;
  while (row < values.length && !values.has(row)) row++;
  if (row === values.length) return batch;
  return batch.withHeader(name, batch.headers.has(name) ? overlay(values, batch.column(name)) : values);
}
