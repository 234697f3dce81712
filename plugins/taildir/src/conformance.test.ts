import { appendFile } from "node:fs/promises";
import { checkSource } from "@millrace/testkit";
import { expect, test } from "vitest";
import plugin from "./index.ts";

test("keeps a source's contract", async () => {
  const rules = await checkSource({
    plugin,
    type: "taildir",
    config: ({ directory }) => ({
      filegroups: "logs",
      "filegroups.logs": `${directory}/app.log`,
      positionFile: `${directory}/positions.json`,
    }),
    send: (texts, { directory }) => appendFile(`${directory}/app.log`, `${texts.join("\n")}\n`),
  });
  expect(rules).toContain("emits again what was not stored");
});
