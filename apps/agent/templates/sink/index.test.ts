import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { checkSink } from "@millrace/testkit";
import plugin from "./index.ts";

await test("keeps the rules of a sink", async () => {
  await checkSink({
    plugin,
    type: "my_type",
    config: ({ directory }) => ({ directory }),
    delivered: ({ directory }) =>
      readdirSync(directory)
        .filter((name) => name.endsWith(".jsonl"))
        .map((name) => readFileSync(join(directory, name), "utf8")),
  });
});
