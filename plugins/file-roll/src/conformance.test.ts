import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { checkSink } from "@millrace/testkit";
import { expect, test } from "vitest";
import plugin from "./index.ts";

test("keeps a sink's contract, and repeats nothing", async () => {
  const rules = await checkSink({
    plugin,
    type: "file_roll",
    guarantee: "exactly-once",
    config: ({ directory }) => ({ "sink.directory": `${directory}/out` }),
    delivered: ({ directory }) =>
      readdirSync(`${directory}/out`).map((name) => readFileSync(`${directory}/out/${name}`, "utf8")),
    outage: ({ directory }) => {
      renameSync(`${directory}/out`, `${directory}/away`);
      writeFileSync(`${directory}/out`, "not a directory");
      return () => {
        rmSync(`${directory}/out`);
        renameSync(`${directory}/away`, `${directory}/out`);
      };
    },
  });
  expect(rules).toContain("loses nothing through an outage");
});
