import { TestAgent } from "@millrace/testkit";
import { expect, test } from "vitest";
import plugin from "./index.ts";

test("counts from zero up to totalEvents, through a channel smaller than its batches", async () => {
  const agent = new TestAgent({ plugins: [plugin] });
  await agent.start("a.sources.r.type = seq\na.sources.r.totalEvents = 10000\na.channels.c.capacity = 100");
  await expect.poll(() => agent.bodies().length).toBe(10_000);
  await agent.dispose();
  expect(agent.bodies()).toEqual(Array.from({ length: 10_000 }, (_, index) => String(index)));
});
