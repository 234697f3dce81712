// Flume's own Kafka channel and ours on one topic, in one consumer group.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { afterAll, beforeAll, expect, onTestFailed, onTestFinished, test } from "vitest";
import { workspace } from "../../binary.ts";
import { withJars } from "../fetch.js";
import { FLUME_KAFKA_HOME } from "../kafka/flume-kafka/jars.js";
import { numbered, startPeer } from "../kafka/peer.ts";
import { startKafka } from "../kafka/service.js";

let kafka;
let java;

beforeAll(async () => {
  kafka = await startKafka();
  java = startPeer(kafka.servers());
});
afterAll(() => Promise.all([java?.stop(), kafka?.stop()]));

test("Flume and Millrace, on the same config, each deliver events that the other put", async () => {
  const [space, topic] = [workspace(), await java.createTopic({ partitions: 4 })];
  const configOf = (name) => {
    mkdirSync(space.at(name));
    return space.write(
      `${name}.conf`,
      `a.sources = r
a.channels = c
a.sinks = k
a.sources.r.type = TAILDIR
a.sources.r.filegroups = g
a.sources.r.filegroups.g = ${space.write(`${name}.log`, "")}
a.sources.r.positionFile = ${space.at(`${name}.json`)}
a.sources.r.maxBackoffSleep = 200
a.sources.r.interceptors = i
a.sources.r.interceptors.i.type = regex_extractor
a.sources.r.interceptors.i.regex = (\\\\d+)
a.sources.r.interceptors.i.serializers = s
a.sources.r.interceptors.i.serializers.s.name = key
a.sources.r.headers.g.by = ${name}
a.sources.r.channels = c
a.channels.c.type = org.apache.flume.channel.kafka.KafkaChannel
a.channels.c.brokerList = ${kafka.servers()}
a.channels.c.topic = ${topic}
a.channels.c.groupId = ${topic}
a.channels.c.kafka.consumer.heartbeat.interval.ms = 200
a.channels.c.kafka.pollTimeout = 50
a.sinks.k.type = file_roll
a.sinks.k.sink.directory = ${space.at(name)}
a.sinks.k.sink.rollInterval = 0
a.sinks.k.sink.serializer = header_and_text
a.sinks.k.channel = c
`,
    );
  };
  const main = ["org.apache.flume.node.Application", "--no-reload-conf", "-n", "a", "-f", configOf("flume")];
  const flume = spawn("java", withJars(FLUME_KAFKA_HOME, ...main), {
    cwd: space.at(),
    stdio: ["ignore", "ignore", "pipe"],
  });
  const exited = once(flume, "close");
  let flumeLog = "";
  flume.stderr.setEncoding("utf8").on("data", (chunk) => (flumeLog = flumeLog.slice(-3000) + chunk));
  onTestFinished(() => (flume.kill("SIGKILL"), exited));
  const millrace = space.run([
    "agent",
    "-n",
    "a",
    "-f",
    configOf("millrace"),
    "--state-dir",
    space.at("state"),
  ]);
  onTestFailed(() => console.error(flumeLog, millrace.stderr));
  await expect
    .poll(() => java.call("shares", { group: topic }).catch(String), { timeout: 120_000 })
    .toEqual([2, 2]);

  const [names, lines] = [["flume", "millrace"], numbered(200)];
  for (const name of names) space.write(`${name}.log`, `${lines.join("\n")}\n`);
  // Flume prints headers in the order of its map.
  const linesOf = (name) =>
    space
      .output(name)
      .toString()
      .replace(/(key=\d+), (by=\w+)/g, "$2, $1")
      .split("\n")
      .slice(0, -1);
  const expected = names.flatMap((name) => lines.map((line, index) => `{by=${name}, key=${index}} ${line}`));
  await expect.poll(() => names.flatMap(linesOf).map(String).sort()).toEqual(expected.sort());
  // Both gave each key the same partition, so each reader has both events of its keys.
  for (const name of names) {
    const bodiesBy = (writer) =>
      linesOf(name).flatMap((line) => (line.includes(`by=${writer}`) ? [line.split("} ")[1]] : []));
    expect(bodiesBy("flume").length).toBeGreaterThan(0);
    expect(bodiesBy("millrace").sort()).toEqual(bodiesBy("flume").sort());
  }
});
