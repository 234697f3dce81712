import { checkSource } from "@millrace/testkit";
import { expect, test } from "vitest";
import plugin from "./index.ts";

test("keeps a source's contract", async () => {
  const rules = await checkSource({ plugin, type: "seq", config: { totalEvents: 100 }, send: null });
  expect(rules).toContain("emits only between start and stop");
});
