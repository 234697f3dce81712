import { readLines, writeLines, type LineFile } from "./lines.ts";

/** A file's lines, over and over, with their line ends kept. */
export function* repeatFile(path: string): Generator<string> {
  for (;;) {
    let empty = true;
    for (const line of readLines([path])) {
      empty = false;
      yield line.endsWith("\n") ? line : `${line}\n`;
    }
    if (empty) throw new Error(`The input ${path} holds no lines.`);
  }
}

/** Writes `count` lines, each after a sequence number by which the checker tells what went wrong. */
export function writeInput(path: string, lines: Iterable<string>, count: number): LineFile {
  function* numbered() {
    let sequence = 0;
    for (const line of lines) {
      yield `${sequence} ${line}`;
      if (++sequence === count) return;
    }
  }
  return writeLines(path, numbered());
}

/** Writes what a workload must deliver for this input. */
export function writeExpected(path: string, input: LineFile, expect: (line: string) => string): LineFile {
  function* expected() {
    for (const line of readLines([input.path])) {
      const output = expect(line);
      if (output) yield output;
    }
  }
  return writeLines(path, expected());
}
