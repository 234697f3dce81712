import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, test } from "vitest";
import { packagesIn } from "../../scripts/workspace.js";
import { MAIN_JOB_PLUGINS, outside } from "./outside.ts";

const WANTED = ["@millrace/agent", ...MAIN_JOB_PLUGINS];
const { tarballs, registry, env } = inject("published");
const BARE_AGENT = ["agent", "core", "segment-log"];

test.each([
  ["npm", "locally", () => []],
  ["npm", "globally", (at) => ["--global", "--prefix", at("global")]],
  ["pnpm", "locally", () => []],
  [
    "pnpm",
    "globally",
    (at) => [
      "--global",
      `--config.global-dir=${at("global")}`,
      `--config.global-bin-dir=${at("global/bin")}`,
    ],
  ],
])("%s installs the agent and three plugins %s, and they run the main job", async (manager, _, flags) => {
  const user = outside();
  await user[manager]("add", ...flags(user.at), ...WANTED);
  expect(await user.plugins()).toEqual(MAIN_JOB_PLUGINS);
  await user.expectMainJob();
});

test("a bare agent names what a config lacks, and adds exactly that", async () => {
  const user = outside();
  await user.npm("install", "@millrace/agent");
  expect(user.list("node_modules/@millrace")).toEqual(BARE_AGENT);
  const installed = Object.keys(JSON.parse(readFileSync(user.at("package-lock.json"), "utf8")).packages);
  expect(installed).toContain("node_modules/commander");
  expect(installed.filter((path) => /tls|forge|pkcs|jks|asn1|avro|avsc|thrift|rpc/.test(path))).toEqual([]);

  await expect(user.millrace("agent", "-f", "main.conf", "-Ddir=.")).rejects.toThrow(
    'no source type "taildir" is installed; install it with: millrace plugins add @millrace/plugin-taildir\n',
  );
  await expect(user.millrace("validate", "-f", "main.conf", "--plugins-path", "my plugins")).rejects.toThrow(
    `millrace plugins add --dir '${user.at("my plugins")}' @millrace/plugin-file-roll\n`,
  );
  await expect(user.millrace("avro-client")).rejects.toThrow(
    "millrace plugins add @millrace/client @millrace/lines\n",
  );
  expect(await user.plugins()).toEqual([]);

  await user.millrace("plugins", "add", "-f", "main.conf", "-Ddir=.");
  expect(await user.plugins()).toEqual(MAIN_JOB_PLUGINS);
  await user.expectMainJob();
  expect(await user.millrace("plugins", "add", "-f", "main.conf", "-Ddir=.")).toBe("nothing to add\n");

  await user.millrace("plugins", "remove", "@millrace/plugin-taildir");
  expect(await user.plugins()).toEqual(MAIN_JOB_PLUGINS.slice(0, 2));
});

test.each([
  ["locally", () => []],
  ["globally", (at) => ["--global", "--prefix", at("global")]],
])("tarballs install %s with a registry that has none of our packages", async (_, flags) => {
  const settings = readFileSync(env.npm_config_userconfig, "utf8").replaceAll(registry, "$&empty/");
  const user = outside({ npm_config_userconfig: outside().write("npmrc", settings) });
  await expect(user.npm("view", "@millrace/core")).rejects.toThrow("404");
  const agent = readdirSync(tarballs).filter((name) =>
    BARE_AGENT.some((each) => name.startsWith(`millrace-${each}-`)),
  );
  await user.npm("install", ...flags(user.at), ...agent.map((name) => join(tarballs, name)));
  await user.millrace("plugins", "add", "-f", "main.conf", "-Ddir=.", "--from", tarballs);
  expect(await user.plugins()).toEqual(MAIN_JOB_PLUGINS);
  await user.expectMainJob();

  await expect(user.millrace("avro-client")).rejects.toThrow("millrace plugins add @millrace/client\n");
  expect(await user.millrace("plugins", "add", "@millrace/client", "@millrace/plugin-avro")).toContain(
    "added @millrace/client\n",
  );
  await user.expectAvroHop();
});

test("the git URL installs millrace and flume-ng with every plugin", async () => {
  const user = outside();
  await user.npm("install", `git+file://${await user.repository()}`);
  const all = packagesIn("plugins").map(({ manifest }) => manifest.name);
  expect(await user.plugins()).toEqual(all);
  for (const name of all) expect(await user.millrace("plugins", "docs", name)).toMatch(/^### /);
  await user.expectMainJob("millrace");
  await user.expectMainJob("flume-ng");
  await user.expectAvroHop();
});

test("no script runs with npm 10 either, which Node 20 comes with", async () => {
  const user = outside();
  await user.npm("install", "@millrace/agent", "npm@10.8.2");
  mkdirSync(user.at("audit"));
  const scripts = { prepare: `touch ${user.at("ran")}`, postinstall: `touch ${user.at("ran")}` };
  const millrace = { apiVersion: 1, provides: { sink: ["audit"] } };
  user.write("audit/package.json", JSON.stringify({ name: "audit", version: "1.0.0", scripts, millrace }));
  expect(await user.millrace("plugins", "add", "./audit")).toBe("added audit@1.0.0\n");
  await expect(user.millrace("plugins", "add", `git+file://${user.at("audit")}`)).rejects.toThrow(
    "use npm 11",
  );
  expect(existsSync(user.at("ran"))).toBe(false);
});
