// Rewrites all that is derived from the plugins' manifests and schemas. With --check it only names what is stale.
// It reads the built packages.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { findInstalledPlugins } from "../apps/agent/dist/plugin-folders.js";
import { packageFor } from "../apps/agent/dist/plugins/catalogue.js";
import { keyTable } from "../apps/agent/dist/plugins/key-table.js";
import { packagesIn, ROOT } from "./workspace.js";

const isCheck = process.argv.includes("--check");
const registry = findInstalledPlugins();
const plugins = packagesIn("plugins");
const libraries = new Map(packagesIn("packages").map(({ manifest }) => [manifest.name, manifest]));
/** All that `plugins add` knows: the plugins, and the libraries that `avro-client` loads when it runs. */
const addable = [
  ...plugins.map(({ manifest }) => manifest),
  libraries.get("@millrace/client"),
  libraries.get("@millrace/lines"),
];

updateJson("apps/agent/data/catalogue.json", () =>
  Object.fromEntries(
    addable.map((manifest) => [
      manifest.name,
      { provides: manifest.millrace?.provides ?? {}, needs: needsOf(manifest) },
    ]),
  ),
);

updateJson("apps/agent/data/missing-flume-types.json", (missing) =>
  Object.fromEntries(
    Object.entries(missing).map(([kind, types]) => [kind, types.filter((type) => !packageFor(kind, type))]),
  ),
);

updateJson("apps/all/package.json", (all) => {
  const names = ["@millrace/agent", "@millrace/core", "@millrace/sql", ...addable.map(({ name }) => name)];
  return { ...all, dependencies: Object.fromEntries(names.map((name) => [name, "workspace:^"])) };
});

for (const { folder, manifest } of plugins) {
  const components = await registry.componentsOf(manifest.name);
  updateBlock(`${folder}/README.md`, "keys", components.map(keyTable).join("\n\n"));
}

updateBlock("docs/stock.md", "keys", (await registry.builtIn()).map(keyTable).join("\n\n"));

for (const name of ["index.ts", "index.test.ts"]) {
  const code = read(`apps/agent/templates/sink/${name}`);
  updateBlock("docs/write-a-plugin.md", name, `\`\`\`ts\n${code}\`\`\``);
}

function needsOf({ dependencies = {} }) {
  const direct = Object.keys(dependencies).filter((name) => libraries.has(name));
  return [...new Set(direct.flatMap((name) => [name, ...needsOf(libraries.get(name))]))];
}

function read(path) {
  return existsSync(join(ROOT, path)) ? readFileSync(join(ROOT, path), "utf8") : "";
}

/** Compares values, since the formatter has the last word on a JSON file's layout. */
function updateJson(path, derive) {
  const old = JSON.parse(read(path) || "{}");
  const value = derive(old);
  if (!isDeepStrictEqual(old, value)) replace(path, `${JSON.stringify(value, null, 2)}\n`);
}

function updateBlock(path, name, content) {
  const [start, end] = [`<!-- generated: ${name} -->`, `<!-- end: ${name} -->`];
  const old = read(path);
  if (!old) return fail(`${path} is missing`);
  const marked = old.includes(start) || name !== "keys" ? old : `${old}\n## Keys\n\n${start}\n${end}\n`;
  const [from, to] = [marked.indexOf(start), marked.indexOf(end)];
  if (from < 0 || to < from) return fail(`${path} needs the lines ${start} and ${end}`);
  const block = `${start}\n<!-- prettier-ignore-start -->\n\n${content}\n\n<!-- prettier-ignore-end -->\n`;
  const text = marked.slice(0, from) + block + marked.slice(to);
  if (text !== old) replace(path, text);
}

function replace(path, text) {
  if (isCheck) return fail(`${path} is stale; run: npm run generate`);
  writeFileSync(join(ROOT, path), text);
  console.log(`wrote ${path}`);
}

function fail(message) {
  console.error(message);
  process.exitCode = 1;
}
