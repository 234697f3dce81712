import type { Codec } from "@millrace/core";
import { parquetMetadataAsync, parquetRead, type Compressors, type FileMetaData } from "hyparquet";
import { readingOf, type Field, type Value } from "./fields.ts";

/** Parquet is read from its end first, so it cannot be a stream. */
export interface ParquetInput {
  readonly length: number;
  read(start: number, end: number): Promise<Uint8Array>;
}

export interface ParquetFile {
  readonly fields: readonly Field[];
  readonly metadata: ReadonlyMap<string, string>;
  readonly rows: number;
  /** One row group at a time: an array of values for each field. */
  groups(): AsyncIterable<Value[][]>;
}

/** Codecs that Parquet and Hadoop name differently. */
const CODEC_TYPES: Readonly<Record<string, string>> = { LZ4_RAW: "lz4" };

/** Throws if the file is cut short. `findCodec` is asked for any codec but snappy. */
export async function readParquet(
  input: ParquetInput,
  findCodec: (type: string) => Promise<Codec>,
): Promise<ParquetFile> {
  const file = {
    byteLength: input.length,
    slice: async (start: number, end = input.length) => new Uint8Array(await input.read(start, end)).buffer,
  };
  const stored = await parquetMetadataAsync(file, { geoparquet: false }).catch((cause: unknown) => {
    throw new Error("it is not a whole Parquet file", { cause });
  });
  const readings = stored.schema.slice(1).map(readingOf);
  // Without their logical types values come as stored. The library would turn decimals and times into doubles.
  const schema = stored.schema.map((element) => ({
    ...element,
    converted_type: undefined,
    logical_type: undefined,
  }));
  const options = {
    file,
    metadata: { ...stored, schema },
    compressors: await decompressorsOf(stored, findCodec),
    utf8: false,
    parsers: { timestampFromNanoseconds: (nanoseconds: bigint) => nanoseconds },
  };
  const indexes = new Map(readings.map(({ field }, index) => [field.name, index]));
  return {
    fields: readings.map(({ field }) => field),
    metadata: new Map(stored.key_value_metadata?.map(({ key, value = "" }) => [key, value])),
    rows: Number(stored.num_rows),
    async *groups() {
      let first = 0;
      for (const group of stored.row_groups) {
        const length = Number(group.num_rows);
        if (length === 0) continue;
        const chunks: { columnName: string; columnData: ArrayLike<unknown>; rowStart: number }[] = [];
        await parquetRead({
          ...options,
          rowStart: first,
          rowEnd: first + length,
          onChunk: (chunk) => chunks.push(chunk),
        });
        const columns = readings.map((): Value[] => []);
        for (const { columnName, columnData } of chunks.sort((a, b) => a.rowStart - b.rowStart)) {
          const index = indexes.get(columnName)!;
          const { convert } = readings[index]!;
          for (let row = 0; row < columnData.length; row++) {
            const value = (columnData[row] ?? null) as Value;
            columns[index]!.push(convert && value !== null ? convert(value as never) : value);
          }
        }
        if (columns.some((column) => column.length !== length))
          throw new Error("a Parquet row group is damaged");
        yield columns;
        first += length;
      }
    },
  };
}

async function decompressorsOf({ row_groups }: FileMetaData, findCodec: (type: string) => Promise<Codec>) {
  const names = new Set(
    row_groups.flatMap(({ columns }) => columns.map((column) => column.meta_data!.codec)),
  );
  const decompressors: Compressors = {};
  for (const name of names) {
    if (name === "UNCOMPRESSED" || name === "SNAPPY") continue;
    const pages = await (await findCodec(CODEC_TYPES[name] ?? name.toLowerCase())).parquet?.();
    if (pages?.name !== name) throw new Error(`Parquet's ${name} compression cannot be read`);
    decompressors[name] = pages.decompress;
  }
  return decompressors;
}
