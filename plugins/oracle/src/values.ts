// The driver makes a JavaScript date of each time, which cuts it to milliseconds and puts it in this machine's zone.
// So times travel as text both ways, and the server converts them.

import {
  bitOf,
  doubleText,
  floatText,
  isTyped,
  quoteName,
  withoutExponent,
  type Cell,
  type ColumnInfo,
  type SqlType,
  type Value,
} from "@millrace/sql-connector";
import oracledb from "oracledb";

export type Metadata = oracledb.Metadata<unknown>;

const SECONDS = "YYYY-MM-DD HH24:MI:SS";

export const TYPE_NAMES: Record<SqlType, string> = {
  boolean: "NUMBER(1)",
  int: "NUMBER(10)",
  long: "NUMBER(19)",
  decimal: "NUMBER(38, 10)",
  float: "BINARY_FLOAT",
  double: "BINARY_DOUBLE",
  date: "DATE",
  time: "VARCHAR2(18)",
  timestamp: "TIMESTAMP(6)",
  timestamptz: "TIMESTAMP(6) WITH TIME ZONE",
  text: "CLOB",
  binary: "BLOB",
};

export function columnOf({ name, dbType, precision, scale = 0 }: Metadata): ColumnInfo {
  switch (dbType) {
    case oracledb.DB_TYPE_NUMBER:
      // A scale of -127 is a number with a floating point.
      if (!precision || scale === -127) return { name, type: "decimal" };
      return {
        name,
        type: "decimal",
        precision: Math.max(precision - Math.min(0, scale), scale),
        scale: Math.max(0, scale),
      };
    case oracledb.DB_TYPE_BINARY_FLOAT:
      return { name, type: "float" };
    case oracledb.DB_TYPE_BINARY_DOUBLE:
      return { name, type: "double" };
    case oracledb.DB_TYPE_BOOLEAN:
      return { name, type: "boolean" };
    case oracledb.DB_TYPE_DATE:
      return { name, type: "timestamp", scale: 0 };
    case oracledb.DB_TYPE_TIMESTAMP:
      return { name, type: "timestamp", scale: precision || scale || undefined };
    case oracledb.DB_TYPE_TIMESTAMP_TZ:
    case oracledb.DB_TYPE_TIMESTAMP_LTZ:
      return { name, type: "timestamptz", scale: precision || scale || undefined };
    case oracledb.DB_TYPE_RAW:
    case oracledb.DB_TYPE_LONG_RAW:
    case oracledb.DB_TYPE_BLOB:
      return { name, type: "binary" };
    default:
      return { name, type: "text" };
  }
}

/** A query with the same rows, whose times are text. */
export function withTimesAsText(query: string, columns: readonly Metadata[]): string {
  const names = columns.map(({ name }) => `q.${quoteName(name).texts[0]}`);
  const list = columns.map((column, at) => {
    const [name, { type }] = [names[at]!, columnOf(column)];
    if (column.dbType === oracledb.DB_TYPE_DATE) return `TO_CHAR(${name}, '${SECONDS}')`;
    if (type === "timestamp") return `TO_CHAR(${name}, '${SECONDS}.FF')`;
    if (type === "timestamptz") return `TO_CHAR(SYS_EXTRACT_UTC(${name}), '${SECONDS}.FF')`;
    return column.dbTypeName?.startsWith("INTERVAL") ? `TO_CHAR(${name})` : name;
  });
  return list.every((each, at) => each === names[at])
    ? query
    : `SELECT ${list.join(", ")} FROM (${query}\n) q`;
}

/** Numbers come as their exact text, and large objects whole. */
export function fetchTypeHandler({ dbType }: Metadata) {
  if (dbType === oracledb.DB_TYPE_BLOB) return { type: oracledb.DB_TYPE_LONG_RAW };
  if (dbType === oracledb.DB_TYPE_CLOB) return { type: oracledb.DB_TYPE_LONG };
  if (dbType === oracledb.DB_TYPE_NCLOB) return { type: oracledb.DB_TYPE_LONG_NVARCHAR };
  return dbType === oracledb.DB_TYPE_NUMBER ? { type: oracledb.DB_TYPE_VARCHAR } : undefined;
}

export function cellOf(value: unknown, { name, type }: ColumnInfo): Cell {
  if (typeof value === "boolean") return value ? "1" : "0";
  if (typeof value === "number") return type === "float" ? floatText(Math.fround(value)) : doubleText(value);
  if (typeof value === "string")
    return type.startsWith("timestamp")
      ? value.replace(/\.$/, "")
      : type === "decimal"
        ? withoutExponent(value)
        : value;
  if (value === null || Buffer.isBuffer(value)) return value;
  throw new Error(`${name} is of a type that cannot be read exactly; convert it to text in a query`);
}

/** How text that is bound at `mark` becomes a value of `type`. */
export function conversionOf(type: SqlType, mark: string): string {
  const timestamp = `TO_TIMESTAMP(${mark}, '${SECONDS}.FF')`;
  if (type === "timestamptz") return `FROM_TZ(${timestamp}, '+00:00')`;
  if (type === "timestamp" || type === "date") return timestamp;
  if (type === "float" || type === "double") return `TO_BINARY_${type.toUpperCase()}(${mark})`;
  return ["boolean", "int", "long", "decimal"].includes(type) ? `TO_NUMBER(${mark})` : mark;
}

export function parameterOf(value: Value): {
  readonly type: SqlType;
  readonly value: string | Buffer | null;
} {
  if (value instanceof Uint8Array)
    return { type: "binary", value: Buffer.from(value.buffer, value.byteOffset, value.length) };
  if (typeof value === "string" || value === null) return { type: "text", value };
  if (!isTyped(value)) return { type: "decimal", value: String(value) };
  return { type: value.type, value: value.type === "boolean" ? bitOf(value.text) : value.text };
}
