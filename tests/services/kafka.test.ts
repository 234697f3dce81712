// Our source, channel and sink against a real broker, with Java's client as the other end.

import { execFile } from "node:child_process";
import { once } from "node:events";
import { checkChannel, checkSink, checkSource, TestAgent } from "@millrace/testkit";
import { afterAll, beforeAll, describe, expect, onTestFailed, onTestFinished, test } from "vitest";
import zstd from "../../plugins/codec-zstd/dist/index.js";
import plugin from "../../plugins/kafka/dist/index.js";
import zookeeperPlugin from "../../plugins/zookeeper/dist/index.js";
import { properties } from "./flume/agents.ts";
import { numbered, startPeer } from "./kafka/peer.ts";
import { startKafka, STORES, USER } from "./kafka/service.js";
import { startZooKeeper } from "./zookeeper/server.ts";
import { zookeeperCli } from "./zookeeper/service.js";

const COMPRESSIONS = ["gzip", "snappy", "lz4", "zstd"];
let kafka;
let java;

beforeAll(async () => {
  kafka = await startKafka({ secure: true });
  java = startPeer(kafka.servers());
});
afterAll(() => Promise.all([java?.stop(), kafka?.stop()]));

const servers = (listener) => ({ "kafka.bootstrap.servers": kafka.servers(listener) });
const sinkKeys = (topic) => ({ ...servers(), "kafka.topic": topic });
const groupKeys = (topic) => ({
  "kafka.consumer.group.id": topic,
  "kafka.consumer.heartbeat.interval.ms": 100,
});
const sourceKeys = (topic) => ({ ...servers(), "kafka.topics": topic, ...groupKeys(topic) });
const channelKeys = (topic) => ({ ...sinkKeys(topic), ...groupKeys(topic) });
const sink = (topic, keys) => properties({ type: "kafka", ...sinkKeys(topic), ...keys }, "a.sinks.k.");
const source = (topic, keys) => properties({ type: "kafka", ...sourceKeys(topic), ...keys }, "a.sources.r.");
const channel = (topic, keys) =>
  properties({ type: "kafka", ...channelKeys(topic), ...keys }, "a.channels.c.");

async function start(config) {
  const agent = new TestAgent({ plugins: [plugin, zstd, zookeeperPlugin] });
  onTestFinished(() => agent.dispose());
  onTestFailed(() => console.error(agent.logs.slice(-12).join("\n")));
  await agent.start(config);
  return agent;
}

const sorted = (texts) => texts.toSorted();
const expectBodies = (agent, bodies) => expect.poll(() => sorted(agent.bodies())).toEqual(sorted(bodies));
const expectCommitted = (group, total) => expect.poll(() => java.call("committed", { group })).toBe(total);
const expectShares = (group, shares) =>
  expect.poll(() => java.call("shares", { group }).catch(String)).toEqual(shares);
const deadBodies = async (agent) => (await agent.deadLetters()).map(({ body }) => body);

describe("conformance", () => {
  let topic;
  const check = (keysOf) => ({
    plugin,
    type: "kafka",
    timeoutMs: 30_000,
    config: async () => keysOf((topic = await java.createTopic({ partitions: 3 }))),
  });

  test("the sink", async () => {
    expect(await checkSink({ ...check(sinkKeys), delivered: () => java.values(topic) })).toContain(
      "loses nothing through failures",
    );
  });

  test("the source", async () => {
    const send = (texts) =>
      java.produce(
        topic,
        texts.map((value) => ({ key: value, value })),
      );
    expect(await checkSource({ ...check(sourceKeys), send })).toContain("emits again what was not stored");
  });

  test("the channel", async () => {
    expect(await checkChannel(check(channelKeys))).toContain("leaves undelivered events to other agents");
  });
});

