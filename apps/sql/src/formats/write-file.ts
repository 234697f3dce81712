import type { Codec, FileOutput, FileWriter } from "@millrace/core";
import { LocalFileSystem, type FileWriter as LocalFile, type Upload } from "@millrace/files";
import { avroWriter, sequenceFileWriter, streamWriter } from "@millrace/formats";
import type { RowBlock } from "@millrace/sql-connector";
import type { Place } from "../session.ts";
import { AvroEncoder } from "./avro-encoder.ts";
import { avroSchemaOf } from "./avro-schema.ts";
import type { Layout } from "./layout.ts";
import { TextEncoder } from "./text-encoder.ts";
import { WritableEncoder } from "./writable-encoder.ts";

const SYNC_AHEAD_BYTES = 16 * 1024 * 1024;

export interface RowWriter {
  write(block: RowBlock): Promise<void> | undefined;
  end(): Promise<number>;
  abort(): void;
}

export interface WrittenFile {
  readonly rows: number;
  readonly bytes: number;
  /** The columns that hold a value which will be read as NULL. */
  readonly nullLookalikes: readonly string[];
}

/** Writes a whole, durable file, in place of any that has its name. */
export async function writeFile(
  { files, path }: Place,
  layout: Layout,
  codec: Codec | undefined,
  blocks: AsyncIterable<RowBlock>,
): Promise<WrittenFile> {
  const options = { overwrite: true };
  const file =
    files instanceof LocalFileSystem
      ? syncingAhead(await files.create(path, options))
      : await files.create(path, options);
  const lookalikes = new Set<string>();
  let writer: RowWriter | undefined;
  try {
    writer = await openWriter((parts) => file.write(parts), layout, codec, lookalikes);
    let rows = 0;
    for await (const block of blocks) {
      if (block.columns.length !== layout.fields.length) throw new Error("the columns changed meanwhile");
      if (block.rows > 0) await writer.write(block);
      rows += block.rows;
    }
    const bytes = await writer.end();
    await file.close();
    return { rows, bytes, nullLookalikes: [...lookalikes] };
  } catch (error) {
    writer?.abort();
    await file.abort();
    throw error;
  }
}

/** Lets the disk work while rows are still being read, so that little is left for the last sync. */
function syncingAhead(file: LocalFile): Upload {
  let [unsynced, syncs] = [0, Promise.resolve()];
  return {
    write(parts) {
      const written = file.write(parts);
      for (const { length } of parts) unsynced += length;
      if (unsynced >= SYNC_AHEAD_BYTES) {
        unsynced = 0;
        // A failure shows when the file is closed.
        (syncs = syncs.then(() => file.sync())).catch(() => {});
      }
      return written;
    },
    close: () => syncs.then(() => file.close()),
    abort: () => file.abort(),
  };
}

async function openWriter(
  output: FileOutput,
  layout: Layout,
  codec: Codec | undefined,
  lookalikes: Set<string>,
): Promise<RowWriter> {
  const { record, delimiters, hiveReplacement } = layout;
  const fields = layout.fields.map((field) => ({
    ...field,
    type: interned(field.type),
    storage: interned(field.storage),
  }));
  switch (layout.format) {
    case "text": {
      const onNullLookalike = (column: string) => void lookalikes.add(column);
      const encoder = new TextEncoder(fields, delimiters, { hiveReplacement, onNullLookalike });
      return encoding(streamWriter(output, codec), (block) => [encoder.encode(block)]);
    }
    case "avro": {
      const encoder = new AvroEncoder(fields);
      const writer = avroWriter(output, { schema: avroSchemaOf(fields, record), codec });
      return encoding(writer, (block) => encoder.encode(block));
    }
    case "sequence": {
      const encoder = new WritableEncoder(fields);
      const valueClass = [record.packageName, record.className].filter(Boolean).join(".");
      const writer = sequenceFileWriter(output, {
        keyClass: "org.apache.hadoop.io.LongWritable",
        valueClass,
        codec,
      });
      return encoding(writer, (block) => ({
        keys: encoder.nextKeys(block.rows),
        values: encoder.encode(block),
      }));
    }
    case "parquet":
      return (await import("./parquet-encoder.ts")).openParquet(output, layout, codec);
  }
}

/** A string from another thread is compared letter by letter, for every cell, until it has been a key. */
function interned<Text extends string>(text: Text): Text {
  return Object.keys({ [text]: 0 })[0] as Text;
}

function encoding<Records>(writer: FileWriter<Records>, encode: (block: RowBlock) => Records): RowWriter {
  return {
    write: (block) => writer.write(encode(block)),
    end: () => writer.end(),
    abort: () => writer.abort(),
  };
}
