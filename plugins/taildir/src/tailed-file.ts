import { Batch, unwatched, type Stream } from "@millrace/core";
import type { Fingerprint, Sample } from "@millrace/lines";
import type { FileGroup } from "./config.ts";
import type { GzipCursor } from "./gzip.ts";
import type { Identity, Sighting } from "./sighting.ts";

/** What is saved with a position, to find the file again and know that it is the same. */
export type Mark = Identity &
  Fingerprint & {
    readonly path: string;
    /** The last path it had that matched a pattern, if that is not `path`. */
    readonly matchedPath?: string | undefined;
    /** The path at which it was written, if that is not `matchedPath`. */
    readonly origin?: string | undefined;
    readonly opening?: Sample | undefined;
    readonly inflatedSize?: number | undefined;
    /** In Base64. */
    readonly carry?: string | undefined;
    readonly size: number;
    readonly modifiedMs: number;
    readonly isRotated?: true | undefined;
    readonly isDeleted?: true | undefined;
    readonly isMissing?: true | undefined;
    readonly isRetired?: true | undefined;
  };

const NO_EVENTS = Batch.from([]);
const NO_FINGERPRINT: Fingerprint = { head: [0, 0], tail: [0, 0] };

/** One stream of lines, and the file in which it now lies. It follows its content through renames and copies. */
export class TailedFile {
  seen: Sighting;
  group: FileGroup;
  matchedPath: string;
  /** The path at which it was written. The generations of a log share it. */
  origin: string;
  /** Undefined until the file has content that is known not to be another's. */
  stream: Stream<Mark> | undefined;
  /** At the stream's position. */
  fingerprint = NO_FINGERPRINT;
  /** Its very first bytes, by which a copy that is shorter than the fingerprint's head is known. */
  opening: Sample | undefined;
  /** For a gzip file, the size of its content, in which positions count. */
  inflatedSize: number | undefined;
  cursor: GzipCursor | undefined;
  /** The start of its first record, with which the generation before it ended. */
  carry: Buffer | undefined;
  /** Where the stream is to begin, if not at the start. */
  startAt: number | "end" | undefined;
  /** There may be lines to read. */
  isDirty = true;
  /** When it was renamed, copied or deleted, so that its writer is moving on. */
  rotatedAt: number | undefined;
  /** Its content is nowhere to be seen. */
  isMissing = false;
  /** It is followed no more, and only remembered. */
  isRetired = false;
  /** Its content is gone from a file that is still there. */
  wasTruncated = false;
  /** While it is missing: an archive that may hold it is being written. */
  awaitsArchive = false;
  /** It has no name that we know, and is reachable only while it stays open. */
  isNameless = false;
  /** What is to be sent of its end: the last `record`, or also a last line with no line feed, as a `piece`. */
  flush: "record" | "piece" | undefined;
  changedAt = performance.now();
  /** What was last said about it, so that a lasting fault is reported once. */
  lastWarning: string | undefined;

  constructor(seen: Sighting, group: FileGroup, matchedPath = seen.path) {
    this.seen = seen;
    this.group = group;
    this.origin = this.matchedPath = matchedPath;
  }

  static restore(stream: Stream<Mark>, group: FileGroup): TailedFile {
    const { mark } = stream.checkpoint;
    const { id, birth, path, size, modifiedMs, isDeleted = false, head, tail } = mark;
    const file = new TailedFile({ id, birth, path, size, modifiedMs, isDeleted }, group, mark.matchedPath);
    file.stream = stream;
    file.fingerprint = { head, tail };
    file.origin = mark.origin ?? file.origin;
    file.opening = mark.opening;
    file.inflatedSize = mark.inflatedSize;
    file.carry = mark.carry === undefined ? undefined : Buffer.from(mark.carry, "base64");
    file.rotatedAt = mark.isRotated && performance.now();
    file.isMissing = mark.isMissing ?? false;
    file.isRetired = mark.isRetired ?? false;
    return file;
  }

  get isRotated(): boolean {
    return this.rotatedAt !== undefined;
  }

  get isArchive(): boolean {
    return this.inflatedSize !== undefined;
  }

  /** The size of its content. */
  get size(): number {
    return this.inflatedSize ?? this.seen.size;
  }

  get path(): string {
    return this.seen.path;
  }

  get position(): number {
    return this.stream?.position ?? 0;
  }

  get unreadBytes(): number {
    return Math.max(0, this.size - this.position);
  }

  get quietMs(): number {
    return performance.now() - this.changedAt;
  }

  get mark(): Mark {
    const { id, birth, path, size, modifiedMs, isDeleted } = this.seen;
    const { matchedPath, origin, opening, inflatedSize } = this;
    return {
      id,
      birth,
      path,
      matchedPath: matchedPath === path ? undefined : matchedPath,
      origin: origin === matchedPath ? undefined : origin,
      size,
      inflatedSize,
      modifiedMs,
      isRotated: this.isRotated || undefined,
      isDeleted: isDeleted || undefined,
      isMissing: this.isMissing || undefined,
      isRetired: this.isRetired || undefined,
      ...this.fingerprint,
      opening,
      carry: this.carry?.toString("base64"),
    };
  }

  /** Takes in a new look at the file, and says whether it has changed. */
  update(seen: Sighting): boolean {
    const isChanged = seen.size !== this.seen.size || seen.modifiedMs !== this.seen.modifiedMs;
    this.seen = seen;
    if (isChanged) [this.isDirty, this.flush, this.changedAt] = [true, undefined, performance.now()];
    return isChanged;
  }

  dropCursor(): void {
    this.cursor?.close();
    this.cursor = undefined;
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
