import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { checkSink, freePort, TestAgent } from "@millrace/testkit";
import { expect, onTestFinished, test, vi } from "vitest";
import plugin from "../index.ts";

const FIXTURES = join(import.meta.dirname, "../../../../packages/tls/fixtures");
const eventually = (check) => vi.waitFor(check, { timeout: 4000, interval: 10 });

/** `answer` gives a status and headers, or nothing to stay silent. */
async function serve(answer, defer = onTestFinished) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => undefined);
    if (body === undefined) return;
    const [status, headers] = [answer(body, requests.length)].flat();
    requests.push({ body, status, url: request.url, headers: request.headers, time: performance.now() });
    if (status) response.writeHead(status, headers).end("said the server");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  defer(() => server.close().closeAllConnections());
  const stored = () => requests.filter(({ status }) => status < 300).map(({ body }) => body);
  return { requests, stored, endpoint: `http://127.0.0.1:${server.address().port}/in` };
}

const linesOf = (prefix, keys) =>
  Object.entries({ type: "http", ...keys })
    .map(([key, value]) => `${prefix}.${key} = ${String(value)}\n`)
    .join("");

async function start(keys, prefix = "a.sinks.k") {
  const agent = new TestAgent({ plugins: [plugin] });
  onTestFinished(() => agent.dispose());
  await agent.start(linesOf(prefix, keys));
  return agent;
}

test.each(["body", "lines", "json"])(
  "the format %s keeps a sink's contract",
  async (format) => {
    let server;
    let status = 200;
    const rules = await checkSink({
      plugin,
      type: "http",
      config: async ({ defer }) => ({
        endpoint: (server = await serve(() => status, defer)).endpoint,
        format,
      }),
      delivered: () => server.stored(),
      outage: () => ((status = 503), () => (status = 200)),
    });
    expect(rules).toContain("loses nothing through an outage");
  },
  30_000,
);

test("faults of the destination keep the events, and nothing delivered is sent again", async () => {
  const faults = [401, 403, 404, 405, 408, 415, 429, 500, 503, [307, { Location: "/elsewhere" }]];
  const { endpoint, stored, requests } = await serve((body) => (body === "b" && faults.shift()) || 201);
  const agent = await start({ endpoint, defaultBackoff: false });
  await agent.emit(["a", "b", "", "c"]).safe;
  expect(stored()).toEqual(["a", "b", "", "c"]);
  expect(new Set(requests.map(({ url }) => url))).toEqual(new Set(["/in"]));
  expect(requests[0].headers).toMatchObject({
    "content-type": "text/plain",
    accept: "text/plain",
    "content-length": "1",
  });
  expect(await agent.deadLetters()).toEqual([]);
  expect(agent.status("sink").lastError.message).toContain("307");
});

test("Retry-After is honoured", async () => {
  const { endpoint, requests } = await serve((_, index) => (index === 0 ? [429, { "Retry-After": 1 }] : 200));
  await (await start({ endpoint })).emit(["a"]).safe;
  expect(requests[1].time - requests[0].time).toBeGreaterThan(950);
});

test("a silent server is given up on and tried again", async () => {
  const { endpoint, stored } = await serve((_, index) => (index === 0 ? undefined : 200));
  const agent = await start({ endpoint, requestTimeout: 200 });
  await agent.emit(["a"]).safe;
  expect(stored()).toContain("a");
  expect(agent.status("sink").lastError.message).toContain("requestTimeout");
});

test.each(["body", "lines"])(
  "an event that can never be accepted is dead-lettered alone (%s)",
  async (format) => {
    const { endpoint, stored } = await serve((body) => (body.includes("bad") ? 400 : 200));
    const agent = await start({ endpoint, format });
    const bodies = Array.from({ length: 99 }, (_, index) => String(index));
    await agent.emit(bodies.toSpliced(50, 0, "bad")).safe;
    expect(stored().flatMap((body) => body.trim().split("\n"))).toEqual(bodies);
    expect(await agent.deadLetters()).toMatchObject([
      { body: "bad", reason: expect.stringContaining("400 Bad Request") },
    ]);
  },
);

test("rules go by status, then class, then default", async () => {
  const tried = new Set();
  const { endpoint, requests } = await serve((body) =>
    tried.has(body) ? 200 : (tried.add(body), Number(body)),
  );
  const agent = await start({
    endpoint,
    defaultRollback: true,
    defaultBackoff: false,
    "rollback.4XX": false,
    "rollback.400": true,
    "rollback.202": true,
    "incrementMetrics.409": true,
  });
  await agent.emit(["201", "202", "400", "404", "409", "500"]).safe;
  expect(requests.map(({ body }) => body).join()).toBe("201,202,202,400,400,404,409,500,500");
  expect(await agent.deadLetters()).toMatchObject([{ body: "404" }]);
});

test("credentials reach the server and nothing else, and events never reach its URL or headers", async () => {
  const { endpoint, requests } = await serve((_, index) => [401, 400][index]);
  const agent = await start({
    endpoint: `${endpoint.replace("//", "//u:hunter%402@")}?key=hunter3`,
    "headers.X-Key": "hunter4",
  });
  await agent.emit([{ body: "a", headers: { "X-Key": "x\r\nInjected: 1" } }]).safe;
  expect(requests[0]).toMatchObject({
    url: "/in?key=hunter3",
    headers: { authorization: `Basic ${btoa("u:hunter@2")}`, "x-key": "hunter4" },
  });
  const problems = await agent.problems(
    linesOf("a.sinks.k", {
      endpoint: "ftp://u:hunter5@h",
      "headers.X": "hunter6\\r\\nY: 1",
      "rollback.40X": false,
    }),
  );
  expect(problems).toHaveLength(3);
  expect(
    JSON.stringify([agent.logs, agent.status("sink"), await agent.deadLetters(), problems]),
  ).not.toContain("hunter");
});

test("events cross to an http source over TLS, which is verified", async () => {
  const port = await freePort();
  const keystore = { keystore: join(FIXTURES, "store.jks"), "keystore-password": "store-secret" };
  const receiver = await start({ bind: "127.0.0.1", port, ssl: true, ...keystore }, "a.sources.r");
  const keys = { endpoint: `https://127.0.0.1:${port}`, format: "json", compression: "gzip" };
  const events = [
    { headers: JSON.parse('{"__proto__":"\\"é"}'), body: "two\nlines 𝄞 \uFFFD" },
    { headers: {}, body: "" },
  ];
  const sender = await start(keys);
  const { safe } = sender.emit([...events, { body: Buffer.of(0xff) }]);
  await eventually(() => expect(sender.status("sink").lastError?.message).toMatch(/self.signed/));
  await sender.reload(linesOf("a.sinks.k", { ...keys, truststore: join(FIXTURES, "trust.jks") }));
  await safe;
  await eventually(() => expect(receiver.events()).toEqual(events));
  expect(await sender.deadLetters()).toMatchObject([{ reason: expect.stringContaining("not UTF-8") }]);
});
