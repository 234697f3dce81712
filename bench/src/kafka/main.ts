// The Kafka plugin beside its peers, on one real broker: node bench/dist/kafka/main.js sink|source|channel|tiers [LINES]

import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { AgentProcess } from "../agent-process.ts";
import { generateLines } from "../generator.ts";
import { writeInput } from "../input.ts";
import { readUsage } from "../usage.ts";
import { addToChecksum, bareClient, BATCH_SIZES } from "./bare.ts";
import { configOf, files, hourlyFolders, kafkaStages, memory, tail, type Pipeline } from "./stages.ts";

const PARTITIONS = 4;
const TIME_LIMIT_MS = 90_000;
/** What each of a bare loop's batch sizes is tried on. */
const BARE_LINES = 100_000;
const CONTESTANTS = ["Millrace", "Flume"] as const;

type Contestant = (typeof CONTESTANTS)[number];

const WORKLOADS = { sink, source, channel, tiers };
const [name = "", lineCount = "2000000"] = process.argv.slice(2);
if (!Object.hasOwn(WORKLOADS, name)) throw new Error(`Choose one of ${Object.keys(WORKLOADS).join(", ")}.`);
const count = Number(lineCount);
const root = join(import.meta.dirname, "../../..");
const { startKafka, KAFKA_HOME } = (await import(join(root, "tests/services/kafka/service.js"))) as {
  startKafka(
    this: void,
    options: { tune(args: string[]): string[] },
  ): Promise<{ servers(): string; stop(): Promise<void> }>;
  KAFKA_HOME: string;
};
const { FLUME_KAFKA_HOME } = (await import(join(root, "tests/services/kafka/flume-kafka/jars.js"))) as {
  FLUME_KAFKA_HOME: string;
};

const directory = mkdtempSync(join(tmpdir(), "millrace-bench-"));
const input = writeInput(join(directory, "app.log"), generateLines(1), count).path;
const inputBytes = statSync(input).size;
const inputChecksum = checksumOf([input]);
// The tests' broker is set up to start quickly, not to run fast.
const kafka = await startKafka({ tune: (args) => args.filter((arg) => !arg.startsWith("-XX:")) });
const bare = await bareClient(kafka.servers());
let places = 0;

function* linesOf(file: string): Generator<Buffer> {
  const data = readFileSync(file);
  for (let start = 0, end; (end = data.indexOf(10, start)) >= 0; start = end + 1)
    yield data.subarray(start, end);
}

function firstLines(most: number): Buffer[] {
  const lines: Buffer[] = [];
  for (const line of linesOf(input)) if (lines.push(line) === most) break;
  return lines;
}

function checksumOf(paths: readonly string[]): number {
  let sum = 0;
  for (const path of paths) for (const line of linesOf(path)) sum = addToChecksum(sum, line);
  return sum;
}

function newPlace(): string {
  const place = join(directory, String(places++));
  mkdirSync(place);
  return place;
}

function report(who: string, rate: number, usage?: { cpuSeconds: number; peakRssMiB: number }): void {
  const cost = usage
    ? [((usage.cpuSeconds * 1e6) / count).toFixed(2), usage.peakRssMiB.toFixed(0)]
    : ["", ""];
  console.log(`| ${[name, who, rate.toFixed(0), ...cost].join(" | ")} |`);
}

/** Runs an agent until `progress` reaches 1. The rate is taken from the first sighting of any. */
async function measure(who: Contestant, pipeline: Pipeline, progress: () => Promise<number> | number) {
  const place = newPlace();
  writeFileSync(join(place, "a.conf"), configOf(pipeline, who === "Flume"));
  const options = ["-n", "a", "-f", join(place, "a.conf")];
  const agent = new AgentProcess(
    who === "Flume"
      ? [
          "java",
          "-Xmx1g",
          "-cp",
          join(FLUME_KAFKA_HOME, "lib/*"),
          "org.apache.flume.node.Application",
          ...options,
        ]
      : [
          process.execPath,
          join(root, "apps/agent/bin/millrace.js"),
          "agent",
          ...options,
          "--state-dir",
          place,
        ],
    join(place, "log"),
  );
  const deadline = performance.now() + TIME_LIMIT_MS;
  let first: { done: number; time: number } | undefined;
  for (let done = 0; done < 1;) {
    await sleep(25);
    agent.assertRunning();
    if (performance.now() > deadline) throw new Error(`${who} reached the time limit.`);
    if ((done = await progress()) > 0) first ??= { done, time: performance.now() };
  }
  const rate = (1000 * count * (1 - first!.done)) / (performance.now() - first!.time);
  const usage = readUsage([agent.pid]);
  await (who === "Flume" ? agent.kill() : agent.stop());
  return [rate, usage] as const;
}

const tailing = () => tail(input, join(newPlace(), "position.json"));
const stagesFor = (topic: string) => kafkaStages(kafka.servers(), topic, `group-${places++}`);

const toTopic = (who: Contestant, topic: string, pipeline: Pipeline) =>
  measure(who, pipeline, async () => (await bare.recordsIn(topic)) / count);

