import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { get as httpGet } from "node:http";
import { createServer } from "node:net";
import { join } from "node:path";
import { freePort } from "@millrace/testkit";
import { expect, onTestFinished, test } from "vitest";
import { workspace } from "./binary.ts";
import { MARKUP, SECRET, watchedAgent } from "./watched-agent.ts";

const withToken = (link) => ({ headers: { authorization: `Bearer ${link.split("#")[1]}` } });
const respond = async (url, options) => (await once(httpGet(url, options), "response"))[0];

test("a sink that breaks under load is named with its cause, logged once, and the counters balance afterwards", async () => {
  const { agent, get, health, command, load, append, breakSink, mendSink } = await watchedAgent();
  const stopLoad = load();
  await expect.poll(health).toEqual({ healthy: true, faults: [] });
  append("poison\n");
  breakSink(`the login with PASSWORD was refused ${MARKUP}`);

  const cause = `the login with **** was refused ${MARKUP}; retrying`;
  await expect.poll(health).toEqual({ healthy: false, faults: [{ kind: "sink", name: "warehouse", cause }] });
  expect((await get("/health")).status).toBe(503);
  const top = await command("top");
  expect(top).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("✖ sink warehouse: the login with **** was refused"),
  });
  expect(top.stdout).toMatch(/└─ sink warehouse \(warehouse\) +failing/);
  expect(top.stdout).not.toContain("\x1b");
  const metrics = async () => (await get("/metrics")).json();
  await expect.poll(async () => Number((await metrics())["SINK.warehouse"].RetryCount)).toBeGreaterThan(2);

  mendSink();
  const lines = stopLoad();
  const passed = lines - Math.floor(lines / 10) + 1;
  const drained = { ChannelSize: "0", EventPutSuccessCount: `${passed}`, EventTakeSuccessCount: `${passed}` };
  await expect.poll(metrics).toMatchObject({
    "SOURCE.access": {
      EventReceivedCount: `${lines + 1}`,
      EventFilteredCount: `${lines + 1 - passed}`,
      EventAcceptedCount: `${passed}`,
    },
    "CHANNEL.buffer": drained,
    "CHANNEL.spool": drained,
    "SINK.warehouse": { EventDrainSuccessCount: `${passed - 1}`, EventDeadLetteredCount: "1" },
    "SINK.archive": { EventDrainSuccessCount: `${passed}` },
  });
  await expect.poll(health).toEqual({ healthy: true, faults: [] });
  expect(await (await get("/metrics/prometheus")).text()).toContain(
    `millrace_channel_delivery_latency_seconds_count{kind="channel",component="buffer",type="memory"} ${passed}\n`,
  );
  expect(agent.stderr.match(/sink warehouse.*(refused|recovered)/g)).toHaveLength(2);
  expect(await agent.stop()).toBe(0);
});

test("a sink that hangs is named, with the channel that waits for it and the bytes that are unread", async () => {
  const { health, get, write, append } = await watchedAgent();
  write("hang", "");
  append("GET /catalog/items/1 200\n".repeat(800_000));
  await expect
    .poll(async () => (await health()).faults, { timeout: 40_000, interval: 200 })
    .toEqual([
      { kind: "sink", name: "warehouse", cause: expect.stringMatching(/^a write has taken \d+ s so far$/) },
      {
        kind: "channel",
        name: "buffer",
        cause: expect.stringMatching(/^holds 20000 events .* waiting for sink warehouse$/),
      },
    ]);
  const text = await (await get("/metrics/prometheus")).text();
  expect(text).toMatch(/^millrace_source_unread_bytes\{.*input=".*\/access.log"\} [1-9]\d{6,}$/m);
  expect(text).toMatch(/^millrace_channel_oldest_event_age_seconds\{.*"buffer".*\} [1-9]\d\./m);
});

test("a reload that replaces a source and a sink raises no alarm", async () => {
  const { agent, at, write, health } = await watchedAgent();
  await expect.poll(health).toMatchObject({ healthy: true });
  const config = readFileSync(at("edge.conf"), "utf8");
  write("edge.conf", config.replace("value = shop", "value = depot").replace(/\/out$/m, "/other"));
  agent.child.kill("SIGHUP");
  while (!agent.stderr.includes("reloaded")) expect((await health()).faults).toEqual([]);
  expect(agent.stderr).toContain("restarted source access, sink archive");
});

