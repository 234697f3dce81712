import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { definePlugin, z } from "@millrace/core";
import { checkSink, TestAgent } from "@millrace/testkit";
import { expect, onTestFinished, test } from "vitest";
import plugin, { defineHBaseSerializer } from "./index.ts";

const PATIENCE = { timeout: 20_000 };
const UUID = "[\\da-f]{8}-[\\da-f]{4}-4[\\da-f]{3}-[89ab][\\da-f]{3}-[\\da-f]{12}";

/** The values of one length-delimited field of a Protocol Buffers message. */
function valuesOf(message, wanted) {
  const values = [];
  for (let at = 0; at < message.length;) {
    const field = message[at++] >> 3;
    let size = 0;
    for (let shift = 0, more = true; more; shift += 7) {
      size |= (message[at] & 0x7f) << shift;
      more = message[at++] > 0x7f;
    }
    if (field === wanted) values.push(message.subarray(at, at + size));
    at += size;
  }
  return values;
}

/** A gateway whose failures a test can choose. It holds one Latin-1 character for each byte. */
async function startGateway() {
  const gateway = { rows: new Map(), counted: 0, sizes: [], fault: undefined };
  const text = (message, field) => valuesOf(message, field)[0].toString("latin1");
  const server = createServer(async (request, response) => {
    const rows = valuesOf(await buffer(request).catch(() => []), 1).map((row) => [
      text(row, 1),
      Object.fromEntries(valuesOf(row, 2).map((cell) => [text(cell, 2), text(cell, 4)])),
    ]);
    if (request.url.endsWith("?check=increment")) {
      gateway.counted += Number(rows[0]?.[1]["cf:iCol"]);
      return response.end();
    }
    const { status = 200, body, applies = rows.length } = gateway.fault?.(rows) ?? {};
    gateway.sizes.push(rows.length);
    for (const [key, cells] of rows.slice(0, applies)) gateway.rows.set(key, cells);
    response.writeHead(status).end(body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  gateway.keys = { endpoint: `http://127.0.0.1:${server.address().port}`, table: "t", columnFamily: "cf" };
  return gateway;
}

const linesOf = (keys) =>
  Object.entries({ type: "hbase", ...keys })
    .map(([key, value]) => `a.sinks.k.${key} = ${String(value)}`)
    .join("\n");

function newAgent(...plugins) {
  const agent = new TestAgent({ plugins: [plugin, ...plugins] });
  onTestFinished(() => agent.dispose());
  return agent;
}

async function setUp(keys = {}, ...plugins) {
  const gateway = await startGateway();
  const agent = newAgent(...plugins);
  await agent.start(linesOf({ ...gateway.keys, ...keys }));
  const reasons = async () => (await agent.deadLetters()).map(({ body, reason }) => [body, reason]);
  return { gateway, agent, reasons };
}

test.each(["simple", "regex"])(
  "keeps the contract of a sink, exactly once (%s)",
  { timeout: 60_000 },
  async (serializer) => {
    const gateway = await startGateway();
    const rules = await checkSink({
      plugin,
      type: "hbase",
      guarantee: "exactly-once",
      config: () => (gateway.rows.clear(), { ...gateway.keys, serializer, batchSize: 7 }),
      delivered: () => [...gateway.rows.values()].flatMap(Object.values),
      outage() {
        gateway.fault = () => ({ status: 503, applies: 3 });
        return () => (gateway.fault = undefined);
      },
    });
    expect(rules).toContain("loses nothing through an outage");
  },
);

test.each([
  [{}, `default${UUID}`],
  [{ "serializer.suffix": "random", "serializer.rowPrefix": "p" }, "p-?\\d{1,19}"],
  [{ "serializer.suffix": "timestamp" }, "default\\d{13}"],
  [{ "serializer.suffix": "nano" }, "default\\d{19}"],
  [{ serializer: "regex" }, "\\d{13}-[A-Za-z\\d]{10}-\\d+"],
  [{ serializer: "json" }, UUID],
])("half a batch, a restart and a retry that is cut differently add no rows: %o", async (keys, shape) => {
  const { gateway, agent } = await setUp({ ...keys, batchSize: 10 });
  const events = Array.from({ length: 150 }, (_, index) => `{"n":${index}}`);
  gateway.fault = () => ({ status: 503, applies: 5 });
  await agent.emit(events.slice(0, 100)).accepted;
  await expect.poll(() => gateway.rows.size, PATIENCE).toBeGreaterThan(0);
  await agent.stop({ drainMs: 0 });
  gateway.fault = undefined;
  await agent.start(linesOf({ ...gateway.keys, ...keys, batchSize: 1 }));
  await agent.emit(events.slice(100)).safe;
  await agent.stop();

  const values = [...gateway.rows.values()].flatMap(Object.values);
  expect([values.length, new Set(values).size]).toEqual([150, 150]);
  for (const key of gateway.rows.keys()) expect(key).toMatch(new RegExp(`^${shape}$`));
});

test("sinks that share a table give no two events one timestamp", async () => {
  const gateway = await startGateway();
  const agent = newAgent();
  const sink = linesOf({ ...gateway.keys, "serializer.suffix": "timestamp" });
  await agent.start(`${sink}\n${sink.replaceAll("sinks.k.", "sinks.k2.")}
a.sinks = k k2
a.channels = c c2
a.sources.r.channels = c c2
a.channels.c2.type = test
a.sinks.k2.channel = c2`);
  await agent.emit(Array(3000).fill("a")).safe;
  expect(gateway.rows.size).toBe(6000);
});

test("bodies are stored byte for byte and counted, in requests of at most batchSize", async () => {
  const { gateway, agent } = await setUp({ batchSize: 2 });
  const bodies = ["", "\xff\0\n", "x".repeat(127), "x".repeat(128), "x".repeat(70_000)];
  await agent.emit(bodies.map((body) => ({ body: Buffer.from(body, "latin1") }))).safe;
  expect(new Set(Array.from(gateway.rows.values(), (cells) => cells["cf:pCol"]))).toEqual(new Set(bodies));
  expect([gateway.counted, Math.max(...gateway.sizes)]).toEqual([5, 2]);
});

test("regex stores groups and headers, and dead-letters only what it cannot store", async () => {
  const { gateway, agent, reasons } = await setUp({
    serializer: "org.apache.flume.sink.hbase.RegexHbaseEventSerializer",
    "serializer.regex": "([a-z]*)=(.|..+?)(!)?",
    "serializer.colNames": "row_key, value,mark",
    "serializer.rowKeyIndex": 0,
    "serializer.regexIgnoreCase": true,
    "serializer.depositHeaders": true,
    "serializer.charset": "ISO-8859-1",
  });
  const accented = { headers: { h: "é" }, body: Buffer.from("B=é\nx!", "latin1") };
  await agent.emit(["a=1", "no match", accented, "=no key", "a=2"]).safe;
  expect(Object.fromEntries(gateway.rows)).toEqual({
    a: { "cf: value": "2" },
    B: { "cf: value": "\xc3\xa9\nx", "cf:mark": "!", "cf:h": "\xe9" },
  });
  expect(await reasons()).toEqual([
    ["no match", expect.stringContaining("does not match")],
    ["=no key", expect.stringContaining("a row key must have")],
  ]);
});

test("regex does not garble a body that is not in its charset", async () => {
  const { gateway, agent, reasons } = await setUp({ serializer: "regex" });
  await agent.emit([{ body: Buffer.of(0xff) }, "\ufffd"]).safe;
  expect([...gateway.rows.values()]).toEqual([{ "cf:payload": "\xef\xbf\xbd" }]);
  expect(await reasons()).toMatchObject([[expect.anything(), "the body is not valid UTF-8"]]);
});

test("an event that is too large is dead-lettered alone, and is not counted", async () => {
  const { gateway, agent, reasons } = await setUp();
  gateway.fault = (rows) =>
    rows.some(([, cells]) => cells["cf:pCol"] === "huge")
      ? { status: 413, applies: 1 - (rows.length === 1) }
      : {};
  await agent.emit(["a", "b", "c", "huge"]).safe;
  expect([gateway.rows.size, gateway.counted]).toEqual([3, 3]);
  expect(await reasons()).toEqual([["huge", expect.stringContaining("too large")]]);
});

test.each([200, 400, 401, 403, 404, 429, 503])(
  "events wait out a %d that has a body, whose text stays out of the log",
  async (status) => {
    const { gateway, agent, reasons } = await setUp();
    gateway.fault = () => (
      (gateway.fault = undefined),
      { status, body: "java.io.IOException: private", applies: 0 }
    );
    await agent.emit(["a"]).safe;
    expect([gateway.rows.size, await reasons()]).toEqual([1, []]);
    expect(agent.logs.join()).toContain(`answered ${status}`);
    expect(agent.logs.join()).not.toContain("private");
  },
);

test("another plugin's serializer is used", async () => {
  const mine = defineHBaseSerializer({
    type: "mine",
    config: z.object({}),
    create: () => ({
      serialize: (batch) =>
        Array.from(batch, ({ body }) => ({ puts: [{ key: body, cells: [["seen", "1"]] }] })),
    }),
  });
  const { gateway, agent } = await setUp({ serializer: "mine" }, definePlugin({ components: [mine] }));
  await agent.emit(["a"]).safe;
  expect([...gateway.rows]).toEqual([["a", { "cf:seen": "1" }]]);
});

const endpoint = "http://127.0.0.1:1";
test.each([
  [{ zookeeperQuorum: "zk:2181" }, /a\.sinks\.k\.endpoint: is missing.*hbase rest start/],
  [{ endpoint, kerberosPrincipal: "flume@REALM" }, /cannot log in to HBase with Kerberos/],
  [{ endpoint, "async.hbase.security.auth.enable": true }, /cannot log in to HBase with Kerberos/],
  [{ endpoint, truststore: "trust.jks" }, /starts with https/],
  [{ endpoint, table: "../status" }, /must be TABLE/],
  [
    { endpoint, serializer: "regex", "serializer.regex": "(a)(b)" },
    /one name for each of the regex's 2 groups/,
  ],
  [{ endpoint, serializer: "regex", "serializer.rowKeyIndex": 0 }, /must be ROW_KEY/],
])("a config is told what to change: %o", async (keys, message) => {
  const { plan, problems } = await newAgent().load(linesOf({ table: "t", columnFamily: "cf", ...keys }));
  expect(plan).toBeUndefined();
  expect(problems).toMatchObject([{ message: expect.stringMatching(message) }]);
});

test("Flume's other keys are accepted", async () => {
  const keys = {
    endpoint,
    type: "asynchbase",
    table: "ns:t",
    columnFamily: "cf",
    timeout: 100,
    enableWal: true,
  };
  const more = {
    znodeParent: "/hbase",
    coalesceIncrements: true,
    maxConsecutiveFails: 3,
    "async.hbase.nsre.high_watermark": 1,
  };
  expect(await newAgent().problems(linesOf({ ...keys, ...more }))).toEqual([]);
});
