import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { checkSink } from "@millrace/testkit";
import { expect, test } from "vitest";
import plugin from "../index.ts";

test.each([
  ["text in one file", { "hdfs.fileType": "DataStream" }],
  ["files that roll within a batch", { "hdfs.fileType": "DataStream", "hdfs.rollCount": 30 }],
  ["a SequenceFile", {}],
])("keeps a sink's contract with %s, and repeats nothing", { timeout: 60_000 }, async (_, keys) => {
  const rules = await checkSink({
    plugin,
    type: "hdfs",
    guarantee: "exactly-once",
    config: ({ directory }) => {
      mkdirSync(`${directory}/out`);
      return { "hdfs.path": `file://${directory}/out`, ...keys };
    },
    delivered: ({ directory }) => {
      // A file may be renamed while the others are read.
      for (;;) {
        const paths = readdirSync(`${directory}/out`).map((name) => `${directory}/out/${name}`);
        try {
          return paths.sort().map((path) => readFileSync(path, "latin1"));
        } catch (error) {
          if (paths.every(existsSync)) throw error;
        }
      }
    },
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
