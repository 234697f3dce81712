import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { promisify } from "node:util";
import { checkConfigProvider, checkNodeTree, freePort } from "@millrace/testkit";
import { afterAll, beforeAll, expect, test } from "vitest";
import plugin from "../../plugins/zookeeper/dist/index.js";
import { workspace } from "../binary.ts";
import { startZooKeeper } from "./zookeeper/server.ts";
import { zookeeperCli } from "./zookeeper/service.js";

let zookeeper;
// Sessions last at most 20 ticks, and the client pings after a third of that.
beforeAll(async () => void (zookeeper = await startZooKeeper({ tickTime: 150 })));
afterAll(() => zookeeper?.dispose());

const cli = (...command) => promisify(execFile)("java", zookeeperCli(zookeeper.address, ...command));

/** An agent that runs this logs the word. */
const saying = (word) => `a.sources = r\na.channels = c\na.sinks = k\na.channels.c.type = memory
a.sources.r.type = exec\na.sources.r.command = echo ${word}\na.sources.r.channels = c
a.sinks.k.type = logger\na.sinks.k.channel = c\n`;

function fleet(...flags) {
  const space = workspace();
  async function command(...args) {
    const process = space.run([...args, ...flags]);
    return { code: await process.exited, out: process.stdout, err: process.stderr };
  }
  return {
    ...space,
    command,
    push: async (content) => command("config", "push", "-f", space.write("a.conf", content)),
    start: (host, ...more) => space.run(["agent", "-n", "a", "--state-dir", host, ...flags, ...more]),
  };
}

const expectLogged = (agents, text) =>
  Promise.all(agents.map((agent) => expect.poll(() => agent.stderr).toContain(text)));

test("the provider and the node tree keep their contracts", async () => {
  const config = { servers: `${zookeeper.address}/checked/root`, timeout: 1500 };
  const interrupt = () => (zookeeper.signal("SIGSTOP"), () => void zookeeper.signal("SIGCONT"));
  expect(await checkConfigProvider({ plugin, type: "zookeeper", config, interrupt })).toHaveLength(6);
  await cli("create", "/checked/root/1", '{"port":9092}');
  const node = { path: "/1", text: '{"port":9092}' };
  expect(await checkNodeTree({ plugin, type: "zookeeper", config, node })).toHaveLength(4);
});

test("push and pull validate first, and use the node that Flume would", async () => {
  const { at, command, push } = fleet("-z", `127.0.0.1:${await freePort()},${zookeeper.address}`);
  const pull = (...args) => command("config", "pull", "-n", "a", ...args);
  expect(await push(saying("café"))).toMatchObject({
    code: 0,
    out: expect.stringContaining("to zookeeper:/flume/a"),
  });
  expect((await cli("get", "/flume/a")).stdout).toContain(saying("café"));
  expect(await push(saying("x").replace("memory", "memroy"))).toMatchObject({
    code: 1,
    out: expect.stringContaining("did you mean memory"),
  });
  expect(await push(`${saying("x")}#${"x".repeat(1e6)}`)).toMatchObject({
    code: 1,
    err: expect.stringContaining("at most"),
  });
  expect((await pull("-o", "pulled")).code).toBe(0);
  expect([readFileSync(at("pulled"), "utf8"), statSync(at("pulled")).mode & 0o777]).toEqual([
    saying("café"),
    0o600,
  ]);

  await cli("set", "/flume/a", "a.sources=r");
  expect([(await pull("-o", "bad")).code, existsSync(at("bad"))]).toEqual([1, false]);
  expect(await pull()).toMatchObject({ code: 0, out: "a.sources=r" });
});

test("a config that is pushed with a login is closed to others", async () => {
  const login = ["--conf-user", "ops", "--conf-password", "pass#word"];
  const { command, write } = fleet("-z", zookeeper.address, "-p", "/closed", "-n", "a");
  expect((await command("config", "push", "-f", write("a.conf", saying("x")), ...login)).code).toBe(0);
  expect(await command("config", "pull")).toMatchObject({
    code: 1,
    err: expect.stringContaining("refuses access"),
  });
  expect((await command("validate", ...login)).code).toBe(0);
});

test("agents follow their node through a bad config, an expired session, an outage and a loss of all data", async () => {
  const { at, push, start } = fleet("-z", `${zookeeper.address}/site`, "-p", "/agents");
  const agents = [start("one"), start("two")];
  await expectLogged(agents, "waiting to start");
  await push(saying("first"));
  await expectLogged(agents, "first");
  await push(saying("second"));
  await expectLogged(agents, "second");

  const expiries = () => zookeeper.log.split("Expiring session").length;
  const before = expiries();
  agents[0].child.kill("SIGSTOP");
  await expect.poll(expiries).toBeGreaterThan(before);
  await push(saying("third"));
  agents[0].child.kill("SIGCONT");
  await expectLogged(agents, "third");

  await cli("set", "/site/agents/a", "a.sources=r");
  await expectLogged(agents, "not reloaded: the config has errors");
  expect(await agents[1].stop()).toBe(0);
  agents[1] = start("two");
  await expectLogged([agents[1]], "third");

  await zookeeper.kill();
  await expectLogged(agents, "not watching");
  await agents[1].stop("SIGKILL");
  agents[1] = start("two");
  await expectLogged([agents[1]], "third");
  expect(agents[1].stderr).toContain("starting from the last good config");
  const state = at("two", readdirSync(at("two"))[0]);
  expect([state, `${state}/last-good.properties`].map((path) => statSync(path).mode & 0o777)).toEqual([
    0o700, 0o600,
  ]);

  zookeeper.wipe();
  await zookeeper.start();
  await expectLogged(agents, "there is none");
  await push(saying("fourth"));
  await expectLogged(agents, "fourth");
  expect(await Promise.all(agents.map((agent) => agent.stop()))).toEqual([0, 0]);
});
