import { Batch, unwatched, type Stream } from "@millrace/core";
import type { FileGroup } from "./config.ts";
import type { Fingerprint } from "./fingerprint.ts";
import type { Identity, Sighting } from "./sighting.ts";

/** What is saved with a position, to find the file again and know that it is the same. */
export type Mark = Identity &
  Fingerprint & {
    readonly path: string;
    /** The last path it had that matched a pattern, if that is not `path`. */
    readonly matchedPath?: string | undefined;
    readonly size: number;
    readonly modifiedMs: number;
    readonly isRotated?: true | undefined;
    readonly isDeleted?: true | undefined;
  };

const NO_EVENTS = Batch.from([]);
const NO_FINGERPRINT: Fingerprint = { head: [0, 0], tail: [0, 0] };

/** One stream of lines, and the file in which it now lies. It follows its content through renames and copies. */
export class TailedFile {
  seen: Sighting;
  group: FileGroup;
  matchedPath: string;
  /** Undefined until the file has content that is known not to be another's. */
  stream: Stream<Mark> | undefined;
  /** At the stream's position. */
  fingerprint = NO_FINGERPRINT;
  /** Where the stream is to begin, if not at the start. */
  startAt: number | "end" | undefined;
  /** There may be lines to read. */
  isDirty = true;
  /** It was renamed, copied or deleted, so its writer is moving on. */
  isRotated = false;
  /** It has no name that we know, and is reachable only while it stays open. */
  isNameless = false;
  /** Its last line, if that has no line feed, is to be sent. */
  shouldFlush = false;
  changedAt = performance.now();
  /** What was last said about it, so that a lasting fault is reported once. */
  lastWarning: string | undefined;

  constructor(seen: Sighting, group: FileGroup, matchedPath = seen.path) {
    this.seen = seen;
    this.group = group;
    this.matchedPath = matchedPath;
  }

  static restore(stream: Stream<Mark>, group: FileGroup): TailedFile {
    const { head, tail, matchedPath, isRotated = false, isDeleted = false, ...seen } = stream.checkpoint.mark;
    const file = new TailedFile({ ...seen, isDeleted }, group, matchedPath);
    file.stream = stream;
    file.fingerprint = { head, tail };
    file.isRotated = isRotated;
    return file;
  }

  get path(): string {
    return this.seen.path;
  }

  get position(): number {
    return this.stream?.position ?? 0;
  }

  get unreadBytes(): number {
    return Math.max(0, this.seen.size - this.position);
  }

  get quietMs(): number {
    return performance.now() - this.changedAt;
  }

  get mark(): Mark {
    const { id, birth, path, size, modifiedMs, isDeleted } = this.seen;
    const matchedPath = this.matchedPath === path ? undefined : this.matchedPath;
    const flags = { isRotated: this.isRotated || undefined, isDeleted: isDeleted || undefined };
    return { id, birth, path, matchedPath, size, modifiedMs, ...flags, ...this.fingerprint };
  }

  /** Takes in a new look at the file, and says whether it has changed. */
  update(seen: Sighting): boolean {
    const isChanged = seen.size !== this.seen.size || seen.modifiedMs !== this.seen.modifiedMs;
    this.seen = seen;
    if (isChanged) [this.isDirty, this.shouldFlush, this.changedAt] = [true, false, performance.now()];
    return isChanged;
  }

  /** Has the present mark saved, once all that was read before it is safe. */
  remark(): void {
    const emitted = this.stream?.emit(NO_EVENTS, new Float64Array(), {
      position: this.position,
      mark: this.mark,
    });
    if (emitted) void unwatched(emitted);
  }
}
