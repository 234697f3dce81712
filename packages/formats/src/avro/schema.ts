import { Column } from "@millrace/core";
import type { Type, types } from "avsc";
import { ByteCursor } from "./byte-cursor.ts";
import type { Block } from "./container.ts";

/** Only records that take no bytes can outnumber a block's bytes. */
const MAX_EMPTY_RECORDS = 1_000_000;

type Skip = (cursor: ByteCursor) => void;

export interface WriterSchema {
  /** CRC-64-AVRO of the schema's canonical form, in hex, lowest byte first. */
  readonly hash: string;
  /** Moves past one record. Unlike avsc's decoder it builds no values, and a damaged count cannot make it spin. */
  readonly skip: Skip;
}

export async function parseSchema(text: string): Promise<WriterSchema> {
  const { default: avsc } = await import("avsc");
  try {
    // Defaults play no part here, and Java writes some that avsc refuses.
    const schema: unknown = JSON.parse(text, (key, value: unknown) =>
      key === "default" ? undefined : value,
    );
    const type = avsc.Type.forSchema(schema as Parameters<typeof avsc.Type.forSchema>[0], {
      wrapUnions: true,
    });
    return { hash: fingerprint(JSON.stringify(type.schema())), skip: skipperOf(type, new Map()) };
  } catch (cause) {
    throw new Error("its Avro schema is not valid", { cause });
  }
}

/** A row for each record of a block. */
export function recordsOf({ count, data }: Pick<Block, "count" | "data">, { skip }: WriterSchema): Column {
  if (count > Math.max(data.length, MAX_EMPTY_RECORDS)) throw new Error("an Avro block's count is damaged");
  const bounds = new Uint32Array(count + 1);
  const cursor = new ByteCursor(data);
  for (let row = 1; row <= count; row++) {
    skip(cursor);
    bounds[row] = cursor.at;
  }
  if (cursor.at !== data.length) throw new Error("an Avro block holds more than its count of records");
  return new Column(data, bounds.subarray(0, count), bounds.subarray(1));
}

/** The rows that are not exactly one record of the schema. */
export function misfitsOf({ data, starts, ends }: Column, { skip }: WriterSchema): number[] {
  const cursor = new ByteCursor(data);
  const misfits: number[] = [];
  for (let row = 0; row < starts.length; row++) {
    cursor.at = starts[row]!;
    cursor.end = ends[row]!;
    try {
      skip(cursor);
      if (cursor.at !== cursor.end) misfits.push(row);
    } catch {
      misfits.push(row);
    }
  }
  return misfits;
}

function fingerprint(canonical: string): string {
  const polynomial = 0xc15d213aa4d7a795n;
  let value = polynomial;
  for (const byte of Buffer.from(canonical)) {
    value ^= BigInt(byte);
    for (let bit = 0; bit < 8; bit++) value = (value >> 1n) ^ (value & 1n ? polynomial : 0n);
  }
  const bytes = Buffer.alloc(8);
  bytes.writeBigUInt64LE(value);
  return bytes.toString("hex");
}

const fixed =
  (size: number): Skip =>
  (cursor) =>
    cursor.skip(size);
const inRange =
  (least: number, limit: number): Skip =>
  (cursor) => {
    const value = cursor.long();
    if (value < least || value >= limit) throw new Error("an Avro record does not fit its schema");
  };
const skipText: Skip = (cursor) => cursor.skip(cursor.long());

function skipperOf(type: Type, records: Map<Type, Skip>): Skip {
  switch (type.typeName) {
    case "null":
      return fixed(0);
    case "boolean":
      return fixed(1);
    case "float":
      return fixed(4);
    case "double":
      return fixed(8);
    case "fixed":
      return fixed((type as types.FixedType).size);
    case "int":
      return inRange(-(2 ** 31), 2 ** 31);
    case "enum":
      return inRange(0, (type as types.EnumType).symbols.length);
    case "long":
      return (cursor) => void cursor.long();
    case "bytes":
    case "string":
      return skipText;
    case "array": {
      const item = skipperOf((type as types.ArrayType).itemsType, records);
      return (cursor) => cursor.items(item);
    }
    case "map": {
      const entry = inTurn([skipText, skipperOf((type as types.MapType).valuesType as Type, records)]);
      return (cursor) => cursor.items(entry);
    }
    case "union:wrapped": {
      const branches = (type as types.WrappedUnionType).types.map((branch) => skipperOf(branch, records));
      return (cursor) => {
        const branch = branches[cursor.long()];
        if (!branch) throw new Error("an Avro record does not fit its schema");
        branch(cursor);
      };
    }
    default: {
      // A record may contain itself, so it is known before its fields are.
      if (records.has(type)) return records.get(type)!;
      const fields: Skip[] = [];
      records.set(type, inTurn(fields));
      for (const field of (type as types.RecordType).fields) fields.push(skipperOf(field.type, records));
      return records.get(type)!;
    }
  }
}

function inTurn(steps: readonly Skip[]): Skip {
  return (cursor) => {
    for (const step of steps) step(cursor);
  };
}
