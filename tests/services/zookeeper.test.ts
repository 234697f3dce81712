import { existsSync, readFileSync, statSync } from "node:fs";
import { checkConfigProvider, checkNodeTree, freePort } from "@millrace/testkit";
import { afterAll, beforeAll, expect, test } from "vitest";
import plugin from "../../plugins/zookeeper/dist/index.js";
import { cli, expectLogged, fleet, saying } from "./zookeeper/fleet.ts";
import { startZooKeeper } from "./zookeeper/server.ts";

let zookeeper;
// Sessions last at most 20 ticks, and the client pings after a third of that.
beforeAll(async () => void (zookeeper = await startZooKeeper({ tickTime: 150 })));
afterAll(() => zookeeper?.dispose());

test("the provider and the node tree keep their contracts", async () => {
  const config = { servers: `${zookeeper.address}/checked/root`, timeout: 1500 };
  const interrupt = () => (zookeeper.signal("SIGSTOP"), () => void zookeeper.signal("SIGCONT"));
  expect(await checkConfigProvider({ plugin, type: "zookeeper", config, interrupt })).toHaveLength(6);
  await cli(zookeeper, "create", "/checked/root/1", '{"port":9092}');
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
  expect((await cli(zookeeper, "get", "/flume/a")).stdout).toContain(saying("café"));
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

  await cli(zookeeper, "set", "/flume/a", "a.sources=r");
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

test("agents wait for their node, and one change reloads them all", async () => {
  const { push, start } = fleet("-z", `${zookeeper.address}/site`, "-p", "/agents");
  const agents = [start("one"), start("two")];
  await expectLogged(agents, "waiting to start");
  await push(saying("first"));
  await expectLogged(agents, "first");
  await push(saying("second"));
  await expectLogged(agents, "second");
});
