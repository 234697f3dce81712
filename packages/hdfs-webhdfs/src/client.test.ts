// What a real cluster cannot be made to do. The tests against one are in tests/services.

import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { readFileSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { inspect } from "node:util";
import fc from "fast-check";
import { expect, it, onTestFinished } from "vitest";
import { apiRoot, urlOf } from "./addresses.ts";
import { WebHdfsClient } from "./index.ts";

const fixture = (name) => readFileSync(new URL(`../../tls/fixtures/${name}`, import.meta.url));
const DATA = Buffer.from("data");
const STATUS = { FileStatus: { length: 4 } };

/** `answer` gives a status with a JSON body, a text or a redirect's address, or nothing to stay silent. */
async function serve(answer, tls?) {
  const calls = [];
  const listener = async (request, response) => {
    const url = new URL(request.url, "http://server");
    if (request.method !== "GET") response.writeContinue();
    const body = String(await buffer(request).catch(() => "broken"));
    const call = {
      path: url.pathname,
      query: Object.fromEntries(url.searchParams),
      headers: request.headers,
      body,
    };
    calls.push(call);
    const [status, content = ""] = answer(call, response) ?? [];
    if (status === 307) response.writeHead(status, { location: content }).end();
    else if (status)
      response.writeHead(status).end(typeof content === "string" ? content : JSON.stringify(content));
  };
  const server = tls ? createSecureServer(tls, listener) : createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  return { url: `${tls ? "https" : "http"}://127.0.0.1:${server.address().port}`, calls, stop };
}

function connect(urls, options = {}) {
  const client = new WebHdfsClient({ urls, ...options });
  onTestFinished(() => client.close());
  return client;
}

const refuse = (exception, message) => [403, { RemoteException: { exception, message } }];

it("puts any name below the API's root, where it decodes to itself", () => {
  const name = fc.string({ unit: "grapheme", minLength: 1 }).filter((text) => !/\/|^\.\.?$/.test(text));
  const root = apiRoot("https://knox/gateway/default/");
  const isKept = (text) => {
    const url = urlOf(root, `/../${text}`, { destination: text });
    expect(decodeURIComponent(url.pathname)).toBe(`/gateway/default/webhdfs/v1/${text}`);
    expect([...url.searchParams]).toEqual([["destination", text]]);
  };
  fc.assert(fc.property(name, isKept), { seed: 1, numRuns: 500, examples: [["%2e%2e"], ["a\\b"]] });
});

it("passes over a silent NameNode and a standby, and stays with the one that serves", async () => {
  const silent = await serve(() => undefined);
  const standby = await serve(() =>
    refuse("SecurityException", "Failed to obtain user: InvalidToken: StandbyException"),
  );
  const active = await serve(() => [200, STATUS]);
  const client = connect([silent.url, standby.url, active.url], { failoverTimeoutMs: 1000 });
  expect([await client.status("/f"), await client.status("/f")]).toEqual([{ length: 4 }, { length: 4 }]);
  expect([standby.calls.length, active.calls.length]).toEqual([1, 2]);
});

it("gives a slow NameNode longer once no other has served", async () => {
  const slow = await serve((_, response) => void setTimeout(() => response.end(JSON.stringify(STATUS)), 150));
  const standby = await serve(() => refuse("StandbyException", "standby"));
  expect(await connect([slow.url, standby.url], { failoverTimeoutMs: 100 }).status("/f")).toEqual({
    length: 4,
  });
});

it("waits out safe mode, but only so long", async () => {
  const server = await serve(() =>
    server.calls.length === 3 ? [200, STATUS] : refuse("SafeModeException", "safe"),
  );
  expect(await connect(server.url).status("/f")).toEqual({ length: 4 });
  await expect(connect(server.url, { retryMs: 100 }).status("/f")).rejects.toMatchObject({ code: "EAGAIN" });
});

it("leaves out a DataNode that is down, with the body still whole", async () => {
  const [dead, live] = [await serve(() => undefined), await serve(() => [200])];
  const nameNode = await serve(({ query }) => [
    307,
    query.excludedatanodes === "127.0.0.1" ? live.url : dead.url,
  ]);
  dead.stop();
  await connect(nameNode.url).append("/f", [DATA, DATA].values());
  expect(live.calls).toMatchObject([{ body: "datadata" }]);
});

it("never repeats an upload whose answer is lost", async () => {
  const dataNode = await serve((_, response) => void response.destroy());
  const nameNode = await serve(() => [307, dataNode.url]);
  await expect(connect(nameNode.url).append("/f", DATA)).rejects.toMatchObject({ code: "EINTERRUPTED" });
  expect(dataNode.calls).toHaveLength(1);
});

it("breaks off an upload whose source fails", async () => {
  const dataNode = await serve(() => [200]);
  const nameNode = await serve(() => [307, dataNode.url]);
  async function* failing() {
    yield DATA;
    throw new Error("the source failed");
  }
  await expect(connect(nameNode.url).append("/f", failing())).rejects.toThrow("the source failed");
  expect(dataNode.calls.filter(({ body }) => body !== "broken")).toEqual([]);
});

it("sends the bytes to a proxy that skips the redirect", async () => {
  const proxy = await serve(() => [201]);
  await connect(proxy.url).create("/f", DATA);
  expect(proxy.calls).toMatchObject([
    { query: { overwrite: "false" }, body: "" },
    { query: { overwrite: "true", data: "true" }, body: "data" },
  ]);
});

it("takes no web page for a success", async () => {
  const client = connect((await serve(() => [200, "<html>Please log in</html>"])).url);
  for (const call of [() => client.append("/f", DATA), () => client.status("/f"), () => client.delete("/f")])
    await expect(call()).rejects.toMatchObject({ code: "EPROTO" });
});

it("fails a read that ends early", async () => {
  const server = await serve((_, response) => {
    response.writeHead(200, { "content-length": 100 }).write("part", () => response.destroy());
  });
  await expect(buffer(connect(server.url, { retryMs: 0 }).read("/f"))).rejects.toMatchObject({
    code: "EINTERRUPTED",
  });
});

it("ends a waiting call when it is aborted or the client is closed", async () => {
  const client = connect((await serve(() => undefined)).url);
  await expect(client.status("/f", { signal: AbortSignal.timeout(20) })).rejects.toMatchObject({
    name: "TimeoutError",
  });
  const waiting = client.status("/f").catch((error) => error.message);
  await client.close();
  expect(await waiting).toBe("the WebHDFS client is closed");
});

it("gives a password only to the configured address", async () => {
  const elsewhere = await serve(() => [200]);
  const gateway = await serve(({ path }) =>
    path === "/data" ? [200] : [307, path.endsWith("/in") ? "/data" : elsewhere.url],
  );
  const client = connect(gateway.url, { auth: { type: "basic", user: "me", password: "secret" } });
  await client.append("/in", DATA);
  await client.append("/out", DATA);
  expect(gateway.calls.map(({ headers }) => headers.authorization)).toEqual(
    Array(3).fill("Basic bWU6c2VjcmV0"),
  );
  expect(JSON.stringify(elsewhere.calls)).not.toMatch(/secret|bWU6/);
});

it("refuses a redirect out of TLS", async () => {
  const plain = await serve(() => [200]);
  const secure = await serve(() => [307, plain.url], {
    cert: fixture("certificate.pem"),
    key: fixture("key.pem"),
  });
  const client = connect(secure.url, { tls: { ca: fixture("certificate.pem") } });
  await expect(client.append("/f", DATA)).rejects.toThrow("has no TLS");
  expect(plain.calls).toEqual([]);
});

it("keeps secrets that a server echoes out of errors", async () => {
  const answers = [
    refuse("IOException", "bad t0ken in /f?delegation=0ther"),
    [500, "<p>t0ken</p>"],
    [200, "t0ken"],
  ];
  for (const answer of answers) {
    const client = connect((await serve(() => answer)).url, { auth: { type: "token", token: "t0ken" } });
    const error = await client.status("/f").catch((caught) => caught);
    expect(inspect(error)).toContain("GETFILESTATUS /f");
    expect(inspect(error)).not.toMatch(/t0ken|0ther/);
  }
  expect(() => connect("http://me:secret@127.0.0.1:1")).toThrow(/^a WebHDFS address may hold no user/);
});
