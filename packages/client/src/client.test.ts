import { once } from "node:events";
import { connect, createServer } from "node:net";
import { definePlugin, defineSource } from "@millrace/core";
import { avroProtocol, createRpcSource, rpcSourceConfig, thriftProtocol } from "@millrace/flume-rpc";
import { freePort, TestAgent } from "@millrace/testkit";
import { expect, onTestFinished, test } from "vitest";
import { Client, optionsFromProperties } from "./index.ts";

async function collector(protocol = avroProtocol()) {
  const source = defineSource({
    type: "rpc",
    config: rpcSourceConfig,
    create: (config, context) => createRpcSource(protocol, config, context),
  });
  const agent = new TestAgent({ plugins: [definePlugin({ components: [source] })] });
  const port = await freePort();
  onTestFinished(() => agent.dispose());
  await agent.start(`a.sources.r.type = rpc\na.sources.r.bind = 127.0.0.1\na.sources.r.port = ${port}`);
  return Object.assign(agent, { port, address: `127.0.0.1:${port}` });
}

function clientOf(agents, options) {
  const client = new Client({ hosts: agents.map(({ address }) => address), ...options });
  onTestFinished(() => client.close());
  return client;
}

test.each([
  ["avro", avroProtocol()],
  ["thrift", thriftProtocol("compact")],
  ["thrift-binary", thriftProtocol("binary")],
])(
  "over %s, appends made together share a call, keep their order, and are awaited by close",
  async (protocol, wire) => {
    const agent = await collector(wire);
    const client = clientOf([agent], { protocol });
    void client.append({ body: "0", headers: { host: "é" } });
    void client.append({ body: Buffer.from("1") });
    void client.appendBatch([{ body: "2" }, { body: "3" }]);
    await client.close();
    expect(agent.status("source").counters).toMatchObject({
      AppendBatchAcceptedCount: 2,
      EventAcceptedCount: 4,
    });
    await expect.poll(() => agent.bodies()).toEqual(["0", "1", "2", "3"]);
    expect(agent.events()[0].headers).toEqual({ host: "é" });
    await expect(client.append({ body: "late" })).rejects.toThrow("closed");
  },
);

test("failover stays with a host until it fails, and names every host when all have", async () => {
  const agents = [await collector(), await collector()];
  const client = clientOf(agents, { maxBackoffMs: 0 });
  await client.append({ body: "0" });
  await agents[0].stop();
  await client.append({ body: "1" });
  await agents[0].start();
  await client.append({ body: "2" });
  for (const agent of agents) await agent.stop();
  expect(agents.map((agent) => agent.bodies())).toEqual([["0"], ["1", "2"]]);
  await expect(client.append({ body: "3" })).rejects.toThrow(
    new RegExp(`${agents[1].port}.*${agents[0].port}`),
  );
});

test("round robin takes turns, and passes over a host that rests", async () => {
  const agents = [await collector(), await collector()];
  const client = clientOf(agents, { strategy: "round_robin" });
  for (const body of "0123") await client.append({ body });
  await agents[0].stop();
  await client.append({ body: "4" });
  await agents[0].start();
  for (const body of "56") await client.append({ body });
  await expect.poll(() => agents.map((agent) => agent.bodies().join(""))).toEqual(["02", "13456"]);
});

test("a call whose answer is lost is tried again, and stored once", async () => {
  const agent = await collector();
  let answers = 0;
  const relay = createServer((socket) => {
    const upstream = socket.pipe(connect(agent.port, "127.0.0.1"));
    // The first answer is the handshake's.
    upstream.on("data", (chunk) => (++answers === 2 ? socket.destroy() : socket.write(chunk)));
  });
  onTestFinished(() => void relay.close());
  await once(relay.listen(0, "127.0.0.1"), "listening");
  await clientOf([{ address: `127.0.0.1:${relay.address().port}` }], { maxAttempts: 2 }).append({
    body: "once",
  });
  await agent.stop();
  expect([answers, agent.bodies()]).toEqual([4, ["once"]]);
});

test("TLS keys with an undefined ssl do not send in the clear", async () => {
  const agent = await collector();
  const client = clientOf([agent], { tls: { ssl: undefined, "trust-all-certs": true } });
  await expect(client.append({ body: "secret" })).rejects.toThrow("cannot send");
  expect(agent.logs.join()).toContain("it seems to use TLS");
});

test("an oversized event fails alone, and is not held against the host", async () => {
  const agents = [await collector(thriftProtocol("compact")), await collector(thriftProtocol("compact"))];
  const client = clientOf(agents, { protocol: "thrift", maxMessageBytes: 4096 });
  const large = "x".repeat(5000);
  const results = await Promise.allSettled(["0", large, "1"].map((body) => client.append({ body })));
  expect(results.map(({ reason }) => reason?.name)).toEqual([undefined, "RangeError", undefined]);
  await expect(client.appendBatch([{ body: large }, { body: "2" }])).rejects.toThrow(
    "maxMessageBytes is 4096",
  );
  await expect.poll(() => agents.map((agent) => agent.bodies().join(""))).toEqual(["012", ""]);
});

test("thousands of events with header names of their own arrive in order", async () => {
  const agent = await collector();
  const events = Array.from({ length: 10_000 }, (_, row) => ({
    headers: { [`h${row}`]: "v" },
    body: `${row}`,
  }));
  await clientOf([agent]).appendBatch(events);
  await agent.stop();
  expect(agent.events()).toEqual(events);
}, 20_000);

test("bad options and events are named", async () => {
  expect(() => new Client({ hosts: [] })).toThrow("at least one");
  expect(() => new Client({ hosts: ["localhost"] })).toThrow("must be host:port");
  expect(() => new Client({ hosts: ["[::1]:1"], batchSize: 0 })).toThrow("batchSize");
  const client = clientOf([{ address: "127.0.0.1:1" }]);
  await expect(client.append({ body: 1 })).rejects.toThrow("body must be");
  await expect(client.appendBatch([{ body: "", headers: { time: 1 } }])).rejects.toThrow(
    "header time must be",
  );
});

test("Flume's client properties become options", () => {
  const hosts = { hosts: "a b", "hosts.a": "x:1", "hosts.b": "y:2" };
  const balancing = {
    "client.type": "DEFAULT_LOADBALANCE",
    "host-selector": "random",
    backoff: "true",
    "batch-size": "7 ",
  };
  expect(optionsFromProperties({ ...hosts, ...balancing })).toMatchObject({
    hosts: ["x:1", "y:2"],
    strategy: "random",
    maxBackoffMs: 30_000,
    batchSize: 7,
  });
  expect(optionsFromProperties(hosts).hosts).toEqual(["x:1"]);
  expect(() => optionsFromProperties({ hosts: "a" })).toThrow("no key hosts.a");
  expect(() => optionsFromProperties({ ...hosts, kerberos: "true" })).toThrow("Kerberos is not supported");
});
