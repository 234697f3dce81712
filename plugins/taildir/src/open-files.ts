import { closeSync, existsSync, fstatSync, readFileSync } from "node:fs";
import { openSighted, sightingOf, type Sighting } from "./sighting.ts";
import type { TailedFile } from "./tailed-file.ts";

/** The descriptors of tailed files. At the limit, the one that is least missed is closed. */
export class OpenFiles {
  readonly #limit: number;
  /** Least recently used first. */
  readonly #descriptors = new Map<TailedFile, number>();

  constructor(limit: number) {
    // Channels and sinks need descriptors too.
    this.#limit = Math.max(1, Math.min(limit, Math.floor(descriptorLimit() / 4)));
  }

  /** Undefined if its path now leads to another file or to none. Throws if it cannot be opened. */
  open(file: TailedFile): number | undefined {
    const descriptor = this.#descriptors.get(file) ?? this.#openAnew(file);
    this.#descriptors.delete(file);
    if (descriptor !== undefined) this.#descriptors.set(file, descriptor);
    return descriptor;
  }

  /** Looks at a file through its descriptor, if it is open. */
  sight(file: TailedFile): Sighting | undefined {
    const descriptor = this.#descriptors.get(file);
    return descriptor === undefined
      ? undefined
      : sightingOf(file.path, fstatSync(descriptor, { bigint: true }));
  }

  close(file: TailedFile): void {
    const descriptor = this.#descriptors.get(file);
    this.#descriptors.delete(file);
    if (descriptor !== undefined) closeSync(descriptor);
  }

  /** The open files that are deleted, and so keep disk space that nobody else can free. */
  get deleted(): TailedFile[] {
    return [...this.#descriptors.keys()].filter(({ seen }) => seen.isDeleted);
  }

  closeIdle(idleMs: number): void {
    for (const file of this.#descriptors.keys()) if (isDone(file) && file.quietMs >= idleMs) this.close(file);
  }

  closeAll(): void {
    for (const file of this.#descriptors.keys()) this.close(file);
  }

  #openAnew(file: TailedFile): number | undefined {
    if (this.#descriptors.size >= this.#limit) this.#evict();
    return openSighted(file.seen);
  }

  /** A file with no name could not be opened again, so it stays, and does not count against the limit. */
  #evict(): void {
    const named = [...this.#descriptors.keys()].filter((file) => !file.isNameless);
    if (named.length >= this.#limit) this.close(named.find(isDone) ?? named[0]!);
  }
}

function descriptorLimit(): number {
  const limits = existsSync("/proc/self/limits") ? readFileSync("/proc/self/limits", "latin1") : "";
  return Number(/^Max open files +(\d+)/m.exec(limits)?.[1] ?? Infinity);
}

/** Nothing would be lost if it were deleted now. */
function isDone(file: TailedFile): boolean {
  return !file.isNameless && !file.isDirty && file.position === (file.stream?.checkpoint.position ?? 0);
}