async function toFiles(who: Contestant, pipelineTo: (output: string) => Pipeline) {
  const output = newPlace();
  const paths = () =>
    readdirSync(output, { recursive: true, withFileTypes: true }).flatMap((entry) =>
      entry.isFile() ? [join(entry.parentPath, entry.name)] : [],
    );
  const written = () =>
    paths().reduce((sum, path) => sum + (statSync(path, { throwIfNoEntry: false })?.size ?? 0), 0);
  const result = await measure(who, pipelineTo(output), () => written() / inputBytes);
  if (checksumOf(paths()) !== inputChecksum) throw new Error(`${who} gave wrong output.`);
  rmSync(output, { recursive: true });
  return result;
}

async function fill(who: Contestant) {
  const topic = await bare.createTopic(PARTITIONS);
  return {
    topic,
    result: await toTopic(who, topic, { source: tailing(), channel: memory, sink: stagesFor(topic).sink }),
  };
}

const drain = (who: Contestant, topic: string) =>
  toFiles(who, (output) => ({ source: stagesFor(topic).source, channel: memory, sink: files(output) }));

async function perfTool(tool: string, ...args: (string | number)[]): Promise<string> {
  const command = [
    "-Xmx1g",
    "-cp",
    join(KAFKA_HOME, "lib/*"),
    `org.apache.kafka.tools.${tool}`,
    ...args.map(String),
  ];
  return (await promisify(execFile)("java", command, { maxBuffer: 1 << 26 })).stdout
    .trim()
    .split("\n")
    .at(-1)!;
}

async function reportBest(
  sizes: readonly number[],
  unit: string,
  rateAt: (size: number) => Promise<number>,
): Promise<void> {
  await rateAt(sizes[0]!);
  let best = { size: 0, rate: 0 };
  for (const size of sizes) {
    const rate = await rateAt(size);
    if (rate > best.rate) best = { size, rate };
  }
  report(`bare kafkajs, at ${best.size} ${unit}`, best.rate);
}

async function sink(): Promise<void> {
  for (const who of CONTESTANTS) {
    const { topic, result } = await fill(who);
    report(who, ...result);
    if (who !== "Millrace") continue;
    let sum = 0;
    await bare.consume(topic, count, 1 << 20, (value) => (sum = addToChecksum(sum, value)));
    if (sum !== inputChecksum) throw new Error("Millrace gave wrong output.");
  }
  const [topic, lines] = [await bare.createTopic(PARTITIONS), firstLines(BARE_LINES)];
  await reportBest(BATCH_SIZES, "records", (size) => bare.produce(topic, lines, size));
  const payloads = join(directory, "payloads");
  writeFileSync(payloads, lines.slice(0, 10_000).join("\n"));
  const settings = [`bootstrap.servers=${kafka.servers()}`, "acks=all", "batch.size=262144", "linger.ms=5"];
  const options = ["--topic", topic, "--num-records", count, "--throughput", -1, "--payload-file", payloads];
  const summary = await perfTool("ProducerPerformance", ...options, "--producer-props", ...settings);
  report("ProducerPerformance", Number(/([\d.]+) records\/sec/.exec(summary)![1]));
}

async function source(filled: string): Promise<void> {
  for (const who of CONTESTANTS) report(who, ...(await drain(who, filled)));
  await reportBest([1 << 19, 1 << 20, 1 << 21], "bytes", (size) =>
    bare.consume(filled, Math.min(count, 2 * BARE_LINES), size),
  );
  const summary = await perfTool(
    "ConsumerPerformance",
    "--bootstrap-server",
    kafka.servers(),
    "--topic",
    filled,
    "--messages",
    count,
  );
  // The last column leaves out the joining of the group.
  report("ConsumerPerformance", Number(summary.split(",").at(-1)));
}

async function channel(): Promise<void> {
  for (const who of CONTESTANTS) {
    const stages = stagesFor(await bare.createTopic(PARTITIONS));
    report(
      who,
      ...(await toFiles(who, (output) => ({
        source: tailing(),
        channel: stages.channel,
        sink: files(output),
      }))),
    );
  }
}

/** The two agents of docs/scaling-out.md, one after the other. */
async function tiers(): Promise<void> {
  const topic = await bare.createTopic(PARTITIONS);
  const [shared, tailed] = [stagesFor(topic).channel, tailing()];
  const stamped = { keys: { ...tailed.keys, interceptors: "i", "interceptors.i.type": "timestamp" } };
  const compressed = { keys: { ...shared.keys, "kafka.producer.compression.type": "lz4" } };
  report("edge", ...(await toTopic("Millrace", topic, { source: stamped, channel: compressed })));
  report(
    "collector",
    ...(await toFiles("Millrace", (output) => ({ channel: shared, sink: hourlyFolders(output) }))),
  );
}

try {
  // The broker's compiler warms up on writing and on reading, or the first contestant would pay for that.
  const { topic } = await fill("Millrace");
  await drain("Millrace", topic);
  console.log(
    "| Workload | Contestant | Events/s | CPU s per million | Peak MiB |\n| --- | --- | --- | --- | --- |",
  );
  await WORKLOADS[name as keyof typeof WORKLOADS](topic);
} finally {
  await bare.close();
  await kafka.stop();
  rmSync(directory, { recursive: true, force: true });
}
