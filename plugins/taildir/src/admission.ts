import type { Streams } from "@millrace/core";
import {
  hasFingerprint,
  sampleOf,
  startsWithSample,
  takeFingerprint,
  type Charset,
  type Fingerprint,
} from "@millrace/lines";
import { isKnown, type Content, type Contents } from "./contents.ts";
import type { FollowedFiles } from "./followed-files.ts";
import { byAge, COPY_CLOCK_SLACK_MS, formerPathsOf, stemOf } from "./rotation.ts";
import { isSameFile } from "./sighting.ts";
import { startPosition } from "./start-position.ts";
import type { Mark, TailedFile } from "./tailed-file.ts";

/** A new file that is so far a duplicate of another waits this long, in case that one is about to be truncated. */
const COPY_WAIT_MS = 1500;
/** A large copy is synced before its original is truncated, at about this rate or better. */
const COPY_SYNC_BYTES_PER_MS = 20_000;
const MOST_ORIGINALS_COMPARED = 8;
/** An archive that has been unfinished for so long is reported. */
const ARCHIVE_WAIT_MS = 10_000;
const OPENING_BYTES = 32;

export interface AdmissionParts {
  readonly files: FollowedFiles;
  readonly contents: Contents;
  readonly charset: Charset;
  readonly streams: Pick<Streams<Mark, never>, "create">;
}

interface Start {
  readonly position: number;
  readonly fingerprint: Fingerprint;
}

/** Gives a new file its stream, once it is clear how much of its content is not another stream's. */
export class Admission {
  streamsBegun = 0;
  readonly #parts: AdmissionParts;
  /** For an archive, the followed file whose content it repeats. */
  readonly #originals = new WeakMap<TailedFile, TailedFile>();

  constructor(parts: AdmissionParts) {
    this.#parts = parts;
  }

  async beginStreams(): Promise<void> {
    const { files } = this.#parts;
    if (files.waiting.size === 0) return;
    const waiting = [...files.waiting];
    // A copy's name is longer than its original's, which must have its stream for the two to be compared.
    for (const file of waiting.toSorted((a, b) => a.path.length - b.path.length))
      if (!this.#isInDoubt) await this.#admit(file);
    for (const file of waiting.sort((a, b) => byAge(a.seen, b.seen)))
      if (file.stream && files.withId(file.seen.id) === file) files.markDirty(file);
  }

  /** A stream is yet to look for its content, which may be in any of the new files. */
  get #isInDoubt(): boolean {
    const { files, contents } = this.#parts;
    return [...files.lost].some(({ stream }) => stream) || (contents.wasOutrun && files.missing.size > 0);
  }

  async #admit(file: TailedFile): Promise<void> {
    const { files, contents, streams } = this.#parts;
    const original = this.#originals.get(file);
    if (!files.waiting.has(file) || (original && !original.isRetired && !files.missing.has(original))) return;
    // Once it is open, it can be read even if it is deleted while it waits.
    if (!files.withDescriptor(file, () => true)) return;
    const content = await contents.of(file.seen, files.openFiles.open(file));
    if ("cause" in content) {
      if (content.cause !== "incomplete" || file.quietMs >= ARCHIVE_WAIT_MS)
        files.reportUnreadable(file, content.message);
      return;
    }
    if (this.#awaitsSafety(file, content)) return;
    const start = await (content.archiveTail
      ? this.#startOfArchive(file, content)
      : this.#startOfPlain(file, content));
    if (!start || this.#isInDoubt || !files.waiting.has(file)) return;
    // It may have been emptied since it was seen.
    if (!content.archiveTail && start.fingerprint.head[0] === 0) return;
    file.fingerprint = start.fingerprint;
    file.opening = sampleOf(content.head.subarray(0, OPENING_BYTES));
    file.inflatedSize = content.archiveTail && content.size;
    file.lastWarning = undefined;
    if (file.isArchive) files.markRotated(file);
    file.stream = streams.create({ position: start.position, mark: file.mark });
    this.streamsBegun++;
  }

  /**
   * Whether the file may repeat a stream whose events are not all safe yet. It stays unclaimed till then, since
   * after a crash that stream would need it to go on from its checkpoint.
   */
  #awaitsSafety(file: TailedFile, content: Content): boolean {
    const { missing, retired } = this.#parts.files;
    const isOld = file.isRotated || content.archiveTail !== undefined;
    return [...missing, ...retired].some(
      (past) =>
        past.stream!.checkpoint.position < past.position &&
        (isShortCopy(file, content, past) ||
          (isOld && startsWithSample(content.head, past.fingerprint.head))),
    );
  }

  async #startOfPlain(file: TailedFile, content: Content): Promise<Start | undefined> {
    if (this.#mayBeCopy(file)) return undefined;
    const isArchived = file.startAt === undefined && (await this.#isFollowedAsArchive(file, content));
    const wanted = isArchived
      ? content.size
      : (file.startAt ?? (await this.#alreadyRead(file, content))?.position);
    return this.#parts.files.withDescriptor(file, (descriptor) => {
      const position = startPosition(descriptor, file.seen.size, wanted, this.#parts.charset);
      return { position, fingerprint: takeFingerprint(descriptor, position) };
    });
  }

  async #startOfArchive(file: TailedFile, content: Content): Promise<Start | undefined> {
    const head = sampleOf(content.head);
    const end = { position: content.size, fingerprint: { head, tail: content.archiveTail! } };
    // Flume's position in an archive counts compressed bytes, and only tells that it has been there.
    if (file.startAt) return end;
    const original = this.#originals.get(file);
    if (original && original.position >= content.size) return end;
    const startsAlike = ({ fingerprint }: TailedFile) =>
      content.size < fingerprint.head[0] || startsWithSample(content.head, fingerprint.head);
    const twin = original
      ? undefined
      : this.#findOriginal(this.#originalsOf(file, startsAlike, Infinity), end);
    if (twin) return void this.#originals.set(file, twin);
    const read = file.startAt === undefined ? await this.#alreadyRead(file, content) : undefined;
    if (read?.position === content.size) return end;
    return { position: read?.position ?? 0, fingerprint: { head, tail: read?.tail ?? [0, 0] } };
  }

  /** Whether a stream already has this very content in an archive, made from it or unpacked into it. */
  async #isFollowedAsArchive(file: TailedFile, { size }: Content): Promise<boolean> {
    const { files, contents } = this.#parts;
    for (const other of files.archives) {
      if (other.size !== size || Math.abs(other.seen.modifiedMs - file.seen.modifiedMs) > COPY_CLOCK_SLACK_MS)
        continue;
      const fingerprint = files.withDescriptor(file, (descriptor) => takeFingerprint(descriptor, size));
      if (!fingerprint) break;
      const holds = (descriptor: number) => contents.holding(other.seen, size, fingerprint, descriptor);
      if (isKnown(await files.readWith(other, holds))) return true;
    }
    return false;
  }

  /** How much of a new file was read under a stream that is finished or missing. */
  async #alreadyRead(file: TailedFile, content: Content) {
    const { files, contents } = this.#parts;
    const isOld = file.isRotated || content.archiveTail !== undefined;
    let best: { position: number; tail?: Fingerprint["tail"] } | undefined;
    for (const past of [...files.retired, ...files.missing]) {
      if (isShortCopy(file, content, past)) return { position: content.size };
      const { position, fingerprint } = past;
      const isCandidate =
        (isOld || isSameFile(past.seen, file.seen)) &&
        position > (best?.position ?? 0) &&
        startsWithSample(content.head, fingerprint.head);
      if (
        isCandidate &&
        isKnown(await contents.holding(file.seen, position, fingerprint, files.openFiles.open(file)))
      )
        best = { position, tail: fingerprint.tail };
    }
    return best;
  }

