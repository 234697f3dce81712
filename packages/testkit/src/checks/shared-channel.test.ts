import { Batch, Condition, defineChannel, definePlugin, rejectEvents, z } from "@millrace/core";
import { expect, onTestFinished, test } from "vitest";
import { TestAgent } from "../test-agent.ts";
import { checkChannel } from "./channel.ts";

/** A queue that outlives agents. It refuses the body `poison`, and cannot read the body `garbled`. */
function queuePlugin({ acknowledgesEarly = false, neverAcknowledges = false } = {}) {
  const queue = { bodies: [], acknowledged: 0, readers: 0, isDown: false, isSlow: false };
  const grown = new Condition();
  const createWriter = () => ({
    async put(batch) {
      await grown.until(() => !queue.isSlow);
      if (queue.isDown) throw new Error("the queue is down");
      const bodies = Array.from(batch, ({ body }) => String(body));
      if (bodies.includes("poison")) throw rejectEvents("it is poison");
      queue.bodies.push(...bodies);
      grown.notify();
    },
    close() {},
  });
  const createReader = ({ signal, emit, reject }) => {
    const read = async () => {
      let settled = Promise.resolve();
      for (
        let next = queue.acknowledged;
        !signal.aborted;
        await grown.until(() => next < queue.bodies.length, signal)
      ) {
        for (const body of queue.bodies.slice(next)) {
          const [batch, end] = [Batch.from([{ body }]), ++next];
          const done = body === "garbled" ? reject(batch, "it is garbled") : emit(batch);
          settled = Promise.all([settled, acknowledgesEarly || done]).then(() => {
            if (!neverAcknowledges) queue.acknowledged = end;
          });
          settled.catch(() => {});
        }
      }
    };
    return { start: () => void (queue.readers++, read()), close: () => queue.readers-- };
  };
  const limits = { events: 1000, bytes: Infinity, keepAliveMs: 100 };
  const create = () => ({ shared: true, limits, createWriter, createReader });
  const plugin = definePlugin({
    components: [defineChannel({ type: "queue", config: z.object({}), shared: true, create })],
  });
  const config = () => (Object.assign(queue, { bodies: [], acknowledged: 0 }), {});
  return { queue, grown, plugin, type: "queue", config };
}

function agentWith(plugin) {
  const agent = new TestAgent({ plugins: [plugin] });
  onTestFinished(() => agent.dispose());
  return agent;
}

const QUEUE = "a.channels.c.type = queue\n";

test("a sound shared channel passes", async () => {
  expect(await checkChannel(queuePlugin())).toContain("leaves undelivered events to other agents");
});

test.each([
  [{ acknowledgesEarly: true }, "leaves undelivered events to other agents"],
  [{ neverAcknowledges: true }, "repeats nothing after a clean stop"],
])("one that %o breaks a rule", async (flaw, rule) => {
  const { broken } = await checkChannel({ ...queuePlugin(flaw), timeoutMs: 3000 }).catch((error) => error);
  expect(broken.map((each) => each.rule)).toEqual([rule]);
});

test("it is read only while a sink takes from it, and needs none to be valid", async () => {
  const { plugin, queue } = queuePlugin();
  const agent = agentWith(plugin);
  expect((await agent.problems(`${QUEUE}a.sinks =`)).join()).not.toContain("no sink takes");
  await agent.start(`${QUEUE}a.sinks =`);
  await agent.emit(["one"]).safe;
  expect(queue.readers).toBe(0);
  await agent.reload(QUEUE);
  await expect.poll(() => agent.bodies()).toEqual(["one"]);
  expect(agent.status("channel").counters).toMatchObject({
    EventPutSuccessCount: 1,
    EventFetchSuccessCount: 1,
  });
  await agent.reload(`${QUEUE}a.sinks =`);
  await expect.poll(() => queue.readers).toBe(0);
});

test("with no sink, its puts can be tapped, and one that hangs shows in its status", async () => {
  const { plugin, queue, grown } = queuePlugin();
  const agent = agentWith(plugin);
  await agent.start(`${QUEUE}a.sinks =`);
  const tapped = [];
  agent.agent.tap("channel", "c", (batch) => tapped.push(String(batch.body(0))));
  queue.isSlow = true;
  const { safe } = agent.emit(["one"]);
  await expect.poll(() => agent.status("channel").busy?.with).toBe("a put");
  queue.isSlow = false;
  grown.notify();
  await safe;
  expect([tapped, agent.status("channel").busy]).toEqual([["one"], undefined]);
});

test("what it refuses, cannot read or has not stored by the stop becomes dead letters", async () => {
  const { plugin, queue } = queuePlugin();
  const agent = agentWith(plugin);
  await agent.start(QUEUE);
  await agent.emit(["one", "poison", "garbled", "two"]).safe;
  await expect.poll(() => queue.acknowledged).toBe(3);
  queue.isDown = true;
  const { accepted } = agent.emit(["late"]);
  await expect.poll(() => agent.status("channel").state).toBe("failing");
  const [{ lostEvents }] = await Promise.all([agent.stop(), expect(accepted).rejects.toThrow("closed")]);
  expect(lostEvents).toBe(0);
  expect(agent.bodies()).toEqual(["one", "two"]);
  expect((await agent.deadLetters()).map(({ body }) => body).sort()).toEqual(["garbled", "late", "poison"]);
});

test("events saved by a channel of another type follow it into the shared one", async () => {
  const { plugin, queue } = queuePlugin();
  const agent = agentWith(plugin);
  await agent.start("a.sinks =");
  await agent.emit(["saved"]).accepted;
  await agent.stop();
  await agent.start(`${QUEUE}a.sinks =`);
  await expect.poll(() => queue.bodies).toEqual(["saved"]);
});
