import { constants, createReadStream, existsSync, readFileSync } from "node:fs";
import { lstat, open, readdir, rename, rm, rmdir, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { errorCode, makeDirectory, syncDirectory, unlessMissing } from "@millrace/core";
import {
  fileError,
  type ByteRange,
  type CreateOptions,
  type EditableFileSystem,
  type FileStatus,
  type FileWriter,
} from "./file-system.ts";
import { LocalWriter } from "./local-writer.ts";

const MOST_DIRECTORIES_REMEMBERED = 10_000;
const READ_BYTES = 1024 * 1024;
const LIMITS = "/proc/self/limits";

export class LocalFileSystem implements EditableFileSystem {
  readonly isObjectStore = false;
  /** The rest of the process needs descriptors too. */
  readonly mostWriters = Math.ceil(descriptorLimit() / 4);
  /** Those whose own names are known to be on the disk. */
  readonly #madeDirectories = new Set<string>();

  async create(path: string, { overwrite }: CreateOptions = {}): Promise<FileWriter> {
    const flags = constants.O_WRONLY | constants.O_APPEND | constants.O_CREAT;
    const openFile = () => open(path, flags | (overwrite ? constants.O_TRUNC : constants.O_EXCL));
    const handle = this.#madeDirectories.has(dirname(path)) ? await unlessMissing(openFile()) : undefined;
    if (!handle) await this.makeDirectory(dirname(path));
    return new LocalWriter(path, handle ?? (await openFile()), undefined);
  }

  async append(path: string): Promise<FileWriter> {
    const { size } = await stat(path);
    return new LocalWriter(path, await open(path, constants.O_WRONLY | constants.O_APPEND), size);
  }

  async truncate(path: string, length: number): Promise<void> {
    const isLonger = (await stat(path)).size > length;
    const file = await open(path, isLonger ? "r+" : "r");
    try {
      if (isLonger) await file.truncate(length);
      await file.datasync();
    } finally {
      await file.close();
    }
    await syncDirectory(dirname(path));
  }

  async rename(from: string, to: string): Promise<void> {
    // Node has no rename that refuses to replace.
    if (await unlessMissing(lstat(to))) throw fileError("EEXIST", to);
    await rename(from, to);
    for (const directory of new Set([dirname(to), dirname(from)])) await syncDirectory(directory);
  }

  async makeDirectory(path: string): Promise<void> {
    this.#madeDirectories.delete(path);
    await makeDirectory(path, 0o777).catch((cause: unknown) => {
      // From `create`, this code would mean that another name is worth trying.
      throw errorCode(cause) === "EEXIST" ? new Error(`${path} is not a directory`) : cause;
    });
    if (this.#madeDirectories.size >= MOST_DIRECTORIES_REMEMBERED) this.#madeDirectories.clear();
    this.#madeDirectories.add(path);
  }

  async delete(path: string, { recursive = false } = {}): Promise<boolean> {
    const stats = await unlessMissing(lstat(path));
    if (!stats) return false;
    await (stats.isDirectory() && !recursive ? rmdir(path) : rm(path, { recursive }));
    await syncDirectory(dirname(path));
    return true;
  }

  async status(path: string): Promise<FileStatus | undefined> {
    const stats = await unlessMissing(stat(path, { bigint: true }));
    return (
      stats && {
        name: basename(path),
        isDirectory: stats.isDirectory(),
        length: Number(stats.size),
        modifiedMs: Number(stats.mtimeMs),
        id: String(stats.ino),
      }
    );
  }

  async list(path: string): Promise<FileStatus[]> {
    const entries = await Promise.all((await readdir(path)).map((name) => this.status(join(path, name))));
    return entries.filter((entry) => entry !== undefined);
  }

  async *read(path: string, { start = 0, end = Infinity }: ByteRange = {}): AsyncIterable<Uint8Array> {
    if (start < end) yield* createReadStream(path, { start, end: end - 1, highWaterMark: READ_BYTES });
  }

  async url(path: string): Promise<string> {
    return `file://${resolve(path)}`;
  }

  async close(): Promise<void> {}
}

/** Known only on Linux. */
function descriptorLimit(): number {
  const limits = existsSync(LIMITS) ? readFileSync(LIMITS, "latin1") : "";
  return Number(/^Max open files +(\d+)/m.exec(limits)?.[1] ?? Infinity);
}
