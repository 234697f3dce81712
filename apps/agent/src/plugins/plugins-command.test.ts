import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { packagesIn } from "../../../../scripts/workspace.js";
import { workspace } from "../../../../tests/binary.ts";

const ROOT = join(import.meta.dirname, "../../../..");

const SINK = `
import { definePlugin, defineSink, field, z } from "@millrace/core";
const config = z.object({
  host: field.word().meta({ aliases: ["hostname"] }).describe("One | two."),
  separator: field.text().default("\\t"),
  password: field.text().default("hunter2").meta({ secret: true }),
});
export default definePlugin({ components: [defineSink({ type: "audit", config, create: () => ({ write() {} }) })] });
`;

function setUp() {
  const space = workspace();
  return {
    ...space,
    async millrace(...args) {
      const run = space.run(args);
      return { code: await run.exited, stdout: run.stdout, stderr: run.stderr };
    },
    writePlugin(folder, extra = {}) {
      mkdirSync(space.at(folder), { recursive: true });
      const millrace = { apiVersion: 1, provides: { sink: ["audit"] } };
      const manifest = { name: "acme-audit", version: "2.0.0", type: "module", millrace, ...extra };
      writeFileSync(space.at(folder, "package.json"), JSON.stringify(manifest));
      writeFileSync(space.at(folder, "index.js"), SINK);
    },
    writeConfig: (type) =>
      space.write(
        "a.conf",
        `a.channels = c\na.sinks = k\na.channels.c.type = memory\na.sinks.k.channel = c\na.sinks.k.host = h\na.sinks.k.type = ${type}`,
      ),
  };
}

function blocksOf(path, language) {
  const fence = new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms");
  return Array.from(readFileSync(join(ROOT, path), "utf8").matchAll(fence), ([, code]) => code);
}

test("lists installed and built-in types without running a plugin's code", async () => {
  const { millrace, writePlugin, write, at } = setUp();
  writePlugin("more/audit");
  write("more/audit/index.js", "process.exit(3)");
  const { code, stdout } = await millrace("plugins", "list", "--plugins-path", "more");
  const rows = stdout.split("\n").map((line) => line.split(/ {2,}/));
  expect(code).toBe(0);
  expect(rows).toContainEqual(["audit", "sink", "acme-audit", "2.0.0", at("more/audit")]);
  expect(rows).toContainEqual([
    "failover",
    "sink_processor",
    "@millrace/core",
    expect.any(String),
    "built in",
  ]);
});

test("prints a type's keys, for a plugin with no core of its own", async () => {
  const { millrace, writePlugin } = setUp();
  writePlugin("more/audit");
  expect((await millrace("plugins", "docs", "AUDIT", "--plugins-path", "more")).stdout)
    .toBe(`### \`audit\` sink

| Key | Value | Default | Meaning |
| --- | --- | --- | --- |
| \`host\` | text | required | One \\| two. Also called \`hostname\`. |
| \`separator\` | text | \`\\t\` |  |
| \`password\` | text |  |  |
`);
});

test("a plugin gets the agent's core even if it has another", async () => {
  const { millrace, writePlugin, writeConfig, write } = setUp();
  writePlugin("audit");
  writePlugin("audit/node_modules/@millrace/core", { name: "@millrace/core", millrace: undefined });
  write("audit/node_modules/@millrace/core/index.js", 'throw new Error("the wrong core")');
  expect(await millrace("validate", "-f", writeConfig("./audit"))).toMatchObject({ code: 0 });
});

test("adds a plugin with its scripts off, finds it by type and by package, and removes it", async () => {
  const { millrace, writePlugin, writeConfig, at } = setUp();
  const script = `touch ${at("ran")}`;
  writePlugin("audit", {
    scripts: { postinstall: script, prepare: script },
    peerDependencies: { "@millrace/core": "^1.0.0" },
  });
  expect(await millrace("plugins", "add", "./audit")).toMatchObject({
    code: 0,
    stdout: "added acme-audit@2.0.0\n",
  });
  expect(existsSync(at("ran"))).toBe(false);
  expect((await millrace("validate", "-f", writeConfig("acme-audit"))).code).toBe(0);
  expect((await millrace("validate", "-f", writeConfig("audit"))).code).toBe(0);

  expect((await millrace("plugins", "remove", "audit")).stderr).toContain("that holds acme-audit");
  expect((await millrace("plugins", "remove", "acme-audit")).code).toBe(0);
  expect((await millrace("validate", "-f", "a.conf")).stdout).toContain(
    'no sink type "audit" is installed; install the plugin that provides it',
  );
});

test.each(["audit/", "mine/audit", "me@work/own/audit"])(
  "adds %s from the working directory",
  async (folder) => {
    const { run, writePlugin } = setUp();
    writePlugin(folder);
    const add = run(["plugins", "add", folder], { npm_config_git: "false", npm_config_offline: "true" });
    expect(await add.exited).toBe(0);
    expect(add.stdout).toBe("added acme-audit@2.0.0\n");
  },
);

