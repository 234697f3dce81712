import { closeSync, mkdtempSync, openSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { Writers } from "./writers.ts";

vi.mock("node:fs", async (original) => {
  const fs = await original();
  return { ...fs, readdirSync: vi.fn(fs.readdirSync) };
});
const realReaddir = readdirSync.getMockImplementation();

let directory;
beforeEach(() => {
  directory = mkdtempSync(join(tmpdir(), "writers-"));
  vi.useFakeTimers({ toFake: ["Date"] });
});
afterEach(() => {
  vi.useRealTimers();
  rmSync(directory, { recursive: true });
});

const pass = (ms) => vi.setSystemTime(Date.now() + ms);

function open(name, flags) {
  writeFileSync(join(directory, name), "line\n");
  const descriptor = openSync(join(directory, name), flags);
  onTestFinished(() => closeSync(descriptor));
  return descriptor;
}

/** Has each look see only this process, and then run `meanwhile`. */
function duringLooks(meanwhile) {
  readdirSync.mockImplementation((path) => {
    if (path === "/proc") return [String(process.pid)];
    const names = realReaddir(path);
    meanwhile();
    return names;
  });
}

test("where a look is slow, a backlog of files is not held up by one look after another", async () => {
  const [writers, descriptor] = [new Writers(), open("old", "r")];
  let looks = 0;
  duringLooks(() => (looks++, pass(5000)));
  for (let files = 0; files < 40; files++, pass(1100)) expect(await writers.hold(descriptor, 0)).toBe(false);
  expect(looks).toBe(1);
});

test("a writer that opens its file during a look, and then stalls, is seen", async () => {
  const writers = new Writers();
  let modifiedMs;
  duringLooks(() => {
    pass(100);
    if (modifiedMs === undefined) open("late", "a");
    modifiedMs ??= Date.now();
    pass(400);
  });
  await writers.hold(open("old", "r"), 0);
  pass(2000);
  expect(await writers.hold(open("late", "r"), modifiedMs)).toBe(true);
});
