import { readdirSync, statSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { cli, expectLogged, fleet, saying } from "../zookeeper/fleet.ts";
import { startZooKeeper } from "../zookeeper/server.ts";

test("agents follow their node through a bad config, an expired session, an outage and a loss of all data", async () => {
  // Sessions last at most 20 ticks, and the client pings after a third of that.
  const zookeeper = await startZooKeeper({ tickTime: 150 });
  onTestFinished(() => zookeeper.dispose());
  const { at, push, start } = fleet("-z", `${zookeeper.address}/site`, "-p", "/agents");
  const agents = [start("one"), start("two")];
  await push(saying("first"));
  await expectLogged(agents, "first");

  const expiries = () => zookeeper.log.split("Expiring session").length;
  const before = expiries();
  agents[0].child.kill("SIGSTOP");
  await expect.poll(expiries).toBeGreaterThan(before);
  await push(saying("second"));
  agents[0].child.kill("SIGCONT");
  await expectLogged(agents, "second");

  await cli(zookeeper, "set", "/site/agents/a", "a.sources=r");
  await expectLogged(agents, "not reloaded: the config has errors");
  expect(await agents[1].stop()).toBe(0);
  agents[1] = start("two");
  await expectLogged([agents[1]], "second");

  await zookeeper.kill();
  await expectLogged(agents, "not watching");
  await agents[1].stop("SIGKILL");
  agents[1] = start("two");
  await expectLogged([agents[1]], "second");
  expect(agents[1].stderr).toContain("starting from the last good config");
  const state = at("two", readdirSync(at("two"))[0]);
  expect([state, `${state}/last-good.properties`].map((path) => statSync(path).mode & 0o777)).toEqual([
    0o700, 0o600,
  ]);

  zookeeper.wipe();
  await zookeeper.start();
  await expectLogged(agents, "there is none");
  await push(saying("third"));
  await expectLogged(agents, "third");
  expect(await Promise.all(agents.map((agent) => agent.stop()))).toEqual([0, 0]);
});
