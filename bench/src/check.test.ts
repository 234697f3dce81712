import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { checkOutput } from "./check.ts";
import { generateLines } from "./generator.ts";
import { writeInput } from "./input.ts";
import { readLines, writeLines } from "./lines.ts";

const dir = mkdtempSync(join(tmpdir(), "bench-check-"));
afterAll(() => rmSync(dir, { recursive: true }));

// Longer than one read, with the faults placed in the second.
const expected = writeInput(join(dir, "expected"), generateLines(1), 10_000);
const lines = [...readLines([expected.path])];
const at = 9000;
const output = (content, name = "output") => writeLines(join(dir, name), content).path;

test("accepts exact output, also when it is split over files", () => {
  expect(checkOutput(expected, [output(lines)])).toBeUndefined();
  expect(checkOutput(expected, [output(lines.slice(0, 7), "first"), output(lines.slice(7))])).toBeUndefined();
});

test.each([
  ["a lost line", lines.toSpliced(at, 1), "1 lost"],
  ["a lost last line", lines.slice(0, -1), "1 lost"],
  ["no output", [], "10000 lost"],
  ["a repeated line", lines.toSpliced(at, 0, lines[at]), "1 repeated"],
  ["a repeat after the end", [...lines, lines[0]], "1 repeated"],
  ["a torn line", lines.with(at, `${lines[at].slice(0, 20)}\n`), "1 lost, 1 torn or altered"],
  ["a missing last line end", lines.with(-1, lines.at(-1).slice(0, -1)), "1 lost, 1 torn or altered"],
  ["a changed byte", lines.with(at, lines[at].replace(" ", "_")), "1 lost, 1 torn or altered"],
  ["swapped lines", lines.toSpliced(at, 2, lines[at + 1], lines[at]), "1 out of order"],
])("catches %s", (_name, content, fault) => {
  expect(checkOutput(expected, [output(content)])).toBe(fault);
});

test("a run that was cut off may stop early but may not skip", () => {
  expect(checkOutput(expected, [output([...lines.slice(0, at), "90"])], true)).toBeUndefined();
  expect(checkOutput(expected, [output(lines.slice(1, at))], true)).toBe("bytes differ");
});

test("where any order will do, lost, repeated and altered lines still count", () => {
  const check = (content) => checkOutput(expected, [output(content.toReversed())], false, true);
  expect(check(lines)).toBeUndefined();
  expect(check(lines.with(at, lines[0]))).toBe("1 lost, 1 repeated");
  expect(check(lines.with(at, `${at} other\n`))).toBe("1 lost, 1 torn or altered");
});
