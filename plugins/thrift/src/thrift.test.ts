import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { freePort, TestAgent } from "@millrace/testkit";
import { afterEach, beforeEach, expect, onTestFinished, test } from "vitest";
import plugin from "./index.ts";

const captured = (name) =>
  readFileSync(join(import.meta.dirname, "../../../packages/flume-rpc/fixtures", name));

let agent;
let port;
let source;
beforeEach(async () => {
  agent = new TestAgent({ plugins: [plugin] });
  port = await freePort();
  source = `a.sources.r.type = thrift\na.sources.r.bind = 127.0.0.1\na.sources.r.port = ${port}\n`;
});
afterEach(() => agent.dispose());

const answersTo = (name) => buffer(connect(port, "127.0.0.1").end(captured(`${name}.client.bin`)));

test.each(["compact", "binary"])(
  "%s calls into a channel that fills get Flume's very answers",
  { timeout: 20_000 },
  async (protocol) => {
    agent.block();
    await agent.start(`${source}a.sources.r.protocol = ${protocol}\na.channels.c.capacity = 5`);
    expect(await answersTo(`thrift-${protocol}`)).toEqual(captured(`thrift-${protocol}.server.bin`));
  },
);

test.each([
  ["thrift-binary", "binary Thrift"],
  ["avro-plain", "Avro"],
])("a client that sends %s is named", async (name, protocol) => {
  await agent.start(source);
  expect(await answersTo(name)).toHaveLength(0);
  expect(agent.logs.join()).toContain(`it seems to speak ${protocol}, not compact Thrift`);
});

test("the sink cuts a large batch by size, and dead-letters only an event above its limit", async () => {
  const limit = 9 << 20;
  await agent.start(`${source}a.sources.r.maxMessageBytes = ${limit}`);
  const sender = new TestAgent({ plugins: [plugin] });
  onTestFinished(() => sender.dispose());
  await sender.start(
    `a.sinks.k.type = thrift\na.sinks.k.hostname = 127.0.0.1\na.sinks.k.port = ${port}\na.sinks.k.maxMessageBytes = ${limit}`,
  );
  await sender.emit([3, 3, 3, 3, 10, 1].map((size) => "x".repeat(size << 20))).safe;
  await expect.poll(() => agent.bodies().map(({ length }) => length >> 20)).toEqual([3, 3, 3, 3, 1]);
  expect((await sender.deadLetters()).map(({ reason }) => reason)).toEqual([
    expect.stringContaining(`maxMessageBytes is ${limit}`),
  ]);
}, 20_000);

test("Kerberos is refused at both ends", async () => {
  const sink = "a.sinks.k.type = thrift\na.sinks.k.hostname = 127.0.0.1\na.sinks.k.port = 1\n";
  const problems = (isOn) =>
    agent.problems(`${source}${sink}a.sources.r.kerberos = ${isOn}\na.sinks.k.kerberos = ${isOn}`);
  expect(await problems(true)).toEqual(Array(2).fill(expect.stringContaining("Kerberos is not supported")));
  expect(await problems(false)).toEqual([]);
});
