import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { connect as connectTls } from "node:tls";
import { setTimeout as delay } from "node:timers/promises";
import { constants, deflateSync } from "node:zlib";
import { Batch } from "@millrace/core";
import { avroProtocol, RpcConnection } from "@millrace/flume-rpc";
import { freePort, TestAgent } from "@millrace/testkit";
import avro from "avsc";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import plugin from "./index.ts";

vi.setConfig({ testTimeout: 30_000 });

const fixturePath = (owner, name) => join(import.meta.dirname, "../../../packages", owner, "fixtures", name);
const captured = (name) => readFileSync(fixturePath("flume-rpc", name));
const service = avro.Service.forProtocol(JSON.parse(captured("avro-protocol.json")));
const numbers = (count) => Array.from({ length: count }, (_, index) => String(index));
const batchOf = (bodies) => Batch.from(bodies.map((body) => ({ body })));
const lines = (prefix, keys) =>
  Object.entries(keys)
    .map(([key, value]) => `${prefix}.${key} = ${String(value)}\n`)
    .join("");

let port;
beforeEach(async () => void (port = await freePort()));

async function start(config) {
  const agent = new TestAgent({ plugins: [plugin] });
  onTestFinished(() => agent.dispose());
  await agent.start(config);
  return agent;
}
const startReceiver = (keys, more = "") =>
  start(lines("a.sources.r", { type: "avro", bind: "127.0.0.1", port, ...keys }) + more);
const startSender = (keys) =>
  start(lines("a.sinks.k", { type: "avro", hostname: "127.0.0.1", port, ...keys }));
const expectLog = (agent, text) => expect.poll(() => agent.logs.join("\n")).toContain(text);

async function open(options) {
  const connection = new RpcConnection({
    protocol: avroProtocol(),
    host: "127.0.0.1",
    port,
    batchSize: 100,
    connectTimeoutMs: 20_000,
    requestTimeoutMs: 20_000,
    tls: { ssl: false },
    ...options,
  });
  onTestFinished(() => connection.close());
  await connection.open();
  return connection;
}

/** Sends bytes without closing, and resolves once the source has closed. */
function untilClosed(bytes) {
  const socket = connect(port, "127.0.0.1").on("error", () => {});
  socket.resume().write(bytes);
  return new Promise((resolve) => socket.on("close", resolve));
}

/** An Avro server that is not Millrace. */
async function startForeignServer(onBatch) {
  const rpc = service.createServer({ silent: true }).onAppendBatch(onBatch);
  const server = createServer({ noDelay: true }, (socket) => rpc.createChannel(socket.on("error", () => {})));
  onTestFinished(() => void server.close());
  await once(server.listen(port, "127.0.0.1"), "listening");
}

