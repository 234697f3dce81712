// Each file writer beside its codec alone: node bench/dist/formats.js [SECONDS] [INPUT] [CODECS]

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import {
  Batch,
  Column,
  configure,
  discoverPlugins,
  Registry,
  type Codec,
  type Context,
} from "@millrace/core";
import { sequenceFileFormat, streamFormat, type EventFormat } from "@millrace/formats";
import { generateLines } from "./generator.ts";
import { median } from "./statistics.ts";

// As the binaries do. Otherwise V8 runs a full collection for every few blocks.
setFlagsFromString("--heap-growing-percent=400");

const MIB = 1024 * 1024;
const INPUT_BYTES = 16 * MIB;
const BATCHES_PER_COMMIT = 8;
const ROUNDS = 3;
/** As many as a writer keeps in flight with Node's default thread pool. */
const BARE_JOBS = 3;

const [seconds = "0.3", path = "", names = "gzip,deflate,snappy,lz4,zstd,lzop,bzip2"] = process.argv.slice(2);
const registry = new Registry({ packages: discoverPlugins([join(import.meta.dirname, "../../plugins")]) });
const context = { create: (component) => component.create(context) } as Context;
const serializer = async (keys: Record<string, string>) =>
  (await configure(registry, "serializer", keys)).create(context);

function generated(): Buffer {
  const lines: string[] = [];
  let size = 0;
  for (const line of generateLines(1)) {
    if ((size += line.length + 1) > INPUT_BYTES) break;
    lines.push(`${line}\n`);
  }
  return Buffer.from(lines.join(""));
}

/** As a file source makes them: the lines of one read, in place. */
function* batchesOf(input: Buffer): Generator<Batch> {
  for (let from = 0, to; (to = input.lastIndexOf(10, from + MIB) + 1) > from; from = to) {
    const data = Buffer.from(input.subarray(from, to));
    const ends: number[] = [];
    for (let end = data.indexOf(10); end >= 0; end = data.indexOf(10, end + 1)) ends.push(end);
    const starts = Uint32Array.from(ends, (_, row) => (ends[row - 1] ?? -1) + 1);
    yield new Batch(
      new Column(data, starts, Uint32Array.from(ends)),
      new Map([["timestamp", "1709622489045"]]),
    );
  }
}

const batches = [...batchesOf(path ? readFileSync(path).subarray(0, INPUT_BYTES) : generated())];

/** MB of lines a second. `work` takes batches until `next` gives none. */
async function rateOf(work: (next: () => Batch | undefined) => Promise<unknown>): Promise<number> {
  const start = performance.now();
  let [count, bytes] = [0, 0];
  await work(() => {
    if (performance.now() - start > 1000 * Number(seconds)) return undefined;
    const batch = batches[count++ % batches.length]!;
    bytes += batch.bodies.data.length;
    return batch;
  });
  return bytes / 1000 / (performance.now() - start);
}

const bare = (codec: Pick<Codec, "compress">) =>
  rateOf((next) =>
    Promise.all(
      Array.from({ length: BARE_JOBS }, async () => {
        for (let batch; (batch = next());) await codec.compress(batch.bodies.data);
      }),
    ),
  );

const writing = (format: EventFormat) =>
  rateOf(async (next) => {
    const writer = format.open(() => {});
    for (let batch, count = 1; (batch = next()); count++) {
      await writer.write(batch);
      if (count % BATCHES_PER_COMMIT === 0) void writer.flush();
    }
    await writer.end();
  });

async function ratioAt(format: EventFormat, eventsPerCommit: number): Promise<string> {
  const sample = batches[0]!.slice(0, 200 * eventsPerCommit);
  const writer = format.open(() => {});
  for (let row = 0; row < sample.length; row += eventsPerCommit) {
    await writer.write(sample.slice(row, row + eventsPerCommit));
    await writer.flush();
  }
  return ((sample.bytes + sample.length) / (await writer.end())).toFixed(1);
}

const rows: Record<string, Record<string, string>> = {};
for (const type of names.split(",")) {
  const codec = (await configure(registry, "codec", { type })).create(context);
  const stream = streamFormat(await serializer({ type: "text" }), codec);
  const avro = codec.avro && streamFormat(await serializer({ type: "avro_event", compressionCodec: type }));
  const formats = {
    stream,
    SequenceFile: sequenceFileFormat("Writable", codec),
    ...(avro && { avro_event: avro }),
  };
  // Starts the workers and warms the compiler.
  for (const format of Object.values(formats)) await writing(format);
  const alone: number[] = [];
  const shares = new Map(Object.keys(formats).map((name) => [name, [] as number[]]));
  for (let round = 0; round < ROUNDS; round++) {
    alone.push(await bare(codec));
    for (const [name, format] of Object.entries(formats))
      shares.get(name)!.push((await writing(format)) / alone.at(-1)!);
  }
  const row: Record<string, string> = { "alone, MB/s": median(alone).toFixed(0) };
  for (const [name, share] of shares) row[name] = `${(100 * median(share)).toFixed(0)}%`;
  const ratios: string[] = [];
  for (const events of [1, 10, 100, 10_000]) ratios.push(await ratioAt(stream, events));
  rows[type] = { ...row, "ratio at 1, 10, 100 events a commit, and 1 MiB": ratios.join(", ") };
}
console.table(rows);
