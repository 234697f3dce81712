import { definePlugin, defineSink, z } from "@millrace/core";
import { TestAgent } from "@millrace/testkit";
import { afterEach, beforeEach, describe, expect, test } from "vitest";

let agent;
/** For the `flaky` sinks: which are down, and what each attempt to write came to. */
let down;
let writes;

beforeEach(() => {
  [down, writes] = [new Set(), []];
  const flaky = defineSink({
    type: "flaky",
    config: z.object({}),
    create: (_, { name }) => ({
      write(batch) {
        writes.push({
          sink: name,
          bodies: down.has(name) ? undefined : Array.from(batch, ({ body }) => String(body)),
        });
        if (down.has(name)) throw new Error("is down");
      },
    }),
  });
  agent = new TestAgent({ plugins: [definePlugin({ components: [flaky] })] });
});
afterEach(() => agent.dispose());

const prefixed = (prefix, keys) => `${keys.replaceAll(/^(?=.)/gm, prefix)}\n`;

describe("selectors", () => {
  const branch = (name) =>
    `a.channels.${name}.type = test\na.sinks.${name}.type = test\na.sinks.${name}.channel = ${name}\n`;
  const start = (keys) =>
    agent.start(
      `a.channels = x y z\na.sinks = x y z\na.sources.r.channels = x y z\n${["x", "y", "z"].map(branch).join("")}${prefixed("a.sources.r.selector.", keys)}`,
    );
  const states = (...values) =>
    values.map((state, index) => ({ headers: state === undefined ? {} : { state }, body: String(index) }));
  const delivered = () => ["x", "y", "z"].map((sink) => agent.bodies(sink).join(" "));

  test("multiplexing follows mappings, optional channels and the default", async () => {
    await start(
      "type = multiplexing\nheader = state\nmapping.CZ = x\nmapping.US = x,  y\noptional.CZ = x z\noptional.日本 = z\ndefault = y",
    );
    agent.emit(states("CZ", "US", "us", undefined, "", "日本"));
    agent.emit(states("CZ", "CZ"));
    await agent.stop();
    expect(delivered()).toEqual(["0 1 0 1", "1 2 3 4 5", "0 5 0 1"]);
  });

  test("an event with no route is dead-lettered, and the counters balance", async () => {
    await start("type = multiplexing\nheader = state\nmapping.CZ = x");
    await agent.emit(states("CZ", "US", undefined)).safe;
    expect(await agent.deadLetters()).toEqual(
      states("CZ", "US", undefined)
        .slice(1)
        .map((event) => ({ ...event, reason: expect.stringContaining("state header") })),
    );
    expect(agent.status("source").counters).toMatchObject({
      EventReceivedCount: 3,
      EventUnroutedCount: 2,
      EventAcceptedCount: 1,
    });
  });

  test("load_balancing gives each event to one channel, in turn or at random", async () => {
    await start("type = load_balancing");
    agent.emit(["0", "1", "2", "3"]);
    agent.emit(["4"]);
    await agent.stop();
    expect(delivered()).toEqual(["0 3", "1 4", "2"]);

    await start("type = load_balancing\npolicy = RANDOM");
    agent.emit(Array.from({ length: 3000 }, () => "r"));
    await agent.stop();
    expect(agent.bodies()).toHaveLength(3005);
    for (const sink of ["x", "y", "z"]) expect(agent.bodies(sink).length).toBeGreaterThan(700);
  });
});

describe("sink groups", () => {
  const sink = (name) => `a.sinks.${name}.type = flaky\na.sinks.${name}.channel = c\n`;
  const start = (keys) =>
    agent.start(
      `a.sinks = x y z\n${["x", "y", "z"].map(sink).join("")}a.sinkgroups = g\na.sinkgroups.g.sinks = x y z\n${prefixed("a.sinkgroups.g.processor.", keys)}`,
    );
  /** Sends events one at a time, and returns the sinks that delivered them. */
  async function takers(count) {
    const before = writes.length;
    for (let index = 0; index < count; index++) await agent.emit(["event"]).safe;
    return writes
      .slice(before)
      .flatMap((write) => (write.bodies ? write.sink : []))
      .join(" ");
  }

  test("failover uses the highest priority that works, and goes back to a sink that has rested", async () => {
    await start("type = failover\npriority.y = 10\npriority.Z = 5\nmaxpenalty = 50");
    expect(await takers(2)).toBe("y y");
    down.add("y");
    expect(await takers(2)).toBe("z z");
    down.add("z");
    expect(await takers(1)).toBe("x");
    down.clear();
    await expect.poll(() => takers(1)).toBe("y");
  });

  test("a spare that once failed is no longer failing when it has started again and others carry the flow", async () => {
    await start("type = failover\npriority.y = 10\npriority.z = 5\nmaxpenalty = 50");
    down.add("y").add("z");
    expect(await takers(1)).toBe("x");
    down.clear();
    await expect.poll(() => takers(1)).toBe("y");
    const stateOf = (name) => agent.agent.status().find((status) => status.name === name).state;
    expect(stateOf("z")).toBe("failing");
    await expect.poll(async () => (await takers(5), stateOf("z"))).toBe("running");
  });

  test("a sink that failed is not tried again while it rests", async () => {
    await start("type = load_balance\nbackoff = true");
    down.add("y");
    expect(await takers(5)).toBe("x z x z x");
    expect(writes.filter((write) => write.sink === "y")).toHaveLength(1);
  });

  test.each([
    ["round_robin", "x y z x y z"],
    ["org.apache.flume.sink.FixedOrderSelector", "x x x x x x"],
  ])("load_balance with %s picks %s", async (selector, order) => {
    await start(`type = load_balance\nselector = ${selector}`);
    expect(await takers(6)).toBe(order);
  });

  test.each(["round_robin", "random"])(
    "%s shares a backlog out, each event once, with one sink down",
    async (selector) => {
      await start(`type = load_balance\nselector = ${selector}`);
      down.add("z");
      const bodies = Array.from({ length: 9000 }, (_, index) => String(index));
      await agent.emit(bodies).safe;
      const of = (name) => writes.flatMap((write) => (write.sink === name && write.bodies) || []);
      expect([...of("x"), ...of("y")].sort((a, b) => a - b)).toEqual(bodies);
      expect(Math.min(of("x").length, of("y").length)).toBeGreaterThan(1000);
    },
  );

  test("a group of several sinks must say how they share", async () => {
    await expect(start("priority.x = 1")).rejects.toThrow("a.sinkgroups.g.processor.type is required");
  });
});
