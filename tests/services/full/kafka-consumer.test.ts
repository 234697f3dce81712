// Groups that Java's consumers are in, and logs that lose their end.

import { statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { TestAgent } from "@millrace/testkit";
import { afterAll, beforeAll, expect, onTestFailed, onTestFinished, test } from "vitest";
import plugin from "../../../plugins/kafka/dist/index.js";
import { properties } from "../flume/agents.ts";
import { numbered, startPeer } from "../kafka/peer.ts";
import { startKafka } from "../kafka/service.js";

let kafka;
let java;

beforeAll(async () => {
  kafka = await startKafka();
  java = startPeer(kafka.servers());
});
afterAll(() => Promise.all([java?.stop(), kafka?.stop()]));

async function startSource(topic) {
  const agent = new TestAgent({ plugins: [plugin] });
  onTestFinished(() => agent.dispose());
  onTestFailed(() => console.error(agent.logs.slice(-12).join("\n")));
  const keys = {
    type: "kafka",
    "kafka.bootstrap.servers": kafka.servers(),
    "kafka.topics": topic,
    "kafka.consumer.group.id": topic,
    "kafka.consumer.heartbeat.interval.ms": 200,
  };
  await agent.start(properties(keys, "a.sources.r."));
  return agent;
}

const expectShares = (group, shares) =>
  expect.poll(() => java.call("shares", { group }).catch(String)).toEqual(shares);

const ASSIGNORS = ["RoundRobinAssignor", "StickyAssignor", "CooperativeStickyAssignor"];

test.each(ASSIGNORS.flatMap((name) => ["Java", "Millrace"].map((leader) => [name, leader])))(
  "a group is shared with a consumer that has only the %s, when %s leads",
  async (assignor, leader) => {
    const topic = await java.createTopic({ partitions: 6 });
    const settings = {
      "group.id": topic,
      "heartbeat.interval.ms": 200,
      "partition.assignment.strategy": `org.apache.kafka.clients.consumer.${assignor}`,
    };
    const [theirs, ours] = [() => java.call("join", { topic, settings }), () => startSource(topic)];
    const [first, second] = leader === "Java" ? [theirs, ours] : [ours, theirs];
    await first();
    await expectShares(topic, [6]);
    await second();
    await expectShares(topic, [3, 3]);
    await ours();
    await expectShares(topic, [2, 2, 2]);
  },
);

test("after a log is cut back, the source reads what takes the lost offsets, and repeats nothing", async () => {
  const topics = [await java.createTopic(), await java.createTopic()];
  const segmentOf = (topic) => join(kafka.dataOf(0), `${topic}-0`, `${"0".repeat(20)}.log`);
  const cases = [];
  // One log will end before the source's position, and the other will have grown past it.
  for (const [index, topic] of topics.entries()) {
    await java.produce(topic, numbered(10));
    const { size } = statSync(segmentOf(topic));
    await java.produce(topic, numbered(10, 10));
    const agent = await startSource(topic);
    await expect.poll(() => agent.bodies()).toEqual(numbered(20));
    await agent.stop();
    cases.push({ topic, size, agent, added: [5, 15][index] });
  }
  await kafka.brokers[0].kill();
  for (const { topic, size } of cases) truncateSync(segmentOf(topic), size);
  await kafka.revive(0);
  for (const { topic, agent, added } of cases) {
    await java.produce(topic, numbered(added, 20));
    await agent.start();
    await expect.poll(() => agent.bodies()).toEqual(numbered(20 + added));
    expect(agent.logs.join()).toContain("was cut back to 10");
  }
});
