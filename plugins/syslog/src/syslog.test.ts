import { createSocket } from "node:dgram";
import { lookupService } from "node:dns/promises";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { connect as connectTls } from "node:tls";
import { sleep } from "@millrace/core";
import { freePort, TestAgent } from "@millrace/testkit";
import { afterEach, beforeEach, expect, test } from "vitest";
import plugin from "./index.ts";

const STORES = join(import.meta.dirname, "../../../packages/tls/fixtures");
const HEADER = "<13>Jun 11 22:14:15 h1 ";
const STATUS = "flume.syslog.status";

let agent;
let port;
beforeEach(async () => {
  agent = new TestAgent({ plugins: [plugin] });
  port = await freePort();
});
afterEach(() => agent.dispose());

const configOf = (keys) =>
  `type = syslogtcp\nhost = 127.0.0.1\nport = ${port}\n${keys}\n`.replaceAll(/^(?=.)/gm, "a.sources.r.");
const start = (keys = "") => agent.start(configOf(keys));
const open = (to = port, localAddress) => connect({ port: to, host: "127.0.0.1", localAddress }).resume();
const send = (bytes, ...where) => once(open(...where).end(bytes), "close");
const counted = (message) => `${Buffer.byteLength(message)} ${message}`;
const counters = () => agent.status("source").counters;
const statuses = () => agent.events().map(({ headers, body }) => [body, headers[STATUS]]);

test("a stop with a full channel keeps what its senders had written", async () => {
  agent.block();
  await agent.start(`${configOf("")}a.channels.c.capacity = 10`);
  const socket = open().on("error", () => {});
  const line = `${HEADER}${"x".repeat(1000)}\n`;
  let written = 0;
  // Until the kernel takes no more.
  while (await Promise.race([new Promise((resolve) => socket.write(line, () => resolve(true))), sleep(300)]))
    written++;
  await agent.stop();
  agent.unblock();
  await agent.start().then(() => agent.stop());
  expect(agent.bodies().length).toBeGreaterThanOrEqual(written);
});

test("each connection has its own framing, and its bytes may come one at a time", async () => {
  await start();
  const streams = [counted(`${HEADER}a\nb`) + counted(`${HEADER}c`), `${HEADER}d\n${HEADER}e`];
  await Promise.all(
    streams.map(async (stream) => {
      const socket = open().setNoDelay();
      for (const character of stream) await sleep(socket.write(character) && 1);
      await once(socket.end(), "close");
    }),
  );
  await agent.stop();
  expect(agent.bodies().sort()).toEqual(["a\nb", "c", "d", "e"]);
});

test("a false length closes only its own connection, and what was read is kept", async () => {
  await start();
  const [honest, liar] = [open(), open()];
  liar.write(`24 ${HEADER}longer`);
  await once(liar, "close");
  await once(honest.end(`${HEADER}fine\n`), "close");
  await expect.poll(statuses).toEqual([
    ["l", undefined],
    ["onger", "Invalid"],
    ["fine", undefined],
  ]);
  expect(agent.logs.join()).toContain("a length before one of its messages was false");
});

test("a long message is whole by default", async () => {
  await start();
  const bodies = ["x".repeat(10_000), "y".repeat(900_000)];
  await send(bodies.map((body) => `${HEADER}${body}\n`).join(""));
  await expect.poll(() => agent.bodies()).toEqual(bodies);
});

test("a message past eventSize is marked and counted, and its rest is not parsed", async () => {
  await start("eventSize = 30");
  await send(`${HEADER}1234567${HEADER}x\n`);
  await expect.poll(statuses).toEqual([
    ["1234567", "Incomplete"],
    [`${HEADER}x`, "Invalid"],
  ]);
  expect(counters()).toMatchObject({ EventIncompleteCount: 1, EventInvalidCount: 1 });
});

test("a full channel pauses the sender, and nothing is lost", async () => {
  agent.block();
  await start();
  const bodies = Array.from({ length: 300_000 }, (_, index) => `${index} ${"z".repeat(90)}`);
  const sent = send(bodies.map((body) => `${HEADER}${body}\n`).join(""));
  await expect.poll(() => counters().EventReceivedCount).toBeGreaterThan(10_000);
  await sleep(500);
  expect(counters().EventReceivedCount).toBeLessThan(50_000);
  agent.unblock();
  await sent;
  await agent.stop();
  expect(agent.bodies().join()).toBe(bodies.join());
});

test("a stop disconnects senders before the channel drains, so that they keep their messages", async () => {
  agent.block();
  await start();
  const socket = open();
  socket.write(`${HEADER}one\n`);
  await expect.poll(() => counters().EventAcceptedCount).toBe(1);
  const stopped = agent.agent.stop({ drainMs: 60_000 });
  await expect.poll(() => socket.closed).toBe(true);
  agent.unblock();
  await stopped;
  expect(agent.bodies()).toEqual(["one"]);
});

