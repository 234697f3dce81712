import { unescape } from "node:querystring";
import { findByName, type ColumnInfo, type SqlType } from "@millrace/sql-connector";
import type { Arguments } from "../cli/arguments.ts";
import { avroIdentifier } from "./names.ts";

/** How Avro and Parquet hold a value. `days`, `millis` and `micros` count from 1970 in UTC, or from midnight. */
export type Storage =
  | "boolean"
  | "int"
  | "long"
  | "float"
  | "double"
  | "string"
  | "bytes"
  | "decimal"
  | "days"
  | "millis"
  | "micros";

/** A column as files hold it. Its `type` is the one that the user asked for, if any. */
export interface Field extends ColumnInfo {
  readonly jdbcType: number;
  readonly storage: Storage;
  /** The user asked for this type, so digits that it cannot hold are dropped. */
  readonly mayLoseDigits: boolean;
}

const JDBC_TYPES: Record<SqlType, number> = {
  boolean: -7,
  int: 4,
  long: -5,
  decimal: 2,
  float: 7,
  double: 8,
  date: 91,
  time: 92,
  timestamp: 93,
  timestamptz: 93,
  text: 12,
  binary: -2,
};

const JAVA_TYPES = new Map<string, SqlType>([
  ["string", "text"],
  ["integer", "int"],
  ["long", "long"],
  ["float", "float"],
  ["double", "double"],
  ["boolean", "boolean"],
  ["bigdecimal", "decimal"],
  ["date", "date"],
  ["time", "time"],
  ["timestamp", "timestamp"],
  ["bytes", "binary"],
]);

const DECIMAL_PROPERTIES = ["avro", "parquet"].map(
  (format) => `sqoop.${format}.logical_types.decimal.enable`,
);

export function isTemporal(type: SqlType): boolean {
  return type === "date" || type.startsWith("time");
}

export function fieldsOf(columns: readonly ColumnInfo[], args: Arguments): Field[] {
  const mapped = columnMapOf(args, "map-column-java", columns);
  const hasDecimals = args.has("logical-types") || DECIMAL_PROPERTIES.some((key) => args.isPropertyTrue(key));
  return columns.map((column) => {
    const javaType = mapped.get(column.name);
    const asked = javaType && JAVA_TYPES.get(javaType.replace(/^java\.\w+\./, "").toLowerCase());
    if (javaType && !asked)
      throw new Error(
        `--map-column-java: ${javaType} is not String, Integer, Long, Float, Double or Boolean`,
      );
    if (asked === "text" && column.type === "binary")
      throw new Error(`--map-column-java: ${column.name} is binary; convert it to text in a --query`);
    const jdbcType = column.jdbcType ?? JDBC_TYPES[column.type];
    if (isTemporal(column.type) && (asked === "long" || (!asked && args.has("millisecond-times"))))
      return { ...column, jdbcType, storage: "millis", mayLoseDigits: true };
    const field = { ...column, jdbcType, type: asked || column.type, mayLoseDigits: Boolean(asked) };
    return { ...field, storage: storageOf(field, hasDecimals, args.has("logical-types")) };
  });
}

/** What Sqoop chose, but for times that it would cut short. */
function storageOf({ type, precision, scale }: ColumnInfo, hasDecimals: boolean, hasDates: boolean): Storage {
  switch (type) {
    case "text":
      return "string";
    case "binary":
      return "bytes";
    case "decimal":
      return hasDecimals && precision ? "decimal" : "string";
    case "date":
      return hasDates ? "days" : "millis";
    case "time":
    case "timestamp":
    case "timestamptz":
      return scale !== undefined && scale <= 3 ? "millis" : "micros";
    default:
      return type;
  }
}

/** Reads a flag's `COLUMN=TYPE,...`, by the columns' own names. A type may hold a comma within brackets, or as `%2C`. */
export function columnMapOf(
  args: Arguments,
  flag: string,
  columns: readonly ColumnInfo[],
): Map<string, string> {
  const pairs = args.text(flag)?.split(/,(?![^(<]*[)>])/) ?? [];
  return new Map(
    pairs.map((pair) => {
      const [name, type] = pair.split("=").map((part) => unescape(part).trim());
      if (!name || !type) throw new Error(`--${flag} must be COLUMN=TYPE, with commas between them`);
      return [columnNamed(columns, name, flag).name, type];
    }),
  );
}

export function columnNamed<T extends ColumnInfo>(columns: readonly T[], name: string, flag: string): T {
  const column = findByName(columns, name);
  if (column) return column;
  throw new Error(
    `--${flag}: there is no column ${name}, only ${columns.map((each) => each.name).join(", ")}`,
  );
}

/** Throws if two columns would be one field. */
export function checkDistinct(columns: readonly ColumnInfo[]): void {
  const seen = new Map<string, string>();
  for (const { name } of columns) {
    const other = seen.get(avroIdentifier(name));
    if (other !== undefined)
      throw new Error(
        `the columns ${other} and ${name} would get the same name; rename one with AS in a --query`,
      );
    seen.set(avroIdentifier(name), name);
  }
}

/** For a cell that is not a value of its field's type. The message leaves the value out. */
export function unfitValue({ name, type }: Field, problem = `is not a plain ${type}`): Error {
  return new Error(`a value of ${name} ${problem}; to keep it as text, add --map-column-java ${name}=String`);
}

/** Where each field is among those that a file names. Throws if one is missing. */
export function placesOf(fields: readonly Field[], stored: readonly { readonly name: string }[]): number[] {
  return fields.map(({ name }) => {
    const found = findByName(stored, avroIdentifier(name)) ?? findByName(stored, name);
    if (!found)
      throw new Error(`it has no field ${name}, only ${stored.map((each) => each.name).join(", ")}`);
    return stored.indexOf(found);
  });
}
