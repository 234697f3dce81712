import { definePlugin, z } from "@millrace/core";
import { expect, test } from "vitest";
import { checkHBaseSerializer } from "./check.ts";
import plugin, { defineHBaseSerializer } from "./index.ts";

test.each([
  { type: "simple" },
  { type: "simple", config: { suffix: "timestamp" } },
  { type: "regex" },
  { type: "json", event: (text) => ({ body: JSON.stringify({ text }) }) },
])("keeps the rules of an HBase serializer: %j", async (options) => {
  expect(await checkHBaseSerializer({ plugin, ...options })).toContain("stores each event, in order");
});

test.each([
  [(body) => ({ key: String(Math.random()), cells: [["c", body]] }), "a second try gave other rows"],
  [(body) => ({ key: body, cells: [["c", body]] }), "put to the same row"],
  [() => ({ key: "k", cells: [["c", "other"]] }), "were lost"],
])("the check finds a faulty serializer (%#)", async (putOf, message) => {
  const faulty = defineHBaseSerializer({
    type: "faulty",
    config: z.object({}),
    create: () => ({
      hasUniqueKeys: true,
      serialize: (batch) => Array.from(batch, ({ body }) => ({ puts: [putOf(body)] })),
    }),
  });
  const options = { plugin: definePlugin({ components: [faulty] }), type: "faulty" };
  await expect(checkHBaseSerializer(options)).rejects.toThrow(message);
});