test("half a message that was read before a stop is kept, and marked", async () => {
  await start();
  const socket = open();
  socket.write(`${HEADER}whole\n${HEADER}hal`);
  await expect.poll(() => agent.bodies()).toEqual(["whole"]);
  await agent.stop();
  expect(statuses()).toEqual([
    ["whole", undefined],
    ["hal", "Incomplete"],
  ]);
});

test("senders that share a batch each get their own port, address and name", async () => {
  const other = await freePort();
  await start(
    `type = multiport_syslogtcp\nports = ${port} ${other}\nportHeader = to\nclientIPHeader = ip\n` +
      `clientHostnameHeader = name\ncharset.port.${other} = ISO-8859-1`,
  );
  const message = Buffer.from(`${HEADER}caf\xe9\n`.repeat(2), "latin1");
  await Promise.all([send(message, port), send(message, other)]);
  await agent.stop();
  const { hostname } = await lookupService("127.0.0.1", 0);
  const seen = agent
    .events()
    .map(({ headers }) => [headers.to, headers.ip, headers.name, headers[STATUS]].join());
  const expected = [`${port},127.0.0.1,${hostname},Invalid`, `${other},127.0.0.1,${hostname},`];
  expect(seen.sort()).toEqual([...expected, ...expected].sort());
});

test("a datagram is kept whole, and is split only where a line starts with a priority", async () => {
  await start("type = syslogudp\nclientIPHeader = ip");
  const socket = createSocket("udp4").bind(0, "127.0.0.1");
  for (const text of ["x".repeat(8000), "one\n\tat two\nthree\n", `four\n${HEADER}five`])
    socket.send(HEADER + text, port, "127.0.0.1");
  await expect
    .poll(() => agent.events().map(({ headers, body }) => [headers.ip, body]))
    .toEqual(["x".repeat(8000), "one\n\tat two\nthree", "four", "five"].map((body) => ["127.0.0.1", body]));
  socket.close();
});

test("a custom format is tried first, in the configured zone, and the standard ones after it", async () => {
  await start(
    String.raw`format.regex = <(\\d+)>(v\\d)? é (\\S+) (\\S+) (.*)` +
      "\nformat.dateFormat = yyyy/MM/dd-HH:mm\ntimeZone = GMT+8\nkeepFields = hostname",
  );
  await send(`<13> é 2024/03/09-08:00 hôte corps\n${HEADER}plain\n`);
  await expect.poll(() => agent.bodies()).toEqual(["hôte corps", "h1 plain"]);
  expect(agent.events()[0].headers).toMatchObject({ host: "hôte", timestamp: String(Date.UTC(2024, 2, 9)) });
});

test("a message on which the custom format runs away is read as a standard one", async () => {
  await start("format.regex = .*? h1 (a+)+b");
  await send(`${HEADER}${"a".repeat(60)}\n${HEADER}plain\n`);
  await expect.poll(() => agent.bodies()).toEqual(["a".repeat(60), "plain"]);
});

test("TLS serves its clients, and a plain client gets a warning that names the mismatch", async () => {
  await start(`ssl = true\nkeystore = ${STORES}/store.jks\nkeystore-password = store-secret`);
  await new Promise((resolve) => open().on("error", resolve).on("close", resolve).write(`${HEADER}plain\n`));
  const ca = readFileSync(join(STORES, "certificate.pem"));
  await once(connectTls({ host: "127.0.0.1", port, ca }).resume().end(`${HEADER}secret`), "close");
  await expect.poll(() => agent.bodies()).toEqual(["secret"]);
  await expect.poll(counters).toMatchObject({ HandshakeFailCount: 1, OpenConnectionCount: 0 });
  expect(agent.logs.join()).toMatch(/handshake of 127.0.0.1:\d+ failed.*not to be using TLS/);
});

test.each([
  ["ssl = true", "needs the key keystore"],
  ["ssl = true\nkeystore = k\ninclude-protocols = TLSv1", "must leave TLSv1.2 or TLSv1.3"],
  ["timeZone = Mars/Olympus", "is not a time zone"],
  ["format.regex = (.*)\nformat.dateFormat = qq", "a.sources.r.format"],
  ["type = multiport_syslogtcp\nports = 514 x", "must be port numbers"],
])("a bad config names its fault: %j", async (keys, message) => {
  expect((await agent.problems(configOf(keys))).join()).toContain(message);
});

test("senders that outrun the agent have each message arrive once, whole and in order", async () => {
  await start();
  const linesOf = (name) =>
    Array.from({ length: 15_000 }, (_, number) => `${name} ${number} ${"x".repeat(number % 300)}`);
  await Promise.all([
    send(
      linesOf("a")
        .map((line) => `${HEADER}${line}\n`)
        .join(""),
    ),
    send(
      linesOf("b")
        .map((line) => counted(HEADER + line))
        .join(""),
    ),
  ]);
  await agent.stop();
  for (const name of ["a", "b"])
    expect(agent.bodies().filter((body) => body.startsWith(name))).toEqual(linesOf(name));
});