describe("the source", () => {
  test("answers avsc's client, which has another protocol hash", async () => {
    const agent = await startReceiver();
    const transport = connect(port, "127.0.0.1");
    onTestFinished(() => void transport.destroy());
    const client = service.createClient({ transport, buffering: true });
    const event = { headers: { host: "é" }, body: Buffer.from("one") };
    expect(
      await new Promise((resolve) => client.append(event, (error, status) => resolve(error ?? status))),
    ).toBe("OK");
    await expect.poll(() => agent.events()).toEqual([{ headers: { host: "é" }, body: "one" }]);
  });

  test("answers FAILED to Flume while the channel is full, and keeps the connection", async () => {
    const agent = await startReceiver({}, "a.channels.c.capacity = 5");
    agent.block();
    const socket = connect(port, "127.0.0.1");
    const calls = captured("avro-plain.client.bin");
    const statuses = [];
    socket.on("data", (chunk) => statuses.push(chunk.at(-1))).write(calls);
    await expect.poll(() => statuses.at(-1), { timeout: 10_000 }).toBe(2);
    agent.unblock();
    // Its second call, a batch of three.
    socket.end(calls.subarray(105, 202));
    await once(socket, "close");
    expect(statuses.at(-1)).toBe(0);
    await expect.poll(() => agent.bodies().length).toBe(8);
    expect(agent.status("source").counters).toMatchObject({
      AppendAcceptedCount: 2,
      AppendBatchReceivedCount: 3,
      AppendBatchAcceptedCount: 2,
    });
  });

  test("takes Flume's deflated calls", async () => {
    const agent = await startReceiver({ "compression-type": "deflate" });
    expect(
      await buffer(connect(port, "127.0.0.1").end(captured("avro-deflate.client.bin"))),
    ).not.toHaveLength(0);
    await expect.poll(() => agent.bodies()).toContain("grüße 日本 😀");
  });

  test.each(["replicating", "multiplexing"])(
    "stores nothing after a failed call of Millrace, and nothing twice (%s)",
    async (type) => {
      const selector = type === "multiplexing" ? { "selector.type": type, "selector.default": "c" } : {};
      const agent = await startReceiver(selector, "a.channels.c.capacity = 3");
      agent.block();
      const sendAll = (connection) =>
        Promise.allSettled(
          [["0", "1"], ["2", "3"], ["4"]].map((bodies) =>
            connection.send(batchOf(bodies), { id: "s", first: Number(bodies[0]), floor: 0 }),
          ),
        );
      expect((await sendAll(await open())).map(({ status }) => status)).toEqual([
        "fulfilled",
        "rejected",
        "rejected",
      ]);
      agent.unblock();
      await sendAll(await open());
      await agent.stop();
      expect(agent.bodies()).toEqual(numbers(5));
    },
  );

  test("a retry that overlaps its unanswered original is stored once", async () => {
    const agent = await startReceiver({}, "a.channels.c.capacity = 4");
    agent.block();
    const [original, retry] = [await open(), await open()];
    await original.send(batchOf(["a", "b", "c", "d"]));
    const sequence = { id: "client:1", first: 0, floor: 0 };
    const sent = [original.send(batchOf(numbers(2)), sequence), retry.send(batchOf(numbers(3)), sequence)];
    await expect.poll(() => agent.status("source").counters.AppendBatchReceivedCount).toBe(3);
    agent.unblock();
    await Promise.all(sent);
    await agent.stop();
    expect(agent.bodies().join("")).toBe("abcd012");
  });

  test("a call that waits for room is dropped once its client has left", async () => {
    const agent = await startReceiver({}, "a.channels.c.capacity = 1\na.channels.c.keep-alive = 20");
    agent.block();
    const connection = await open();
    await connection.send(batchOf(["first"]));
    connection.send(batchOf(["abandoned"])).catch(() => {});
    await expect.poll(() => agent.status("source").counters.AppendBatchReceivedCount).toBe(2);
    connection.close();
    await delay(600);
    agent.unblock();
    await (await open()).send(batchOf(["last"]));
    await agent.stop();
    expect(agent.bodies()).toEqual(["first", "last"]);
  });

  test.each(["client:1", "channel"])(
    "a call that is cut into batches is stored whole and once (%s)",
    async (id) => {
      const agent = await startReceiver({}, "a.channels.c.capacity = 1000");
      const events = numbers(500).map((body) => ({ headers: { [`h${body}`]: "v" }, body }));
      const connection = await open();
      for (const _ of [1, 2]) await connection.send(Batch.from(events), { id, first: 0, floor: 0 });
      await agent.stop();
      expect(agent.events()).toEqual(events);
    },
  );

  test("closes the client whose unfinished call overruns the memory that all share", async () => {
    const agent = await startReceiver({ "compression-type": "deflate" });
    const unfinished = Buffer.concat([
      Buffer.from("000000010000000103ffffff", "hex"),
      Buffer.alloc(50 << 20),
    ]);
    const bytes = deflateSync(unfinished, { level: 1, finishFlush: constants.Z_SYNC_FLUSH });
    await Promise.race([1, 2, 3].map(() => untilClosed(bytes)));
    await expectLog(agent, "too much is being sent at once");
    await (await open({ deflateLevel: 1 })).send(batchOf(["served"]));
    expect(agent.status("source").counters.EventReadFail).toBe(1);
  });

  test("warns of a keystore without ssl", async () => {
    const keys = { type: "avro", bind: "127.0.0.1", port, keystore: fixturePath("tls", "store.jks") };
    const agent = new TestAgent({ plugins: [plugin] });
    onTestFinished(() => agent.dispose());
    expect(await agent.problems(lines("a.sources.r", keys))).toEqual([
      expect.stringContaining("keystore: has no effect without ssl = true"),
    ]);
  });

  const oversized = Buffer.from("00000001000000017fffffff", "hex");
  test.each([
    ["it seems to speak HTTP", "GET /health HTTP/1.1\r\n\r\n", "none"],
    ["it seems to speak compact Thrift", captured("thrift-compact.client.bin"), "none"],
    ["it seems to compress", captured("avro-deflate.client.bin"), "none"],
    ["it seems not to compress", captured("avro-plain.client.bin"), "deflate"],
    ["2147483647 bytes is above the limit of 67108864", oversized, "none"],
    [
      "2147483647 bytes is above the limit",
      deflateSync(Buffer.concat([oversized, Buffer.alloc(1 << 24)])),
      "deflate",
    ],
  ])("closes a connection and serves others: %s", async (message, bytes, compression) => {
    const agent = await startReceiver({ "compression-type": compression });
    const other = await open({ deflateLevel: compression === "deflate" ? 1 : undefined });
    await untilClosed(bytes);
    await expectLog(agent, message);
    await other.send(batchOf(["served"]));
    await expect.poll(() => agent.bodies()).toEqual(["served"]);
  });

  test("names a client that uses TLS when it does not", async () => {
    const agent = await startReceiver();
    connectTls(port, "127.0.0.1").on("error", () => {});
    await expectLog(agent, "it seems to use TLS");
  });

  test("disconnects a silent client, but not one that waits for room", async () => {
    const agent = await startReceiver({ idleTimeout: 300 }, "a.channels.c.capacity = 1");
    agent.block();
    const connection = await open();
    await connection.send(batchOf(["first"]));
    const waiting = connection.send(batchOf(["second"]));
    await untilClosed(Buffer.of(0, 0));
    await untilClosed(Buffer.of(0, 0));
    await expectLog(agent, "silent for idleTimeout");
    agent.unblock();
    await expect(waiting).resolves.toBeUndefined();
  });

  test.each([
    ["allow:ip:127.0.0.?, deny:ip:*", true],
    ["allow:name:localhost,deny:ip:*", true],
    ["deny:ip:10.*", true],
    ["deny:ip:127.*,allow:ip:*", false],
    ["allow:ip:127.0.0,deny:name:*", false],
  ])("with the rules %s, lets this host in: %s", async (ipFilterRules, isLetIn) => {
    const agent = await startReceiver({ ipFilter: true, ipFilterRules });
    expect(
      await open().then(
        () => true,
        () => false,
      ),
    ).toBe(isLetIn);
    expect(agent.logs.join().includes("ipFilterRules deny it")).toBe(!isLetIn);
  });

  test("a filter with no rules, or a malformed one, is an error", async () => {
    await expect(startReceiver({ ipFilter: true })).rejects.toThrow("needs the key ipFilterRules");
    await expect(startReceiver({ ipFilter: true, ipFilterRules: "permit:*" })).rejects.toThrow(
      "must be allow or deny",
    );
  });
});

