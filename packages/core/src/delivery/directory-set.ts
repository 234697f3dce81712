// A log that is spread over several directories has a list of them in each. Without it, a disk that is mounted
// late would look like events that are gone.

import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { replaceFile, unlessMissing } from "@millrace/segment-log";

const LIST_FILE = "millrace-directories.json";

/** The directories, beyond these, that the log has used. Throws if one of them all is not there. */
export async function formerDirectories(directories: readonly string[]): Promise<string[]> {
  const former = new Set<string>();
  for (const directory of directories) {
    const path = join(directory, LIST_FILE);
    const listed = JSON.parse((await unlessMissing(readFile(path, "utf8"))) ?? "[]") as string[];
    // A list that does not name its own place was moved there, with the log.
    for (const other of listed.includes(directory) ? listed : []) {
      if (!existsSync(join(other, LIST_FILE))) {
        throw new Error(
          `${other} held part of this log and is now missing or empty; mount it, or if it is gone for good remove ${path}`,
        );
      }
      if (!directories.includes(other)) former.add(other);
    }
  }
  return [...former];
}

export async function recordDirectories(directories: readonly string[]): Promise<void> {
  const paths = directories.map((directory) => join(directory, LIST_FILE));
  if (paths.length === 1 && !existsSync(paths[0]!)) return;
  const list = JSON.stringify(directories);
  // Each has a list before any names it, so a crash in between leaves none looking absent.
  for (const path of paths) if (!existsSync(path)) await replaceFile(path, "[]");
  for (const path of paths) if ((await readFile(path, "utf8")) !== list) await replaceFile(path, list);
}
