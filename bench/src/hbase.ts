// The hbase sink beside a bare client loop, on one real server: node bench/dist/hbase.js [LINES] [RUNS]

import { randomUUID } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { AgentProcess } from "./agent-process.ts";
import { generateLines } from "./generator.ts";
import { writeInput } from "./input.ts";
import { median } from "./statistics.ts";
import { readUsage } from "./usage.ts";

interface Cluster {
  readonly endpoint: string;
  start(parts: string[]): Promise<unknown>;
  createTable(table: string): Promise<unknown>;
  scan(table: string): Promise<{ cells: Record<string, string> }[]>;
  dispose(): Promise<void>;
}

const CONNECTIONS = 4;
const BATCH_SIZE = 100;
const TIME_LIMIT_MS = 120_000;

const [count = 200_000, runs = 2] = process.argv.slice(2).map(Number);
const root = join(import.meta.dirname, "../..");
const directory = mkdtempSync(join(tmpdir(), "millrace-bench-"));
const input = writeInput(join(directory, "app.log"), generateLines(1), count).path;
const lines = readFileSync(input, "latin1").split("\n", count);
const service = (await import(join(root, "tests/services/hbase/cluster.js"))) as {
  hbaseCluster(): Promise<Cluster>;
};
const hbase = await service.hbaseCluster();

/** A length-delimited field of Protocol Buffers, in Latin-1. */
function field(number: number, content: string): string {
  const head = [(number << 3) | 2];
  let size = content.length;
  for (; size > 0x7f; size >>>= 7) head.push((size & 0x7f) | 0x80);
  return String.fromCharCode(...head, size) + content;
}

/** Posts the sink's rows, packed beforehand, over as many connections. It reads no file and adds to no counter. */
async function bareLoop(table: string): Promise<number> {
  const rowOf = (line: string) =>
    field(1, field(1, `default${randomUUID()}`) + field(2, field(2, "cf:pCol") + field(4, line)));
  const bodies = Array.from({ length: Math.ceil(count / BATCH_SIZE) }, (_, index) =>
    Buffer.from(
      lines
        .slice(index * BATCH_SIZE, (index + 1) * BATCH_SIZE)
        .map(rowOf)
        .join(""),
      "latin1",
    ),
  ).values();
  const agent = new Agent({ keepAlive: true });
  const options = { method: "POST", agent, headers: { "Content-Type": "application/x-protobuf" } };
  const post = (body: Buffer) =>
    new Promise((resolve, reject) => {
      request(`${hbase.endpoint}/${table}/row`, options, (response) => {
        if (response.statusCode === 200) response.resume().on("end", resolve);
        else reject(new Error(`the gateway answered ${response.statusCode}`));
      })
        .on("error", reject)
        .end(body);
    });
  const started = performance.now();
  const send = async () => {
    for (const body of bodies) await post(body);
  };
  await Promise.all(Array.from({ length: CONNECTIONS }, send));
  agent.destroy();
  return (1000 * count) / (performance.now() - started);
}

/** The rate is taken from the table's counter, from its first value to its last. */
async function sink(table: string): Promise<{ rate: number; cpuSeconds: number }> {
  const at = (name: string) => join(directory, `${table}-${name}`);
  const config = `a.sources = r
a.channels = c
a.sinks = k
a.sources.r.type = taildir
a.sources.r.channels = c
a.sources.r.positionFile = ${at("position.json")}
a.sources.r.filegroups = f
a.sources.r.filegroups.f = ${input}
a.channels.c.type = memory
a.sinks.k.type = hbase
a.sinks.k.channel = c
a.sinks.k.endpoint = ${hbase.endpoint}
a.sinks.k.table = ${table}
a.sinks.k.columnFamily = cf
a.sinks.k.batchSize = ${BATCH_SIZE}
`;
  writeFileSync(at("a.conf"), config);
  const options = ["-n", "a", "-f", at("a.conf"), "--state-dir", at("state")];
  const agent = new AgentProcess(
    [process.execPath, join(root, "apps/agent/bin/millrace.js"), "agent", ...options],
    at("log"),
  );
  const deadline = performance.now() + TIME_LIMIT_MS;
  let first: { stored: number; time: number } | undefined;
  for (let stored = 0; stored < count;) {
    // Each look costs the server as much as some tens of rows.
    await sleep(100);
    agent.assertRunning();
    if (performance.now() > deadline) throw new Error("Millrace reached the time limit.");
    const response = await fetch(`${hbase.endpoint}/${table}/incRow/cf:iCol`, {
      headers: { Accept: "application/octet-stream" },
    });
    const bytes = Buffer.from(await response.arrayBuffer());
    if (response.ok) stored = Number(bytes.readBigInt64BE());
    if (stored > 0) first ??= { stored, time: performance.now() };
  }
  const rate = (1000 * (count - first!.stored)) / (performance.now() - first!.time);
  const { cpuSeconds } = readUsage([agent.pid]);
  await agent.stop();
  return { rate, cpuSeconds };
}

async function check(table: string): Promise<void> {
  const stored = (await hbase.scan(table)).flatMap(({ cells }) => cells["cf:pCol"] ?? []);
  if (stored.sort().join("\n") !== lines.toSorted().join("\n"))
    throw new Error("Millrace gave wrong output.");
}

try {
  await hbase.start(["zookeeper", "server", "gateway"]);
  const tables = Array.from({ length: runs }, (_, run) => [`bare${run}`, `sink${run}`] as const);
  await Promise.all(["warm", ...tables.flat()].map((table) => hbase.createTable(table)));
  await bareLoop("warm");
  const results = [];
  for (const [bareTable, sinkTable] of tables)
    results.push({ bare: await bareLoop(bareTable), ...(await sink(sinkTable)) });
  for (const [, table] of tables) await check(table);
  const [bare, rate] = [median(results.map((run) => run.bare)), median(results.map((run) => run.rate))];
  const cpu = (median(results.map((run) => run.cpuSeconds)) * 1e6) / count;
  console.log(`| Workload | Millrace, events/s | Bare loop, events/s | Share (target 80%) | Agent's CPU s per million |
| --- | --- | --- | --- | --- |
| hbase | ${rate.toFixed(0)} | ${bare.toFixed(0)} | ${((100 * rate) / bare).toFixed(0)}% | ${cpu.toFixed(1)} |`);
} finally {
  await hbase.dispose();
  rmSync(directory, { recursive: true, force: true });
}