describe("the sink", () => {
  test("puts each key where Java's producer does, in order", async () => {
    const [ours, theirs] = [
      await java.createTopic({ partitions: 7 }),
      await java.createTopic({ partitions: 7 }),
    ];
    const events = numbered(2000).map((body, index) => ({
      body,
      headers: { key: `é${"k".repeat(index % 9)}${index % 301}` },
    }));
    await (await start(sink(ours))).emit(events).safe;
    await java.produce(
      theirs,
      events.map(({ body, headers }) => ({ value: body, key: Buffer.from(headers.key).toString("latin1") })),
    );
    const placed = async (topic) =>
      (await java.consume(topic)).map(({ partition, key, value }) => [partition, key, value]);
    expect(await placed(ours)).toEqual(await placed(theirs));
  });

  test("takes the topic, partition, time and headers from the event, and sets aside what names none", async () => {
    const topic = await java.createTopic({ partitions: 3 });
    const [prefix, app] = [topic.slice(0, 3), topic.slice(3)];
    const keys = {
      partitionIdHeader: "p",
      defaultPartitionId: 1,
      timestampHeader: "time",
      "header.host": "origin",
    };
    const agent = await start(sink(`${prefix}%{app}`, keys));
    await agent.emit([
      { body: "old", headers: { app, p: "2", time: "86400000", host: "h1" } },
      { body: "new", headers: { app, p: "2", time: "1700000000000" } },
      { body: "plain", headers: { app } },
      { body: "no partition", headers: { app, p: "3" } },
      { body: "no topic", headers: { app: "a b" } },
      { body: "no such time", headers: { app, time: String(Date.now() + 864e5) } },
      { body: "internal", headers: { topic: "__consumer_offsets", p: "0" } },
      { body: "elsewhere", headers: { topic: `${topic}-on-demand`, p: "0" } },
    ]).safe;
    expect(await java.consume(topic)).toEqual([
      { partition: 1, key: null, value: "plain", headers: {}, timestamp: expect.closeTo(Date.now(), -6) },
      { partition: 2, key: null, value: "old", headers: { origin: "h1" }, timestamp: 86_400_000 },
      { partition: 2, key: null, value: "new", headers: {}, timestamp: 1_700_000_000_000 },
    ]);
    expect(await java.values(`${topic}-on-demand`)).toEqual(["elsewhere"]);
    expect(await deadBodies(agent)).toEqual(["no partition", "no topic", "no such time", "internal"]);
  });

  test("sets aside only the record that is above the topic's limit, and sends the others once", async () => {
    const topic = await java.createTopic({ settings: { "max.message.bytes": 10_000 } });
    const agent = await start(sink(topic));
    const [small, large] = [numbered(6000), "x".repeat(2_000_000)];
    await agent.emit(small.slice(0, 2000)).safe;
    await agent.emit([...small.slice(2000, 4000), large, ...small.slice(4000)]).safe;
    expect(await java.values(topic)).toEqual(small);
    expect(await agent.deadLetters()).toMatchObject([
      { body: large, reason: expect.stringContaining("MESSAGE_TOO_LARGE") },
    ]);
  });

  test("sets aside a record with no key for a compacted topic", async () => {
    const topic = await java.createTopic({ settings: { "cleanup.policy": "compact" } });
    const agent = await start(sink(topic));
    const keyed = numbered(20).map((body) => ({ body, headers: { key: body } }));
    await agent.emit(keyed.slice(0, 10)).safe;
    await agent.emit([...keyed.slice(10, 15), "keyless", ...keyed.slice(15)]).safe;
    expect(await java.values(topic)).toEqual(numbered(20));
    expect(await deadBodies(agent)).toEqual(["keyless"]);
  });
});

test.each(COMPRESSIONS)("%s passes both ways", async (compression) => {
  const topic = await java.createTopic();
  const bodies = numbered(20_000);
  await (
    await start(sink(topic, { "kafka.producer.compression.type": compression }))
  ).emit(bodies.slice(0, 10_000)).safe;
  await java.produce(topic, bodies.slice(10_000), {
    settings: { "compression.type": compression, "batch.size": 200_000, "linger.ms": 1000 },
  });
  expect(await java.values(topic)).toEqual(bodies);
  const reader = await start(source(topic));
  await expect.poll(() => reader.bodies().length).toBe(bodies.length);
  expect(reader.bodies()).toEqual(bodies);
});

