import { chmodSync, mkdirSync } from "node:fs";
import { afterEach, expect, test, vi } from "vitest";
import { workspace } from "../../../tests/binary.ts";
import { defaultPluginFolder, foldersBeside } from "./plugin-folders.ts";

afterEach(() => void vi.unstubAllEnvs());

test.each([
  ["/data", "/home/me", "/data/millrace/plugins"],
  ["data", "/home/me", "/home/me/.local/share/millrace/plugins"],
  ["", "", "/.local/share/millrace/plugins"],
])("with XDG_DATA_HOME %j and HOME %j, plugins are in %s", (data, home, folder) => {
  vi.stubEnv("XDG_DATA_HOME", data);
  vi.stubEnv("HOME", home);
  expect(defaultPluginFolder()).toBe(folder);
});

test("a folder that anyone may write to gives plugins only if the agent is installed in it", () => {
  const { at } = workspace();
  const agent = at("shared/project/node_modules/@millrace/agent");
  mkdirSync(agent, { recursive: true });
  for (const folder of ["shared", "shared/project"]) chmodSync(at(folder), 0o1777);
  chmodSync(at(), 0o755);
  const folders = foldersBeside(agent);
  expect(folders).toContain(at("shared/project/node_modules"));
  expect(folders).not.toContain(at("shared/node_modules"));
  expect(folders).toContain(at("node_modules"));
});
