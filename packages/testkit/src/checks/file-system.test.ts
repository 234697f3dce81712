import { rename } from "node:fs/promises";
import { definePlugin, z } from "@millrace/core";
import { defineFileSystem, LocalFileSystem } from "@millrace/files";
import { expect, it } from "vitest";
import { checkFileSystem } from "./file-system.ts";

function check(changes = {}) {
  const create = () => Object.assign(new LocalFileSystem(), changes);
  const components = [defineFileSystem({ type: "disk", config: z.object({}), create })];
  return checkFileSystem({ plugin: definePlugin({ components }), type: "disk" });
}

it("passes the local disk", async () => {
  expect(await check()).toContain("cuts an abandoned file, and appends to it");
});

it("names the rules that a careless file system breaks", async () => {
  await expect(check({ rename, truncate: async () => {} })).rejects.toMatchObject({
    broken: [
      { rule: "cuts an abandoned file, and appends to it" },
      { rule: "renames files and directories, and never over another" },
    ],
  });
});