describe("the source", () => {
  test("starts a new group at the earliest offset, and gives Flume's headers", async () => {
    const topic = await java.createTopic();
    const headers = [
      ["trace", "first"],
      ["other", "x"],
      ["trace", "last"],
    ];
    await java.produce(topic, [
      { key: "k", value: "one", timestamp: 1234, headers },
      { value: "two", timestamp: 1_700_000_000_000 },
    ]);
    const agent = await start(source(topic, { "header.id": "trace" }));
    const common = { topic, sourceTopic: topic, partition: "0" };
    await expect
      .poll(() => agent.events())
      .toEqual([
        { body: "one", headers: { ...common, key: "k", timestamp: "1234", offset: "0", id: "last" } },
        { body: "two", headers: { ...common, timestamp: "1700000000000", offset: "1" } },
      ]);
    await expectCommitted(topic, 2);
  });

  test("copies to the sink's topic and not back, with binary keys and tombstones", async () => {
    const [from, to] = [await java.createTopic(), await java.createTopic()];
    const records = [
      { key: "\xff\x00\xfe", value: "\x80" },
      { key: "gone", value: null },
      { key: "", value: "" },
      { key: null, value: "x" },
    ];
    await java.produce(from, records);
    await start(source(from) + sink(to));
    await expect.poll(() => java.consume(to)).toMatchObject(records);
    expect(await java.consume(from)).toHaveLength(records.length);
  });

  test("reads Flume's encoding, and sets aside a record that is not in it", async () => {
    const topic = await java.createTopic();
    const writer = await start(sink(topic, { useFlumeEventFormat: true }));
    await writer.emit([{ body: "one", headers: { timestamp: "5", dc: "zürich" } }]).safe;
    await java.produce(topic, ["plain text", "\x00\x06two"]);
    const agent = await start(source(topic, { useFlumeEventFormat: true }));
    await expectCommitted(topic, 3);
    expect(agent.events()).toMatchObject([
      { body: "one", headers: { timestamp: "5", dc: "zürich", offset: "0" } },
      { body: "two", headers: { offset: "2" } },
    ]);
    expect(await agent.deadLetters()).toMatchObject([{ body: "plain text", headers: { offset: "1" } }]);
  });

  test("leaves out aborted transactions", async () => {
    const topic = await java.createTopic();
    for (const [body, transaction] of [
      ["one", "commit"],
      ["never", "abort"],
      ["two", "commit"],
    ])
      await java.produce(topic, [body], { transaction });
    const agent = await start(source(topic));
    await expectCommitted(topic, 6);
    expect(agent.bodies()).toEqual(["one", "two"]);
  });

  test("counts what retention took, and follows an offset that an operator moved", async () => {
    const topic = await java.createTopic();
    await java.produce(topic, numbered(10));
    const agent = await start(source(topic));
    await expectBodies(agent, numbered(10));
    await agent.stop();
    await java.produce(topic, numbered(10, 10));
    await java.call("deleteBefore", { topic, offset: 14 });
    await agent.start();
    await expectCommitted(topic, 20);
    expect(agent.status("source").counters.KafkaOffsetsSkippedCount).toBe(4);
    await agent.stop();
    await java.call("seek", { topic, group: topic, offset: 18 });
    await agent.start();
    await expect
      .poll(() => agent.bodies())
      .toEqual([...numbered(10), ...numbered(6, 14), ...numbered(2, 18)]);
  });

  test("with latest, starts at the end and then misses nothing", async () => {
    const topic = await java.createTopic();
    await java.produce(topic, ["before"]);
    const agent = await start(source(topic, { "kafka.consumer.auto.offset.reset": "latest" }));
    await expectCommitted(topic, 1);
    await agent.stop();
    await java.produce(topic, ["after"]);
    await agent.start();
    await expectBodies(agent, ["after"]);
  });

  test("finds new topics by pattern and new partitions, reads them whole even with latest, and lets a topic be deleted", async () => {
    await java.produce(await java.createTopic({ topic: "other-app.a" }), ["unwanted"]);
    const agent = await start(
      source("pattern", {
        "kafka.topics.regex": "app[.].",
        "kafka.consumer.metadata.max.age.ms": 1000,
        "kafka.consumer.auto.offset.reset": "latest",
      }),
    );
    await expectShares("pattern", [0]);
    const topic = await java.createTopic({ topic: "app.a" });
    await java.produce(topic, ["first"]);
    await expectShares("pattern", [1]);
    await java.call("grow", { topic, partitions: 3 });
    await java.produce(
      topic,
      numbered(20).map((value) => ({ key: value, value })),
    );
    await expectBodies(agent, ["first", ...numbered(20)]);
    await java.call("delete", { topic });
    await expectShares("pattern", [0]);
    expect(await java.call("topics")).not.toContain(topic);
  });

  test("stays in its group and commits nothing while its channel is full, and loses nothing as members come and go", async () => {
    const topic = await java.createTopic({ partitions: 4 });
    const bodies = numbered(4000).map((body) => body.padEnd(1000, "."));
    const config =
      source(topic, { "kafka.consumer.session.timeout.ms": 3000 }) + "a.channels.c.capacity = 100";
    const first = await start(config);
    first.block();
    await java.produce(
      topic,
      bodies.map((value) => ({ key: value.slice(0, 12), value })),
    );
    await expect.poll(() => first.status("channel").state).toBe("full");
    expect(await java.call("shares", { group: topic })).toEqual([4]);
    expect(await java.call("committed", { group: topic })).toBe(0);
    const second = await start(config);
    await expectShares(topic, [2, 2]);
    first.unblock();
    await second.stop();
    await expectCommitted(topic, bodies.length);
    expect(new Set([...first.bodies(), ...second.bodies()]).size).toBe(bodies.length);
  });
});

