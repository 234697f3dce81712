import { test } from "node:test";
import { checkSource } from "@millrace/testkit";
import plugin from "./index.ts";

await test("keeps the rules of a source", async () => {
  // Once the source has an input, let `send` write to it: the kit then checks that nothing is lost.
  await checkSource({ plugin, type: "my_type", config: { interval: 10 }, send: null });
});
