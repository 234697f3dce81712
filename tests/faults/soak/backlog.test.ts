import { readdirSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { workspace } from "../../binary.ts";
import { configOf, fileRoll } from "../routes.ts";
import { until } from "../until.ts";
import { options } from "./options.ts";
import { resident } from "./resident.ts";

const SMALL_GB = 0.25;
const STARTS = 5;
const HOUR_MS = 3600_000;

/** Fills a file channel behind a dead sink, kills the agent, and measures its starts and then the drain. */
async function measure(gigabytes) {
  const { at, write, run } = workspace();
  const channel = { type: "file", dataDirs: "data", capacity: 2_000_000_000 };
  const deadSink = fileRoll(write("not-a-directory", ""));
  const idle = { type: "taildir", filegroups: "g", "filegroups.g": at("none.log") };
  const stored = () =>
    readdirSync(at("data")).reduce(
      (sum, name) => sum + (statSync(at("data", name), { throwIfNoEntry: false })?.size ?? 0),
      0,
    );
  async function start(source, sink) {
    const began = performance.now();
    const agent = run(["agent", "-f", write("a.conf", configOf(source, [{ channel, sink }]))]);
    expect(await until(() => agent.stderr.includes("is running"))).toBe(true);
    return { agent, ms: Math.round(performance.now() - began), mib: resident(agent.child.pid, "VmHWM") };
  }

  const filler = await start({ type: "exec", command: `yes ${"x".repeat(500)}` }, deadSink);
  expect(await until(() => stored() >= gigabytes * 1e9, 50, HOUR_MS)).toBe(true);
  await filler.agent.stop("SIGKILL");
  const gb = Number((stored() / 1e9).toFixed(2));

  const starts = [];
  while (starts.length < STARTS) {
    starts.push(await start(idle, deadSink));
    await starts.at(-1).agent.stop("SIGKILL");
  }
  const { agent } = await start(idle, { type: "null" });
  expect(await until(() => stored() < 5e6, 100, HOUR_MS)).toBe(true);
  const drainMiB = resident(agent.child.pid, "VmHWM");
  expect(await agent.stop()).toBe(0);
  expect(agent.stderr).not.toMatch(/ERROR|WARN/);
  const times = starts.map(({ ms }) => ms);
  return {
    gb,
    firstStartMs: times[0],
    slowestStartMs: Math.max(...times),
    startMiB: Math.max(...starts.map(({ mib }) => mib)),
    drainMiB,
  };
}

test("start time and memory do not grow with the backlog", async () => {
  const [small, large] = [await measure(SMALL_GB), await measure(options.gigabytes)];
  console.table({ small, large });
  expect(large.slowestStartMs).toBeLessThan(1000);
  expect(large.startMiB).toBeLessThan(1.25 * small.startMiB);
  expect(large.drainMiB).toBeLessThan(1.5 * small.drainMiB);
});
