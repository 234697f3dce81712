import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { sleep } from "@millrace/core";
import { TestAgent } from "@millrace/testkit";
import { afterEach, beforeEach, expect, vi } from "vitest";

export let agent;

/** Gives each test of a file its own `agent`, with a folder for logs. */
export function useAgent(plugin) {
  beforeEach(() => {
    agent = new TestAgent({ plugins: [plugin] });
    mkdirSync(at(""));
    vi.stubEnv("HOME", agent.directory);
  });
  afterEach(() => agent.dispose());
}

export const at = (name) => join(agent.directory, "logs", name);
export const positionFile = () => join(agent.directory, "positions.json");
export const numbered = (from, to, label = "line") =>
  Array.from({ length: to - from }, (_, index) => `${label} ${from + index}`);
export const append = (name, lines) =>
  appendFileSync(at(name), Array.isArray(lines) ? `${lines.join("\n")}\n` : lines);
export const configOf = (pattern, keys = {}) =>
  Object.entries({
    type: "TAILDIR",
    filegroups: "g1",
    "filegroups.g1": at(pattern),
    positionFile: positionFile(),
    ...keys,
  })
    .map(([key, value]) => `a.sources.r.${key} = ${value}\n`)
    .join("");
export const start = (pattern = "app.log", keys = {}) =>
  agent.start(`${configOf(pattern, keys)}a.channels.c.capacity = 100000`);
export const arrived = (lines) =>
  expect
    .poll(() => agent.batches().reduce((sum, { length }) => sum + length, 0))
    .toBeGreaterThanOrEqual(lines.length);

/** Waits for the lines, stops the agent, and checks that nothing else came. */
export async function expectExactly(lines, order = (all) => all) {
  await arrived(lines);
  await sleep(50);
  await agent.stop();
  expect(order(agent.bodies())).toEqual(order(lines));
}
export const anyOrder = (lines) => lines.toSorted();

/** Enough to fill the channel and the source's window, so that the reader is behind while the sink is blocked. */
export const BACKLOG = numbered(0, 130_000, "a line that makes up a backlog, numbered");
export const stalled = () => expect.poll(() => agent.status("channel").counters.ChannelSize).toBe(100_000);
