// The hdfs sink on the local disk: node bench/dist/hdfs-sink.js codecs [CODEC...] | folders

import { spawn } from "node:child_process";
import { createReadStream, mkdirSync, mkdtempSync, openSync, readdirSync } from "node:fs";
import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { crc32 } from "node:zlib";
import { configure, discoverPlugins, Registry, type Codec, type Context } from "@millrace/core";
import { checkOutput } from "./check.ts";
import { millrace } from "./contestants/millrace.ts";
import { generateLines } from "./generator.ts";
import { writeInput, writeRewritten } from "./input.ts";
import type { LineFile } from "./lines.ts";
import { filesBelow, prepareRun } from "./trial.ts";
import { readUsage } from "./usage.ts";
import { localHdfsSink } from "./workloads/folders.ts";
import { memoryChannel, stdinSource } from "./workloads/stages.ts";
import type { Settings } from "./workloads/workload.ts";

const MIB = 1024 * 1024;
const BLOCKS_AT_ONCE = 3;
const LINES = { codecs: 2_000_000, folders: 300_000 };
/** The order of the lines, how many folders they go to, and `hdfs.maxOpenFiles`. */
const SPREADS = [
  ["each in another", 500, 500],
  ["in stretches", 1000, 500],
  ["in stretches", 10_000, 500],
  ["in stretches", 10_000, 5000],
] as const;

const [mode, ...chosen] = process.argv.slice(2);
const scratch = mkdtempSync(join(tmpdir(), "millrace-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
const linesOf = (count: number) => writeInput(join(scratch, "input.log"), generateLines(1), count);

/** Runs the agent until it has written all of the input below `path`. */
async function runAgent(input: LineFile, path: string, keys: Settings) {
  const stateDir = join(scratch, "trial");
  const place = { stateDir, inputFile: input.path, outputDir: join(stateDir, "out"), port: 0 };
  const stages = [stdinSource(), memoryChannel(), localHdfsSink(place.outputDir + path), { flume: keys }];
  prepareRun(stateDir, input);
  mkdirSync(place.outputDir);
  writeFileSync(join(stateDir, "agent.conf"), millrace.config(stages, place));
  const [program, ...args] = millrace.command(join(stateDir, "agent.conf"), place);
  const log = openSync(join(stateDir, "agent.log"), "w");
  const agent = spawn(program, args, { stdio: [openSync(input.path, "r"), log, log] });
  process.prependListener("exit", () => agent.kill("SIGKILL"));
  let ended: number | undefined;
  agent.on("exit", () => (ended = performance.now()));

  while (!ended && readdirSync(place.outputDir).length === 0) await sleep(1);
  const began = performance.now();
  let peakMiB = 0;
  for (; !ended; await sleep(100)) peakMiB = Math.max(peakMiB, readUsage([agent.pid!]).peakRssMiB);
  if (agent.exitCode !== 0) throw new Error(readFileSync(join(stateDir, "agent.log"), "utf8"));
  return {
    seconds: (ended - began) / 1000,
    peakMiB: Math.round(peakMiB),
    files: filesBelow(place.outputDir),
  };
}

async function timeCodec(codec: Codec, plain: Buffer, atOnce: number): Promise<number> {
  const lanes = (job: () => Promise<unknown>) => Promise.all(Array.from({ length: atOnce }, job));
  await lanes(() => codec.compress(plain.subarray(0, MIB)));
  const began = performance.now();
  let at = 0;
  await lanes(async () => {
    while (at < plain.length) await codec.compress(plain.subarray(at, (at += MIB)));
  });
  return (performance.now() - began) / 1000;
}

async function measureCodecs(names: string[]): Promise<object[]> {
  const packages = discoverPlugins([join(import.meta.dirname, "../../apps/all/node_modules")]);
  const input = linesOf(LINES.codecs);
  const plain = readFileSync(input.path);
  const rows = [];
  for (const type of names) {
    const codec = (await configure(new Registry({ packages }), "codec", { type })).create({} as Context);
    const alone = await timeCodec(codec, plain, BLOCKS_AT_ONCE);
    const single = 4 * (await timeCodec(codec, plain.subarray(0, plain.length / 4), 1));
    const keys = { "sinks.k.hdfs.fileType": "CompressedStream", "sinks.k.hdfs.codeC": type };
    const { seconds, peakMiB, files } = await runAgent(input, "", keys);
    let checksum = 0;
    for (const file of files) {
      for await (const chunk of codec.decompress(createReadStream(file))) checksum = crc32(chunk, checksum);
    }
    if (checksum !== crc32(plain)) throw new Error(`the ${type} output differs from the input`);
    rows.push({
      codec: type,
      "one thread, MiB/s": Math.round(input.bytes / MIB / single),
      "alone, MiB/s": Math.round(input.bytes / MIB / alone),
      "sink, MiB/s": Math.round(input.bytes / MIB / seconds),
      "% of alone": Math.round((100 * alone) / seconds),
      "% of size": Math.round(
        (100 * files.reduce((sum, file) => sum + statSync(file).size, 0)) / input.bytes,
      ),
      "peak MiB": peakMiB,
    });
  }
  return rows;
}

async function measureFolders(): Promise<object[]> {
  const numbered = linesOf(LINES.folders);
  const orders = {
    "in stretches": (line: number, folders: number) => Math.floor((line * folders) / numbered.lines),
    "each in another": (line: number, folders: number) => line % folders,
  };
  const keys = {
    "sources.s.interceptors": "x",
    "sources.s.interceptors.x.type": "regex_extractor",
    "sources.s.interceptors.x.regex": "^f([0-9]+)",
    "sources.s.interceptors.x.serializers": "n",
    "sources.s.interceptors.x.serializers.n.name": "n",
  };
  const rows = [];
  for (const [order, folders, maxOpenFiles] of SPREADS) {
    const mark = (line: string) => `f${orders[order](Number.parseInt(line), folders)} ${line}`;
    const input = writeRewritten(join(scratch, "marked.log"), numbered, mark);
    const limit = { "sinks.k.hdfs.maxOpenFiles": maxOpenFiles };
    const { seconds, peakMiB, files } = await runAgent(input, "/%{n}", { ...keys, ...limit });
    const isMisplaced = (file: string) =>
      !new RegExp(`^(f${basename(dirname(file))} .*\\n)+$`).test(readFileSync(file, "latin1"));
    const joined = join(scratch, "joined.log");
    writeFileSync(joined, Buffer.concat(files.map((file) => readFileSync(file))));
    const fault = checkOutput(input, [joined], false, true) ?? files.find(isMisplaced);
    if (fault) throw new Error(`wrong output over ${folders} folders: ${fault}`);
    const rate = Math.round(input.lines / seconds);
    rows.push({ order, folders, maxOpenFiles, files: files.length, "events/s": rate, "peak MiB": peakMiB });
  }
  return rows;
}

if (mode === "folders") console.table(await measureFolders());
else if (mode !== "codecs") throw new Error("say what to measure: codecs or folders");
else console.table(await measureCodecs(chosen.length > 0 ? chosen : ["gzip", "snappy", "lz4", "zstd"]));
