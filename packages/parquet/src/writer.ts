import type { Codec, Column, FileOutput } from "@millrace/core";
import type { CompressionCodec } from "hyparquet";
import { ByteWriter, ParquetWriter as LibraryWriter, type ColumnSource } from "hyparquet-writer";
import { elementOf, type Field, type Value } from "./fields.ts";

const GROUP_ROWS = 100_000;
const GROUP_BYTES = 32 * 1024 * 1024;

/** One field's values for some rows. Strings and binary values are cheapest as a `Column`. */
export type Values = ArrayLike<Value | undefined> | Column;

export interface ParquetOptions {
  readonly fields: readonly Field[];
  /** It must have a `parquet` form. By default, snappy, which needs no plugin. */
  readonly codec?: Codec | "none" | undefined;
  /** The root's name, which readers show as the record's. */
  readonly name?: string | undefined;
  readonly metadata?: Readonly<Record<string, string>> | undefined;
  /** A row group ends with the write that brings it to this many rows, 100,000 by default, or to 32 MiB. */
  readonly groupRows?: number | undefined;
}

/** A Parquet file is whole only once it has ended, so there is no flush. Await each call before the next. */
export interface ParquetWriter {
  /** Takes one column for each field, all of one length, which must not change afterwards. */
  write(columns: readonly Values[]): Promise<void>;
  /** Resolves to the file's length. */
  end(): Promise<number>;
}

export async function parquetWriter(output: FileOutput, options: ParquetOptions): Promise<ParquetWriter> {
  const { fields, codec, name = "schema", metadata = {}, groupRows = GROUP_ROWS } = options;
  const repeated = fields.find(
    (field, index) => fields.findIndex((other) => other.name === field.name) < index,
  );
  if (repeated) throw new Error(`two Parquet columns are named ${repeated.name}`);
  const bytes = new ByteWriter();
  const file = new LibraryWriter({
    writer: bytes,
    schema: [{ name, num_children: fields.length }, ...fields.map(elementOf)],
    kvMetadata: Object.entries(metadata).map(([key, value]) => ({ key, value })),
    ...(await compressionOf(codec)),
  });
  let held: (readonly Values[])[] = [];
  let rows = 0;
  let size = 0;

  async function send(): Promise<void> {
    const part = Buffer.from(bytes.getBuffer());
    bytes.index = 0;
    await output([part]);
  }

  async function endGroup(): Promise<void> {
    const columnData = fields.map((field, index) =>
      sourceOf(
        field,
        held.map((columns) => columns[index]!),
        rows,
      ),
    );
    await file.write({ columnData, rowGroupSize: rows });
    // The footer keeps each column's extremes, which as views would keep all of their buffers.
    for (const { meta_data } of file.row_groups.at(-1)!.columns) {
      const statistics = meta_data?.statistics ?? {};
      for (const key of ["min_value", "max_value"] as const)
        if (statistics[key] instanceof Uint8Array) statistics[key] = new Uint8Array(statistics[key]);
    }
    held = [];
    rows = size = 0;
    await send();
  }

  return {
    async write(columns) {
      const length = columns[0]?.length ?? 0;
      if (columns.length !== fields.length || columns.some((column) => column.length !== length))
        throw new RangeError("Parquet needs one column for each field, all of one length");
      held.push(columns);
      rows += length;
      columns.forEach((column, index) => (size += sizeOf(fields[index]!, column)));
      if (rows >= groupRows || size >= GROUP_BYTES) await endGroup();
    },
    async end() {
      if (rows > 0) await endGroup();
      await file.finish();
      await send();
      return bytes.offset;
    },
  };
}

async function compressionOf(codec: ParquetOptions["codec"]) {
  if (codec === undefined) return {};
  if (codec === "none") return { codec: "UNCOMPRESSED" as const };
  const pages = await codec.parquet?.();
  if (!pages) throw new Error(`a Parquet file cannot be compressed with ${codec.className}`);
  return { codec: pages.name as CompressionCodec, compressors: { [pages.name]: pages.compress } };
}

function sizeOf({ type }: Field, values: Values): number {
  let size = 8 * values.length;
  if (isColumn(values)) return size + values.bytes;
  if (type !== "string" && type !== "binary") return size;
  for (let row = 0; row < values.length; row++)
    size += (values[row] as { length: number } | null)?.length ?? 0;
  return size;
}

function sourceOf(field: Field, runs: readonly Values[], length: number): ColumnSource {
  return {
    name: field.name,
    // The library slices each column when its turn comes, so only one at a time is held as objects.
    data: { length, slice: () => checked(field, flatten(runs)) } as unknown as ColumnSource["data"],
    // Its dictionary would take -0 for 0.
    encoding: field.type === "float" || field.type === "double" ? "PLAIN" : undefined,
  };
}

function flatten(runs: readonly Values[]): Value[] {
  const flat: Value[] = [];
  for (const values of runs) {
    if (!isColumn(values)) {
      for (let row = 0; row < values.length; row++) flat.push(values[row] ?? null);
      continue;
    }
    const { starts, ends } = values;
    const { buffer, byteOffset } = values.data;
    for (let row = 0; row < starts.length; row++) {
      const size = ends[row]! - starts[row]!;
      flat.push(size < 0 ? null : new Uint8Array(buffer, byteOffset + starts[row]!, size));
    }
  }
  return flat;
}

/** The library would drop a decimal's leading digits without a word. */
function checked(field: Field, values: Value[]): Value[] {
  if (field.type !== "decimal") return values;
  const [least, most] = [-(10n ** BigInt(field.precision)), 10n ** BigInt(field.precision)];
  if (
    !values.every((value) => value === null || (typeof value === "bigint" && value > least && value < most))
  )
    throw new RangeError(
      `a value of the column ${field.name} does not fit decimal(${field.precision},${field.scale})`,
    );
  return values;
}

function isColumn(values: Values): values is Column {
  return "starts" in values;
}
