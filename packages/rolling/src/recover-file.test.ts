import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { LocalFileSystem } from "@millrace/files";
import { afterEach, beforeEach, expect, test } from "vitest";
import { recoverFile } from "./recover-file.ts";

const CONTENT = "a\nb\nto";
let directory;
beforeEach(() => void (directory = mkdtempSync(join(tmpdir(), "millrace-test-"))));
afterEach(() => rmSync(directory, { recursive: true }));

const at = (name) => join(directory, name);
const contents = () =>
  Object.fromEntries(readdirSync(directory).map((name) => [name, readFileSync(at(name), "utf8")]));

function leftBehind({ renamed, ...state }, content = CONTENT) {
  writeFileSync(at("open"), content);
  const inode = String(statSync(at("open")).ino);
  return { path: at("open"), inode, length: 2, finalPath: renamed && at(renamed), ...state };
}

/** A disk whose nth change takes effect, and then reports a failure. */
function failingAfter(changes) {
  const files = new LocalFileSystem();
  for (const method of ["create", "append", "truncate", "rename", "delete"]) {
    const real = files[method].bind(files);
    files[method] = async (...args) => {
      const result = await real(...args);
      if (changes-- !== 0) return result;
      await result?.abort?.();
      throw new Error("the reply was lost");
    };
  }
  return files;
}

test.each([
  ["cuts all that will come again", {}, { open: "a\n" }],
  ["cuts only a torn line of what will not", { keepsExcess: true }, { open: "a\nb\n" }],
  ["removes a file with nothing committed", { length: 0, renamed: "done" }, {}],
  ["leaves a file that was replaced", { inode: "1" }, { open: CONTENT }],
  ["leaves a file that was shortened", { length: 9 }, { open: CONTENT }],
  ["leaves a file whose name it had only meant to take", { inode: undefined, length: 0 }, { open: CONTENT }],
  ["completes and renames a framed file", { trailer: "2121", renamed: "done" }, { done: "a\n!!" }],
  ["finishes a copy that the file system put in its place", { inode: "1", renamed: "done" }, { done: "a\n" }],
  [
    "keeps what it must cut from a framed file, if that will not come again",
    { trailer: "2121", renamed: "done", keepsExcess: true },
    { done: "a\n!!", "_open.uncommitted": "b\nto" },
  ],
])("recovery %s, wherever an attempt before it failed", async (_, state, expected) => {
  for (let changes = 0; changes < 6; changes++) {
    for (const name of readdirSync(directory)) rmSync(at(name));
    const file = leftBehind(state);
    await recoverFile(failingAfter(changes), file, 0x0a).catch(() => {});
    await recoverFile(new LocalFileSystem(), file, 0x0a);
    expect(contents()).toEqual(expected);
  }
});

test("an empty file whose name it had meant to take is removed", async () => {
  await recoverFile(new LocalFileSystem(), leftBehind({ inode: undefined, length: 0 }, ""), 0x0a);
  expect(contents()).toEqual({});
});

test("once its file is renamed, another's under the old name is left alone", async () => {
  writeFileSync(at("done"), "ours");
  await recoverFile(new LocalFileSystem(), leftBehind({ inode: "1", renamed: "done" }), 0x0a);
  expect(contents()).toEqual({ done: "ours", open: CONTENT });
});

test("a final name that was taken meanwhile is not replaced, and the extension stays", async () => {
  writeFileSync(at("f.1709622489046.bz2"), "another's");
  await recoverFile(new LocalFileSystem(), leftBehind({ renamed: "f.1709622489046.bz2" }), 0x0a);
  expect(Object.entries(contents())).toEqual([
    [expect.stringMatching(/^f\.1709622489046-\w{8}\.bz2$/), "a\n"],
    ["f.1709622489046.bz2", "another's"],
  ]);
});
