import { checkChannel } from "@millrace/testkit";
import { expect, test } from "vitest";
import plugin from "./index.ts";

test("keeps a channel's contract, with small segments in two directories", async () => {
  const rules = await checkChannel({
    plugin,
    type: "file",
    config: ({ directory }) => ({ dataDirs: `${directory}/one,${directory}/two`, maxFileSize: 2000 }),
  });
  expect(rules).toContain("keeps safe events through a crash");
});
