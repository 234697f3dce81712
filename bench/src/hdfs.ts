// The hdfs sink beside a bare upload and Flume's sink, on one real HDFS:
// node bench/dist/hdfs.js [LINES] [RUNS] [FLUME_LINES] [hdfs.KEY=VALUE for the sink, or dfs.KEY=VALUE for the cluster]...

import { once } from "node:events";
import { createReadStream, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { request, type IncomingMessage } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { crc32 } from "node:zlib";
import { AgentProcess } from "./agent-process.ts";
import type { Command } from "./contestants/contestant.ts";
import { millrace } from "./contestants/millrace.ts";
import { generateLines } from "./generator.ts";
import { writeInput } from "./input.ts";
import type { LineFile } from "./lines.ts";
import { median } from "./statistics.ts";
import { readUsage } from "./usage.ts";

interface Cluster {
  readonly uri: string;
  readonly urls: readonly [string];
  readonly superuser: string;
  stop(): Promise<void>;
}

interface Listed {
  readonly pathSuffix: string;
  readonly length: number;
  readonly accessTime: number;
  readonly modificationTime: number;
}

interface Figures {
  readonly rate: number;
  readonly cpuPerMillion?: number;
  readonly peakRssMiB?: number;
}

const TIME_LIMIT_MS = 120_000;
const POLL_MS = 250;
/** A file shows its length as its close begins, and its time only once that has ended. */
const CLOSE_MS = 2000;

const args = process.argv.slice(2);
const [lines = 5_000_000, runs = 3, flumeLines = 300_000] = args
  .filter((arg) => !arg.includes("="))
  .map(Number);
const settingsUnder = (prefix: string) =>
  Object.fromEntries(
    args.filter((arg) => arg.startsWith(prefix)).map((arg) => arg.split("=") as [string, string]),
  );
const root = join(import.meta.dirname, "../..");
const { fetchJars } = (await import(join(root, "tests/services/fetch.js"))) as {
  fetchJars: (pom: string) => string;
};
const { startHadoop, withHadoopJars } = (await import(join(root, "tests/services/hadoop/service.js"))) as {
  startHadoop: (options: object) => Promise<Cluster>;
  withHadoopJars: () => string[];
};
const scratch = mkdtempSync(join(tmpdir(), "millrace-bench-"));
const input = writeInput(join(scratch, "app.log"), generateLines(1), lines);
// The tests' flags favour a quick start over speed.
const cluster = await startHadoop({
  javaOptions: ["-XX:TieredStopAtLevel=4"],
  settings: settingsUnder("dfs."),
});

const api = (path: string, op: string) =>
  `${cluster.urls[0]}/webhdfs/v1${path}?op=${op}&user.name=${cluster.superuser}`;

async function list(directory: string): Promise<Listed[]> {
  const answer = (await (await fetch(api(directory, "LISTSTATUS"))).json()) as {
    FileStatuses?: { FileStatus: [] };
  };
  return answer.FileStatuses?.FileStatus ?? [];
}

/** Flume goes on into a second file, which is left out. */
const filesOf = async (directory: string, expected: LineFile) =>
  (await list(directory)).slice(0, expected === input ? undefined : 1);

/** By the NameNode's clock, from the first file's creation to the last close. */
async function rateOf(directory: string, expected: LineFile): Promise<number> {
  const files = await filesOf(directory, expected);
  const ended = Math.max(...files.map(({ modificationTime }) => modificationTime));
  return (1000 * expected.lines) / (ended - files[0]!.accessTime);
}

/** The whole input in one request. */
async function bareUpload(directory: string): Promise<Figures> {
  const { headers } = await fetch(api(`${directory}/bare`, "CREATE"), { method: "PUT", redirect: "manual" });
  const upload = request(headers.get("location")!, {
    method: "PUT",
    headers: { "content-length": input.bytes },
  });
  const [[answer]] = await Promise.all([
    once(upload, "response") as Promise<[IncomingMessage]>,
    pipeline(createReadStream(input.path, { highWaterMark: 1024 * 1024 }), upload),
  ]);
  if (answer.resume().statusCode !== 201) throw new Error(`The DataNode answered ${answer.statusCode}.`);
  return { rate: await rateOf(directory, input) };
}

function configure(directory: string, settings: Record<string, number | string>): string {
  const config = `a.sources = r
a.channels = c
a.sinks = k
a.sources.r.type = TAILDIR
a.sources.r.channels = c
a.sources.r.positionFile = ${scratch}${directory}.json
a.sources.r.filegroups = f
a.sources.r.filegroups.f = ${input.path}
a.channels.c.type = memory
a.channels.c.capacity = 10000
a.sinks.k.type = hdfs
a.sinks.k.channel = c
a.sinks.k.hdfs.path = ${cluster.uri}${directory}
a.sinks.k.hdfs.fileType = DataStream
a.sinks.k.hdfs.batchSize = 100
${Object.entries(settings)
  .map(([key, value]) => `a.sinks.k.${key} = ${value}\n`)
  .join("")}`;
  writeFileSync(`${scratch}${directory}.conf`, config);
  return `${scratch}${directory}.conf`;
}

/** Runs an agent until the NameNode holds all of `expected`, and then compares the bytes. */
async function timeAgent(command: Command, directory: string, expected: LineFile): Promise<Figures> {
  const agent = new AgentProcess(command, `${scratch}${directory}.log`);
  try {
    const deadline = performance.now() + TIME_LIMIT_MS;
    while ((await list(directory)).reduce((sum, { length }) => sum + length, 0) < expected.bytes) {
      await sleep(POLL_MS);
      agent.assertRunning();
      if (performance.now() > deadline) throw new Error(`${directory} reached the time limit.`);
    }
    const { cpuSeconds, peakRssMiB } = readUsage([agent.pid]);
    await sleep(CLOSE_MS);
    const rate = await rateOf(directory, expected);
    await agent.kill();
    await check(directory, expected);
    return { rate, cpuPerMillion: (1e6 * cpuSeconds) / expected.lines, peakRssMiB };
  } finally {
    await agent.kill();
  }
}

async function check(directory: string, expected: LineFile): Promise<void> {
  let [wanted, found] = [0, 0];
  for await (const chunk of createReadStream(expected.path)) wanted = crc32(chunk as Buffer, wanted);
  for (const { pathSuffix } of await filesOf(directory, expected)) {
    const { body } = await fetch(api(`${directory}/${pathSuffix}`, "OPEN"));
    for await (const chunk of body!) found = crc32(chunk as Uint8Array, found);
  }
  if (found !== wanted) throw new Error(`${directory} holds wrong output.`);
}

function runMillrace(directory: string): Promise<Figures> {
  const place = { stateDir: scratch + directory, inputFile: input.path, outputDir: directory, port: 0 };
  const command = millrace.command(
    configure(directory, { "hdfs.httpAddress": cluster.urls[0], ...settingsUnder("hdfs.") }),
    place,
  );
  return timeAgent(command, directory, input);
}

/** The NameNode learns a file's length from Flume only at the close, so it is timed until its first roll. */
function runFlume(directory: string): Promise<Figures> {
  const expected = writeInput(join(scratch, "first.log"), generateLines(1), flumeLines);
  const jars = [withHadoopJars().at(-1), join(fetchJars(join(root, "bench/flume-hdfs/pom.xml")), "lib", "*")];
  const config = configure(directory, {
    "hdfs.rollCount": flumeLines,
    "hdfs.rollSize": 0,
    "hdfs.minBlockReplicas": 1,
    "hdfs.rollInterval": 0,
  });
  const main = ["org.apache.flume.node.Application", "-n", "a", "-f", config];
  return timeAgent(["java", "-Xmx1g", "-cp", jars.join(delimiter), ...main], directory, expected);
}

let count = 0;
async function inNewDirectory(run: (directory: string) => Promise<Figures>): Promise<Figures> {
  const directory = `/${run.name}-${++count}`;
  const figures = await run(directory);
  console.error(`${directory}: ${figures.rate.toFixed(0)} events/s`);
  await fetch(`${api(directory, "DELETE")}&recursive=true`, { method: "DELETE" });
  return figures;
}

try {
  if (flumeLines >= lines) throw new Error("FLUME_LINES must be less than LINES; 0 leaves Flume out.");
  // The server's code is compiled as it runs.
  for (const run of [bareUpload, runMillrace]) await inNewDirectory(run);
  const [bare, ours]: [Figures[], Figures[]] = [[], []];
  for (let run = 0; run < runs; run++) {
    bare.push(await inNewDirectory(bareUpload));
    ours.push(await inNewDirectory(runMillrace));
  }
  const flume = flumeLines > 0 ? [await inNewDirectory(runFlume)] : [];
  const figure = (all: Figures[], name: keyof Figures) => median(all.map((each) => each[name] ?? NaN));
  const shown = (value: number, digits: number) => (Number.isNaN(value) ? "" : value.toFixed(digits));
  console.log("| Writer | Events/s | Share of the bare upload (target 80%) | CPU s per million | Peak MiB |");
  console.log("| --- | --- | --- | --- | --- |");
  for (const [name, all] of Object.entries({ "Bare upload": bare, Millrace: ours, Flume: flume })) {
    const share = `${shown((100 * figure(all, "rate")) / figure(bare, "rate"), 0)}%`;
    const cells = [
      shown(figure(all, "rate"), 0),
      share,
      shown(figure(all, "cpuPerMillion"), 2),
      shown(figure(all, "peakRssMiB"), 0),
    ];
    if (all.length > 0) console.log(`| ${name} | ${cells.join(" | ")} |`);
  }
} finally {
  await cluster.stop();
  rmSync(scratch, { recursive: true, force: true });
}
