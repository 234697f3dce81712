// An Avro object container is a header (magic, a map of metadata, a sync marker) and then blocks (a count of
// records, a size, the compressed records, the marker again). avsc's own reader gives no offsets, and takes a
// file that is cut short for a whole one.

import type { DeserializerInput } from "@millrace/core";
import { ByteCursor, ShortData } from "./byte-cursor.ts";
import { decompressorOf, MAX_BLOCK_BYTES } from "./codecs.ts";

const MAGIC = Buffer.from("Obj\x01");
const MARKER_BYTES = 16;
const READ_BYTES = 256 * 1024;

type Input = Pick<DeserializerInput, "isWhole" | "read">;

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
export async function* readBlocks(input: Input, header: Header, from: number): AsyncGenerator<Block> {
  const decompress = await decompressorOf(String(header.metadata.get("avro.codec") ?? "null"));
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