describe("the channel", () => {
  test("carries headers between agents, and sets aside what is not in Flume's encoding", async () => {
    const topic = await java.createTopic();
    const event = { body: "one", headers: { dc: "zürich", key: "k" } };
    await (await start(`${channel(topic)}a.sinks =`)).emit([event]).safe;
    await java.produce(topic, ["plain text"]);
    const agent = await start(`${channel(topic)}a.sources =`);
    await expectCommitted(topic, 2);
    expect(agent.events()).toEqual([event]);
    expect(await agent.deadLetters()).toMatchObject([
      { body: "plain text", reason: expect.stringContaining("parseAsFlumeEvent") },
    ]);
  });

  test("shares plain bodies with other programs", async () => {
    const topic = await java.createTopic({ settings: { "max.message.bytes": 10_000 } });
    const agent = await start(channel(topic, { parseAsFlumeEvent: false }));
    await agent.emit(["ours", "x".repeat(20_000)]).safe;
    await java.produce(topic, ["theirs"]);
    await expectBodies(agent, ["ours", "theirs"]);
    expect(await java.values(topic)).toEqual(["ours", "theirs"]);
    expect(await agent.deadLetters()).toHaveLength(1);
  });
});

// Kafka 4 no longer registers there, so the test writes what an earlier broker would.
test("brokers are found through zookeeperConnect", async () => {
  const zookeeper = await startZooKeeper();
  onTestFinished(() => zookeeper.dispose());
  const registration = {
    endpoints: [`OUTSIDE://${kafka.servers("SSL")}`, `INSIDE://${kafka.servers()}`],
    listener_security_protocol_map: { OUTSIDE: "SSL", INSIDE: "PLAINTEXT" },
  };
  const cli = execFile("java", zookeeperCli(zookeeper.address));
  const nodes = [
    "/kafka",
    "/kafka/brokers",
    "/kafka/brokers/ids",
    `/kafka/brokers/ids/0 '${JSON.stringify(registration)}'`,
  ];
  cli.stdin.end(`${nodes.map((node) => `create ${node}\n`).join("")}quit\n`);
  await once(cli, "close");
  const topic = await java.createTopic();
  await java.produce(topic, ["one"]);
  const keys = { type: "kafka", zookeeperConnect: `${zookeeper.address}/kafka`, topic, groupId: topic };
  await expectBodies(await start(properties(keys, "a.sources.r.")), ["one"]);
});

describe("security", () => {
  const trust = {
    "ssl.truststore.location": `${STORES}/trust.jks`,
    "ssl.truststore.password": "store-secret",
  };
  const identity = {
    "ssl.keystore.location": `${STORES}/keytool.p12`,
    "ssl.keystore.password": "store-secret",
  };
  const login = (mechanism, password = USER.password) => ({
    "sasl.mechanism": mechanism,
    "sasl.jaas.config": `org.apache.kafka.common.security.${mechanism === "PLAIN" ? "plain.Plain" : "scram.Scram"}LoginModule required username="${USER.name}" password="${password}";`,
  });
  const secured = (protocol, settings, listener = protocol) => ({
    ...servers(listener),
    ...Object.fromEntries(
      ["producer", "consumer"].flatMap((role) =>
        Object.entries({ "security.protocol": protocol, ...settings }).map(([key, value]) => [
          `kafka.${role}.${key}`,
          value,
        ]),
      ),
    ),
  });

  test.each([
    ["SSL", "a client certificate", { ...trust, ...identity }],
    ["SASL_PLAINTEXT", "PLAIN", login("PLAIN")],
    ["SASL_PLAINTEXT", "SCRAM-SHA-256", login("SCRAM-SHA-256")],
    ["SASL_SSL", "SCRAM-SHA-512", { ...trust, ...login("SCRAM-SHA-512") }],
  ])("events pass over %s with %s", async (protocol, _, settings) => {
    const agent = await start(channel(await java.createTopic(), secured(protocol, settings)));
    await agent.emit(["one"]).safe;
    await expectBodies(agent, ["one"]);
  });

  test.each([
    [
      "a wrong password",
      () => secured("SASL_PLAINTEXT", login("PLAIN", "wrong-secret")),
      /Invalid username or password/,
    ],
    [
      "a wrong SCRAM password",
      () => secured("SASL_PLAINTEXT", login("SCRAM-SHA-256", "wrong-secret")),
      /invalid credentials/,
    ],
    ["a broker that is not trusted", () => secured("SSL", identity), /self-signed/],
    ["plain text to a TLS listener", () => secured("PLAINTEXT", {}, "SSL"), /security.protocol/],
  ])("%s is named, and the events wait", async (_, keys, cause) => {
    const topic = await java.createTopic();
    const agent = await start(sink(topic, keys()));
    const { safe } = agent.emit(["one"]);
    await expect.poll(() => agent.status("sink").lastError?.message).toMatch(cause);
    expect(agent.logs.join()).not.toContain("wrong-secret");
    await agent.reload(sink(topic));
    await safe;
    expect(await java.values(topic)).toEqual(["one"]);
  });
});
