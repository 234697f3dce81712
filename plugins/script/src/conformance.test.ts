import { writeFile } from "node:fs/promises";
import { checkInterceptor } from "@millrace/testkit";
import { expect, test } from "vitest";
import plugin from "./index.ts";

const SCRIPT = `export default (event) => {
  const digit = Number(String(event.body).at(-1));
  if (digit === 3) throw new Error("unlucky");
  if (digit === 4) return [event, { headers: {}, body: "added" }];
  return { headers: digit % 2 ? { odd: "true" } : {}, body: event.body };
};`;

test.each(["text", "bytes"])("keeps an interceptor's contract with bodies as %s", async (body) => {
  const rules = await checkInterceptor({
    plugin,
    type: "script",
    config: async ({ directory }) => {
      await writeFile(`${directory}/script.mjs`, SCRIPT);
      return { path: `${directory}/script.mjs`, body };
    },
  });
  expect(rules).toContain("accounts for every event");
});
