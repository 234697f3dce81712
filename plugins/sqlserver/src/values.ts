import {
  bitOf,
  doubleText,
  floatText,
  isTyped,
  withoutExponent,
  type Cell,
  type ColumnInfo,
  type SqlType,
  type Value,
} from "@millrace/sql-connector";

/** A result's column, as tedious gives it. */
export interface Metadata {
  readonly colName: string;
  readonly type: { readonly name: string };
  readonly dataLength?: number | undefined;
  readonly precision?: number | undefined;
  readonly scale?: number | undefined;
}

export const TYPE_NAMES: Record<SqlType, string> = {
  boolean: "bit",
  int: "int",
  long: "bigint",
  decimal: "decimal(38, 10)",
  float: "real",
  double: "float",
  date: "date",
  time: "time(7)",
  timestamp: "datetime2(7)",
  timestamptz: "datetimeoffset(7)",
  text: "nvarchar(max)",
  binary: "varbinary(max)",
};

const TYPES: Partial<Record<string, SqlType>> = {
  Bit: "boolean",
  BitN: "boolean",
  TinyInt: "int",
  SmallInt: "int",
  Int: "int",
  BigInt: "long",
  Real: "float",
  Float: "double",
  Date: "date",
  Binary: "binary",
  VarBinary: "binary",
  Image: "binary",
  UDT: "binary",
};

export function columnOf({
  colName: name,
  type: { name: kind },
  dataLength,
  precision,
  scale,
}: Metadata): ColumnInfo {
  if (kind === "IntN") return { name, type: dataLength === 8 ? "long" : "int" };
  if (kind === "FloatN") return { name, type: dataLength === 8 ? "double" : "float" };
  if (kind.includes("Money")) return { name, type: "decimal", precision: 19, scale: 4 };
  if (/^(Numeric|Decimal)/.test(kind)) return { name, type: "decimal", precision, scale };
  if (kind === "Time") return { name, type: "time", scale };
  if (kind.includes("DateTime"))
    return { name, type: kind === "DateTimeOffset" ? "timestamptz" : "timestamp", scale: scale ?? 3 };
  return { name, type: TYPES[kind] ?? "text" };
}

export function cellOf(value: unknown, { type, scale = 3 }: ColumnInfo): Cell {
  if (typeof value === "boolean") return value ? "1" : "0";
  if (typeof value === "number") return type === "float" ? floatText(value) : doubleText(value);
  if (!(value instanceof Date)) return value as Cell;
  const iso = value.toISOString();
  if (type === "date") return iso.slice(0, 10);
  // What is below a millisecond comes apart, in seconds.
  const ticks = Math.round(((value as { nanosecondsDelta?: number }).nanosecondsDelta ?? 0) * 1e7);
  const clock = `${iso.slice(11, 23)}${String(ticks).padStart(4, "0")}`.slice(0, scale > 0 ? 9 + scale : 8);
  return type === "time" ? clock : `${iso.slice(0, 10)} ${clock}`;
}

/** Every value but bytes travels as text, which the server converts to this type. */
export function parameterOf(value: Value): {
  readonly cast?: string;
  readonly value: string | Buffer | null;
} {
  if (value instanceof Uint8Array)
    return { value: Buffer.from(value.buffer, value.byteOffset, value.length) };
  if (typeof value === "string" || value === null) return { value };
  if (!isTyped(value))
    return {
      cast: typeof value === "bigint" || Number.isInteger(value) ? "bigint" : "float",
      value: String(value),
    };
  const { type, text } = value;
  if (type === "text") return { value: text };
  if (type === "boolean") return { cast: "bit", value: bitOf(text) };
  // A DATETIME that is widened shows its thirds of a millisecond, and then equals no text. Left as text, the value
  // takes the column's type.
  if (type === "timestamp" && !/\.\d{4}/.test(text)) return { value: text };
  if (type !== "decimal") return { cast: TYPE_NAMES[type], value: text };
  const plain = withoutExponent(text);
  return { cast: `decimal(38, ${/\.(\d+)/.exec(plain)?.[1]!.length ?? 0})`, value: plain };
}
