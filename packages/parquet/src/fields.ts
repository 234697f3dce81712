import type { SchemaElement } from "hyparquet";

/**
 * | Type | Values |
 * |---|---|
 * | `boolean` | boolean |
 * | `int32`, `float`, `double` | number |
 * | `int64` | bigint |
 * | `string` | string, or its UTF-8 bytes |
 * | `binary` | Uint8Array |
 * | `date` | number: days since 1970-01-01 |
 * | `time` | bigint: microseconds since midnight |
 * | `timestamp` | bigint: microseconds since 1970, in UTC if `isUtc` and otherwise on a clock with no zone |
 * | `decimal` | bigint: the digits without the point, so 1.50 at scale 2 is 150n |
 */
export type FieldType =
  | {
      readonly type:
        | "boolean"
        | "int32"
        | "int64"
        | "float"
        | "double"
        | "string"
        | "binary"
        | "date"
        | "time";
    }
  | { readonly type: "timestamp"; readonly isUtc: boolean }
  | { readonly type: "decimal"; readonly precision: number; readonly scale: number };

/** Any field may hold nulls. */
export type Field = FieldType & { readonly name: string };

export type Value = boolean | number | bigint | string | Uint8Array | null;

const PLAIN = {
  boolean: "BOOLEAN",
  int32: "INT32",
  int64: "INT64",
  float: "FLOAT",
  double: "DOUBLE",
  binary: "BYTE_ARRAY",
} as const;

export function elementOf(field: Field): SchemaElement {
  return { name: field.name, repetition_type: "OPTIONAL", ...storageOf(field) };
}

function storageOf(field: Field): Omit<SchemaElement, "name"> {
  switch (field.type) {
    case "string":
      return { type: "BYTE_ARRAY", converted_type: "UTF8", logical_type: { type: "STRING" } };
    case "date":
      return { type: "INT32", converted_type: "DATE", logical_type: { type: "DATE" } };
    case "time":
      return {
        type: "INT64",
        converted_type: "TIME_MICROS",
        logical_type: { type: "TIME", isAdjustedToUTC: false, unit: "MICROS" },
      };
    case "timestamp":
      return {
        type: "INT64",
        converted_type: "TIMESTAMP_MICROS",
        logical_type: { type: "TIMESTAMP", isAdjustedToUTC: field.isUtc, unit: "MICROS" },
      };
    case "decimal": {
      const { name, precision, scale } = field;
      if (!(precision >= 1 && scale >= 0 && scale <= precision))
        throw new RangeError(`Parquet has no decimal(${precision},${scale}), for the column ${name}`);
      return {
        // Older Hive and Impala read decimals in no other form.
        type: "FIXED_LEN_BYTE_ARRAY",
        type_length: Math.ceil((precision * Math.log2(10) + 1) / 8),
        converted_type: "DECIMAL",
        logical_type: { type: "DECIMAL", precision, scale },
        precision,
        scale,
      };
    }
    default:
      return { type: PLAIN[field.type] };
  }
}

/** What a column of any writer's file is to us, and how one of its stored values becomes ours. */
export function readingOf(element: SchemaElement): { field: Field; convert?: (stored: never) => Value } {
  const { name, type, converted_type: converted = "", logical_type: logical } = element;
  const refuse = (what: string) => new Error(`the Parquet column ${name} is ${what}, which cannot be read`);
  if (!type || element.repetition_type === "REPEATED") throw refuse("nested");
  if (converted === "DECIMAL" || logical?.type === "DECIMAL") {
    const { precision = 0, scale = 0 } = logical?.type === "DECIMAL" ? logical : element;
    return { field: { name, type: "decimal", precision, scale }, convert: unscaled };
  }
  if (converted === "DATE" || logical?.type === "DATE") return { field: { name, type: "date" } };
  if (type === "INT96")
    return { field: { name, type: "timestamp", isUtc: false }, convert: toMicros("NANOS", name) };
  const [, legacyKind, legacyUnit] = /^(TIME|TIMESTAMP)_(.+)/.exec(converted) ?? [];
  const time = logical?.type === "TIME" || logical?.type === "TIMESTAMP" ? logical : undefined;
  if (time ?? legacyKind) {
    const convert = toMicros(time?.unit ?? legacyUnit!, name);
    if ((time?.type ?? legacyKind) === "TIME") return { field: { name, type: "time" }, convert };
    return { field: { name, type: "timestamp", isUtc: time?.isAdjustedToUTC ?? true }, convert };
  }
  if (/UTF8|ENUM|JSON|STRING/.test(`${converted} ${logical?.type}`))
    return { field: { name, type: "string" }, convert: text };
  if (converted === "UINT_32")
    return { field: { name, type: "int64" }, convert: (stored: number) => BigInt(stored >>> 0) };
  if (converted === "UINT_64") {
    const field = { name, type: "decimal", precision: 20, scale: 0 } as const;
    return { field, convert: (stored: bigint) => BigInt.asUintN(64, stored) };
  }
  const plain = (Object.keys(PLAIN) as (keyof typeof PLAIN)[]).find((key) => PLAIN[key] === type);
  return { field: { name, type: plain ?? "binary" } };
}

function bufferOf(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

function text(stored: Uint8Array): string {
  return bufferOf(stored).toString();
}

function unscaled(stored: Uint8Array | number | bigint): bigint {
  if (typeof stored !== "object") return BigInt(stored);
  return BigInt.asIntN(8 * stored.length, BigInt(`0x0${bufferOf(stored).toString("hex")}`));
}

function toMicros(unit: string, name: string) {
  return (stored: number | bigint): bigint => {
    const value = BigInt(stored);
    if (unit !== "NANOS") return unit === "MILLIS" ? value * 1000n : value;
    if (value % 1000n !== 0n)
      throw new Error(`the Parquet column ${name} holds a time finer than a microsecond`);
    return value / 1000n;
  };
}
