import type { Codec, Context } from "@millrace/core";
import type { ColumnInfo } from "@millrace/sql-connector";
import type { Arguments } from "../cli/arguments.ts";
import { delimitersOf, type Delimiters } from "./delimiters.ts";
import { checkDistinct, fieldsOf, type Field } from "./fields.ts";
import { recordNameOf, type RecordName } from "./names.ts";

export const FORMAT_FLAGS = {
  "as-textfile": "text",
  "as-sequencefile": "sequence",
  "as-avrodatafile": "avro",
  "as-parquetfile": "parquet",
} as const;

export type Format = (typeof FORMAT_FLAGS)[keyof typeof FORMAT_FLAGS];

/** All that decides the bytes of a file, as plain data. */
export interface Layout {
  readonly format: Format;
  readonly fields: readonly Field[];
  readonly record: RecordName;
  readonly delimiters: Delimiters;
  readonly hiveReplacement: string | undefined;
  /** A codec's type name, or `none`. Without either, Parquet is compressed with snappy. */
  readonly codec: string | undefined;
}

export function formatOf(args: Arguments): Format {
  args.atMostOne(...Object.keys(FORMAT_FLAGS));
  return Object.entries(FORMAT_FLAGS).find(([flag]) => args.has(flag))?.[1] ?? "text";
}

export function layoutOf(args: Arguments, columns: readonly ColumnInfo[]): Layout {
  const format = formatOf(args);
  if (format === "avro" || format === "parquet") checkDistinct(columns);
  const usualCodec = { text: "gzip", sequence: "gzip", avro: "deflate", parquet: undefined }[format];
  const codec = args.text("compression-codec") ?? (args.has("compress") ? usualCodec : undefined);
  return {
    format,
    fields: fieldsOf(columns, args),
    record: recordNameOf(args),
    delimiters: delimitersOf(args, "output"),
    hiveReplacement: args.has("hive-drop-import-delims") ? "" : args.text("hive-delims-replacement"),
    codec: codec?.replace(/^(none|null|uncompressed)$/i, "none"),
  };
}

export async function codecOf({ codec: type, format }: Layout, context: Context): Promise<Codec | undefined> {
  // The writer has a snappy of its own, which is slower than the plugin's.
  if (type === undefined && format === "parquet")
    return context.resolve("codec", "snappy").catch(() => undefined);
  if (type === undefined || type === "none") return undefined;
  try {
    const codec = await context.resolve("codec", type);
    if ((format === "avro" || format === "parquet") && !codec[format])
      throw new Error(`${format} has no ${type}`);
    return codec;
  } catch (cause) {
    throw new Error("--compression-codec", { cause });
  }
}

/** What follows a part's number. */
export function extensionOf({ format }: Layout, codec: Codec | undefined): string {
  return { text: codec?.extension ?? "", sequence: "", avro: ".avro", parquet: ".parquet" }[format];
}
