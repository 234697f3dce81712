import { mkdirSync, writeFileSync } from "node:fs";
import {
  changeDeadLetters,
  defineInterceptor,
  definePlugin,
  defineSink,
  field,
  rejectEvents,
  sleep,
  z,
} from "@millrace/core";
import { TestAgent } from "@millrace/testkit";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { workspace } from "./binary.ts";

describe("in an agent", () => {
  let agent;
  let written;
  let isPicky;
  let outage;
  const PICKY = "a.sinks.k.type = picky\n";
  const ALL = { rejected: [[0, 1e9]], unrouted: [[0, 1e9]] };
  const isPoison = (batch, row) => isPicky && String(batch.body(row)).startsWith("poison");
  const change = (action, selection = ALL) =>
    changeDeadLetters(agent.stateDirectory, { action, selection }, () => {}, 20_000);
  const deadBodies = async () => (await agent.deadLetters()).map(({ body }) => body);

  beforeEach(() => {
    [written, isPicky, outage] = [[], true, 0];
    const picky = defineSink({
      type: "picky",
      config: z.object({ says: field.choice("nothing", "rows", "rest").default("rows") }),
      create: ({ says }) => ({
        write(batch) {
          if (outage-- > 0) throw new Error("503");
          const rows = [...Array(batch.length).keys()].filter((row) => isPoison(batch, row));
          if (rows.length === 0 || says === "rest")
            written.push(
              ...Array.from(
                batch.filter((row) => !rows.includes(row)),
                ({ body }) => String(body),
              ),
            );
          if (rows.length > 0)
            throw rejectEvents(
              "too sour",
              says === "nothing" ? {} : { rows, othersWritten: says === "rest" },
            );
        },
      }),
    });
    const suffix = defineInterceptor({
      type: "suffix",
      config: z.object({}),
      create: () => ({ intercept: (batch) => batch.withHeader("seen", `${batch.header(0, "seen") ?? ""}+`) }),
    });
    const thrower = defineInterceptor({
      type: "thrower",
      config: z.object({}),
      create: () => ({
        intercept: (batch) => batch.filter((row) => !isPoison(batch, row) || JSON.parse("{")),
      }),
    });
    agent = new TestAgent({ plugins: [definePlugin({ components: [picky, suffix, thrower] })] });
  });
  afterEach(() => agent.dispose());

  test.each(["nothing", "rows", "rest"])(
    "one bad event in a hundred costs only itself, when the sink names %s",
    async (says) => {
      await agent.start(`${PICKY}a.sinks.k.says = ${says}`);
      const bodies = Array.from({ length: 100 }, (_, index) => (index === 50 ? "poison" : String(index)));
      await agent.emit(bodies).safe;
      expect(written).toEqual(bodies.toSpliced(50, 1));
      expect(await agent.deadLetters()).toEqual([{ headers: {}, body: "poison", reason: "too sour" }]);
      expect(agent.status("sink").counters).toMatchObject({
        EventDrainSuccessCount: 99,
        EventDeadLetteredCount: 1,
        EventWriteFail: 0,
      });
    },
  );

  test("an outage dead-letters nothing", async () => {
    outage = 4;
    await agent.start(PICKY);
    await agent.emit(["a", "b"]).safe;
    expect([written, await agent.deadLetters(), agent.status("sink").lastError.message]).toEqual([
      ["a", "b"],
      [],
      "503",
    ]);
  });

  test("a replay delivers them once they are accepted, and keeps them while they are not", async () => {
    await agent.start(PICKY);
    await agent.emit(["poison 0", "poison 1", "poison 2"]).safe;
    expect(await change("replay", { rejected: [[1, 2]], unrouted: [] })).toEqual({
      count: 1,
      isRunning: true,
    });
    expect(await deadBodies()).toEqual(["poison 0", "poison 2", "poison 1"]);
    await agent.stop();

    isPicky = false;
    expect(await change("replay")).toEqual({ count: undefined, isRunning: false });
    await agent.start();
    await expect.poll(deadBodies).toEqual([]);
    expect(written).toEqual(["poison 0", "poison 2", "poison 1"]);
  });

  test("replays that overlap deliver each event once", async () => {
    await agent.start(PICKY);
    await agent.emit(["poison 0", "poison 1", "poison 2"]).safe;
    await agent.stop();
    isPicky = false;
    await change("replay", { rejected: [[1, 2]], unrouted: [] });
    await change("replay");
    await change("replay");
    await agent.start();
    await expect.poll(deadBodies).toEqual([]);
    await agent.stop();
    expect(written.sort()).toEqual(["poison 0", "poison 1", "poison 2"]);
  });

  test("an event on which an interceptor throws is counted, and a replay goes on from that interceptor", async () => {
    await agent.start(
      "a.sources.r.interceptors = s t\na.sources.r.interceptors.s.type = suffix\na.sources.r.interceptors.t.type = thrower",
    );
    await agent.emit(["a", "poison", "b", "c"]).safe;
    expect(await agent.deadLetters()).toEqual([
      { headers: { seen: "+" }, body: "poison", reason: expect.stringMatching(/^interceptor t: .*JSON/) },
    ]);
    expect(agent.status("source").counters).toMatchObject({
      EventReceivedCount: 4,
      InterceptorFail: 1,
      EventDeadLetteredCount: 1,
      EventAcceptedCount: 3,
    });
    isPicky = false;
    await change("replay");
    expect(agent.events()).toEqual(
      ["a", "b", "c", "poison"].map((body) => ({ headers: { seen: "+" }, body })),
    );
  });

  test("at the cap rejected events hold back their flow until a purge", async () => {
    await agent.start(`${PICKY}a.deadLetters.maxBytes = 100000`);
    const big = `poison ${"x".repeat(60_000)}`;
    await agent.emit([big]).safe;
    let isSafe = false;
    const safe = agent.emit([`${big}2`]).safe.then(() => (isSafe = true));
    await expect.poll(() => agent.status("store").state).toBe("full");
    await sleep(50);
    expect(isSafe).toBe(false);
    expect((await change("purge")).count).toBe(1);
    await safe;
    expect(await deadBodies()).toEqual([`${big}2`]);
  });

  test("at the cap unrouted events give way, oldest first, and are counted", async () => {
    await agent.start(
      `${PICKY}a.deadLetters.maxBytes = 100000\na.sources.r.selector.type = multiplexing\na.sources.r.selector.header = to\na.sources.r.selector.mapping.k = c`,
    );
    await agent.emit([{ headers: { to: "k" }, body: "poison" }]).safe;
    const bodies = Array.from({ length: 40 }, (_, index) => String(index).padEnd(10_000));
    for (const body of bodies) await agent.emit([body]).safe;
    const { Bytes, EventUnroutedDiscardedCount } = agent.status("store").counters;
    expect(Bytes).toBeLessThanOrEqual(100_000);
    expect(EventUnroutedDiscardedCount).toBeLessThan(35);
    expect(await deadBodies()).toEqual(["poison", ...bodies.slice(EventUnroutedDiscardedCount)]);
  });
});

