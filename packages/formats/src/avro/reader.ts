import type { Chunks, Column } from "@millrace/core";
import { ChunkReader } from "../chunk-reader.ts";
import { codecNamedInFile, type FindCodec } from "../find-codec.ts";
import { readBlocks, readHeader, type FindDecompressor } from "./container.ts";
import { parseSchema, recordsOf } from "./schema.ts";

export interface AvroFile {
  /** As JSON text. */
  readonly schema: string;
  readonly metadata: ReadonlyMap<string, Buffer>;
  /** The encoded records, a block at a time. It throws where the file is damaged or cut short. */
  readonly blocks: AsyncIterable<Column>;
  /** Frees the stream, if `blocks` will not be read. */
  close(): Promise<void>;
}

export async function readAvro(file: Chunks, findCodec: FindCodec): Promise<AvroFile> {
  const reader = new ChunkReader(file, "the Avro container");
  const input = {
    isWhole: true,
    async read(position: number, length: number) {
      reader.skip(position - reader.position);
      return (await reader.peek(length)).subarray(0, length);
    },
  };
  try {
    const header = await readHeader(input);
    if (!header) throw new Error("the Avro container is cut short");
    const schema = String(header.metadata.get("avro.schema"));
    const parsed = await parseSchema(schema);
    const blocks = (async function* () {
      try {
        for await (const block of readBlocks(input, header, 0, decompressorsOf(findCodec)))
          yield recordsOf(block, parsed);
      } finally {
        await reader.close();
      }
    })();
    return { schema, metadata: header.metadata, blocks, close: () => reader.close() };
  } catch (error) {
    await reader.close();
    throw error;
  }
}

export function decompressorsOf(findCodec: FindCodec): FindDecompressor {
  return async (name) => {
    const { avro } = await codecNamedInFile(name, findCodec);
    if (avro?.name !== name) throw new Error(`Avro has no codec named ${name}`);
    return (packed, maxBytes) => avro.decompress(packed, maxBytes);
  };
}
