// The gateway, the server and the agent are killed in turn, under load.

import { appendFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { workspace } from "../../binary.ts";
import { startAgent } from "../hbase/agent.ts";
import { hbaseCluster } from "../hbase/cluster.js";

const LINES_PER_ROUND = 5000;

test("no event is lost and no row is added", { timeout: 600_000 }, async ({ annotate }) => {
  const space = workspace();
  const hbase = await hbaseCluster();
  onTestFinished(() => hbase.dispose());
  const common = { endpoint: hbase.endpoint, batchSize: 20, requestTimeout: 5000 };
  const sinks = {
    uuid: common,
    timestamp: { ...common, "serializer.suffix": "timestamp" },
    nano: { ...common, "serializer.suffix": "nano" },
    regex: { ...common, serializer: "regex", "serializer.colNames": "pCol" },
  };
  const start = {
    server: () => hbase.start(["server"]),
    gateway: () => hbase.start(["gateway"]),
    agent: async () => {
      const agent = startAgent(space, sinks);
      return () => agent.stop("SIGKILL");
    },
  };
  space.write("app.log", "");
  await hbase.start(["zookeeper"]);
  const kill = { server: await start.server(), gateway: await start.gateway() };
  await Promise.all(Object.keys(sinks).map(hbase.createTable));
  kill.agent = await start.agent();

  const sent = [];
  const append = (count) => {
    const lines = Array.from({ length: count }, (_, index) => `line ${sent.length + index}`);
    appendFileSync(space.at("app.log"), `${lines.join("\n")}\n`);
    sent.push(...lines);
  };
  const bodies = async (table) => (await hbase.scan(table)).flatMap(({ cells }) => cells["cf:pCol"] ?? []);
  const counted = async () => {
    const headers = { Accept: "application/octet-stream", Connection: "close" };
    const response = await fetch(`${hbase.endpoint}/uuid/incRow/cf:iCol`, { headers });
    const bytes = Buffer.from(await response.arrayBuffer());
    return response.ok ? Number(bytes.readBigInt64BE()) : 0;
  };
  const patience = { timeout: 180_000, interval: 20 };

  for (const victim of ["agent", "gateway", "agent", "server", "agent"]) {
    const before = sent.length;
    append(LINES_PER_ROUND);
    // Some of this round's lines are stored, and the others are on their way.
    await expect.poll(counted, patience).toBeGreaterThan(before);
    append(LINES_PER_ROUND);
    await kill[victim]();
    append(100);
    kill[victim] = await start[victim]();
  }

  for (const table of Object.keys(sinks)) {
    const distinct = async () => new Set(await bodies(table)).size;
    await expect.poll(distinct, { ...patience, interval: 2000 }).toBe(sent.length);
  }
  await expect.poll(counted, patience).toBeGreaterThanOrEqual(sent.length);
  for (const table of Object.keys(sinks)) {
    const stored = await bodies(table);
    const known = new Set(stored);
    expect([table, stored.length, sent.filter((line) => !known.has(line))]).toEqual([table, sent.length, []]);
  }
  await annotate(`the counter reads ${await counted()} for ${sent.length} events`);
});
