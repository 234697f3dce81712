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
import { NO_DATA, textIn, type Handle } from "./library.ts";

/** ODBC's codes of SQL types. JDBC took its own from these. */
export const SQL_TYPES: Record<SqlType, number> = {
  boolean: -7,
  int: 4,
  long: -5,
  decimal: 3,
  float: 7,
  double: 8,
  date: 91,
  time: 92,
  timestamp: 93,
  timestamptz: 93,
  text: -9,
  binary: -3,
};
const TYPES_BY_CODE: Partial<Record<number, SqlType>> = {
  "-7": "boolean",
  "-6": "int",
  5: "int",
  4: "int",
  "-5": "long",
  2: "decimal",
  3: "decimal",
  7: "float",
  6: "double",
  8: "double",
  9: "date",
  10: "time",
  11: "timestamp",
  91: "date",
  92: "time",
  93: "timestamp",
  "-2": "binary",
  "-3": "binary",
  "-4": "binary",
  // DB2's BLOB.
  "-98": "binary",
};
const [C_CHAR, C_WCHAR, C_BINARY, C_DOUBLE] = [1, -8, -2, 8];
export const [VARCHAR, LONG_TEXT, LONG_BINARY] = [12, -10, -4];
const [INPUT, NULL_DATA, UNSIGNED] = [1, -1n, 8];
const LONG_BYTES = 8000;
const NAME_CHARACTERS = 512;

export function describeColumn(statement: Handle, index: number): ColumnInfo {
  const [text, size, unsigned] = [
    Buffer.alloc(2 * NAME_CHARACTERS),
    new BigInt64Array(1),
    new BigInt64Array(1),
  ];
  const [length, code, digits, nullable] = Array.from({ length: 4 }, () => new Int16Array(1));
  statement.call("DescribeColW", index, text, NAME_CHARACTERS, length!, code!, size, digits!, nullable!);
  const [name, type, scale] = [textIn(text), TYPES_BY_CODE[code![0]!] ?? "text", digits![0]!];
  if (type === "decimal") return { name, type, precision: Number(size[0]), scale };
  if (type === "timestamp") return { name, type, scale: scale > 0 ? scale : undefined };
  if (type !== "int" && type !== "long") return { name, type };
  statement.call("ColAttributeW", index, UNSIGNED, null, 0, length!, unsigned);
  if (unsigned[0] !== 1n) return { name, type };
  return type === "int" ? { name, type: "long" } : { name, type: "decimal", precision: 20, scale: 0 };
}

// A read is synchronous, so all can share these.
const scratch = Buffer.alloc(64 * 1024);
const indicator = new BigInt64Array(1);

/** A value of the row that was just fetched, of any length. */
export function readCell(statement: Handle, index: number, type: SqlType): Cell {
  if (type === "float" || type === "double") {
    statement.call("GetData", index, C_DOUBLE, scratch, 8, indicator);
    if (indicator[0] === NULL_DATA) return null;
    return type === "float"
      ? floatText(Math.fround(scratch.readDoubleLE()))
      : doubleText(scratch.readDoubleLE());
  }
  const [form, terminator] = type === "binary" ? [C_BINARY, 0] : type === "text" ? [C_WCHAR, 2] : [C_CHAR, 1];
  const room = scratch.length - terminator;
  const parts = [];
  while (statement.call("GetData", index, form, scratch, scratch.length, indicator) !== NO_DATA) {
    if (indicator[0] === NULL_DATA) return null;
    // Below zero, the driver does not know how much is left.
    const left = Number(indicator[0]);
    const isLast = left >= 0 && left <= room;
    if (isLast && parts.length === 0 && type !== "binary") return textOf(scratch, left, type);
    parts.push(Buffer.from(scratch.subarray(0, isLast ? left : room)));
    if (isLast) break;
  }
  const whole = Buffer.concat(parts);
  return type === "binary" ? whole : textOf(whole, whole.length, type);
}

function textOf(bytes: Buffer, length: number, type: SqlType): string {
  if (type === "text") return bytes.toString("utf16le", 0, length);
  const text = bytes.toString("utf8", 0, length);
  // Some drivers write the locale's comma, and no zero before it.
  return type === "decimal" ? withoutExponent(text.replace(",", ".").replace(/^(-?)\./, "$10.")) : text;
}

/** Returns the memory that the driver will read, which must be kept until the statement has run. */
export function bindValue(statement: Handle, index: number, value: Value): unknown {
  const { form, code, bytes, size, digits = 0 } = parameterOf(value);
  // With memory of its own, and never none, its address stays as it is.
  const data = Buffer.allocUnsafeSlow(bytes.length + 128).fill(0);
  data.set(bytes);
  const length = new BigInt64Array(new ArrayBuffer(128)).fill(
    value === null ? NULL_DATA : BigInt(bytes.length),
  );
  statement.call(
    "BindParameter",
    index,
    INPUT,
    form,
    code,
    Math.max(1, size),
    digits,
    data,
    data.length,
    length,
  );
  return [data, length];
}

function parameterOf(value: Value): {
  form: number;
  code: number;
  bytes: Uint8Array;
  size: number;
  digits?: number;
} {
  if (value === null) return { form: C_CHAR, code: VARCHAR, bytes: new Uint8Array(), size: 1 };
  if (value instanceof Uint8Array)
    return {
      form: C_BINARY,
      code: value.length > LONG_BYTES ? LONG_BINARY : SQL_TYPES.binary,
      bytes: value,
      size: value.length,
    };
  const plainType =
    typeof value === "string"
      ? "text"
      : typeof value === "bigint" || Number.isInteger(value)
        ? "long"
        : "double";
  const { type, text } = isTyped(value) ? value : ({ type: plainType, text: String(value) } as const);
  if (type === "text") {
    const bytes = Buffer.from(text, "utf16le");
    return {
      form: C_WCHAR,
      code: bytes.length > LONG_BYTES ? LONG_TEXT : SQL_TYPES.text,
      bytes,
      size: text.length,
    };
  }
  const plain = type === "boolean" ? bitOf(text) : type === "decimal" ? withoutExponent(text) : text;
  const digits = /\.(\d+)/.exec(plain)?.[1]!.length ?? 0;
  // ODBC's time has no fraction, and DB2 has no bit.
  const code = type === "time" || type === "boolean" ? VARCHAR : SQL_TYPES[type];
  const size = type === "decimal" ? plain.replace(/\D/g, "").length : plain.length;
  return { form: C_CHAR, code, bytes: Buffer.from(plain), size, digits };
}
