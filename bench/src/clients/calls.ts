// A file of packed calls, each after its length in eight hex digits.
import { closeSync, openSync, readSync } from "node:fs";
import { readLines, writeLines, type LineFile } from "../lines.ts";
import type { ClientProtocol } from "./protocols.ts";

/** What Flume's own client sends in one call by default. */
const EVENTS_PER_CALL = 100;
const LENGTH_DIGITS = 8;

/** The result counts the lines that were packed. */
export function writeCalls(path: string, input: LineFile, protocol: ClientProtocol): LineFile {
  function* calls() {
    let [bodies, left] = [[] as string[], input.lines];
    for (const line of readLines([input.path])) {
      bodies.push(line.slice(0, -1));
      if (--left > 0 && bodies.length < EVENTS_PER_CALL) continue;
      const call = protocol.pack(bodies);
      yield call.length.toString(16).padStart(LENGTH_DIGITS, "0") + call;
      bodies = [];
    }
  }
  return { ...writeLines(path, calls()), lines: input.lines };
}

export function* readCalls(path: string): Generator<Buffer> {
  const fd = openSync(path, "r");
  const digits = Buffer.alloc(LENGTH_DIGITS);
  while (readSync(fd, digits) > 0) {
    const call = Buffer.allocUnsafe(Number.parseInt(digits.toString(), 16));
    readSync(fd, call);
    yield call;
  }
  closeSync(fd);
}
