import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { discoverPlugins } from "./discovery.ts";
import { Registry } from "./registry.ts";

const folder = mkdtempSync(join(tmpdir(), "plugins-"));
afterAll(() => rmSync(folder, { recursive: true }));

function install(name, types, code, apiVersion = 1) {
  mkdirSync(join(folder, name), { recursive: true });
  const manifest = {
    name,
    version: "1.2.3",
    type: "module",
    exports: { ".": { types: "./x.d.ts", import: "./main.js" } },
  };
  writeFileSync(
    join(folder, name, "package.json"),
    JSON.stringify({ ...manifest, millrace: { apiVersion, provides: { sink: types } } }),
  );
  writeFileSync(join(folder, name, "main.js"), code);
}

install(
  "@acme/good",
  ["good", "com.acme.GoodSink"],
  'export default { components: [{ kind: "sink", type: "good", aliases: ["com.acme.GoodSink"] }] }',
);
install("throws", ["throws"], 'throw new Error("no driver")');
install("future", ["future"], "", 2);
install("shapeless", ["shapeless"], "export default 1");
install("liar", ["promised"], "export default { components: [] }");
install("twin-1", ["twin"], "");
install("twin-2", ["TWIN"], "");
const registry = new Registry({ packages: discoverPlugins([folder, join(folder, "absent")]) });

test("finds a type or class name in any letter case, importing only its own package", async () => {
  expect((await registry.find("sink", "GOOD")).type).toBe("good");
  expect((await registry.find("sink", "com.acme.goodsink")).type).toBe("good");
  expect(await registry.find("source", "good")).toBeUndefined();
});

test.each([
  ["throws", "throws@1.2.3 failed to load: no driver"],
  ["future", "future@1.2.3 is written for plugin API 2"],
  ["shapeless", "shapeless@1.2.3 is not a plugin"],
  ["promised", 'liar lists the sink type "promised" but does not export it'],
  ["twin", /claimed by twin-1 .* and by twin-2/],
])("the package behind %s is named when it cannot be used", async (type, message) => {
  await expect(registry.find("sink", type)).rejects.toThrow(message);
});
