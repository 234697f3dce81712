import { mkdir, open, rename, type FileHandle } from "node:fs/promises";
import { dirname, resolve } from "node:path";

/** How a parent fails that we may only pass through, or that is on a file system with no such sync. */
const CANNOT_BE_SYNCED = new Set(["EACCES", "EPERM", "EROFS", "EINVAL", "ENOTSUP"]);

/** Resolves to undefined where `operation` fails because its path does not exist. */
export async function unlessMissing<T>(operation: Promise<T>): Promise<T | undefined> {
  try {
    return await operation;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}

/** Makes the names in a directory survive a power cut. */
export async function syncDirectory(path: string): Promise<void> {
  const directory = await open(path, "r");
  try {
    await directory.sync();
  } finally {
    await directory.close();
  }
}

/**
 * Creates a directory and its parents durably. By default only the owner may enter them. Those that exist are synced
 * too, since whoever made them may have failed or been killed before doing so.
 */
export async function makeDirectory(path: string, mode = 0o700): Promise<void> {
  const target = resolve(path);
  await mkdir(target, { recursive: true, mode });
  for (let child = target; child !== dirname(child); child = dirname(child)) {
    await syncDirectory(dirname(child)).catch((error: NodeJS.ErrnoException) => {
      if (!CANNOT_BE_SYNCED.has(error.code ?? "")) throw error;
    });
  }
}

/** Writes every byte of `parts` at `position` and returns their count. A filling disk writes short. */
export async function writeFully(
  file: FileHandle,
  parts: readonly Uint8Array[],
  position: number,
): Promise<number> {
  const total = parts.reduce((sum, part) => sum + part.length, 0);
  let written = total === 0 ? 0 : (await file.writev(parts, position)).bytesWritten;
  if (written < total) {
    const whole = Buffer.concat(parts);
    while (written < total) {
      written += (await file.write(whole, written, total - written, position + written)).bytesWritten;
    }
  }
  return total;
}

/** Replaces a file's content atomically and durably. */
export async function replaceFile(path: string, content: Uint8Array | string, mode = 0o600): Promise<void> {
  const temporary = `${path}.tmp`;
  const file = await open(temporary, "w", mode);
  try {
    await file.writeFile(content);
    await file.datasync();
  } finally {
    await file.close();
  }
  await rename(temporary, path);
  await syncDirectory(dirname(path));
}
