import { open, rm, stat, type FileHandle } from "node:fs/promises";
import { dirname } from "node:path";
import { errorCode, syncDirectory, unlessMissing } from "@millrace/core";
import type { FileState } from "./output-file.ts";

const SEARCH_BYTES = 64 * 1024;

/**
 * Tidies a file that was open at a crash or failure. If what follows its committed length will come again,
 * all of that is cut. Otherwise only a torn last record is, which takes knowing the byte that ends one.
 * Returns what kept it from doing so, if the file is no longer ours to change.
 */
export async function recoverFile(
  { path, inode, length }: FileState,
  willReplay: boolean,
  terminator: number | undefined,
): Promise<string | undefined> {
  const stats = await unlessMissing(stat(path, { bigint: true }));
  const size = Number(stats?.size);
  if (!stats || String(stats.ino) !== inode || size < length)
    return length > 0 ? "has since been moved or changed" : undefined;
  if (size === length && size > 0) return undefined;
  let file: FileHandle;
  try {
    file = await open(path, "r+");
  } catch (error) {
    if (errorCode(error) === "EACCES" || errorCode(error) === "EPERM") return "can no longer be written";
    throw error;
  }
  try {
    const kept = willReplay
      ? length
      : terminator === undefined
        ? size
        : await endOfLastRecord(file, length, size, terminator);
    if (kept < size) await file.truncate(kept);
    await file.datasync();
    if (kept === 0) await rm(path);
    await syncDirectory(dirname(path));
    return undefined;
  } finally {
    await file.close();
  }
}

async function endOfLastRecord(
  file: FileHandle,
  from: number,
  size: number,
  terminator: number,
): Promise<number> {
  for (let end = size; end > from; end -= SEARCH_BYTES) {
    const start = Math.max(from, end - SEARCH_BYTES);
    const { buffer } = await file.read(Buffer.alloc(end - start), 0, end - start, start);
    const found = buffer.lastIndexOf(terminator);
    if (found >= 0) return start + found + 1;
  }
  return from;
}
