import { execFileSync } from "node:child_process";
import { open } from "node:fs/promises";
import { checkSource } from "@millrace/testkit";
import { expect, test } from "vitest";
import plugin from "./index.ts";

test("keeps a source's contract", async () => {
  let pipe;
  const rules = await checkSource({
    plugin,
    type: "exec",
    // Held open here, the pipe keeps its lines while no command reads it.
    config: async ({ directory, defer }) => {
      execFileSync("mkfifo", [`${directory}/lines`]);
      pipe = await open(`${directory}/lines`, "r+");
      defer(() => pipe.close());
      return { command: `cat ${directory}/lines` };
    },
    send: (texts) => pipe.write(`${texts.join("\n")}\n`),
  });
  expect(rules).toContain("loses nothing through restarts");
});