test("the commands list, show, replay and purge, beside a running agent or without one", async () => {
  const { at, write, run, output } = workspace();
  mkdirSync(at("in"));
  writeFileSync(at("in/app.log"), Buffer.from("one\n\xff\nthree\nfour\n", "latin1"));
  const config = `a.sources = r\na.channels = c\na.sinks = k\na.sources.r.type = taildir\na.sources.r.filegroups = g\na.sources.r.filegroups.g = in/app.log
a.sources.r.channels = c\na.sources.r.selector.type = multiplexing\na.channels.c.type = memory\na.sinks.k.type = file_roll\na.sinks.k.channel = c\na.sinks.k.sink.directory = out\n`;
  async function command(...args) {
    const process = run(["dead-letters", ...args, "-f", "a.conf"]);
    return [await process.exited, process.stdout + process.stderr];
  }
  const agent = run(["agent", "-f", write("a.conf", config)]);
  await expect.poll(() => agent.stderr).toContain("going to the dead letters");
  await expect
    .poll(() => command("list"))
    .toEqual([0, expect.stringMatching(/^IDS.*\nu0-3\t4\t\S+\tsource r\tno channel is mapped.*\n$/)]);
  const shown = (await command("show", "u0-1"))[1]
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(shown).toMatchObject([
    { id: "u0", from: "source r", body: "one" },
    { id: "u1", bodyBase64: "/w==" },
  ]);

  write("a.conf", `${config}a.sources.r.selector.default = c\n`);
  agent.child.kill("SIGHUP");
  await expect.poll(() => agent.stderr).toContain("reloaded: restarted source r");
  expect(await command("replay", "u0", "u2")).toEqual([0, "replayed 2 events\n"]);
  expect([await agent.stop(), String(output())]).toEqual([0, "one\nthree\n"]);

  expect(await command("purge")).toEqual([1, "millrace: name the events to purge, or give --all\n"]);
  expect(await command("show", "u0")).toEqual([1, "millrace: there is no such event\n"]);
  expect(await command("purge", "--all")).toEqual([0, "purged 2 events\n"]);
  expect(await command("list")).toEqual([0, "there are no dead letters\n"]);
});