describe("the sink", () => {
  test("sends another server one call at a time of at most batch-size, and repeats only a failed one", async () => {
    const taken = [];
    let [calls, inFlight, mostInFlight] = [0, 0, 0];
    await startForeignServer((events, answer) => {
      const status = ++calls === 3 ? "FAILED" : "OK";
      if (status === "OK") taken.push(events.map(({ body }) => String(body)));
      mostInFlight = Math.max(mostInFlight, ++inFlight);
      setTimeout(() => (inFlight--, answer(null, status)), 2);
    });
    const sender = await startSender({ "batch-size": 10 });
    await sender.emit(numbers(55)).safe;
    expect(taken.flat()).toEqual(numbers(55));
    expect([mostInFlight, Math.max(...taken.map(({ length }) => length))]).toEqual([1, 10]);
    await expectLog(sender, "FAILED to a batch of 10");
  });

  test("gives up on a server that does not answer, and tries again", async () => {
    let calls = 0;
    await startForeignServer((_, answer) => ++calls > 1 && answer(null, "OK"));
    const sender = await startSender({ "request-timeout": 1000 });
    await sender.emit(["one"]).safe;
    await expectLog(sender, "no answer within request-timeout");
  });

  test("keeps within Millrace's limit, and dead-letters only an event above it", async () => {
    const receiver = await startReceiver({ maxMessageBytes: 4096 });
    const sender = await startSender();
    await sender.emit([...numbers(2000), "x".repeat(5000), "last"]).safe;
    await expect.poll(() => receiver.bodies()).toEqual([...numbers(2000), "last"]);
    expect(await sender.deadLetters()).toMatchObject([
      { reason: expect.stringContaining("maxMessageBytes is 4096") },
    ]);
  });

  test("reconnects without an error after being disconnected for idleness", async () => {
    const receiver = await startReceiver({ idleTimeout: 200 });
    const sender = await startSender();
    await expectLog(receiver, "silent for idleTimeout");
    await expect.poll(() => receiver.status("source").counters.OpenConnectionCount).toBe(0);
    await new Promise((resolve) => setTimeout(resolve, 50));
    await sender.emit(["one"]).safe;
    expect(sender.logs.filter((line) => /^(warn|error)/.test(line))).toEqual([]);
  });

  test("speaks mutual TLS with deflate, and by default trusts no unknown server", async () => {
    const keys = {
      ssl: true,
      "compression-type": "deflate",
      keystore: fixturePath("tls", "store.jks"),
      "keystore-password": "store-secret",
      truststore: fixturePath("tls", "trust.jks"),
    };
    const receiver = await startReceiver(keys);
    await (await startSender(keys)).emit(["one"]).safe;
    await expect.poll(() => receiver.bodies()).toEqual(["one"]);
    await expect(open({ deflateLevel: 1, tls: { ssl: true } })).rejects.toThrow(/self.signed certificate/);
    await expect(open({ deflateLevel: 1, tls: { ssl: true, truststore: keys.truststore } })).rejects.toThrow(
      "the receiver wants a client certificate; set keystore",
    );
  });
});
