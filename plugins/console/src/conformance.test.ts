import { checkAdminPages } from "@millrace/testkit";
import { expect, test } from "vitest";
import plugin from "./index.ts";

test("the console keeps the contract of admin pages", async () => {
  expect(await checkAdminPages({ plugin, type: "console" })).toContain("serves nothing outside itself");
});
