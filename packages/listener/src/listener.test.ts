import { execFileSync } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { Batch, definePlugin, defineSource, z } from "@millrace/core";
import { freePort, TestAgent } from "@millrace/testkit";
import { afterEach, beforeEach, expect, test } from "vitest";
import { readSocket, TcpListener, UdpListener } from "./index.ts";

const host = "127.0.0.1";
let agent;
let port;
let accepted;
beforeEach(async () => void (port = await freePort()));
afterEach(() => agent.dispose());

function start(create) {
  const components = [
    defineSource({ type: "listening", config: z.object({}), create: (_, context) => create(context) }),
  ];
  agent = new TestAgent({ plugins: [definePlugin({ components })] });
  return agent.start("a.sources.r.type = listening\na.channels.c.capacity = 10");
}

function startTcp(options, prepared) {
  return start((context) => {
    const reader = { prepared, read: (body) => context.emit(Batch.from([{ body }])), end() {}, cut() {} };
    const accept = (socket) => readSocket((accepted = socket), reader, context);
    return new TcpListener({ host, ports: [port], maxConnections: 10, accept, ...options }, context);
  });
}

function startUdp(receiveBufferBytes) {
  return start((context) => {
    const receive = (datagrams) =>
      void context.emit(Batch.from(datagrams.map(({ data }) => ({ body: data }))));
    return new UdpListener({ host, port, receiveBufferBytes, receive }, context);
  });
}

const counters = () => ({ EventDroppedCount: 0, KernelDroppedCount: 0, ...agent.status("source").counters });

/** The agent shares this thread, so it reads nothing until all are sent. */
function burst(count) {
  const script = `const socket = dgram.createSocket("udp4").bind(0, "${host}");
    const send = (left) => left ? socket.send("x", ${port}, "${host}", () => send(left - 1)) : socket.close();
    send(${count});`;
  execFileSync(process.execPath, ["-e", script]);
}

test("a client past the limit is turned away and counted, and a freed place is used", async () => {
  await startTcp({ maxConnections: 1 });
  const first = connect(port, host);
  await expect.poll(counters).toMatchObject({ OpenConnectionCount: 1 });
  await once(connect(port, host), "close");
  first.resetAndDestroy();
  await expect.poll(counters).toMatchObject({ OpenConnectionCount: 0, ConnectionRefusedCount: 1 });
  connect(port, host).end("next");
  await expect.poll(() => agent.bodies()).toEqual(["next"]);
  expect(agent.logs.join()).toContain("maxConnections (1)");
});

test("a busy port does not keep the others from serving, and is taken once free", async () => {
  const occupant = createServer().listen(0, host);
  await once(occupant, "listening");
  const busy = occupant.address().port;
  await startTcp({ ports: [busy, port] });
  connect(port, host).end("served");
  await expect.poll(() => agent.bodies()).toEqual(["served"]);
  expect(agent.logs.join()).toContain("EADDRINUSE");
  occupant.close();
  await expect.poll(() => agent.logs.join()).toContain(`listening on ${host}:${busy}`);
});

test("what a paused socket had buffered is emitted at a stop", async () => {
  await startTcp({}, new Promise(() => {}));
  connect(port, host).end("buffered");
  await expect.poll(() => accepted?.readableLength).toBe(8);
  expect(agent.bodies()).toEqual([]);
  await agent.stop();
  expect(agent.bodies()).toEqual(["buffered"]);
});

test.runIf(process.platform === "linux")(
  "each datagram of a burst is received or counted as the kernel's drop",
  async () => {
    await startUdp(8192);
    burst(1000);
    await expect.poll(() => counters().KernelDroppedCount + counters().EventReceivedCount).toBe(1000);
    expect(counters().KernelDroppedCount).toBeGreaterThan(0);
    expect(agent.logs.join()).not.toContain("receive buffer");
  },
);

test("datagrams that the kernel holds at a stop are read", async () => {
  await startUdp(200_000);
  burst(150);
  await agent.stop();
  expect(agent.bodies()).toHaveLength(150);
});

test("datagrams wait for a full channel up to a limit, past which they are counted", async () => {
  await startUdp(200_000);
  agent.block();
  const socket = createSocket("udp4").bind(0, host);
  let sent = 0;
  for (; counters().EventDroppedCount < 5; sent++) {
    await new Promise((resolve) => socket.send(Buffer.alloc(9000), port, host, () => setImmediate(resolve)));
  }
  socket.close();
  agent.unblock();
  await expect.poll(() => counters().EventAcceptedCount + counters().EventDroppedCount).toBe(sent);
  expect(sent * 9000).toBeGreaterThan(30e6);
  expect(agent.logs.join()).toContain("datagrams are being dropped");
});

test("a receive buffer smaller than was asked for gets a warning", async () => {
  await startUdp(1_000_000_000);
  expect(agent.logs.join()).toMatch(/warn .*receive buffer of \d+ bytes instead of 1000000000/);
});
