import {
  isTyped,
  withoutExponent,
  type Cell,
  type ColumnInfo,
  type SqlType,
  type Value,
} from "@millrace/sql-connector";

/** A value of one of SQLite's five storage classes. */
export type Stored = bigint | number | string | Uint8Array | null;

/** Text as it is stored, which need not be UTF-8. */
export class RawText {
  readonly bytes: Uint8Array;
  readonly length: number;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
    this.length = bytes.length;
  }
}

export type Fetched = Stored | RawText;

/** SQLite takes any words for a type. The first that matches decides. */
const DECLARED: readonly (readonly [RegExp, SqlType])[] = [
  [/^bool/i, "boolean"],
  [/^(dec|num)/i, "decimal"],
  [/^(datetime|timestamp)/i, "timestamp"],
  [/^date/i, "date"],
  [/^time/i, "time"],
  [/int(?!erval)(?<!point)/i, "long"],
  [/real|floa|doub/i, "double"],
  [/blob|binary/i, "binary"],
];

export const TYPE_NAMES: Record<SqlType, string> = {
  boolean: "BOOLEAN",
  int: "INTEGER",
  long: "INTEGER",
  // Without the word TEXT, SQLite would keep only 15 digits.
  decimal: "DECIMAL TEXT(38, 10)",
  float: "REAL",
  double: "REAL",
  date: "DATE",
  time: "TIME",
  timestamp: "TIMESTAMP",
  timestamptz: "TIMESTAMP",
  text: "TEXT",
  binary: "BLOB",
};

/** A column that declares no type, as an expression does, takes that of its first values. */
export function columnOf(name: string, declared: string | null | undefined, sample: Fetched[]): ColumnInfo {
  if (!declared) return { name, type: typeOfValues(sample.filter((value) => value !== null)) };
  const type = DECLARED.find(([pattern]) => pattern.test(declared))?.[1] ?? "text";
  const [, precision, scale = 0] = /\(\s*(\d+)\s*(?:,\s*(\d+)\s*)?\)/.exec(declared) ?? [];
  return type === "decimal" && precision
    ? { name, type, precision: Number(precision), scale: Number(scale) }
    : { name, type };
}

function typeOfValues(values: Fetched[]): SqlType {
  if (values.length === 0 || values.some((value) => typeof value === "string" || value instanceof RawText))
    return "text";
  if (values.some((value) => typeof value === "object")) return "binary";
  return values.every((value) => typeof value === "bigint") ? "long" : "double";
}

export function cellOf(value: Fetched, type: SqlType): Cell {
  if (value instanceof RawText) return value.bytes;
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "number") return value;
  return type === "decimal" ? withoutExponent(String(value)) : String(value);
}

export function storedOf(value: Value): Stored {
  if (typeof value === "number") return Number.isSafeInteger(value) ? BigInt(value) : value;
  if (!isTyped(value)) return value;
  const { type, text } = value;
  if (type === "boolean" && /^[tf01]$/.test(text)) return text === "t" || text === "1" ? 1n : 0n;
  if ((type === "int" || type === "long") && /^-?\d+$/.test(text)) {
    const integer = BigInt(text);
    if (BigInt.asIntN(64, integer) === integer) return integer;
  }
  // SQLite's own reading of text can miss the last bit.
  if ((type === "float" || type === "double") && text !== "" && !Number.isNaN(Number(text)))
    return Number(text);
  return text;
}
