import { createHash } from "node:crypto";
import type { Codec } from "@millrace/core";
import type { Awaitable, CheckOptions } from "./options.ts";
import { checkRules } from "./rules.ts";
import type { Trial } from "./trial.ts";

export interface CodecCheck extends CheckOptions {
  /** Reads a file with a reader that is not the codec's own, such as its command-line tool. */
  readonly decode?: (file: Buffer) => Awaitable<Uint8Array>;
}

const text = (lines: number) =>
  Buffer.from(
    Array.from({ length: lines }, (_, line) => `line ${line} of a log, which repeats itself\n`).join(""),
  );
const noise = (outputLength: number) => createHash("shake128", { outputLength }).update("noise").digest();

/** Resolves to the rules that a codec keeps, or throws a `ConformanceError` that names those it breaks. */
export function checkCodec(options: CodecCheck): Promise<string[]> {
  // Some are larger than Hadoop's buffers, and one is a view into the middle of a buffer.
  const blocks = [
    text(1),
    text(7000),
    noise(270_000),
    Buffer.alloc(70_000),
    Buffer.of(255),
    text(50).subarray(7, -7),
  ];
  const create = (trial: Trial<"codec">) => trial.component.create(trial.context);

  return checkRules("codec", options, {
    "reads back blocks that were compressed at once and joined": async (trial) => {
      const codec = create(trial);
      const before = Buffer.concat(blocks);
      const file = await trial.step("compress", () => fileOf(codec, blocks));
      if (!before.equals(Buffer.concat(blocks))) throw new Error("it changed its input");
      requireSame(await trial.step("decompress", () => read(codec, file, 50_000)), before);
      if (options.decode) requireSame(await trial.ask("decode", () => options.decode!(file)), before);
    },
    "reads a file however it is divided": async (trial) => {
      const codec = create(trial);
      const small = [text(3), text(1), text(20)];
      const file = await trial.step("compress", () => fileOf(codec, small));
      for (const size of [1, 7])
        requireSame(await trial.step("decompress", () => read(codec, file, size)), Buffer.concat(small));
    },
    "makes a file of no bytes": async (trial) => {
      const codec = create(trial);
      const file = await trial.step("compress", () => fileOf(codec, [Buffer.alloc(0)]));
      requireSame(await trial.step("decompress", () => read(codec, file, 100)), Buffer.alloc(0));
    },
    "refuses a file that is cut short": async (trial) => {
      const codec = create(trial);
      const file = await trial.step("compress", () => fileOf(codec, [text(20)]));
      for (let length = 1; length < file.length; length++) {
        const fails = () =>
          read(codec, file.subarray(0, length), 100).then(
            () => false,
            () => true,
          );
        if (!(await trial.step("decompress", fails)))
          throw new Error(`it read ${length} of ${file.length} bytes as a whole file`);
      }
    },
    "reads back its Avro blocks": async (trial) => {
      const { avro: codec } = create(trial);
      if (!codec) return;
      for (const block of blocks) {
        const packed = Buffer.concat(await trial.step("compress", () => codec.compress(block)));
        requireSame(await trial.step("decompress", () => codec.decompress(packed, block.length)), block);
        if (block.length > 1 && (await codec.decompress(packed, block.length - 1).catch(() => undefined)))
          throw new Error("it gave more bytes than it was allowed");
      }
    },
    "reads back its Parquet pages": async (trial) => {
      const codec = await create(trial).parquet?.();
      if (codec)
        for (const block of blocks) requireSame(codec.decompress(codec.compress(block), block.length), block);
    },
  });
}

async function fileOf(codec: Codec, blocks: readonly Buffer[]): Promise<Buffer> {
  const packed = await Promise.all(blocks.map((block) => codec.compress(block)));
  return Buffer.concat([codec.header, ...packed.flat(), codec.trailer].filter((part) => part !== undefined));
}

async function read(codec: Codec, file: Buffer, chunkBytes: number): Promise<Buffer> {
  const chunks = Array.from({ length: Math.ceil(file.length / chunkBytes) }, (_, index) =>
    file.subarray(index * chunkBytes, (index + 1) * chunkBytes),
  );
  const parts: Buffer[] = [];
  for await (const part of codec.decompress(chunks)) parts.push(part);
  return Buffer.concat(parts);
}

function requireSame(actual: Uint8Array, expected: Buffer): void {
  if (!expected.equals(actual))
    throw new Error(`the ${actual.length} bytes that came back are not the ${expected.length} that went in`);
}
