import { TestAgent } from "@millrace/testkit";
import { expect, test } from "vitest";
import plugin from "./index.ts";

test("discards events and logs its count", async () => {
  const agent = new TestAgent({ plugins: [plugin] });
  await agent.start("a.sinks.k.type = null\na.sinks.k.logEveryNEvents = 3");
  await agent.emit(["a", "b"]).safe;
  await agent.emit(["c", "d"]).safe;
  expect([agent.logs, agent.status("sink").counters.EventDrainSuccessCount]).toEqual([
    ["info sink k: discarded 4 events"],
    4,
  ]);
  await agent.dispose();
});
