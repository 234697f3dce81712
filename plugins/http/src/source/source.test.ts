import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { request as secureRequest } from "node:https";
import { connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { Batch, defineHttpHandler, definePlugin, z } from "@millrace/core";
import { checkSource, freePort, TestAgent } from "@millrace/testkit";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import plugin from "../index.ts";

const FIXTURES = join(import.meta.dirname, "../../../../packages/tls/fixtures");
const GZIP = { headers: { "Content-Encoding": "gzip" } };
const jsonOf = (...bodies) => JSON.stringify(bodies.map((body) => ({ body })));

async function send(port, body, { via = request, ...options } = {}) {
  const [response] = await once(
    via({ host: "127.0.0.1", port, method: "POST", agent: false, ...options }).end(body),
    "response",
  );
  return `${response.statusCode} ${await text(response)}`.trim();
}

const custom = defineHttpHandler({
  type: "custom",
  config: z.object({}),
  create: () => ({ events: async ({ path, body }) => [Batch.from([{ body: path + JSON.parse(body) }])] }),
});

async function start(keys = {}, more = "") {
  const agent = new TestAgent({ plugins: [plugin, definePlugin({ components: [custom] })] });
  onTestFinished(() => agent.dispose());
  const port = await freePort();
  const all = Object.entries({ type: "http", bind: "127.0.0.1", port, ...keys });
  await agent.start(`${all.map(([key, value]) => `a.sources.r.${key} = ${value}`).join("\n")}\n${more}`);
  const raw = (bytes) => text(connect(port, "127.0.0.1").end(bytes)).catch(String);
  const delivered = (bodies) => vi.waitFor(() => expect(agent.bodies()).toEqual(bodies));
  return { agent, port, raw, delivered, post: (body, options) => send(port, body, options) };
}

test("the source keeps a source's contract", async () => {
  const rules = await checkSource({
    plugin,
    type: "http",
    config: ({ port }) => ({ bind: "127.0.0.1", port }),
    acknowledges: true,
    send: async (texts, { port }) => {
      let answer;
      do answer = await send(port, jsonOf(...texts));
      while (answer.startsWith("503"));
      expect(answer).toBe("200");
    },
  });
  expect(rules).toContain("acknowledges only what is stored");
}, 30_000);

test("Flume's class names, older keys and Jetty's keys are accepted", async () => {
  const keys = {
    type: "org.apache.flume.source.http.HTTPSource",
    handler: "org.apache.flume.source.http.JSONHandler",
    enableSSL: true,
    keystore: join(FIXTURES, "store.jks"),
    keystorePassword: "store-secret",
    excludeProtocols: "SSLv3",
    "QueuedThreadPool.maxThreads": 8,
    "HttpConfiguration.sendServerVersion": false,
    "ServerConnector.idleTimeout": 5000,
  };
  const { agent, post, delivered } = await start(keys);
  const ca = readFileSync(join(FIXTURES, "certificate.pem"));
  expect(await post(jsonOf("a"), { via: secureRequest, ca })).toBe("200");
  await delivered(["a"]);
  const lines = Object.entries({ ...keys, port: 1 }).map(([key, value]) => `a.sources.r.${key} = ${value}\n`);
  expect(await agent.problems(lines.join(""))).toEqual([]);
  expect(
    await agent.problems(`${lines.join("")}a.sources.r.SslContextFactory.needClientAuth = true`),
  ).toEqual([expect.stringContaining("truststore")]);
});

test("a full channel answers 503 and stores nothing of the request", async () => {
  const { agent, post, delivered } = await start({ idleTimeout: 500 }, "a.channels.c.capacity = 2");
  agent.block();
  expect(await post(jsonOf("a"))).toBe("200");
  expect(await post(jsonOf("b", "c"))).toBe("503 the channel is full");
  agent.unblock();
  expect(await post(jsonOf("d", "e", "f"))).toBe("200");
  await delivered(["a", "d", "e", "f"]);
}, 15_000);

test("pipelined requests of any size keep their order and their own headers", async () => {
  const { agent, raw } = await start();
  const requests = [1, 1, 20, 20, 1, 40, 1, 1].map((length, index) =>
    Array.from({ length }, (_, row) => ({ headers: { [`h${index % 3}`]: "v" }, body: `${index}.${row}` })),
  );
  const bodies = requests.map((events) => JSON.stringify(events));
  const wire = bodies.map(
    (body) => `POST / HTTP/1.1\r\nHost: h\r\nContent-Length: ${body.length}\r\n\r\n${body}`,
  );
  expect((await raw(wire.join(""))).match(/HTTP\/1.1 200/g)).toHaveLength(requests.length);
  await agent.stop();
  expect(agent.events()).toEqual(requests.flat());
});

test("a blob keeps its bytes, and its parameters become headers", async () => {
  const { agent, post } = await start({ handler: "blob", "handler.mandatoryParameters": "a,__proto__" });
  expect(await post("x", { path: "/?a=1" })).toContain("400 the query lacks the parameter __proto__");
  expect(await post(Buffer.of(0xff, 0), { path: "/p?a=%C3%A9+1&a=2&__proto__=p" })).toBe("200");
  await agent.stop();
  const [event] = agent.batches()[0];
  expect([event.body, Object.entries(event.headers).join()]).toEqual([
    Buffer.of(0xff, 0),
    "a,é 1,__proto__,p",
  ]);
});

test("a morphline blob has its content type, and is refused rather than cut", async () => {
  const { agent, post } = await start({ handler: "morphline_blob", "handler.maxBlobLength": 2 });
  expect(await post("abc")).toContain("413");
  await post("ab", { headers: { "Content-Type": "a/b" } });
  await agent.stop();
  expect(agent.events()).toEqual([{ headers: { "Content-Type": "a/b" }, body: "ab" }]);
});

test("a plugin's handler is used, and its failure stays out of the answer", async () => {
  const { post, delivered } = await start({ handler: "custom" });
  expect(await post("{")).toBe("500 the handler failed; see the agent's log");
  expect(await post("1", { path: "/p?q" })).toBe("200");
  await delivered(["/p1"]);
});

test("sizes are limited as declared, as sent and as inflated", async () => {
  const { post, delivered } = await start({
    handler: "lines",
    maxRequestBytes: 10_000,
    maxHeaderBytes: 1024,
  });
  expect(await post(Buffer.alloc(5_000_000))).toContain("413 the body is more than maxRequestBytes");
  expect(await post(Buffer.alloc(200_000), { headers: { "Transfer-Encoding": "chunked" } })).toContain("413");
  expect(await post(gzipSync(Buffer.alloc(5_000_000)), GZIP)).toContain("413 the body inflates");
  expect(await post("a", { path: `/${"x".repeat(2000)}` })).toContain("431");
  expect(await post(gzipSync("a").subarray(0, -3), GZIP)).toContain("400 the body is not valid gzip");
  expect(await post(gzipSync("a"))).toContain("lacks Content-Encoding");
  expect(await post("a", { headers: { "Content-Encoding": "br" } })).toContain("415");
  expect(await post(gzipSync("a\nb"), GZIP)).toBe("200");
  expect(await post(Buffer.of(0xe9), { headers: { "Content-Type": "text/plain; charset=ISO-8859-1" } })).toBe(
    "200",
  );
  await delivered(["a", "b", "é"]);
});

test("unfinished requests share a limited memory, which is freed when they go", async () => {
  const { port, post } = await start({ handler: "blob", maxRequestBytes: 8_000_000 });
  const body = Buffer.alloc(7_999_999);
  const sockets = Array.from({ length: 10 }, () => connect(port, "127.0.0.1").on("error", () => {}));
  for (const socket of sockets) {
    socket.write("POST / HTTP/1.1\r\nHost: h\r\nContent-Length: 8000000\r\n\r\n");
    socket.write(body);
  }
  expect(String(await Promise.race(sockets.map((socket) => once(socket, "data"))))).toContain(
    "too much is being sent",
  );
  for (const socket of sockets) socket.destroy();
  await vi.waitFor(async () => expect(await post(body)).toBe("200"), 5000);
}, 15_000);

test("another protocol is named, and silent and dawdling clients are disconnected", async () => {
  const { agent, port, raw } = await start({ idleTimeout: 100 });
  await raw(Buffer.of(0x16, 3, 1, 0, 0));
  expect(agent.logs.join()).toContain("seems to use TLS");
  expect(await raw("<13>Jan 1 hello\n")).toContain("this is not HTTP");
  expect(await text(connect(port, "127.0.0.1"))).toBe("");
  const slow = connect(port, "127.0.0.1").on("error", () => {});
  slow.write("POST /");
  const timer = setInterval(() => slow.write("x"), 10);
  await new Promise((resolve) => slow.resume().on("close", resolve));
  clearInterval(timer);
});

test("a request that is cut or corrupted anywhere is stored only if it is answered with 200", async () => {
  const { agent, raw } = await start();
  const body = gzipSync(jsonOf("a"));
  const head = `POST / HTTP/1.1\r\nHost: h\r\nContent-Encoding: gzip\r\nContent-Length: ${body.length}\r\n\r\n`;
  const whole = Buffer.concat([Buffer.from(head), body]);
  expect(await raw(whole)).toMatch(/^HTTP\/1.1 200/);
  const accepted = ["a"];
  await fc.assert(
    fc.asyncProperty(fc.nat(whole.length - 1), fc.option(fc.nat(255), { freq: 2 }), async (at, byte) => {
      const answer = await raw(
        byte === null ? whole.subarray(0, at) : Buffer.from(whole).fill(byte, at, at + 1),
      );
      if (answer.startsWith("HTTP/1.1 200")) accepted.push("a");
      expect(answer).not.toMatch(/^HTTP\/1.1 5/);
    }),
    { seed: 5, numRuns: 150 },
  );
  await agent.stop();
  expect(agent.bodies()).toEqual(accepted);
}, 15_000);
