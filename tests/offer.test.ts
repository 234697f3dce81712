import { Batch, definePlugin, defineSink, defineSource, z } from "@millrace/core";
import { TestAgent } from "@millrace/testkit";
import { afterEach, beforeEach, expect, test } from "vitest";

let agent;
let offer;
let sent;
let isDown;
beforeEach(() => {
  [sent, isDown] = [[], false];
  const config = z.object({});
  const receiver = defineSource({
    type: "receiver",
    config,
    create: (_, context) => ({
      start: () =>
        void (offer = (bodies, sequence) =>
          context.offer(Batch.from(bodies.map((body) => ({ body }))), sequence)),
    }),
  });
  const sender = defineSink({
    type: "sender",
    config,
    create: () => ({
      write(batch, _, sequence) {
        sent.push({ ...sequence, length: batch.length });
        if (isDown) throw new Error("no answer");
      },
    }),
  });
  agent = new TestAgent({ plugins: [definePlugin({ components: [receiver, sender] })] });
});
afterEach(() => agent.dispose());

const RECEIVER = "a.sources.r.type = receiver\n";

test("an offer is taken whole once there is room, or refused whole after keep-alive, and order holds", async () => {
  agent.block();
  await agent.start(`${RECEIVER}a.channels.c.capacity = 3`);
  expect(await offer(["1", "2"])).toBeDefined();
  expect(await offer(["x", "x"])).toBeUndefined();
  expect(agent.status("source").counters).toMatchObject({ EventReceivedCount: 2, ChannelWriteFail: 1 });
  const offers = [offer(["3", "4"]), offer(["5"]), offer(["6", "7", "8", "9"])];
  agent.unblock();
  for (const receipt of await Promise.all(offers)) await receipt.safe;
  expect(agent.bodies().join("")).toBe("123456789");
});

test("a batch above the capacity is accepted whole at once, though the sink is down", async () => {
  agent.block();
  await agent.start(`${RECEIVER}a.channels.c.capacity = 2`);
  await (
    await offer(["1", "2", "3", "4", "5"])
  ).accepted;
  expect(agent.status("channel").counters.ChannelSize).toBe(5);
});

test("what a sender numbers is taken once, across a restart of the receiver", async () => {
  await agent.start(RECEIVER);
  await offer(["0", "1"], { id: "s", first: 0, floor: 0 });
  await offer(["1", "2"], { id: "s", first: 1, floor: 1 });
  await agent.stop();
  await agent.start();
  await offer(["0", "1", "2", "3"], { id: "s", first: 0, floor: 0 });
  await offer(["other"], { id: "t", first: 0, floor: 0 });
  await agent.stop();
  expect(agent.bodies()).toEqual(["0", "1", "2", "3", "other"]);
});

test("an event keeps its number through retries and restarts, and a later run's events have another id", async () => {
  isDown = true;
  await agent.start("a.sinks.k.type = sender");
  agent.emit(["a", "b"]);
  await expect.poll(() => sent.length).toBeGreaterThan(1);
  await agent.stop();
  isDown = false;
  await agent.start();
  await agent.emit(["c"]).safe;
  const last = sent.pop();
  expect(new Set(sent.map((sequence) => JSON.stringify(sequence))).size).toBe(1);
  expect(last).toMatchObject({ first: 2, length: 1 });
  expect(last.id).not.toBe(sent[0].id);
});
