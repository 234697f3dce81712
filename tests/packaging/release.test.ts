import { readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { publint } from "publint";
import { expect, inject, test } from "vitest";
import { packagesIn } from "../../scripts/workspace.js";
import { outside } from "./outside.ts";
import { ROOT, run } from "./run.ts";

const { tarballs } = inject("published");

test.each(readdirSync(tarballs))("%s passes publint, and ships its licence and types", async (name) => {
  const tarball = new Uint8Array(readFileSync(join(tarballs, name))).buffer;
  const { messages, pkg } = await publint({ pack: { tarball }, level: "warning" });
  expect(messages).toEqual([]);
  const files = (await run("tar", ["-tzf", name], { cwd: tarballs })).split("\n");
  expect(files).toContain("package/LICENSE");
  const [entry = "dist/index.d.ts"] = Object.values(pkg.bin ?? {}).map(String);
  expect(files).toContain(`package/${entry}`);
  expect(files.filter((file) => /^package\/(src|dist\/.*\.test\.)/.test(file))).toEqual([]);
});

test.each([
  ["@millrace/plugin-taildir", "plugins/taildir"],
  ["@millrace/core", "packages/core"],
])("a minor change to %s releases it alone", async (name, folder) => {
  const user = outside();
  const repository = await user.repository();
  symlinkSync(join(ROOT, "node_modules"), join(repository, "node_modules"));
  for (const pending of user.list("repository/.changeset").filter((file) => file.endsWith(".md")))
    rmSync(join(repository, ".changeset", pending));
  writeFileSync(join(repository, ".changeset/change.md"), `---\n"${name}": minor\n---\n\nAdd a key.\n`);
  await user.run(join(ROOT, "node_modules/.bin/changeset"), ["version"], "repository");

  const versionIn = (each) =>
    JSON.parse(readFileSync(join(repository, each, "package.json"), "utf8")).version;
  const released = packagesIn("apps", "packages", "plugins").filter(
    (each) => versionIn(each.folder) !== each.manifest.version,
  );
  expect(released.map(({ manifest }) => manifest.name)).toEqual([name]);
  expect(readFileSync(join(repository, folder, "CHANGELOG.md"), "utf8")).toContain("Add a key.");
});
