import type { Column } from "@millrace/core";
import type { RowBlock } from "@millrace/sql-connector";
import type { Field } from "./fields.ts";
import { highBits, lowBits, readBoolean, readDecimal, readDouble, readInt, readLong } from "./numbers.ts";
import { RecordEncoder } from "./record-encoder.ts";
import { readTicks } from "./times.ts";

/** The branches of each field's union, as Avro writes 0 and 1. */
const [NULL, PRESENT] = [0, 2];

export class AvroEncoder extends RecordEncoder {
  readonly #fields: readonly Field[];

  constructor(fields: readonly Field[]) {
    super();
    this.#fields = fields;
  }

  override encode(block: RowBlock): Column {
    const paddedDigits = this.#fields.reduce(
      (sum, { storage, scale = 0 }) => sum + (storage === "decimal" ? scale : 0),
      0,
    );
    return super.encode(block, paddedDigits);
  }

  protected putRow(cells: Column, cell: number, to: number): number {
    const { data, starts, ends } = cells;
    const { out, view } = this;
    const fields = this.#fields;
    for (let column = 0; column < fields.length; column++, cell++) {
      const field = fields[column]!;
      const start = starts[cell]!;
      const end = ends[cell]!;
      out[to++] = start > end ? NULL : PRESENT;
      if (start > end) continue;
      switch (field.storage) {
        case "string":
        case "bytes":
          to = cells.copy(cell, out, putLong(end - start, out, to));
          break;
        case "int":
          to = putLong(readInt(field, data, start, end), out, to);
          break;
        case "long":
          to = putLong(readLong(field, data, start, end), out, to);
          break;
        case "boolean":
          out[to++] = readBoolean(field, data, start, end);
          break;
        case "float":
          view.setFloat32(to, readDouble(field, data, start, end), true);
          to += 4;
          break;
        case "double":
          view.setFloat64(to, readDouble(field, data, start, end), true);
          to += 8;
          break;
        case "decimal":
          to = putTwosComplement(readDecimal(field, data, start, end), out, to);
          break;
        default:
          to = putLong(readTicks(field, data, start, end), out, to);
      }
    }
    return to;
  }
}

/** Zigzag, then seven bits to a byte. */
function putLong(value: number | bigint, out: Buffer, to: number): number {
  const [upper, lower] = [highBits(value), lowBits(value)];
  const sign = upper >> 31;
  let high = ((upper << 1) | (lower >>> 31)) ^ sign;
  let low = (lower << 1) ^ sign;
  while (high !== 0 || (low & ~0x7f) !== 0) {
    out[to++] = low | 0x80;
    low = (low >>> 7) | (high << 25);
    high >>>= 7;
  }
  out[to] = low;
  return to + 1;
}

/** As few bytes as hold the sign, the highest first, after their count. */
function putTwosComplement(value: bigint, out: Buffer, to: number): number {
  const size = ((value < 0n ? ~value : value).toString(2).length >> 3) + 1;
  to = putLong(size, out, to);
  const hex = BigInt.asUintN(8 * size, value).toString(16);
  return to + out.write(hex.padStart(2 * size, "0"), to, "hex");
}
