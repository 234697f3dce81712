// The real binary and a cluster of three brokers, while agents and brokers die.

import { appendFileSync } from "node:fs";
import { afterAll, beforeAll, expect, onTestFailed, onTestFinished, test, vi } from "vitest";
import { workspace } from "../../binary.ts";
import { properties } from "../flume/agents.ts";
import { numbered, startPeer } from "../kafka/peer.ts";
import { startKafka } from "../kafka/service.js";

const REPLICATED = { partitions: 6, replicas: 3, settings: { "min.insync.replicas": 2 } };
const LONG = { timeout: 120_000, interval: 250 };
vi.setConfig({ testTimeout: 600_000 });

let kafka;
let java;

beforeAll(async () => {
  kafka = await startKafka({ brokers: 3 });
  java = startPeer(kafka.servers());
});
afterAll(() => Promise.all([java?.stop(), kafka?.stop()]));

const writing = (topic) => ({
  type: "kafka",
  "kafka.bootstrap.servers": kafka.servers(),
  "kafka.topic": topic,
});
const group = (name) => ({ "kafka.consumer.group.id": name, "kafka.consumer.session.timeout.ms": 6000 });
const reading = (topic) => ({
  type: "kafka",
  "kafka.bootstrap.servers": kafka.servers(),
  "kafka.topics": topic,
  ...group(topic),
});

/** Runs an agent of at most one source, one channel and one sink. Its state and its output are named after it. */
function run(space, name, { source, channel = { type: "memory" }, sink }) {
  const sinkKeys =
    sink === "files" ? { type: "file_roll", "sink.directory": space.at(name), "sink.rollInterval": 0 } : sink;
  const config = [
    properties({ channels: "c", ...(source && { sources: "r" }), ...(sink && { sinks: "k" }) }, "a."),
    properties(source ? { ...source, channels: "c" } : {}, "a.sources.r."),
    properties(channel, "a.channels.c."),
    properties(sink ? { ...sinkKeys, channel: "c" } : {}, "a.sinks.k."),
  ];
  const agent = space.run([
    "agent",
    "-n",
    "a",
    "-f",
    space.write(`${name}.conf`, config.join("")),
    "--state-dir",
    space.at(`${name}-state`),
  ]);
  onTestFailed(() => console.error(`${name} logged:\n${agent.stderr.slice(-3000)}`));
  return agent;
}

/** An application that logs numbered lines until it is stopped, and the source that tails them. */
function application(space) {
  const file = space.write("app.log", "");
  let count = 0;
  const timer = setInterval(
    () => appendFileSync(file, `${numbered(100, (count += 100) - 100).join("\n")}\n`),
    50,
  );
  onTestFinished(() => clearInterval(timer));
  return {
    source: (name) => ({
      type: "taildir",
      filegroups: "g",
      "filegroups.g": file,
      positionFile: space.at(`${name}.json`),
    }),
    stop: () => (clearInterval(timer), numbered(count)),
  };
}

const linesIn = (space, names) =>
  names.flatMap((name) => space.output(name).toString().split("\n").slice(0, -1));

function missing(expected, lines) {
  const found = new Set(lines);
  return expected.filter((line) => !found.has(line)).length;
}

async function expectGrowth(space, ...names) {
  const before = names.map((name) => space.outputBytes(name));
  await expect
    .poll(() => names.filter((name, index) => space.outputBytes(name) <= before[index] + 1000), LONG)
    .toEqual([]);
}

test.each(["source", "channel"])(
  "three agents share a topic as their %s while one is killed and one joins",
  async (role) => {
    const [space, topic] = [workspace(), await java.createTopic(REPLICATED)];
    const log = application(space);
    const channel = { ...writing(topic), ...group(topic) };
    run(
      space,
      "edge",
      role === "source"
        ? { source: log.source("edge"), sink: writing(topic) }
        : { source: log.source("edge"), channel },
    );
    const collector = (name) =>
      run(space, name, { ...(role === "source" ? { source: reading(topic) } : { channel }), sink: "files" });
    const shares = () => java.call("shares", { group: topic }).catch(String);
    const [first] = ["one", "two", "three"].map(collector);
    await expect.poll(shares, LONG).toEqual([2, 2, 2]);
    await expectGrowth(space, "one", "two", "three");
    await first.stop("SIGKILL");
    collector("four");
    await expectGrowth(space, "two", "three", "four");
    await expect.poll(shares, LONG).toEqual([2, 2, 2]);
    const written = log.stop();
    await expect.poll(() => missing(written, linesIn(space, ["one", "two", "three", "four"])), LONG).toBe(0);
  },
);

test("a source that keeps its partitions gives each record once, through kills", async () => {
  const [space, topic] = [workspace(), await java.createTopic(REPLICATED)];
  const log = application(space);
  run(space, "edge", { source: log.source("edge"), sink: writing(topic) });
  const killRepeatedly = async (type) => {
    const source = { ...reading(topic), ...group(`${topic}-${type}`) };
    const start = () => run(space, type, { source, channel: { type }, sink: "files" });
    for (let kills = 0; kills < 3; kills++) {
      const agent = start();
      await expectGrowth(space, type);
      await agent.stop("SIGKILL");
    }
    start();
  };
  await Promise.all(["memory", "file"].map(killRepeatedly));
  const written = log.stop();
  for (const type of ["memory", "file"]) {
    await expect.poll(() => missing(written, linesIn(space, [type])), LONG).toBe(0);
    expect(linesIn(space, [type])).toHaveLength(written.length);
  }
});

// It leaves the cluster with two brokers, so it comes last.
test("a partition's leader dies under load, and sink, source and channel lose nothing", async () => {
  const space = workspace();
  const [plain, shared] = [await java.createTopic(REPLICATED), await java.createTopic(REPLICATED)];
  const log = application(space);
  const edge = run(space, "edge", { source: log.source("edge"), sink: writing(plain) });
  run(space, "by-source", { source: reading(plain), sink: "files" });
  run(space, "by-channel", {
    source: log.source("both"),
    channel: { ...writing(shared), ...group(shared) },
    sink: "files",
  });
  await expectGrowth(space, "by-source", "by-channel");
  const [leader] = await java.call("leaders", { topic: plain });
  await kafka.brokers[leader].kill();
  await expect
    .poll(() => java.call("leaders", { topic: plain }).catch(() => [leader]), LONG)
    .not.toContain(leader);
  await expectGrowth(space, "by-source", "by-channel");
  const written = log.stop();
  for (const name of ["by-source", "by-channel"])
    await expect.poll(() => missing(written, linesIn(space, [name])), LONG).toBe(0);
  expect(missing(written, await java.values(plain))).toBe(0);
  expect(edge.stderr).toContain(`sending to ${plain}-0 again`);
});
