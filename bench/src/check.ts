import { closeSync, openSync, readSync } from "node:fs";
import { crc32 } from "node:zlib";
import { readChunks, readLines, type LineFile } from "./lines.ts";

/**
 * Compares the output files, joined, with the expected file byte for byte. Returns what is wrong, if anything.
 * The output of a run that was `cutOff` may stop anywhere. In `anyOrder`, lines are compared by their checksums.
 */
export function checkOutput(
  expected: LineFile,
  outputs: string[],
  cutOff = false,
  anyOrder = false,
): string | undefined {
  const { same, bytes } = comparePrefix(expected.path, outputs);
  if (same && (cutOff || bytes === expected.bytes)) return undefined;
  const faults = Object.entries(countFaults(expected.path, outputs, cutOff))
    .filter(([fault, count]) => count > 0 && !(anyOrder && fault === "out of order"))
    .map(([fault, count]) => `${count} ${fault}`);
  return faults.join(", ") || (anyOrder ? undefined : "bytes differ");
}

function comparePrefix(expectedPath: string, outputs: string[]): { same: boolean; bytes: number } {
  const fd = openSync(expectedPath, "r");
  try {
    let wanted = Buffer.alloc(0);
    let bytes = 0;
    for (const chunk of readChunks(outputs)) {
      if (wanted.length < chunk.length) wanted = Buffer.allocUnsafe(chunk.length);
      const length = readSync(fd, wanted, 0, chunk.length, bytes);
      if (!chunk.equals(wanted.subarray(0, length))) return { same: false, bytes };
      bytes += length;
    }
    return { same: true, bytes };
  } finally {
    closeSync(fd);
  }
}

/** The first word that is a number: a tag or headers may stand before it. */
const sequenceOf = (line: string) => Number(/(?:^| )(\d+) /.exec(line)?.[1]);

function countFaults(expectedPath: string, outputs: string[], cutOff: boolean) {
  const checksums: number[] = [];
  let missing = 0;
  for (const line of readLines([expectedPath])) {
    checksums[sequenceOf(line)] = crc32(line);
    missing++;
  }

  const seen = new Uint8Array(checksums.length);
  const faults = { repeated: 0, "torn or altered": 0, "out of order": 0 };
  let previous = -1;
  for (const line of readLines(outputs)) {
    if (cutOff && !line.endsWith("\n")) break;
    const sequence = sequenceOf(line);
    if (checksums[sequence] !== crc32(line)) faults["torn or altered"]++;
    else if (seen[sequence]) faults.repeated++;
    else {
      if (sequence < previous) faults["out of order"]++;
      seen[sequence] = 1;
      previous = sequence;
      missing--;
    }
  }
  return { lost: cutOff ? 0 : missing, ...faults };
}
