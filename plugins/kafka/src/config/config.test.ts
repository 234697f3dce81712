import { configure, Registry } from "@millrace/core";
import { TestAgent } from "@millrace/testkit";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { assign } from "../consumer/assignors.ts";
import plugin from "../index.ts";
import { parseJaas } from "./jaas.ts";

const registry = new Registry({ plugins: [plugin] });
const SINK = "a.sinks.k.type = kafka\na.sinks.k.brokerList = 127.0.0.1:9092\n";
const PLAIN = "org.apache.kafka.common.security.plain.PlainLoginModule required";

function newAgent() {
  const agent = new TestAgent({ plugins: [plugin] });
  onTestFinished(() => agent.dispose());
  return agent;
}

const problemsOf = (settings) =>
  newAgent().problems(SINK + settings.map((line) => `a.sinks.k.kafka.producer.${line}\n`).join(""));

test("the old spellings are read", async () => {
  const brokerList = "one:9092, PLAINTEXT://[::1]:9093";
  const servers = {
    "kafka.bootstrap.servers": [
      { host: "one", port: 9092 },
      { host: "::1", port: 9093 },
    ],
  };
  const configOf = async (kind, keys) =>
    (await configure(registry, kind, { type: "kafka", brokerList, topic: "t", ...keys })).config;
  expect(await configOf("sink", { requiredAcks: "1" })).toMatchObject({
    ...servers,
    "kafka.topic": "t",
    "kafka.producer.acks": "1",
  });
  expect(await configOf("source", { groupId: "g" })).toMatchObject({
    "kafka.topics": ["t"],
    "kafka.consumer.group.id": "g",
  });
  expect(await configOf("channel", { groupId: "g" })).toMatchObject({
    "kafka.topic": "t",
    "kafka.consumer.group.id": "g",
    "kafka.producer.acks": "all",
  });
});

test.each([
  [["linger.ms = 5"], /warning.*k\.kafka\.producer\.linger\.ms: has no counterpart/],
  [["acks = 1"], /warning.*events are lost if a leader dies/],
  [["requestTimeoutMs = 5"], /warning.*is ignored, as by Flume; did you mean request\.timeout\.ms/],
  [["ssl.truststore.location = /x"], /warning.*security.protocol is PLAINTEXT/],
  [["sasl.kerberos.service.name = kafka"], /^(?!.*warning).*sasl.kerberos.service.name/],
  [["ssl.engine.factory.class = x"], /^(?!.*warning).*ssl.engine.factory.class/],
  [["sasl.mechanism = GSSAPI"], /^(?!.*warning).*must be one of PLAIN/],
  [["security.protocol = SASL_SSL", "sasl.mechanism = PLAIN"], /^(?!.*warning).*JAAS files are not read/],
  [
    ["security.protocol = SASL_SSL", `sasl.jaas.config = ${PLAIN} username=a password=b;`],
    /^(?!.*warning).*Kerberos/,
  ],
  [[`sasl.jaas.config = ${PLAIN} password="s3cret"`], /^(?!.*(s3cret|warning)).*must have the form/],
  [["value.serializer = com.example.Encrypting"], /^(?!.*warning).*bytes pass unchanged/],
])("%j is reported", async (settings, message) => {
  expect(await problemsOf(settings)).toEqual([expect.stringMatching(message)]);
});

test("an empty identification algorithm is accepted", async () => {
  expect(await problemsOf(["security.protocol = SSL", "ssl.endpoint.identification.algorithm ="])).toEqual(
    [],
  );
});

test("with only zookeeperConnect and no plugin for it, the user is told what to write", async () => {
  const config =
    "a.sources.r.type = kafka\na.sources.r.topic = t\na.sources.r.zookeeperConnect = 127.0.0.1:2181";
  const agent = newAgent();
  expect(await agent.problems(config)).toEqual([
    expect.stringContaining("list the brokers in kafka.bootstrap.servers"),
  ]);
  await agent.start(config);
  expect(agent.status("source").lastError.message).toContain("list the brokers in kafka.bootstrap.servers");
});

test("a JAAS entry gives back any password", () => {
  const property = fc.property(
    fc.string(),
    fc.constantFrom('"', "'"),
    fc.constantFrom("", " ", "\n\t"),
    (password, quote, gap) => {
      const quoted = quote + password.replace(/["'\\]/g, "\\$&") + quote;
      expect(parseJaas(`${gap}${PLAIN} password${gap}=${gap}${quoted} username=al-ice${gap};${gap}`)).toEqual(
        { username: "al-ice", password },
      );
    },
  );
  fc.assert(property, { seed: 1 });
});

test("a partition leaves a cooperative member before it goes to another", () => {
  const [kept, moved] = [0, 1].map((partition) => ({ topic: "t", partition }));
  const sharesWhen = (owned) => {
    const members = [owned, []].map((own, index) => ({ memberId: String(index), topics: ["t"], owned: own }));
    return [...assign("cooperative-sticky", members, () => 2).values()];
  };
  expect(sharesWhen([kept, moved])).toEqual([[kept], []]);
  expect(sharesWhen([kept])).toEqual([[kept], [moved]]);
});

test("each partition goes to exactly one member that wants its topic", () => {
  const counts = { a: 1, b: 5, c: 12 };
  const subscriptions = fc.array(fc.subarray(Object.keys(counts)), { minLength: 1 });
  const property = fc.property(subscriptions, fc.constantFrom("range", "roundrobin"), (all, assignor) => {
    const shares = assign(
      assignor,
      all.map((topics, index) => ({ memberId: String(index), topics, owned: [] })),
      (topic) => counts[topic],
    );
    const given = [...shares].flatMap(([id, places]) =>
      places.filter(({ topic }) => all[id].includes(topic)),
    );
    const wanted = [...new Set(all.flat())].flatMap((topic) =>
      Array.from({ length: counts[topic] }, (_, partition) => topic + partition),
    );
    expect(given.map(({ topic, partition }) => topic + partition).sort()).toEqual(wanted.sort());
  });
  fc.assert(property, { seed: 1 });
});
