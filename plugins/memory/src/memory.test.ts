import { TestAgent } from "@millrace/testkit";
import { afterEach, expect, test } from "vitest";
import plugin from "./index.ts";

let agent;
afterEach(() => agent.dispose());

test.each([
  ["capacity = 3", 3],
  ["byteCapacity = 100", 8],
  ["byteCapacity = 100\nbyteCapacityBufferPercentage = 50", 5],
  ["byteCapacity = 0\ncapacity = 15", 15],
])("with %j it holds %i events, pushes back, and drops none", async (keys, held) => {
  agent = new TestAgent({ plugins: [plugin] });
  agent.block();
  await agent.start(
    `type = memory\nkeep-alive = 0\ntransactionCapacity = 1\n${keys}`.replaceAll(/^/gm, "a.channels.c."),
  );
  const bodies = Array.from({ length: 20 }, (_, index) => String(index).padStart(10));
  let isAccepted = false;
  const receipt = agent.emit(bodies);
  void receipt.accepted.then(() => (isAccepted = true));
  await expect
    .poll(() => agent.status("channel"))
    .toMatchObject({ state: "full", counters: { ChannelSize: held } });
  expect(isAccepted).toBe(false);
  agent.unblock();
  await receipt.safe;
  expect(agent.bodies()).toEqual(bodies);
});
