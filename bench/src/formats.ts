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

const [seconds = "0.25", path = "", names = "gzip,deflate,snappy,lz4,zstd,lzop,bzip2"] =
  process.argv.slice(2);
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

type Call = () => Promise<unknown>;

const bare = (calls: ReadonlyMap<Batch, Call[]>) =>
  rateOf((next) =>
    Promise.all(
      Array.from({ length: BARE_JOBS }, async () => {
        for (let batch; (batch = next());) await Promise.all(calls.get(batch)!.map((call) => call()));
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

const text = await serializer({ type: "text" });
const avroEvent = await configure(registry, "serializer", {
  type: "avro_event",
  compressionCodec: "deflate",
});
const FORMATS: Record<string, (codec: Codec) => EventFormat> = {
  stream: (codec) => streamFormat(text, codec),
  SequenceFile: (codec) => sequenceFileFormat("Writable", codec),
  avro_event: (codec) => streamFormat(avroEvent.create({ create: () => codec } as unknown as Context)),
};

/** The calls that a format makes of its codec for each batch, so that they can be made again without it. */
async function callsOf(formatOf: (codec: Codec) => EventFormat, codec: Codec): Promise<Map<Batch, Call[]>> {
  let made: Call[] = [];
  const spy = <Real extends Pick<Codec, "compress">>(real: Real): Real => ({
    ...real,
    compress: async (plain: Buffer) => (made.push(() => real.compress(plain)), []),
  });
  const { avro, inSequenceFile } = codec;
  const spied = {
    ...spy(codec),
    avro: avro && spy(avro),
    inSequenceFile: inSequenceFile && spy(inSequenceFile),
  };
  const writer = formatOf(spied).open(() => {});
  const calls = new Map<Batch, Call[]>();
  for (const batch of batches) {
    calls.set(batch, (made = []));
    await writer.write(batch);
    await writer.flush();
  }
  return calls;
}

const rows: Record<string, Record<string, string>> = {};
for (const type of names.split(",")) {
  const codec = (await configure(registry, "codec", { type })).create(context);
  for (const [name, formatOf] of Object.entries(FORMATS)) {
    if (name === "avro_event" && !codec.avro) continue;
    const [format, calls] = [formatOf(codec), await callsOf(formatOf, codec)];
    // Starts the workers and warms the compiler.
    await writing(format);
    const [alone, written]: [number[], number[]] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      alone.push(await bare(calls));
      written.push(await writing(format));
    }
    const ratios: string[] = [];
    if (name === "stream")
      for (const events of [1, 10, 100, 10_000]) ratios.push(await ratioAt(format, events));
    rows[`${type} ${name}`] = {
      "codec alone, MB/s": median(alone).toFixed(0),
      "writer, MB/s": median(written).toFixed(0),
      share: `${((100 * median(written)) / median(alone)).toFixed(0)}%`,
      "ratio at 1, 10, 100 events a commit, and 1 MiB": ratios.join(", "),
    };
  }
}
console.table(rows);
