import { defineConfigProvider, definePlugin, z } from "@millrace/core";
import { expect, test } from "vitest";
import { checkConfigProvider } from "./config-provider.ts";

/** Checks a provider in memory, with the named flaw. */
function check(flaw) {
  const configs = new Map();
  const watches = new Set();
  let isDown = false;
  const create = () => ({
    placeOf: (agent) => (flaw === "place" ? "memory" : `memory:${agent}`),
    async read(agent) {
      if (isDown && flaw !== "outage") throw new Error("down");
      return isDown ? undefined : configs.get(agent);
    },
    async write(agent, content) {
      configs.set(agent, flaw === "bytes" ? Buffer.from(String(content)) : content);
      for (const onChange of watches) onChange();
      if (flaw === "once") watches.clear();
    },
    watch: (_, onChange) => (watches.add(onChange), onChange()),
    async close() {},
  });
  return checkConfigProvider({
    plugin: definePlugin({
      components: [defineConfigProvider({ type: "memory", config: z.object({}), create })],
    }),
    type: "memory",
    timeoutMs: flaw ? 300 : undefined,
    interrupt: () => ((isDown = true), () => void (isDown = false)),
  });
}

test("a sound provider keeps every rule", async () => {
  expect(await check()).toHaveLength(6);
});

test.each([
  ["place", "two agents have one place"],
  ["bytes", "other bytes"],
  ["once", "not called after a change"],
  ["outage", "said that there is no config"],
])("the flaw %s is found", async (flaw, reason) => {
  await expect(check(flaw)).rejects.toThrow(reason);
});
