import type { ColumnInfo, SqlType } from "@millrace/sql-connector";
import type { FieldDef } from "pg";

/** By type OID, with the JDBC type where it is not the usual one. */
const TYPES: Partial<Record<number, readonly [SqlType, number?]>> = {
  16: ["boolean"],
  17: ["binary"],
  20: ["long"],
  21: ["int", 5],
  23: ["int"],
  26: ["long"],
  700: ["float"],
  701: ["double"],
  1042: ["text", 1],
  1082: ["date"],
  1083: ["time"],
  1114: ["timestamp"],
  1184: ["timestamptz"],
  1700: ["decimal"],
};

export const TYPE_NAMES: Record<SqlType, string> = {
  boolean: "boolean",
  int: "integer",
  long: "bigint",
  decimal: "numeric(38, 10)",
  float: "real",
  double: "double precision",
  date: "date",
  time: "time",
  timestamp: "timestamp",
  timestamptz: "timestamptz",
  text: "text",
  binary: "bytea",
};

export function columnOf({ name, dataTypeID, dataTypeModifier }: FieldDef): ColumnInfo {
  const [type, jdbcType] = TYPES[dataTypeID] ?? ["text"];
  if (type.startsWith("time")) return { name, type, scale: dataTypeModifier < 0 ? 6 : dataTypeModifier };
  if (type !== "decimal" || dataTypeModifier < 0) return { name, type, jdbcType };
  // The modifier is 4 more than the precision in its upper half, and a scale of 11 signed bits in its lower.
  const packed = dataTypeModifier - 4;
  const [precision, scale] = [packed >>> 16, (packed << 21) >> 21];
  return {
    name,
    type,
    precision: Math.max(precision - Math.min(0, scale), scale),
    scale: Math.max(0, scale),
  };
}