test("the manual's tarballs are all that the agent needs of ours", () => {
  const manifests = packagesIn("apps", "packages").map(({ manifest }) => manifest);
  const needed = new Set(["@millrace/agent"]);
  for (const name of needed) {
    const { dependencies = {} } = manifests.find((manifest) => manifest.name === name);
    for (const each of Object.keys(dependencies)) if (each.startsWith("@millrace/")) needed.add(each);
  }
  const names = Array.from(needed, (name) => basename(name)).sort((a, b) => a.localeCompare(b));
  expect(blocksOf("docs/plugins.md", "sh").join("")).toContain(`millrace-{${names.join(",")}}-*.tgz`);
});

test.each(["ElasticSearch", "org.apache.flume.sink.elasticsearch.ElasticSearchSink"])(
  "says that this release has no %s sink, and installs nothing for it",
  async (type) => {
    const { millrace, writeConfig, at } = setUp();
    const { code, stderr } = await millrace("plugins", "add", "-f", writeConfig(type));
    expect(code).toBe(1);
    expect(stderr).toContain("it is one of Flume's that this release of Millrace does not have");
    expect(readdirSync(at())).toEqual(["a.conf"]);
  },
);

test.each([
  [["add"], "name a package to add"],
  [["add", "@millrace/plugin-null", "--from", "."], "holds no tarball of @millrace/plugin-null"],
  [["remove", "@millrace/plugin-null"], "remove it with whatever put it there"],
  [["docs", "taildir", "--kind", "sink"], 'no sink type "taildir" is installed'],
  [["new", "../up", "--kind", "sink"], "will not do as a package name"],
  [["new", "taken", "--kind", "sink"], "the folder taken is not empty"],
])("plugins %j is refused", async (args, message) => {
  const { millrace, writePlugin } = setUp();
  writePlugin("taken");
  expect(await millrace("plugins", ...args)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(message),
  });
});

test("the manual's plugin in one file runs", async () => {
  const { write, run, output } = setUp();
  write("shout.mjs", blocksOf("docs/write-a-plugin.md", "js")[0]);
  const agent = run([
    "agent",
    "-f",
    write("shout.conf", blocksOf("docs/write-a-plugin.md", "properties")[0]),
  ]);
  agent.child.stdin.end("hello\n");
  expect(await agent.exited).toBe(0);
  expect(String(output())).toBe("HELLO!!!\n");
});

// The check of the generated docs reports a README that is missing.
const DOCUMENTED = readdirSync(join(ROOT, "plugins"))
  .filter((folder) => existsSync(join(ROOT, "plugins", folder, "README.md")))
  // No config names a connector or the console.
  .filter(
    (folder) =>
      !/"(connector|admin_pages)":/.test(readFileSync(join(ROOT, "plugins", folder, "package.json"), "utf8")),
  );

test.each(DOCUMENTED)("the README of %s has a valid example of it", async (folder) => {
  const { millrace, write } = setUp();
  const { provides } = JSON.parse(
    readFileSync(join(ROOT, "plugins", folder, "package.json"), "utf8"),
  ).millrace;
  const [example] = blocksOf(`plugins/${folder}/README.md`, "properties");
  const types = Array.from(example.matchAll(/\.(?:type|serializer|codeC) *= *(\S+)/g), ([, type]) =>
    type.toLowerCase(),
  );
  const isShown = Object.values(provides)
    .flat()
    .some((type) => types.includes(type.toLowerCase()));
  // A provider's example is the config that it would hold.
  expect(isShown || "config_provider" in provides).toBe(true);
  expect((await millrace("validate", "--strict", "-f", write("a.conf", example))).stdout).toMatch(/^valid:/m);
});

test("add remembers its folder of tarballs until it is given another or none", async () => {
  const { millrace, run, writePlugin, at } = setUp();
  writePlugin("audit");
  await millrace("plugins", "add", "./audit", "--from", "gone");
  expect((await millrace("plugins", "add", "@millrace/plugin-null")).stderr).toContain(
    `${at("gone")} does not exist`,
  );
  await millrace("plugins", "add", "./audit", "--from", "audit");
  await millrace("plugins", "add", "@millrace/plugin-null", "--from", "mistyped");
  expect((await millrace("plugins", "add", "@millrace/plugin-null")).stderr).toContain(
    `${at("audit")} holds no tarball`,
  );
  await millrace("plugins", "add", "./audit", "--from", "");
  const add = run(["plugins", "add", "@millrace/plugin-null"], {
    npm_config_offline: "true",
    npm_config_cache: at("cache"),
  });
  await add.exited;
  expect(add.stderr).toContain("npm could not install @millrace/plugin-null");
}, 60_000);

test("a new plugin's next steps add what its example needs", async () => {
  const { stdout } = await setUp().millrace("plugins", "new", "audit", "--kind", "sink");
  expect(stdout).toContain("  millrace plugins add -f example.conf\n  millrace agent");
});
