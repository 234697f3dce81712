import { definePlugin } from "@millrace/core";
import { checkHttpHandler } from "@millrace/testkit";
import { expect, test } from "vitest";
import { findInstalledPlugins } from "../plugin-folders.ts";

const http = definePlugin({ components: await findInstalledPlugins().componentsOf("@millrace/plugin-http") });

const asLines = (texts) => ({ body: texts.join("\n") });

test.each([
  ["json", (texts) => ({ body: JSON.stringify(texts.map((body) => ({ headers: {}, body }))) })],
  ["ndjson", (texts) => asLines(texts.map((text) => JSON.stringify({ text })))],
  ["lines", asLines],
  ["blob", asLines],
  ["morphline_blob", asLines],
])("the %s HTTP handler passes", async (type, request) => {
  expect(await checkHttpHandler({ plugin: http, type, request })).toHaveLength(3);
});
