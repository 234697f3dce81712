import { buffer } from "node:stream/consumers";
import type { FindCodec } from "@millrace/formats";
import { readParquet, type FieldType, type Value } from "@millrace/parquet";
import {
  blockOf,
  decimalText,
  doubleText,
  floatText,
  type Cell,
  type RowBlock,
} from "@millrace/sql-connector";
import type { Place } from "../session.ts";
import { timeText } from "./cell-text.ts";
import { isTemporal, placesOf, type Field } from "./fields.ts";
import { collectRowGroupsEarly } from "./parquet-heap.ts";

const BLOCK_ROWS = 4096;

export async function* decodeParquet(
  { files, path }: Place,
  fields: readonly Field[],
  findCodec: FindCodec,
): AsyncGenerator<RowBlock> {
  collectRowGroupsEarly();
  const { length } = (await files.status(path))!;
  const file = await readParquet(
    { length, read: (start, end) => buffer(files.read(path, { start, end })) },
    findCodec,
  );
  const places = placesOf(fields, file.fields);
  for await (const group of file.groups()) {
    const rows = group[0]!.length;
    for (let first = 0; first < rows; first += BLOCK_ROWS) {
      const cells: Cell[] = [];
      for (let row = first; row < Math.min(rows, first + BLOCK_ROWS); row++)
        places.forEach((place, at) =>
          cells.push(cellOf(group[place]![row]!, file.fields[place]!, fields[at]!)),
        );
      yield blockOf(fields, cells);
    }
  }
}

function cellOf(value: Value, stored: FieldType, { type }: Field): Cell {
  if (typeof value === "boolean") return value ? "1" : "0";
  if (typeof value !== "number" && typeof value !== "bigint") return value;
  switch (stored.type) {
    case "float":
      return floatText(Number(value));
    case "double":
      return doubleText(Number(value));
    case "decimal":
      return decimalText(BigInt(value), stored.scale);
    case "date":
    case "time":
    case "timestamp":
      return timeText(
        BigInt(value),
        stored.type === "date" ? "days" : "micros",
        isTemporal(type) ? type : stored.type,
      );
    default:
      return isTemporal(type) ? timeText(BigInt(value), "millis", type) : String(value);
  }
}
