import type { Column } from "@millrace/core";
import { ByteCursor } from "@millrace/formats";
import {
  blockOf,
  decimalText,
  doubleText,
  floatText,
  type Cell,
  type RowBlock,
} from "@millrace/sql-connector";
import { timeText, type Unit } from "./cell-text.ts";
import { isTemporal, placesOf, type Field } from "./fields.ts";

type AvroType =
  | string
  | readonly AvroType[]
  | {
      readonly type: AvroType;
      readonly logicalType?: string;
      readonly scale?: number;
      readonly size?: number;
      readonly symbols?: readonly string[];
    };

type Reader = (cursor: ByteCursor) => Cell;

/** Returns what turns records of a flat schema into rows of `fields`, which it finds by name. */
export function avroDecoder(schema: string, fields: readonly Field[]): (records: Column) => RowBlock {
  const stored = (JSON.parse(schema) as { fields?: { name: string; type: AvroType }[] }).fields ?? [];
  const places = placesOf(fields, stored);
  const readers = stored.map(({ name, type }, at) => readerOf(name, type, fields[places.indexOf(at)]));
  return ({ data, starts, ends, length }) => {
    const cursor = new ByteCursor(data);
    const cells: Cell[] = [];
    for (let record = 0; record < length; record++) {
      cursor.at = starts[record]!;
      cursor.end = ends[record]!;
      const values = readers.map((read) => read(cursor));
      for (const place of places) cells.push(values[place]!);
    }
    return blockOf(fields, cells);
  };
}

function readerOf(name: string, avro: AvroType, field: Field | undefined): Reader {
  if (typeof avro !== "string" && !("type" in avro)) {
    const branches = avro.map((branch) => readerOf(name, branch, field));
    return (cursor) => branches[cursor.long()]!(cursor);
  }
  const {
    type,
    logicalType = "",
    scale = 0,
    size,
    symbols,
  } = typeof avro === "string" ? { type: avro } : avro;
  switch (type) {
    case "null":
      return () => null;
    case "boolean":
      return (cursor) => (cursor.bytes(1)[0] ? "1" : "0");
    case "int":
    case "long": {
      // Sqoop's own times are milliseconds, with nothing to say so.
      const unit =
        logicalType === "date"
          ? "days"
          : (/(millis|micros|nanos)$/.exec(logicalType)?.[0] as Unit | undefined);
      if (!field || !(isTemporal(field.type) || (unit && field.type === "text")))
        return (cursor) => String(longAt(cursor));
      const kind = isTemporal(field.type)
        ? field.type
        : unit === "days"
          ? "date"
          : logicalType.startsWith("time-")
            ? "time"
            : "timestamp";
      return (cursor) => timeText(BigInt(longAt(cursor)), unit ?? "millis", kind);
    }
    case "float":
      return (cursor) => floatText(cursor.bytes(4).readFloatLE());
    case "double":
      return (cursor) => doubleText(cursor.bytes(8).readDoubleLE());
    case "enum":
      return (cursor) => symbols![cursor.long()]!;
    case "string":
    case "bytes":
    case "fixed":
      if (logicalType !== "decimal") return (cursor) => cursor.bytes(size);
      return (cursor) => {
        const bytes = cursor.bytes(size);
        return decimalText(BigInt.asIntN(8 * bytes.length, BigInt(`0x0${bytes.toString("hex")}`)), scale);
      };
    default:
      throw new Error(`its field ${name} is not a plain value`);
  }
}

/** The cursor's own is exact for up to seven bytes. */
function longAt(cursor: ByteCursor): number | bigint {
  const start = cursor.at;
  const value = cursor.long();
  if (cursor.at - start <= 7) return value;
  let zigzag = 0n;
  for (let at = cursor.at - 1; at >= start; at--) zigzag = (zigzag << 7n) | BigInt(cursor.data[at]! & 0x7f);
  return (zigzag >> 1n) ^ -(zigzag & 1n);
}
