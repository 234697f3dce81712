import { checkChannel } from "@millrace/testkit";
import { expect, test } from "vitest";
import plugin from "./index.ts";

test("keeps a channel's contract", async () => {
  const rules = await checkChannel({ plugin, type: "memory" });
  expect(rules).toContain("keeps its events through a stop");
});
