import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { generateLines } from "./generator.ts";
import { repeatFile, writeRewritten, writeInput } from "./input.ts";
import { tailThroughMemory } from "./workloads/index.ts";

const dir = mkdtempSync(join(tmpdir(), "bench-input-"));
afterAll(() => rmSync(dir, { recursive: true }));

const generate = (seed) =>
  readFileSync(writeInput(join(dir, "input"), generateLines(seed), 20_000).path, "utf8");

function repeat(content, count) {
  writeFileSync(join(dir, "sample"), content, "latin1");
  return writeInput(join(dir, "input"), repeatFile(join(dir, "sample")), count);
}

test("the seed alone decides the generated lines", () => {
  expect(generate(1) === generate(1)).toBe(true);
  expect(generate(1) === generate(2)).toBe(false);
});

test("generated lines are numbered and varied, and about half hold a level", () => {
  const text = generate(1);
  const lines = text.trimEnd().split("\n");
  expect(lines).toHaveLength(20_000);
  expect(lines.every((line, index) => line.startsWith(`${index} `))).toBe(true);
  expect(new Set(lines.map((line) => line.replace(/^\d+/, ""))).size).toBeGreaterThan(19_900);
  expect(lines.filter((line) => /INFO|WARN|ERROR/.test(line)).length / lines.length).toBeCloseTo(0.5, 1);
  expect(Math.abs(Buffer.byteLength(text) / lines.length - 147)).toBeLessThan(5);
});

test("a given file is repeated as it is, and its CRs are not expected in the output", () => {
  const input = repeat("a\r\n\r\ncaf\xe9", 4);
  const expected = writeRewritten(join(dir, "expected"), input, tailThroughMemory.expect);
  expect(readFileSync(input.path, "latin1")).toBe("0 a\r\n1 \r\n2 caf\xe9\n3 a\r\n");
  expect(readFileSync(expected.path, "latin1")).toBe("0 a\n1 \n2 caf\xe9\n3 a\n");
});

test("an empty file is refused", () => {
  expect(() => repeat("", 1)).toThrow("holds no lines");
});
