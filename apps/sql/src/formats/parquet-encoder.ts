import { Column, type Codec, type FileOutput } from "@millrace/core";
import { parquetWriter, type FieldType, type Value, type Values } from "@millrace/parquet";
import type { RowBlock } from "@millrace/sql-connector";
import type { Field } from "./fields.ts";
import type { Layout } from "./layout.ts";
import { avroIdentifier } from "./names.ts";
import { readBoolean, readDecimal, readDouble, readInt, readLong } from "./numbers.ts";
import { collectRowGroupsEarly } from "./parquet-heap.ts";
import { readTicks } from "./times.ts";
import type { RowWriter } from "./write-file.ts";

/** A row group is held as JavaScript values until it is whole, so this bounds each part's memory. */
const GROUP_CELLS = 200_000;

type Reader = (field: Field, data: Buffer, start: number, end: number) => Value;

const readCount: Reader = (field, data, start, end) => BigInt(readTicks(field, data, start, end));

const READERS: Partial<Record<Field["storage"], Reader>> = {
  boolean: (field, data, start, end) => readBoolean(field, data, start, end) === 1,
  int: readInt,
  long: (field, data, start, end) => BigInt(readLong(field, data, start, end)),
  float: readDouble,
  double: readDouble,
  decimal: readDecimal,
  days: readTicks,
  millis: readCount,
  micros: readCount,
};

export async function openParquet(output: FileOutput, layout: Layout, codec: Codec | undefined) {
  collectRowGroupsEarly();
  const { fields, record } = layout;
  const writer = await parquetWriter(output, {
    name: record.className,
    fields: fields.map((field) => ({ name: avroIdentifier(field.name), ...parquetTypeOf(field) })),
    codec: layout.codec === "none" ? "none" : codec,
    groupRows: Math.ceil(GROUP_CELLS / fields.length),
  });
  return {
    write: (block) => writer.write(fields.map((field, column) => valuesOf(block, field, column))),
    end: () => writer.end(),
    abort() {},
  } satisfies RowWriter;
}

/** Milliseconds are plain integers, as Sqoop wrote them and as its Hive tables declare them. */
function parquetTypeOf({ storage, type, precision = 0, scale = 0 }: Field): FieldType {
  switch (storage) {
    case "int":
      return { type: "int32" };
    case "long":
    case "millis":
      return { type: "int64" };
    case "bytes":
      return { type: "binary" };
    case "decimal":
      return { type: "decimal", precision, scale };
    case "days":
      return { type: "date" };
    case "micros":
      return type === "time" ? { type } : { type: "timestamp", isUtc: type === "timestamptz" };
    default:
      return { type: storage };
  }
}

function valuesOf({ rows, cells, columns }: RowBlock, field: Field, column: number): Values {
  const { data, starts, ends } = cells;
  const read = READERS[field.storage];
  if (!read) {
    const picked = new Column(data, new Uint32Array(rows), new Uint32Array(rows));
    for (let row = 0, cell = column; row < rows; row++, cell += columns.length) {
      picked.starts[row] = starts[cell]!;
      picked.ends[row] = ends[cell]!;
    }
    return picked;
  }
  const values: Value[] = [];
  for (let cell = column; cell < starts.length; cell += columns.length)
    values.push(starts[cell]! > ends[cell]! ? null : read(field, data, starts[cell]!, ends[cell]!));
  return values.includes(null) ? values : packed(field, values);
}

/** Boxed numbers that wait for their group's end would outlive the young generation, and be slow to collect. */
function packed({ storage }: Field, values: Value[]): Values {
  if (storage === "float" || storage === "double") return new Float64Array(values as number[]);
  const isLong = storage === "long" || storage === "millis" || storage === "micros";
  return isLong ? new BigInt64Array(values as bigint[]) : values;
}
