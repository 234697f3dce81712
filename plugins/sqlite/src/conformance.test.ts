import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { checkConnector } from "@millrace/sql-connector/check";
import { expect, onTestFinished, test } from "vitest";
import plugin from "./index.ts";

test("keeps a connector's contract", async () => {
  // The library closes a file only once its statements are collected.
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const collecting = setInterval(() => collect(), 100);
  onTestFinished(() => clearInterval(collecting));
  const rules = await checkConnector({
    plugin,
    type: "sqlite",
    database: ({ directory }) => ({ url: `jdbc:sqlite:${directory}/check.db`, create: true }),
  });
  expect(rules).toContain("shows those that join a snapshot the same rows");
});