test("/metrics has every name that Flume's has, with values of the same form", async () => {
  const flume = JSON.parse(readFileSync(join(import.meta.dirname, "fixtures/flume-metrics.json")));
  const { get, health } = await watchedAgent();
  await expect.poll(health).toMatchObject({ healthy: true });
  const response = await get("/metrics");
  expect(response.headers.get("content-type")).toBe("application/json;charset=utf-8");
  const ours = await response.json();
  const formsOf = (values) =>
    Object.fromEntries(Object.entries(values).map(([name, text]) => [name, text.replace(/\d+/g, "0")]));
  const counterparts = {
    "SOURCE.r1": "SOURCE.access",
    "CHANNEL.c1": "CHANNEL.buffer",
    "CHANNEL.fc": "CHANNEL.spool",
    "SINK.k1": "SINK.archive",
  };
  for (const [theirs, own] of Object.entries(counterparts))
    expect(formsOf(ours[own])).toMatchObject(formsOf(flume[theirs]));
  expect([(await get("/metrics", { method: "OPTIONS" })).status, (await get("/other")).status]).toEqual([
    403, 404,
  ]);
});

test("events and config need the token, which only the agent's user can read, and secrets are masked even so", async () => {
  const { agent, at, url, get, link, append } = await watchedAgent();
  append(`poison with ${SECRET}\n`);
  for (const path of ["/api/flow", "/api/dead-letters", "/api/tap?place=source&name=access"]) {
    expect((await get(path)).status).toBe(401);
    expect((await get(path, withToken("#guess"))).status).toBe(401);
  }
  const own = await link();
  expect(agent.stderr).not.toContain(own.split("#")[1]);
  const [state] = readdirSync(at(".local/state/millrace"));
  expect(statSync(at(".local/state/millrace", state, "admin.json")).mode & 0o077).toBe(0);
  await expect
    .poll(async () => (await get("/api/dead-letters", withToken(own))).json())
    .toMatchObject([{ id: "r0", from: "sink warehouse", body: "poison with ****" }]);

  const statusFor = async (headers) => (await respond(`${url}/health`, { headers })).resume().statusCode;
  expect(await statusFor({ host: "rebound.test", "accept-language": "en" })).toBe(403);
  expect(await statusFor({ host: "collector.test" })).toBe(200);
});

test("tap shows events before and after the interceptors, and a reader that stalls holds nothing back", async () => {
  const { url, link, command, append, load, outputBytes } = await watchedAgent();
  const stalled = await respond(`${url}/api/tap?place=sink&name=archive&rate=1000`, withToken(await link()));
  onTestFinished(() => stalled.destroy());
  const wide = `${"x".repeat(20_000)}\n`.repeat(3000);
  append(wide);
  await expect.poll(outputBytes).toBe(wide.length);

  load();
  expect((await command("tap", "sink.archive", "--count", "3")).stdout).toMatch(
    /^(\{site=shop\} \d+ GET \/catalog.*\n){3}$/,
  );
  const { stdout } = await command("tap", "access", "--input", "--json", "--count", "1");
  expect(JSON.parse(stdout)).toEqual({ headers: {}, body: expect.stringContaining("GET") });
  expect(await command("tap", "nothing")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("source.access, channel.buffer"),
  });
});

test("a busy admin port stops no flow, and is served once it is free", async () => {
  const { run, write } = workspace();
  const port = await freePort();
  const squatter = createServer().listen(port, "127.0.0.1");
  const config =
    "a.sources=r\na.channels=c\na.sinks=k\na.sources.r.type=stdin\na.sources.r.channels=c\na.channels.c.type=memory\na.sinks.k.type=logger\na.sinks.k.channel=c";
  const agent = run(["agent", "-f", write("a.conf", config), "--admin", `${port}`]);
  agent.child.stdin.write("hello\n");
  await expect.poll(() => agent.stderr).toMatch(/EADDRINUSE[^]*hello|hello[^]*EADDRINUSE/);
  const top = run(["top"]);
  expect([await top.exited, top.stderr]).toEqual([1, expect.stringContaining("--admin")]);
  squatter.close();
  await expect.poll(() => agent.stderr).toContain(`serving http://127.0.0.1:${port}/`);
  agent.child.stdin.end();
  expect(await agent.exited).toBe(0);
});
