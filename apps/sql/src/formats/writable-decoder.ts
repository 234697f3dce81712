import type { Column } from "@millrace/core";
import { ByteCursor, readVInt, vIntSizeAt } from "@millrace/formats";
import {
  blockOf,
  decimalText,
  doubleText,
  floatText,
  type Cell,
  type RowBlock,
} from "@millrace/sql-connector";
import { timeText } from "./cell-text.ts";
import type { Field } from "./fields.ts";
import { isLargeObject } from "./writable-encoder.ts";

/** The file names only the records' class, so `fields` must be those that it was written with. */
export function decodeWritables({ data, starts, ends, length }: Column, fields: readonly Field[]): RowBlock {
  const cursor = new ByteCursor(data);
  const cells: Cell[] = [];
  try {
    for (let record = 0; record < length; record++) {
      cursor.at = starts[record]!;
      cursor.end = ends[record]!;
      for (const field of fields) cells.push(flagAt(cursor) ? null : valueAt(cursor, field));
      if (cursor.at !== cursor.end) throw new RangeError();
    }
  } catch {
    throw new Error("its records do not have the columns' types, or refer to large objects in other files");
  }
  return blockOf(fields, cells);
}

function flagAt(cursor: ByteCursor): boolean {
  cursor.skip(1);
  const flag = cursor.data[cursor.at - 1]!;
  if (flag > 1) throw new RangeError();
  return flag === 1;
}

function textAt(cursor: ByteCursor): Buffer {
  const size = readVInt(cursor.data, cursor.at);
  cursor.skip(vIntSizeAt(cursor.data, cursor.at));
  return cursor.bytes(size);
}

function valueAt(cursor: ByteCursor, field: Field): Cell {
  const int = () => cursor.bytes(4).readInt32BE();
  const long = () => cursor.bytes(8).readBigInt64BE();
  if (isLargeObject(field) && flagAt(cursor)) throw new RangeError();
  switch (field.type) {
    case "text":
      return textAt(cursor);
    case "binary":
      return cursor.bytes(int());
    case "int":
      return String(int());
    case "long":
      return String(long());
    case "boolean":
      return flagAt(cursor) ? "1" : "0";
    case "float":
      return floatText(cursor.bytes(4).readFloatBE());
    case "double":
      return doubleText(cursor.bytes(8).readDoubleBE());
    case "decimal": {
      const scale = int();
      return decimalText(flagAt(cursor) ? long() : BigInt(String(textAt(cursor))), scale);
    }
    case "date":
    case "time":
      return timeText(long(), "millis", field.type);
    default:
      // The nanoseconds repeat the milliseconds' fraction.
      return timeText(long() * 1_000_000n + BigInt(int() % 1_000_000), "nanos", field.type);
  }
}
