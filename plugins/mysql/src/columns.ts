import type { ColumnInfo, SqlType } from "@millrace/sql-connector";

/** A result's column, as the server defines it. */
export interface Definition {
  readonly name: string;
  readonly columnType: number;
  readonly columnLength: number;
  readonly characterSet: number;
  readonly decimals: number;
  readonly flags: number;
}

export interface Mapping {
  /** How far the session's zone is ahead of UTC. */
  offsetMinutes: number;
  /** A URL's properties may ask for these. Both lose information. */
  readonly tinyInt1IsBoolean: boolean;
  readonly zeroDateIsNull: boolean;
}

/** The protocol's type codes. */
export const [DECIMAL, TINY, SHORT, LONG, FLOAT, DOUBLE, TIMESTAMP, LONGLONG] = [246, 1, 2, 3, 4, 5, 7, 8];
export const [INT24, DATE, TIME, DATETIME, YEAR, BIT, JSON_TEXT, NULL] = [9, 10, 11, 12, 13, 16, 245, 6];
export const JDBC_TINYINT = -6;
const JDBC_SMALLINT = 5;
const BINARY_CHARSET = 63;

export const TYPE_NAMES: Record<SqlType, string> = {
  boolean: "BOOLEAN",
  int: "INT",
  long: "BIGINT",
  decimal: "DECIMAL(38, 10)",
  float: "FLOAT",
  double: "DOUBLE",
  date: "DATE",
  time: "TIME(6)",
  timestamp: "DATETIME(6)",
  timestamptz: "TIMESTAMP(6) NULL",
  text: "LONGTEXT CHARACTER SET utf8mb4",
  binary: "LONGBLOB",
};

export function isUnsigned({ flags }: Definition): boolean {
  return (flags & 32) !== 0;
}

export function columnOf(definition: Definition, mapping: Mapping): ColumnInfo {
  const { name, columnType, columnLength, decimals } = definition;
  const wide: ColumnInfo = { name, type: "decimal", precision: 20, scale: 0 };
  // An expression of no fixed precision reports more digits than there can be.
  const time = (type: SqlType) => ({ name, type, scale: Math.min(6, decimals) });
  switch (columnType) {
    case TINY:
      if (columnLength === 1 && mapping.tinyInt1IsBoolean) return { name, type: "boolean" };
      return { name, type: "int", jdbcType: JDBC_TINYINT };
    case SHORT:
      return { name, type: "int", jdbcType: JDBC_SMALLINT };
    case INT24:
    case YEAR:
      return { name, type: "int" };
    case LONG:
      return { name, type: isUnsigned(definition) ? "long" : "int" };
    case LONGLONG:
      return isUnsigned(definition) ? wide : { name, type: "long" };
    case BIT:
      return columnLength === 64 ? wide : { name, type: columnLength === 1 ? "boolean" : "long" };
    case DECIMAL: {
      const precision = columnLength - (decimals > 0 ? 1 : 0) - (isUnsigned(definition) ? 0 : 1);
      return { name, type: "decimal", jdbcType: 3, precision, scale: decimals };
    }
    case FLOAT:
      return { name, type: "float" };
    case DOUBLE:
      return { name, type: "double" };
    case DATE:
      return { name, type: "date" };
    case TIME:
      return time("time");
    case DATETIME:
      return time("timestamp");
    case TIMESTAMP:
      return time("timestamptz");
    case JSON_TEXT:
    case NULL:
      return { name, type: "text" };
    default:
      return { name, type: definition.characterSet === BINARY_CHARSET ? "binary" : "text" };
  }
}
