import { dirname } from "node:path";
import { describeError, type SourceContext } from "@millrace/core";
import { hasFingerprint } from "@millrace/lines";
import type { OpenFiles } from "./open-files.ts";
import { stemOf } from "./rotation.ts";
import type { TailedFile } from "./tailed-file.ts";

/** So many finished files are remembered, and one more for each that is followed. */
const LEAST_RETIRED = 128;

type Reporter = Pick<SourceContext, "log" | "count" | "signal">;

/** The files of a source, by the state that each is in. Iterating gives those whose place is known. */
export class FollowedFiles implements Iterable<TailedFile> {
  readonly openFiles: OpenFiles;
  /** The files that may have lines to read, in the order in which they came to. */
  readonly dirty = new Set<TailedFile>();
  /** Those that end in a record which may yet go on. */
  readonly holding = new Set<TailedFile>();
  /** Those whose writers are moving on. */
  readonly rotated = new Set<TailedFile>();
  /** Those whose stream lies in a gzip file. */
  readonly archives = new Set<TailedFile>();
  /** Those that have content but no stream yet. */
  readonly waiting = new Set<TailedFile>();
  /** Those that are not where, or not what, they were. The next look goes after them. */
  readonly lost = new Set<TailedFile>();
  /** Streams whose content is nowhere to be seen. It may yet turn up, such as when a volume is mounted. */
  readonly missing = new Set<TailedFile>();
  /** Finished streams, oldest first. Their content is known if it comes back, as an archive does. */
  readonly retired = new Set<TailedFile>();
  /** The next look covers these paths whether or not they were touched. */
  readonly recheck = new Set<string>();
  readonly #context: Reporter;
  readonly #byId = new Map<string, TailedFile>();
  readonly #byPath = new Map<string, TailedFile>();
  readonly #byStem = new Map<string, Set<TailedFile>>();

  constructor(openFiles: OpenFiles, context: Reporter) {
    this.openFiles = openFiles;
    this.#context = context;
  }

  [Symbol.iterator](): Iterator<TailedFile> {
    return this.#byId.values();
  }

  get size(): number {
    return this.#byId.size;
  }

  get paths(): Iterable<string> {
    return this.#byPath.keys();
  }

  /** Something waits for time to pass rather than for a file to change. */
  get isUnsettled(): boolean {
    return this.rotated.size + this.holding.size > 0 || [...this.waiting].some((file) => !file.lastWarning);
  }

  get hasRechecks(): boolean {
    return this.recheck.size + this.lost.size > 0;
  }

  at(path: string): TailedFile | undefined {
    return this.#byPath.get(path);
  }

  withId(id: string): TailedFile | undefined {
    return this.#byId.get(id);
  }

  /** The files of which one at `path` could be a copy, going by its name. */
  *namesakesOf(path: string): Generator<TailedFile> {
    for (let end = path.length; end >= dirname(path).length + 2; end--)
      yield* this.#byStem.get(path.slice(0, end)) ?? [];
  }

  add(file: TailedFile): TailedFile {
    const stem = stemOf(file.path);
    this.#byId.set(file.seen.id, file);
    this.#byStem.set(stem, (this.#byStem.get(stem) ?? new Set()).add(file));
    if (!file.isNameless) this.#byPath.set(file.path, file);
    this.missing.delete(file);
    this.markDirty(file);
    return file;
  }

  markDirty(file: TailedFile): void {
    file.isDirty = true;
    if (file.stream) this.dirty.add(file);
    if (file.isArchive) this.archives.add(file);
    if (file.stream || file.seen.size === 0) this.waiting.delete(file);
    else this.waiting.add(file);
  }

  /** It was read as far as it can be. */
  markRead(file: TailedFile, hasRecordTimer: boolean): void {
    file.isDirty = false;
    if (file.isRotated) file.stream?.rest();
    if (hasRecordTimer && file.unreadBytes > 0 && !file.flush) this.holding.add(file);
    else this.holding.delete(file);
  }

  markRotated(file: TailedFile): void {
    if (!file.isRotated) file.rotatedAt = file.changedAt = performance.now();
    this.rotated.add(file);
    file.remark();
  }

  /** The file at its path is not, or no longer holds, what was being read. */
  lose(file: TailedFile): void {
    this.#remove(file);
    this.lost.add(file);
    this.recheck.add(file.path);
  }

  /** Stops following a file, and closes it once all that was read from it is safe. */
  retire(file: TailedFile): void {
    this.#remove(file);
    this.missing.delete(file);
    file.dropCursor();
    if (!file.stream) return this.openFiles.close(file);
    file.isRetired = true;
    file.remark();
    file.stream.settled().then(
      () => this.openFiles.close(file),
      () => {},
    );
    this.retired.add(file);
    for (const oldest of this.retired) {
      if (this.retired.size <= LEAST_RETIRED + this.size) break;
      this.retired.delete(oldest);
      oldest.stream!.settled().then(
        () => oldest.stream!.end(),
        () => {},
      );
    }
  }

  /** Checks that a file has not been truncated or overwritten, and loses it if it has. */
  isIntact(file: TailedFile): boolean {
    const holds = (descriptor: number) => hasFingerprint(descriptor, file.position, file.fingerprint);
    if (file.stream && !file.isArchive && this.withDescriptor(file, holds) === false) {
      this.openFiles.close(file);
      this.lose(file);
    }
    return !this.lost.has(file);
  }

  /** Runs something on a file's descriptor. A file that cannot be read is named once, and stops no other. */
  withDescriptor<T>(file: TailedFile, action: (descriptor: number) => T): T | undefined {
    try {
      const descriptor = this.openFiles.open(file);
      if (descriptor !== undefined) return action(descriptor);
      this.lose(file);
    } catch (error) {
      this.reportUnreadable(file, describeError(error));
    }
    return undefined;
  }

  async readWith<T>(file: TailedFile, read: (descriptor: number) => Promise<T>): Promise<T | undefined> {
    try {
      return await this.withDescriptor(file, read);
    } catch (error) {
      this.#context.signal.throwIfAborted();
      file.dropCursor();
      this.reportUnreadable(file, describeError(error));
      return undefined;
    }
  }

  reportUnreadable(file: TailedFile, cause: string): void {
    const message = `cannot read ${file.path}, and will try again: ${cause}`;
    if (file.lastWarning === message) return;
    this.#context.log.warn((file.lastWarning = message));
    this.#context.count("EventReadFail");
  }

  #remove(file: TailedFile): void {
    if (this.#byId.get(file.seen.id) === file) this.#byId.delete(file.seen.id);
    if (this.#byPath.get(file.path) === file) this.#byPath.delete(file.path);
    const namesakes = this.#byStem.get(stemOf(file.path));
    if (namesakes?.delete(file) && namesakes.size === 0) this.#byStem.delete(stemOf(file.path));
    for (const set of [this.dirty, this.holding, this.archives, this.rotated, this.waiting]) set.delete(file);
  }
}
