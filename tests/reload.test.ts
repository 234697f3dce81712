import { once } from "node:events";
import { existsSync, mkdirSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { definePlugin, defineSink, z } from "@millrace/core";
import { freePort, TestAgent } from "@millrace/testkit";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { workspace } from "./binary.ts";

describe("Agent.reload", () => {
  function testAgent() {
    const dead = defineSink({
      type: "dead",
      config: z.object({}),
      create: () => ({ write: () => Promise.reject(new Error("refused")) }),
    });
    const agent = new TestAgent({ plugins: [definePlugin({ components: [dead] })] });
    onTestFinished(() => agent.dispose());
    return agent;
  }
  const DEAD = "a.sinks.k.type = dead\n";

  test("the last of three quick reloads wins while a sink is retrying, and each caller learns its own result", async () => {
    const agent = testAgent();
    await agent.start(DEAD);
    agent.emit(["queued"]);
    await expect.poll(() => agent.status("sink").state).toBe("failing");
    const plans = await Promise.all(
      [DEAD, `${DEAD}a.sinks.k.note = 1`, ""].map(async (config) => (await agent.load(config)).plan),
    );
    const reports = await Promise.all(plans.map((plan) => agent.agent.reload(plan)));
    expect(reports.map(({ restarted }) => restarted)).toEqual([[], ["sink k"], ["sink k"]]);
    await expect.poll(() => agent.bodies()).toEqual(["queued"]);
  });

  test("a channel with new settings keeps its events and its source", async () => {
    const agent = testAgent();
    await agent.start(`${DEAD}a.channels.c.capacity = 2`);
    agent.emit(["1", "2", "3"]);
    const reloaded = agent.reload("a.channels.c.capacity = 5");
    for (const body of ["4", "5", "6"])
      await new Promise((resolve) => setTimeout(() => resolve(agent.emit([body])), 1));
    expect(await reloaded).toEqual({
      started: [],
      restarted: ["channel c", "sink k"],
      stopped: [],
      lostEvents: 0,
    });
    await expect.poll(() => agent.bodies()).toEqual(["1", "2", "3", "4", "5", "6"]);
    expect(agent.status("channel").counters).toMatchObject({
      ChannelCapacity: 5,
      EventPutSuccessCount: 6,
      EventBacklogAtStartCount: 0,
    });
  });

  test("a source that does not replay is replaced without waiting for a sink that is down", async () => {
    const agent = testAgent();
    await agent.start(DEAD);
    await agent.emit(["queued"]).accepted;
    await expect.poll(() => agent.status("sink").state).toBe("failing");
    // No long timer fires, so a reload that waited for one would never end.
    const { plan } = await agent.load(`${DEAD}a.sources.r.note = 1`);
    const schedule = setTimeout;
    const timers = vi.spyOn(globalThis, "setTimeout");
    onTestFinished(() => timers.mockRestore());
    timers.mockImplementation((run, ms) => schedule(ms >= 1000 ? () => {} : run, ms));
    expect((await agent.agent.reload(plan)).restarted).toEqual(["source r"]);
    timers.mockRestore();
    await agent.reload("");
    await expect.poll(() => agent.bodies()).toEqual(["queued"]);
  });

  test("a channel that is removed reports its events and keeps them", async () => {
    const agent = testAgent();
    await agent.start(DEAD);
    await agent.emit(["kept"]).accepted;
    const renamed =
      "a.channels = d\na.channels.d.type = test\na.sources.r.channels = d\na.sinks.k.channel = d";
    expect(await agent.reload(renamed)).toMatchObject({ started: ["channel d"], stopped: ["channel c"] });
    expect(agent.logs).toContainEqual(
      expect.stringContaining("the channel c is no longer in the config, but holds 1 events"),
    );
    await agent.reload("");
    await expect.poll(() => agent.bodies()).toEqual(["kept"]);
  });
});

const flow = (port, out) => `a.sources = r
a.channels = c
a.sinks = k
a.sources.r.type = netcat
a.sources.r.bind = 127.0.0.1
a.sources.r.port = ${port}
a.sources.r.ack-every-event = false
a.sources.r.channels = c
a.channels.c.type = memory
a.sinks.k.type = file_roll
a.sinks.k.channel = c
a.sinks.k.sink.directory = ${out}
`;

test("under load a half-written config is refused, and a good one restarts only its changed sink", async () => {
  const { write, run, output } = workspace();
  const port = await freePort();
  const agent = run(["agent", "-f", write("a.conf", flow(port, "out")), "--poll-interval", "0.05"]);
  await expect.poll(() => agent.stderr).toContain("is running");
  const socket = connect(port, "127.0.0.1");
  let sent = "";
  let count = 0;
  const sending = setInterval(() => {
    const lines = Array.from({ length: 50 }, () => `${count++}\n`).join("");
    sent += lines;
    socket.write(lines);
  }, 2);
  onTestFinished(() => clearInterval(sending));

  write("a.conf", flow(port, "out").split("a.sinks.k.type")[0]);
  await expect
    .poll(() => agent.stderr)
    .toMatch(/a\.conf:3: a\.sinks lists k, which has no keys.*not reloaded/s);
  write("a.conf", flow(port, "moved"));
  await expect.poll(() => agent.stderr).toContain("reloaded: restarted sink k\n");
  await expect.poll(() => output("moved").length).toBeGreaterThan(0);
  clearInterval(sending);
  await once(socket.end().resume(), "close");
  expect(await agent.stop()).toBe(0);
  expect(String(output("out")) + String(output("moved"))).toBe(sent);
});

test("with --no-reload-conf only SIGHUP reloads", async () => {
  const { write, run } = workspace();
  const port = await freePort();
  const agent = run(["agent", "-f", write("a.conf", flow(port, "out")), "--no-reload-conf", "-i", "0.05"]);
  await expect.poll(() => agent.stderr).toContain("is running");
  write("a.conf", flow(port, "moved"));
  await new Promise((resolve) => setTimeout(resolve, 1000));
  expect(agent.stderr).not.toContain("reloaded");
  agent.child.kill("SIGHUP");
  await expect.poll(() => agent.stderr).toContain("reloaded: restarted sink k");
});

test("a config from a URL overrides the files, is watched, and has a backup for when its server is down", async () => {
  const { write, run } = workspace();
  const port = await freePort();
  let served = "a.sinks.k.sink.directory = remote";
  const server = createServer(({ headers }, response) => {
    response
      .writeHead(headers.authorization === `Basic ${btoa("ann:p@ss word")}` ? 200 : 401, {
        connection: "close",
      })
      .end(served);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `127.0.0.1:${server.address().port}/a.conf?token=hidden`;
  const start = (login) =>
    run([
      "agent",
      "-u",
      `http://${login}@${url}`,
      "-f",
      write("a.conf", flow(port, "")),
      "-b",
      "backup",
      "-i",
      "0.05",
    ]);

  const refused = start("ann:wrong-password");
  expect([await refused.exited, refused.stderr]).toEqual([
    1,
    expect.stringMatching(/a\.conf: the server answered 401 Unauthorized\n$/),
  ]);
  const agent = start("ann:p%40ss%20word");
  await expect.poll(() => agent.stderr).toContain("is running");
  served = "a.sinks.k.sink.directory = other";
  await expect.poll(() => agent.stderr).toContain("reloaded: restarted sink k");
  await agent.stop();
  await once(server.close(), "close");
  const offline = start("ann:p%40ss%20word");
  await expect.poll(() => offline.stderr).toMatch(/backup.*is used.*is running/s);
  expect(refused.stderr + agent.stderr + offline.stderr).not.toMatch(/hidden|wrong-password|p%40ss/);
});

test("a routed source that is replaced while its sink is down repeats nothing", async () => {
  const { at, write, run, output } = workspace();
  const config = (out, more = "") => `a.sources = r
a.channels = c
a.sinks = k
a.sources.r.type = spooldir
a.sources.r.spoolDir = in
a.sources.r.settleTime = 0
a.sources.r.selector.type = multiplexing
a.sources.r.selector.default = c
a.sources.r.channels = c
a.channels.c.type = memory
a.sinks.k.type = file_roll
a.sinks.k.channel = c
a.sinks.k.sink.directory = ${out}
${more}`;
  write("blocker", "");
  mkdirSync(at("in"));
  const spooled = write("in/a", "1\n2\n");
  const agent = run(["agent", "-f", write("a.conf", config("blocker")), "--poll-interval", "0.05"]);
  await expect.poll(() => agent.stderr).toContain("is running");
  write("a.conf", config("blocker", "a.sources.r.basenameHeader = true"));
  await expect.poll(() => agent.stderr).toContain("reloaded");
  write("a.conf", config("out", "a.sources.r.basenameHeader = true"));
  await expect.poll(() => existsSync(spooled)).toBe(false);
  await expect.poll(() => String(output())).toBe("1\n2\n");
});
