import { test } from "node:test";
import { checkChannel } from "@millrace/testkit";
import plugin from "./index.ts";

await test("keeps the rules of a channel", async () => {
  await checkChannel({ plugin, type: "my_type" });
});
