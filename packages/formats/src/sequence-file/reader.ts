import { Column, type Chunks, type Codec } from "@millrace/core";
import { ChunkReader, collect, MAX_BLOCK_BYTES } from "../chunk-reader.ts";
import { codecNamedInFile, type FindCodec } from "../find-codec.ts";
import { MAGIC, readVInt, SYNC_BYTES, SYNC_ESCAPE, vIntSizeAt } from "./layout.ts";
import type { KeysAndValues } from "./writer.ts";

const READ_BYTES = 256 * 1024;

export interface SequenceFile {
  readonly keyClass: string;
  readonly valueClass: string;
  readonly metadata: ReadonlyMap<string, string>;
  /** Keys and values as their classes wrote them. It throws where the file is damaged or cut short. */
  readonly blocks: AsyncIterable<KeysAndValues>;
  /** Frees the stream, if `blocks` will not be read. */
  close(): Promise<void>;
}

export async function readSequenceFile(file: Chunks, findCodec: FindCodec): Promise<SequenceFile> {
  const reader = new ChunkReader(file, "the SequenceFile");
  const text = async () => String(await reader.take(await takeVInt(reader)));
  try {
    if (!MAGIC.equals(await reader.take(MAGIC.length)))
      throw new Error("it is not a SequenceFile of version 6");
    const [keyClass, valueClass] = [await text(), await text()];
    const [isCompressed, inBlocks] = await reader.take(2);
    const codec = isCompressed ? await codecNamedInFile(await text(), findCodec) : undefined;
    const metadata = new Map<string, string>();
    for (let count = await reader.int(); count > 0; count--) metadata.set(await text(), await text());
    const sync = await reader.take(SYNC_BYTES);
    const blocks = (async function* () {
      try {
        while (!(await reader.isAtEnd())) {
          const hasMarker = await passMarker(reader, sync);
          if (codec && inBlocks) yield await takeBlock(reader, codec);
          else if (!hasMarker) yield await takeRecords(reader, codec);
        }
      } finally {
        await reader.close();
      }
    })();
    return { keyClass, valueClass, metadata, blocks, close: () => reader.close() };
  } catch (error) {
    await reader.close();
    throw error;
  }
}

async function passMarker(reader: ChunkReader, sync: Buffer): Promise<boolean> {
  const data = await reader.peek(4);
  if (data.length < 4) throw new Error("the SequenceFile is cut short");
  if (data.readInt32BE() !== SYNC_ESCAPE) return false;
  if (!sync.equals((await reader.take(4 + SYNC_BYTES)).subarray(4)))
    throw reader.damaged("a sync marker is wrong");
  return true;
}

async function takeVInt(reader: ChunkReader): Promise<number> {
  return readVInt(await reader.take(vIntSizeAt(await reader.peek(1), 0)), 0);
}

async function takeBlock(reader: ChunkReader, codec: Codec): Promise<KeysAndValues> {
  const count = await takeVInt(reader);
  const section = async () => unpack(codec, await reader.take(await takeVInt(reader)));
  const column = (sizes: Buffer, data: Buffer) => {
    if (count < 0 || count > sizes.length) throw reader.damaged("a block's count is wrong");
    const bounds = new Uint32Array(count + 1);
    let [at, end] = [0, 0];
    for (let row = 1; row <= count; row++, at += vIntSizeAt(sizes, at)) {
      const size = readVInt(sizes, at);
      bounds[row] = end += size < 0 ? Infinity : size;
    }
    if (at !== sizes.length || end !== data.length) throw reader.damaged("a block's sizes do not add up");
    return new Column(data, bounds.subarray(0, count), bounds.subarray(1));
  };
  return { keys: column(await section(), await section()), values: column(await section(), await section()) };
}

/** The records at hand, up to the next marker: one at least. */
async function takeRecords(reader: ChunkReader, codec: Codec | undefined): Promise<KeysAndValues> {
  const first = (await reader.peek(4)).readInt32BE();
  if (first < 0 || first > MAX_BLOCK_BYTES)
    throw reader.damaged("a record's size is negative or above 256 MiB");
  const data = await reader.peek(Math.max(READ_BYTES, 8 + first));
  const [starts, middles, ends]: [number[], number[], number[]] = [[], [], []];
  let at = 0;
  while (at + 8 <= data.length) {
    const [size, keySize] = [data.readInt32BE(at), data.readInt32BE(at + 4)];
    if (size < 0 || at + 8 + size > data.length) break;
    if (keySize < 0 || keySize > size) throw reader.damaged("a key is larger than its record");
    starts.push(at + 8);
    middles.push(at + 8 + keySize);
    ends.push((at += 8 + size));
  }
  if (at === 0) throw new Error("the SequenceFile is cut short");
  reader.skip(at);
  const keys = new Column(data, Uint32Array.from(starts), Uint32Array.from(middles));
  const values = new Column(data, keys.ends, Uint32Array.from(ends));
  if (!codec) return { keys, values };
  const plain: Buffer[] = [];
  for (let row = 0; row < values.length; row++) plain.push(await unpack(codec, values.get(row)!));
  return { keys, values: Column.from(plain) };
}

function unpack(codec: Codec, packed: Buffer): Promise<Buffer> {
  return collect(codec.decompress([packed]), MAX_BLOCK_BYTES);
}
