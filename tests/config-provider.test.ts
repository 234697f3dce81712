// A provider that is not ours. ZooKeeper's is tested in services/zookeeper.test.ts.

import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { workspace } from "./binary.ts";

const PROVIDER = `import { readFile, writeFile } from "node:fs/promises";
import { defineConfigProvider, definePlugin, field, unlessMissing, z } from "@millrace/core";
const create = ({ folder }) => ({
  placeOf: (agent) => "folder:" + agent,
  read: (agent) => unlessMissing(readFile(folder + "/" + agent)),
  write: (agent, content) => writeFile(folder + "/" + agent, content),
  async close() {},
});
const config = z.object({ folder: field.path() });
export default definePlugin({ components: [defineConfigProvider({ type: "folder", config, create })] });
`;

/** As Notepad saves it. */
const configWith = (channel) =>
  `\ufeffa.channels = ${channel}\r\na.channels.${channel}.type = memory\r\na.sinks = k\r\na.sinks.k.type = null\r\na.sinks.k.channel = ${channel}\r\n`;

test("a provider that cannot watch is pushed to, polled, and stood in for by the last good config", async () => {
  const { at, write, run } = workspace();
  mkdirSync(at("store"));
  const flags = ["--conf-provider", write("folder.mjs", PROVIDER), "--conf-option", "folder=store"];
  const push = (text, ...more) =>
    run(["config", "push", "-f", write("a.conf", text), ...flags, ...more]).exited;
  const start = () => run(["agent", "-n", "a", "-i", "0.1", "-b", "copies", ...flags]);

  expect(await push(configWith("one"), "--conf-option", "foldr=store")).toBe(1);
  expect(await push(configWith("one"))).toBe(0);
  let agent = start();
  await expect.poll(() => agent.stderr).toContain("is running");
  expect(await push(configWith("two"))).toBe(0);
  await expect.poll(() => agent.stderr).toMatch(/reloaded: .*channel two/);
  expect([await agent.stop(), readFileSync(at("copies/.a.properties"), "utf8")]).toEqual([
    0,
    configWith("two"),
  ]);

  rmSync(at("store/a"));
  agent = start();
  await expect.poll(() => agent.stderr).toMatch(/starting from the last good config[^]*is running/);
  expect(await agent.stop()).toBe(0);
});