  /** Whether a new file is, so far, a fresh duplicate of one that is being followed. */
  #mayBeCopy(file: TailedFile): boolean {
    const { size } = file.seen;
    if (file.startAt !== undefined || file.quietMs > COPY_WAIT_MS + size / COPY_SYNC_BYTES_PER_MS)
      return false;
    const originals = this.#originalsOf(file, (other) => !other.isRotated, MOST_ORIGINALS_COMPARED);
    if (originals.length === 0) return false;
    const fingerprint = this.#parts.files.withDescriptor(file, (descriptor) =>
      takeFingerprint(descriptor, size),
    );
    return !fingerprint || this.#findOriginal(originals, { position: size, fingerprint }) !== undefined;
  }

  /** The one that has this fingerprint too. One that turns out to be truncated is lost on the way. */
  #findOriginal(originals: readonly TailedFile[], end: Start): TailedFile | undefined {
    const { files } = this.#parts;
    const isDuplicate = (descriptor: number) => hasFingerprint(descriptor, end.position, end.fingerprint);
    return originals.find((original) => {
      if (files.withDescriptor(original, isDuplicate)) return true;
      if (!files.lost.has(original)) files.isIntact(original);
      return false;
    });
  }

  /** Followed plain files that a new one may repeat, going by its name. The one it is named after comes first. */
  #originalsOf(file: TailedFile, isEligible: (other: TailedFile) => boolean, most: number): TailedFile[] {
    const { files } = this.#parts;
    const originals = new Set<TailedFile>();
    const consider = (other: TailedFile | undefined) => {
      if (other?.stream && !other.isArchive && isEligible(other)) originals.add(other);
    };
    for (const path of formerPathsOf(file.path)) consider(files.at(path));
    for (const other of files.namesakesOf(file.path)) {
      if (originals.size >= most || (!other.stream && most < Infinity)) break;
      consider(other);
    }
    return [...originals];
  }
}

/** A copy that lacks the last lines that were read, since they were written after it was made. */
function isShortCopy({ seen }: TailedFile, content: Content, past: TailedFile): boolean {
  const { fingerprint, opening, wasTruncated } = past;
  if (content.size >= past.position || !(wasTruncated || content.archiveTail)) return false;
  const start = wasTruncated && content.size < fingerprint.head[0] ? opening : fingerprint.head;
  const isYounger = !seen.birth || !past.seen.birth || BigInt(seen.birth) >= BigInt(past.seen.birth);
  return (
    start !== undefined &&
    isYounger &&
    !isSameFile(seen, past.seen) &&
    seen.path.startsWith(stemOf(past.origin)) &&
    seen.modifiedMs <= past.seen.modifiedMs + (wasTruncated ? COPY_CLOCK_SLACK_MS : 0) &&
    startsWithSample(content.head, start)
  );
}
