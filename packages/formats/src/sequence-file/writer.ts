import { randomBytes } from "node:crypto";
import { Column, packed, RowCopier, type Codec, type FileOutput, type FileWriter } from "@millrace/core";
import { BlockWriter, DEFAULT_BLOCK_BYTES, runsOf, type Layout } from "../block-writer.ts";
import { joined, sizeOf, type Parts } from "../ordered-output.ts";
import { MAGIC, SYNC_BYTES, SYNC_ESCAPE, vInt, vIntSize, writeInt, writeVInt } from "./layout.ts";

/** About as often as Hadoop puts a sync marker between records. */
const SYNC_INTERVAL_BYTES = 128 * 1024;

/** Keys and values as their classes' `write` methods give them, with as many of each. */
export interface KeysAndValues {
  readonly keys: Column;
  readonly values: Column;
}

export interface SequenceFileOptions {
  readonly keyClass: string;
  readonly valueClass: string;
  /** Puts each value's size before it, as BytesWritable (`int`) and Text (`vint`) do. By default, nothing is added. */
  readonly valuePrefix?: "int" | "vint" | undefined;
  readonly codec?: Codec | undefined;
  /** With a codec: whether it compresses blocks of records, the default, or each value alone, which is slow. */
  readonly compression?: "block" | "record" | undefined;
}

type Prefix = SequenceFileOptions["valuePrefix"];
type Body = Omit<Layout<KeysAndValues>, "encode"> & { readonly sections: (records: KeysAndValues) => Parts };

export function sequenceFileWriter(
  output: FileOutput,
  options: SequenceFileOptions,
): FileWriter<KeysAndValues> {
  const codec = options.codec?.inSequenceFile ?? options.codec;
  const inBlocks = codec !== undefined && options.compression !== "record";
  const marker = randomBytes(4 + SYNC_BYTES);
  marker.writeInt32BE(SYNC_ESCAPE);
  const body = (inBlocks ? blocks : records)(marker, options.valuePrefix, codec!);
  const header = Buffer.concat([
    MAGIC,
    ...text(options.keyClass),
    ...text(options.valueClass),
    Uint8Array.of(codec ? 1 : 0, inBlocks ? 1 : 0),
    ...(codec ? text(codec.className) : []),
    Buffer.alloc(4),
    marker.subarray(4),
  ]);
  return new BlockWriter(output, {
    ...body,
    header: [header],
    *encode({ keys, values }) {
      if (keys.length !== values.length) throw new RangeError("a SequenceFile needs as many keys as values");
      for (const [start, end] of runsOf(keys.length, keys.bytes + values.bytes, body.blockBytes)) {
        const sections = body.sections({ keys: keys.slice(start, end), values: values.slice(start, end) });
        yield { count: end - start, sections };
      }
    },
  });
}

function blocks(marker: Buffer, prefix: Prefix, codec: Codec): Body {
  return {
    blockBytes: DEFAULT_BLOCK_BYTES,
    sections: ({ keys, values }) => [
      sizesOf(keys, undefined),
      packed(keys),
      sizesOf(values, prefix),
      prefix ? prefixed(values, prefix) : packed(values),
    ],
    async compress(count, sections) {
      const compressed = await Promise.all(sections.map((section) => compressWhole(codec, joined(section))));
      return [marker, vInt(count), ...compressed.flatMap((parts) => [vInt(sizeOf(parts)), ...parts])];
    },
  };
}

function records(marker: Buffer, prefix: Prefix, codec: Codec | undefined): Body {
  const body = {
    blockBytes: SYNC_INTERVAL_BYTES,
    sections: (pairs: KeysAndValues) => [encodeRecords(pairs, prefix)],
  };
  if (!codec) return { ...body, frame: (_, [parts]) => [marker, ...parts!] };
  return {
    ...body,
    async compress(_, [parts]) {
      const plain = joined(parts!);
      const keys: Buffer[] = [];
      const values: Buffer[] = [];
      for (let at = 0; at < plain.length;) {
        const keyEnd = at + 8 + plain.readInt32BE(at + 4);
        keys.push(plain.subarray(at + 8, keyEnd));
        at += 8 + plain.readInt32BE(at);
        values.push(joined(await compressWhole(codec, plain.subarray(keyEnd, at))));
      }
      return [marker, encodeRecords({ keys: Column.from(keys), values: Column.from(values) }, undefined)];
    },
  };
}

function encodeRecords({ keys, values }: KeysAndValues, prefix: Prefix): Buffer {
  const copier = new RowCopier(values, keys.bytes + 13 * keys.length);
  const { output } = copier;
  let at = 0;
  for (let row = 0; row < keys.length; row++) {
    const keySize = keys.sizeOf(row);
    const size = values.sizeOf(row);
    at = writeInt(output, at, keySize + prefixSize(prefix, size) + size);
    at = keys.copy(row, output, writeInt(output, at, keySize));
    at = copier.copy(row, writePrefix(prefix, output, at, size));
  }
  return output.subarray(0, at);
}

function prefixed(values: Column, prefix: Prefix): Buffer {
  const copier = new RowCopier(values, 5 * values.length);
  let at = 0;
  for (let row = 0; row < values.length; row++)
    at = copier.copy(row, writePrefix(prefix, copier.output, at, values.sizeOf(row)));
  return copier.output.subarray(0, at);
}

function sizesOf(column: Column, prefix: Prefix): Buffer {
  const output = Buffer.allocUnsafe(5 * column.length);
  let at = 0;
  for (let row = 0; row < column.length; row++) {
    const size = column.sizeOf(row);
    at = writeVInt(output, at, prefixSize(prefix, size) + size);
  }
  return output.subarray(0, at);
}

function prefixSize(prefix: Prefix, size: number): number {
  return prefix === "int" ? 4 : prefix === "vint" ? vIntSize(size) : 0;
}

function writePrefix(prefix: Prefix, output: Buffer, at: number, size: number): number {
  return prefix === "int" ? writeInt(output, at, size) : prefix === "vint" ? writeVInt(output, at, size) : at;
}

async function compressWhole(codec: Codec, plain: Buffer): Promise<Parts> {
  return [codec.header, ...(await codec.compress(plain)), codec.trailer].filter((part) => part !== undefined);
}

function text(value: string): Buffer[] {
  const bytes = Buffer.from(value);
  return [vInt(bytes.length), bytes];
}
