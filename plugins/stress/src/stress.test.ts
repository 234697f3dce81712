import { TestAgent } from "@millrace/testkit";
import { afterEach, expect, test } from "vitest";
import plugin from "./index.ts";

let agent;
afterEach(() => agent.dispose());

function start(keys) {
  agent = new TestAgent({ plugins: [plugin] });
  return agent.start(
    `type = org.apache.flume.source.StressSource\n${keys}`.replaceAll(/^/gm, "a.sources.r."),
  );
}

test("emits Flume's bodies up to the lower of its limits", async () => {
  await start("size = 3\nmaxTotalEvents = 20000\nmaxSuccessfulEvents = 9000");
  await expect.poll(() => agent.bodies().length).toBe(9000);
  await agent.stop();
  expect(agent.bodies()).toEqual(Array.from({ length: 9000 }, () => "\x7f\x7f\x7f"));
});

test("does not run ahead of maxEventsPerSecond", async () => {
  const began = performance.now();
  await start("maxEventsPerSecond = 1000");
  await expect.poll(() => agent.bodies().length).toBeGreaterThan(200);
  expect(agent.bodies().length).toBeLessThan(performance.now() - began + 30);
});
