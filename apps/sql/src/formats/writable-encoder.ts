// The bytes that `write` gives in the record class that Sqoop generates. Each field is a byte that is 1 for NULL, and
// otherwise 0 and then its value, big-endian.

import { Column } from "@millrace/core";
import { writeVInt } from "@millrace/formats";
import { unfitValue, type Field } from "./fields.ts";
import { highBits, lowBits, readBoolean, readDouble, readInt, readLong, splitDecimal } from "./numbers.ts";
import { RecordEncoder } from "./record-encoder.ts";
import { readTime } from "./times.ts";

const LONG_MAX = 2n ** 63n - 1n;
/** JDBC's LONGVARBINARY, BLOB and CLOB, before whose values a byte says whether they lie in a file of their own. */
const LARGE_OBJECTS = [-4, 2004, 2005];

export function isLargeObject({ jdbcType, mayLoseDigits: isMapped }: Field): boolean {
  return !isMapped && LARGE_OBJECTS.includes(jdbcType);
}

export class WritableEncoder extends RecordEncoder {
  readonly #fields: readonly Field[];
  #rows = 0;

  constructor(fields: readonly Field[]) {
    super();
    this.#fields = fields;
  }

  /** The next rows' keys, which are their numbers in the file as LongWritables. */
  nextKeys(rows: number): Column {
    const data = Buffer.allocUnsafeSlow(8 * rows);
    const view = new DataView(data.buffer);
    const offsets = new Uint32Array(rows + 1);
    for (let row = 0; row < rows; row++) offsets[row + 1] = putLong(this.#rows++, view, 8 * row);
    return new Column(data, offsets.subarray(0, rows), offsets.subarray(1));
  }

  protected putRow(cells: Column, cell: number, to: number): number {
    const { data, starts, ends } = cells;
    const { out, view } = this;
    for (const field of this.#fields) {
      const start = starts[cell]!;
      const end = ends[cell++]!;
      out[to++] = start > end ? 1 : 0;
      if (start > end) continue;
      switch (field.type) {
        case "text":
        case "binary":
          if (isLargeObject(field)) out[to++] = 0;
          to = field.type === "text" ? writeVInt(out, to, end - start) : putInt(end - start, view, to);
          to = cells.copy(cell - 1, out, to);
          break;
        case "int":
          to = putInt(readInt(field, data, start, end), view, to);
          break;
        case "long":
          to = putLong(readLong(field, data, start, end), view, to);
          break;
        case "boolean":
          out[to++] = readBoolean(field, data, start, end);
          break;
        case "float":
          view.setFloat32(to, readDouble(field, data, start, end));
          to += 4;
          break;
        case "double":
          view.setFloat64(to, readDouble(field, data, start, end));
          to += 8;
          break;
        case "decimal":
          to = this.#putDecimal(...splitDecimal(field, data.toString("latin1", start, end)), to);
          break;
        default: {
          const { seconds, nanos } = readTime(field, data, start, end);
          const hasNanos = field.type !== "date" && field.type !== "time";
          if (!hasNanos && nanos % 1e6 !== 0 && !field.mayLoseDigits)
            throw unfitValue(field, "is finer than millis");
          to = putLong(seconds * 1e3 + Math.floor(nanos / 1e6), view, to);
          if (hasNanos) to = putInt(nanos, view, to);
        }
      }
    }
    return to;
  }

  #putDecimal(unscaled: bigint, scale: number, to: number): number {
    const { out, view } = this;
    const isSmall = unscaled < LONG_MAX && unscaled >= -LONG_MAX;
    to = putInt(scale, view, to);
    out[to++] = +isSmall;
    if (isSmall) return putLong(unscaled, view, to);
    const digits = String(unscaled);
    to = writeVInt(out, to, digits.length);
    out.write(digits, to, "latin1");
    return to + digits.length;
  }
}

function putInt(value: number, view: DataView, to: number): number {
  view.setInt32(to, value);
  return to + 4;
}

function putLong(value: number | bigint, view: DataView, to: number): number {
  return putInt(lowBits(value), view, putInt(highBits(value), view, to));
}
