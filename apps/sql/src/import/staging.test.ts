import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { LocalFileSystem } from "@millrace/files";
import { expect, onTestFinished, test, vi } from "vitest";
import { log } from "../cli/log.ts";
import { Staging } from "./staging.ts";

vi.spyOn(log, "warn").mockImplementation(() => {});

/** The local disk, on which nothing more changes after so many changes, as if the process had been killed. */
function dyingDisk(changes, isObjectStore) {
  const files = Object.assign(new LocalFileSystem(), { isObjectStore });
  for (const method of ["create", "rename", "delete"]) {
    const real = files[method].bind(files);
    files[method] = (...args) => (changes-- > 0 ? real(...args) : Promise.reject(new Error("killed")));
  }
  return files;
}

test.each([
  { mode: "append", isIncremental: true, expected: ["new 0", "new 1", "old"] },
  { mode: "append", isIncremental: true, isObjectStore: true, expected: ["new 0", "new 1", "old"] },
  { mode: "append", isIncremental: false, expected: ["new 0", "new 1", "old"] },
  { mode: "replace", isIncremental: true, expected: ["new 0", "new 1"] },
  { mode: "replace", isIncremental: false, expected: ["new 0", "new 1"] },
  { mode: "replace", isIncremental: false, isObjectStore: true, expected: ["new 0", "new 1"] },
])("wherever a run is killed, its rerun leaves each row once: %j", async (scenario) => {
  const { mode, isIncremental, isObjectStore = false, expected } = scenario;
  const root = mkdtempSync(join(tmpdir(), "millrace-staging-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (let changes = 0, wasKilled = true; wasKilled; changes++) {
    const path = join(root, `${changes}/out`);
    mkdirSync(path, { recursive: true });
    writeFileSync(join(path, "part-m-00007"), "old");
    let [saved, isReported] = ["1", false];
    const contents = () =>
      readdirSync(path)
        .filter((name) => name.startsWith("part"))
        .map((name) => readFileSync(join(path, name), "utf8"))
        .sort();

    async function run(files) {
      const staging = new Staging({ files, path }, "command");
      const from = await staging.recover(isIncremental ? saved : undefined);
      expect(contents()).not.toEqual([]);
      if (from !== "2" && !(isReported && !isIncremental)) {
        const folder = await staging.begin(mode);
        mkdirSync(folder, { recursive: true });
        for (const part of [0, 1]) writeFileSync(join(folder, `part-m-0000${part}`), `new ${part}`);
        await staging.publish(isIncremental ? { from, to: "2" } : undefined);
      }
      saved = "2";
      await staging.finish();
    }
    wasKilled = await run(dyingDisk(changes, isObjectStore)).then(
      () => false,
      () => true,
    );
    // A plain append counts as done once its journal is gone, which is the last step but one.
    const left = (mode === "append" ? readdirSync(path) : []).filter((name) => name.startsWith("."));
    isReported =
      mode === "append" &&
      saved === "2" &&
      left.every((name) => !readdirSync(join(path, name)).includes("journal.json"));
    await run(dyingDisk(Infinity, isObjectStore));
    expect(contents()).toEqual(expected);
    expect(
      [...readdirSync(path), ...readdirSync(join(path, ".."))].filter((name) => !name.startsWith("part")),
    ).toEqual(["_SUCCESS", "out"]);
  }
});
