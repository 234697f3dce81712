// avsc's own reader gives no offsets, and takes a file that is cut short for a whole one.

import type { AvroCodec, DeserializerInput } from "@millrace/core";
import { MAX_BLOCK_BYTES } from "../chunk-reader.ts";
import { ByteCursor, ShortData } from "./byte-cursor.ts";
import { MAGIC, MARKER_BYTES } from "./layout.ts";

const READ_BYTES = 256 * 1024;

type Input = Pick<DeserializerInput, "isWhole" | "read">;

/** Given the value of `avro.codec`, unless that is `null`. */
export type FindDecompressor = (name: string) => Promise<AvroCodec["decompress"]>;

export interface Header {
  readonly metadata: ReadonlyMap<string, Buffer>;
  readonly marker: Buffer;
  readonly end: number;
}

export interface Block {
  readonly count: number;
  readonly data: Buffer;
  /** The offset after its marker. */
  readonly end: number;
}

/** Undefined if the input is empty, or the header is yet to be written in full. */
export async function readHeader(input: Input): Promise<Header | undefined> {
  const { value } = await parseAt(input, 0, (cursor) => {
    if (!MAGIC.equals(cursor.bytes(MAGIC.length))) throw new Error("it is not an Avro container file");
    const metadata = new Map<string, Buffer>();
    cursor.items(() => metadata.set(cursor.bytes().toString(), cursor.bytes()));
    return { metadata, marker: cursor.bytes(MARKER_BYTES), end: cursor.at };
  }).next();
  return value ?? undefined;
}

/** `from` is where a block starts or, as Flume saves it, where the marker before one does. */
export async function* readBlocks(
  input: Input,
  header: Header,
  from: number,
  find: FindDecompressor,
): AsyncGenerator<Block> {
  const decompress = await decompressorOf(String(header.metadata.get("avro.codec") ?? "null"), find);
  let start = Math.max(from, header.end);
  if (header.marker.equals(await input.read(start, MARKER_BYTES))) start += MARKER_BYTES;
  const blocks = parseAt(input, start, (cursor, base) => {
    const [count, size] = [cursor.long(), cursor.long()];
    if (count < 0 || size > MAX_BLOCK_BYTES)
      throw new Error("an Avro block is damaged, or larger than 256 MiB");
    const packed = cursor.bytes(size);
    if (!header.marker.equals(cursor.bytes(MARKER_BYTES)))
      throw new Error("an Avro block is damaged: it does not end in the file's sync marker");
    return { count, packed, end: base + cursor.at };
  });
  for await (const { count, packed, end } of blocks) yield { count, data: await decompress(packed), end };
}

async function decompressorOf(name: string, find: FindDecompressor) {
  const decompress = name === "null" ? undefined : await find(name);
  return async (packed: Buffer) => {
    try {
      return decompress ? await decompress(packed, MAX_BLOCK_BYTES) : packed;
    } catch (cause) {
      throw new Error(`an Avro block's ${name} data is damaged`, { cause });
    }
  };
}

/** Parses one structure after another, reading more whenever one is cut short. */
async function* parseAt<T>(
  input: Input,
  position: number,
  parse: (cursor: ByteCursor, base: number) => T,
): AsyncGenerator<T, void> {
  for (let length = READ_BYTES; length <= 4 * MAX_BLOCK_BYTES;) {
    const cursor = new ByteCursor(await input.read(position, length));
    let consumed = 0;
    try {
      for (; consumed < cursor.data.length; consumed = cursor.at) yield parse(cursor, position);
    } catch (error) {
      if (!(error instanceof ShortData)) throw error;
    }
    if (cursor.data.length < length) {
      if (input.isWhole && consumed < cursor.data.length) throw new Error("the Avro container is cut short");
      return;
    }
    position += consumed;
    if (consumed === 0) length *= 4;
  }
  throw new Error("the Avro container's header is damaged");
}
