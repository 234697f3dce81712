import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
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

function exporting(...types) {
  const components = types.map(
    (type) =>
      `{ kind: "sink", type: "${type}", aliases: ["com.acme.${type}Sink"], config: { shape: {} }, create() {} }`,
  );
  return `export default { components: [${components.join()}] }`;
}

install("@acme/good", ["good", "com.acme.GoodSink"], exporting("good"));
install("pair", ["left", "right"], exporting("left", "right"));
install("hollow", ["hollow"], 'export default { components: [{ kind: "sink", type: "hollow" }] }');
install("sloppy", "bare", exporting("bare"));
install("throws", ["throws"], 'throw new Error("no driver")');
install("future", ["future"], "", 2);
install("shapeless", ["shapeless"], "export default 1");
install("liar", ["promised"], "export default { components: [] }");
install("twin-1", ["twin"], exporting("twin"));
install("twin-2", ["TWIN"], "");
const configFile = join(folder, "agent.conf");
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
  ["hollow", "hollow@1.2.3 has a component that lacks"],
  ["pair", "choose a sink of pair: pair:left or pair:right"],
  ["pair:middle", "choose a sink of pair: pair:left or pair:right"],
  ["./nowhere", `there is no plugin at ${join(folder, "nowhere")}`],
  ["./@acme", 'is not a plugin: it needs a package.json that is valid JSON and has a "millrace" field'],
  ["./throws/main.js", "throws/main.js failed to load: no driver"],
  ["twin", /claimed by twin-1 .* and by twin-2/],
])("the package behind %s is named when it cannot be used", async (type, message) => {
  await expect(registry.find("sink", type, configFile)).rejects.toThrow(message);
});

test.each([
  ["@acme/good", "good"],
  ["pair:RIGHT", "right"],
  ["twin-1:twin", "twin"],
  ["bare", "bare"],
  ["./@acme/good", "good"],
  ["./pair/main.js:left", "left"],
  [join(folder, "@acme/good/main.js"), "good"],
])("%s names the type %s", async (written, type) => {
  expect((await registry.find("sink", written, configFile)).type).toBe(type);
});

test("says when a package has nothing of the kind", async () => {
  await expect(registry.find("source", "pair")).rejects.toThrow("pair has no source");
});

test("refuses a relative path in a config from a URL", async () => {
  await expect(registry.find("sink", "./pair", "http://127.0.0.1/a.conf")).rejects.toThrow("absolute path");
});

test("finds a package that was installed after it was made", async () => {
  const scanning = new Registry({ packages: () => discoverPlugins([folder]) });
  install("late", ["later"], exporting("later"));
  expect((await scanning.find("sink", "later")).type).toBe("later");
});

test("reads a manifest that starts with a byte-order mark", () => {
  install("marked", ["marked"], "");
  const path = join(folder, "marked/package.json");
  writeFileSync(path, `\uFEFF${readFileSync(path, "utf8")}`);
  expect(discoverPlugins([folder]).map(({ name }) => name)).toContain("marked");
});
