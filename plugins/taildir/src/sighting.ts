import { closeSync, fstatSync, readdirSync, statSync, type BigIntStats } from "node:fs";
import { dirname, join } from "node:path";
import { openToRead } from "@millrace/lines";

/** What the file system calls a file. Numbers are reused and may change on a remount, so content has the last word. */
export type Identity = {
  /** `device:inode`. */
  readonly id: string;
  /** Nanoseconds, where the file system records them. */
  readonly birth?: string | undefined;
};

/** A regular file as it was at one moment. */
export interface Sighting extends Identity {
  readonly path: string;
  readonly size: number;
  readonly modifiedMs: number;
  readonly isDeleted: boolean;
}

/** Undefined if no regular file can be seen there. */
export function sight(path: string): Sighting | undefined {
  try {
    const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
    return stats?.isFile() ? sightingOf(path, stats) : undefined;
  } catch {
    return undefined;
  }
}

/** Undefined if its path now leads to another file or to none. Throws if it cannot be opened. */
export function openSighted(seen: Sighting): number | undefined {
  let descriptor: number;
  try {
    descriptor = openToRead(seen.path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
  if (isSameFile(sightingOf(seen.path, fstatSync(descriptor, { bigint: true })), seen)) return descriptor;
  closeSync(descriptor);
  return undefined;
}

export function sightingOf(path: string, stats: BigIntStats): Sighting {
  return {
    path,
    id: `${stats.dev}:${stats.ino}`,
    birth: hasBirthTime(stats) ? String(stats.birthtimeNs) : undefined,
    size: Number(stats.size),
    modifiedMs: Number(stats.mtimeNs) / 1e6,
    isDeleted: stats.nlink === 0n,
  };
}

let kernelKnowsBirth: boolean | undefined;

/** Where the kernel cannot tell, Node gives the time of the last change instead, which would pass for a new file. */
function hasBirthTime({ birthtimeNs, ctimeNs }: BigIntStats): boolean {
  const differs = (stats: BigIntStats) => stats.birthtimeNs !== stats.ctimeNs;
  kernelKnowsBirth ??= differs(statSync(dirname(process.execPath), { bigint: true }));
  return birthtimeNs > 0n && (kernelKnowsBirth || birthtimeNs !== ctimeNs);
}

/** The same numbers, and not a new file that was given them. */
export function isSameFile(a: Identity, b: Identity): boolean {
  return a.id === b.id && (a.birth === undefined || b.birth === undefined || a.birth === b.birth);
}

export function inodeOf({ id }: Identity): string {
  return id.slice(id.indexOf(":") + 1);
}

export function pathsIn(directory: string): string[] {
  return readdirSync(directory).map((name) => join(directory, name));
}
