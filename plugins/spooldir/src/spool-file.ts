import { statSync, type Stats } from "node:fs";
import { dirname } from "node:path";
import type { Cursor, Json, Stream } from "@millrace/core";
import type { Sample } from "@millrace/lines";

/** However long a file grew, it is finished after this many times `settleTime`. */
const MOST_SETTLE_TIMES = 30;
/** How far the clocks of two file systems, or the times that a plain copy gives, may be apart. */
const CLOCK_SLACK_MS = 60_000;

/** What is saved with a position, to find the file again and know that it is the same. */
export type Mark = {
  readonly path: string;
  readonly id: string;
  readonly modifiedMs: number;
  readonly sample: Sample;
  /** The deserializer's. */
  readonly state?: Json | undefined;
};

/**
 * - `queued`: it waits for its turn, or is being read.
 * - `resting`: it was read as far as it can be, and may still change.
 * - `aside`: it cannot be read, or cannot be finished.
 * - `finishing`: it waits for its events to be safe.
 * - `passed`: it is finished and stays where it is.
 * - `gone`: it is no longer ours to read.
 */
export type Stage = "queued" | "resting" | "aside" | "finishing" | "passed" | "gone";

/** Where the kernel cannot tell a file's birth, Node gives its last change instead. */
const KNOWS_BIRTH = (({ birthtimeMs, ctimeMs }) => birthtimeMs !== ctimeMs)(
  statSync(dirname(process.execPath)),
);

/** Inode numbers are reused, but not with the same time of birth. */
export function idOf({ ino, birthtimeMs }: Stats): string {
  return [ino, KNOWS_BIRTH ? birthtimeMs : 0].join(":");
}

/** What is known of one file. There may be hundreds of thousands, so it holds little until its turn. */
export class SpoolFile {
  path: string;
  id: string;
  size: number;
  modifiedMs: number;
  stage: Stage = "queued";
  /** It came by a rename and was not written to since, so it is taken to be whole. */
  isMovedIn = false;
  /** Every event of its present content was emitted. */
  isRead = false;
  reading: Reading | undefined;
  fault: { readonly message: string; readonly retryAt: number } | undefined;
  /** When it was first and last seen to change. */
  #changes: { readonly firstAt: number; readonly lastAt: number } | undefined;
  /** Set if its modification time is in the future. */
  readonly #seenAt: number | undefined;

  constructor(path: string, id: string, size: number, modifiedMs: number) {
    const now = Date.now();
    this.path = path;
    this.id = id;
    this.size = size;
    this.modifiedMs = modifiedMs;
    if (modifiedMs > now) this.#seenAt = now;
  }

  static restore(stream: Stream<Mark>): SpoolFile {
    const { path, id, modifiedMs, sample, state } = stream.checkpoint.mark;
    const file = new SpoolFile(path, id, sample[0], modifiedMs);
    file.reading = { stream, sample, state, isVerified: false };
    return file;
  }

  get hasChanged(): boolean {
    return this.#changes !== undefined;
  }

  get cursor(): Cursor {
    return { position: Math.floor(this.reading?.stream.position ?? 0), state: this.reading?.state };
  }

  markWith(sample: Sample, state: Json | undefined): Mark {
    return { path: this.path, id: this.id, modifiedMs: this.modifiedMs, sample, state };
  }

  /** It was modified well after a record of it was written, so the record is of other content. */
  isNewerThan(writtenMs: number): boolean {
    return this.modifiedMs > writtenMs + CLOCK_SLACK_MS;
  }

  isAs(stats: Stats): boolean {
    return stats.size === this.size && stats.mtimeMs === this.modifiedMs;
  }

  /** Takes in a new look at the file, and says whether it has changed. */
  update(stats: Stats): boolean {
    if (this.isAs(stats)) return false;
    const now = Date.now();
    this.#changes = { firstAt: this.#changes?.firstAt ?? now, lastAt: now };
    this.size = stats.size;
    this.modifiedMs = stats.mtimeMs;
    this.isMovedIn = this.isRead = false;
    if (this.reading) this.reading.isVerified = false;
    return true;
  }

  /** Its writer still has it open, so the wait for it to settle begins again. */
  awaitWriter(): void {
    const now = Date.now();
    this.#changes = { firstAt: now, lastAt: now };
    this.isMovedIn = false;
  }

  /** When it counts as finished if it changes no more. The longer a copy has run, the longer it may stall. */
  settlesAt(settleMs: number): number {
    if (!this.#changes) return (this.#seenAt ?? this.modifiedMs) + settleMs;
    const { firstAt, lastAt } = this.#changes;
    return lastAt + Math.min(settleMs + 2 * (lastAt - firstAt), MOST_SETTLE_TIMES * settleMs);
  }
}

export interface Reading {
  readonly stream: Stream<Mark>;
  /** Of the content that the stream's events come from. */
  sample: Sample;
  /** The deserializer's, at the stream's position. */
  state: Json | undefined;
  /** The file is known to have the sample still. */
  isVerified: boolean;
}
