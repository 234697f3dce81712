import { checkSink } from "@millrace/testkit";
import { expect, test } from "vitest";
import plugin from "./index.ts";

test("keeps a sink's contract", async () => {
  const rules = await checkSink({ plugin, type: "null", delivered: null });
  expect(rules).toContain("closes at any time");
});
