import { randomBytes } from "node:crypto";
import { posix } from "node:path";
import { buffer } from "node:stream/consumers";
import { errorCode } from "@millrace/core";
import type { EditableFileSystem, FileWriter } from "@millrace/files";
import type { FileState } from "./file-state.ts";

const SEARCH_BYTES = 64 * 1024;

/**
 * Makes whole a file that was open at a crash or failure, and gives it its final name. It is cut to its committed
 * length, unless what follows may be the only copy: then only a torn last record is cut, which takes knowing the byte
 * that ends one. It is safe to repeat from any point. Resolves to what the user should be told, if anything.
 */
export async function recoverFile(
  files: EditableFileSystem,
  file: FileState,
  terminator: number | undefined,
): Promise<string | undefined> {
  const { path, inode, length, finalPath } = file;
  const repeats = (reason: string) =>
    `${path} was left unfinished and ${reason}; any events past its first ${length} bytes may be repeated`;
  const status = await files.status(path);
  if (inode === undefined) {
    // Nothing is written under a name until it is known to be ours.
    if (status?.length === 0 && !status.isDirectory) await files.delete(path);
    return undefined;
  }
  const isSame = status !== undefined && (status.id ?? "") === inode;
  // Another's file can have the in-use name only once ours has the final one. Until then, a different id means that
  // an earlier attempt had the file system replace it by a copy.
  if (finalPath && !isSame && (!status || (await files.status(finalPath)))) return undefined;
  if (!status || (!isSame && !finalPath) || status.length < length)
    return length > 0 ? repeats("has since been moved or changed") : undefined;
  try {
    return await makeWhole(files, file, terminator);
  } catch (error) {
    // A file with no final name needs nothing more of us.
    if (!finalPath && /^(EACCES|EPERM)$/.test(errorCode(error) ?? ""))
      return repeats("can no longer be written");
    throw error;
  }
}

/** Renames a closed file. It is safe to repeat. */
export async function publishFile(files: EditableFileSystem, { path, finalPath }: FileState): Promise<void> {
  if (!finalPath) return;
  try {
    await files.rename(path, finalPath);
  } catch (error) {
    if (!(await files.status(path))) return;
    if (errorCode(error) !== "EEXIST") throw error;
    // The end of the name tells readers the format, so the mark goes after the file's number.
    await files.rename(
      path,
      finalPath.replace(/\d{13}(?!.*\d{13})|$/s, `$&-${randomBytes(4).toString("hex")}`),
    );
  }
}

async function makeWhole(
  files: EditableFileSystem,
  file: FileState,
  terminator: number | undefined,
): Promise<string | undefined> {
  const { path, length } = file;
  const trailer = Buffer.from(file.trailer ?? "", "hex");
  let kept = length;
  let note: string | undefined;
  if (file.keepsExcess) {
    // Only once a file is settled is its length exact.
    await files.truncate(path, Number.MAX_SAFE_INTEGER);
    const size = (await files.status(path))?.length ?? length;
    if (file.trailer === undefined) kept = await endOfLastRecord(files, file, size, terminator);
    else if (size > length + trailer.length) note = await setExcessAside(files, file);
  }
  if (kept === 0) {
    // If a crash cuts the removal short and a power cut then undoes it, readers must find nothing in the file.
    if (!file.finalPath) await files.truncate(path, 0);
    await files.delete(path);
    return note;
  }
  await files.truncate(path, kept);
  if (trailer.length > 0) await fill(await files.append(path), [trailer]);
  await publishFile(files, file);
  return note;
}

async function endOfLastRecord(
  files: EditableFileSystem,
  { path, length }: FileState,
  size: number,
  terminator: number | undefined,
): Promise<number> {
  if (terminator === undefined) return size;
  for (let end = size; end > length; end -= SEARCH_BYTES) {
    const start = Math.max(length, end - SEARCH_BYTES);
    const found = (await buffer(files.read(path, { start, end }))).lastIndexOf(terminator);
    if (found >= 0) return start + found + 1;
  }
  return length;
}

/** A torn block would stop every reader of the file. Hadoop's readers pass over a name that starts with `_`. */
async function setExcessAside(files: EditableFileSystem, { path, length }: FileState): Promise<string> {
  const aside = posix.join(posix.dirname(path), `_${posix.basename(path)}.uncommitted`);
  await fill(await files.create(aside, { overwrite: true }), files.read(path, { start: length }));
  return `${path} was left unfinished, and its uncommitted events may not come again; the bytes past its first ${length} are kept in ${aside}`;
}

async function fill(writer: FileWriter, parts: AsyncIterable<Uint8Array> | Uint8Array[]): Promise<void> {
  try {
    for await (const part of parts) await writer.write([part]);
    await writer.close();
  } finally {
    await writer.abort();
  }
}
