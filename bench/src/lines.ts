// Lines travel as latin1 strings, one character per byte, so any encoding passes through unchanged.
import { closeSync, openSync, readSync, writeFileSync } from "node:fs";

const CHUNK_BYTES = 1 << 20;

/** Reads the files as one stream. A chunk is valid only until the next is asked for. */
export function* readChunks(paths: string[]): Generator<Buffer> {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  for (const path of paths) {
    const fd = openSync(path, "r");
    try {
      for (let length; (length = readSync(fd, buffer)) > 0;) yield buffer.subarray(0, length);
    } finally {
      closeSync(fd);
    }
  }
}

/** Yields each line with its LF. Only the last may lack one. */
export function* readLines(paths: string[]): Generator<string> {
  let rest = "";
  for (const chunk of readChunks(paths)) {
    const text = chunk.toString("latin1");
    let start = 0;
    for (let end; (end = text.indexOf("\n", start) + 1) > 0; start = end) {
      yield rest + text.slice(start, end);
      rest = "";
    }
    rest += text.slice(start);
  }
  if (rest) yield rest;
}

export interface LineFile {
  path: string;
  lines: number;
  bytes: number;
}

/** Writes lines that carry their own line ends. */
export function writeLines(path: string, lines: Iterable<string>): LineFile {
  const file = { path, lines: 0, bytes: 0 };
  const fd = openSync(path, "w");
  try {
    let pending = "";
    for (const line of lines) {
      file.lines++;
      file.bytes += line.length;
      pending += line;
      if (pending.length < CHUNK_BYTES / 16) continue;
      writeFileSync(fd, pending, "latin1");
      pending = "";
    }
    writeFileSync(fd, pending, "latin1");
  } finally {
    closeSync(fd);
  }
  return file;
}
