import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { freePort, TestAgent } from "@millrace/testkit";
import { afterEach, beforeEach, expect, test } from "vitest";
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

test("Kerberos is refused at both ends", async () => {
  const sink = "a.sinks.k.type = thrift\na.sinks.k.hostname = 127.0.0.1\na.sinks.k.port = 1\n";
  const problems = (isOn) =>
    agent.problems(`${source}${sink}a.sources.r.kerberos = ${isOn}\na.sinks.k.kerberos = ${isOn}`);
  expect(await problems(true)).toEqual(Array(2).fill(expect.stringContaining("Kerberos is not supported")));
  expect(await problems(false)).toEqual([]);
});
