import { createSocket } from "node:dgram";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { text } from "node:stream/consumers";
import { sleep } from "@millrace/core";
import { freePort, TestAgent } from "@millrace/testkit";
import { afterEach, beforeEach, expect, test } from "vitest";
import plugin from "./index.ts";

let agent;
let port;
beforeEach(async () => {
  agent = new TestAgent({ plugins: [plugin] });
  port = await freePort();
});
afterEach(() => agent.dispose());

const start = (keys = "", more = "") =>
  agent.start(
    `type = netcat\nbind = 127.0.0.1\nport = ${port}\n${keys}\n`.replaceAll(/^(?=.)/gm, "a.sources.r.") +
      more,
  );
const send = (bytes) => text(connect(port, "127.0.0.1").end(bytes));

test("a long line, ordinary lines and a last line with no line feed all arrive and are answered", async () => {
  await start();
  expect(await send(`${"x".repeat(600)}\none\r\n\nlast`)).toBe("OK\n".repeat(4));
  await agent.stop();
  expect(agent.events()).toEqual(
    ["x".repeat(600), "one\r", "", "last"].map((body) => ({ headers: {}, body })),
  );
});

test("a line past max-line-length gets Flume's refusal, and its neighbours go on", async () => {
  await start("max-line-length = 5");
  const refusal = "FAILED: Event exceeds the maximum length (5 chars, including newline)\n";
  expect(await send(`four\nfives\n日本語だ\n${"y".repeat(300_000)}\nend\n`)).toBe(
    `OK\n${refusal}OK\n${refusal}OK\n`,
  );
  await agent.stop();
  expect(agent.events()).toEqual(["four", "日本語だ", "end"].map((body) => ({ headers: {}, body })));
});

test("OK comes only once the channel holds the line, and a full channel pauses the client", async () => {
  agent.block();
  await start("", "a.channels.c.capacity = 1000");
  const lines = Array.from({ length: 300_000 }, (_, index) => `${index} ${"z".repeat(90)}`);
  const socket = connect(port, "127.0.0.1").end(`${lines.join("\n")}\n`);
  let answered = 0;
  socket.on("data", (chunk) => (answered += chunk.length / 3));
  await sleep(300);
  expect(answered).toBeLessThanOrEqual(1000);
  expect(agent.status("source").counters.EventReceivedCount).toBeLessThan(50_000);
  agent.unblock();
  await once(socket, "end");
  await agent.stop();
  expect([Math.round(answered), agent.bodies()]).toEqual([lines.length, lines]);
});

test("a client that never reads its answers holds up neither itself nor others", async () => {
  await start();
  const deaf = connect(port, "127.0.0.1").pause();
  deaf.write("\n".repeat(4_000_000));
  expect(await send("other\n")).toBe("OK\n");
  await expect.poll(() => agent.status("sink").counters.EventDrainSuccessCount).toBe(4_000_001);
  deaf.destroy();
});

test("another encoding becomes UTF-8, and answers can be turned off", async () => {
  await start("encoding = ISO-8859-1\nack-every-event = false");
  expect(await send(Buffer.from("caf\xe9\n", "latin1"))).toBe("");
  await expect.poll(() => agent.bodies()).toEqual(["café"]);
});

test("half a line that was read before a stop is kept, and marked", async () => {
  await start();
  const socket = connect(port, "127.0.0.1");
  socket.write("whole\nhal");
  await once(socket, "data");
  await agent.stop();
  socket.destroy();
  expect(agent.events()).toEqual([
    { headers: {}, body: "whole" },
    { headers: { partial: "true" }, body: "hal" },
  ]);
});

test("a busy port is tried until it is free", async () => {
  const occupant = createServer().listen(port, "127.0.0.1");
  await once(occupant, "listening");
  await start();
  expect(agent.status("source").lastError.message).toContain("EADDRINUSE");
  occupant.close();
  await expect.poll(() => agent.status("source").state).toBe("running");
});

test("netcatudp keeps every line of a datagram, all of a large one, and the sender", async () => {
  await start("type = netcatudp\nremoteAddress = from");
  const socket = createSocket("udp4").bind(0, "127.0.0.1");
  await once(socket, "listening");
  for (const datagram of ["one\ntwo\nthree\n", "x".repeat(8000)]) socket.send(datagram, port, "127.0.0.1");
  const headers = { from: `/127.0.0.1:${socket.address().port}` };
  await expect
    .poll(() => agent.events())
    .toEqual(["one", "two", "three", "x".repeat(8000)].map((body) => ({ headers, body })));
  socket.close();
});
