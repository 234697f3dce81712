import { readLines, writeLines, type LineFile } from "./lines.ts";
import type { Rewrite } from "./workloads/workload.ts";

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

/** Writes the input as a workload presents it, or as it must deliver it. */
export function writeRewritten(path: string, input: LineFile, rewrite: Rewrite): LineFile {
  function* rewritten() {
    for (const line of readLines([input.path])) {
      const output = rewrite(line);
      if (output) yield output;
    }
  }
  return writeLines(path, rewritten());
}
