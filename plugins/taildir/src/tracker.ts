import { dirname } from "node:path";
import { describeError, type SourceContext, type Streams } from "@millrace/core";
import type { FileGroups } from "./file-groups.ts";
import { hasFingerprint, takeFingerprint } from "./fingerprint.ts";
import type { OpenFiles } from "./open-files.ts";
import {
  findContent,
  findItself,
  findLaterGenerations,
  findShortCopy,
  oldestFirst,
  stemOf,
} from "./rotation.ts";
import { isSameFile, sight, type Sighting } from "./sighting.ts";
import { startPosition } from "./start-position.ts";
import { TailedFile, type Mark } from "./tailed-file.ts";

/** A new file that is so far a duplicate of another waits this long, in case that one is about to be truncated. */
const COPY_WAIT_MS = 1500;
/** A large copy is synced before its original is truncated, at about this rate or better. */
const COPY_SYNC_BYTES_PER_MS = 20_000;
const MOST_ORIGINALS_COMPARED = 8;

export interface TrackerParts {
  readonly groups: FileGroups;
  readonly openFiles: OpenFiles;
  readonly streams: Pick<Streams<Mark, never>, "create">;
  readonly context: Pick<SourceContext, "log" | "count">;
  /** Says where a file that no stream accounts for begins, if not at its start. */
  readonly startOf: (seen: Sighting) => TailedFile["startAt"];
}

/** Keeps track of which file on disk holds which stream, as files are created, renamed, copied and deleted. */
export class Tracker {
  /** The files that may have lines to read, in the order in which they came to. */
  readonly dirty = new Set<TailedFile>();
  /** The files whose writers are moving on. */
  readonly rotated = new Set<TailedFile>();
  /** Streams whose content is nowhere to be seen. It may yet turn up, such as when a volume is mounted. */
  readonly missing = new Set<TailedFile>();
  readonly #parts: TrackerParts;
  readonly #byId = new Map<string, TailedFile>();
  readonly #byPath = new Map<string, TailedFile>();
  readonly #byStem = new Map<string, Set<TailedFile>>();
  /** Files that have no stream yet. */
  readonly #unbegun = new Set<TailedFile>();
  /** Files that are not where, or not what, they were. */
  readonly #lost = new Set<TailedFile>();
  /** The next look covers these whether or not anyone asks. */
  readonly #recheck = new Set<string>();

  constructor(parts: TrackerParts, restored: readonly TailedFile[]) {
    this.#parts = parts;
    for (const file of restored) this.#lost.add(file);
  }

  get files(): Iterable<TailedFile> {
    return this.#byId.values();
  }

  /** Something waits for time to pass rather than for a file to change. */
  get isUnsettled(): boolean {
    return (
      this.rotated.size > 0 || [...this.#unbegun].some((file) => file.seen.size > 0 && !file.lastWarning)
    );
  }

  get hasRechecks(): boolean {
    return this.#recheck.size + this.#lost.size > 0;
  }

  at(path: string): TailedFile | undefined {
    return this.#byPath.get(path);
  }

  /** Looks at every file that is followed or should be. Says whether anything had changed. */
  sweep(): boolean {
    const { groups } = this.#parts;
    const listed = groups.directories.flatMap((directory) => groups.list(directory));
    const unknown = listed.filter((path) => !this.#byPath.has(path) && groups.groupOf(path));
    for (const file of this.files)
      if (file.lastWarning && file.stream && file.unreadBytes > 0) this.markDirty(file);
    return this.look([...this.#byPath.keys(), ...unknown], false);
  }

  /** Looks at these paths. `areTouched` says that they were written to, even if size and time do not show it. */
  look(paths: Iterable<string>, areTouched: boolean): boolean {
    const before = this.dirty.size + this.#byId.size;
    const strangers = new Map<string, Sighting>();
    const all = new Set([...this.#recheck, ...paths]);
    this.#recheck.clear();
    for (const path of all) this.#observe(path, areTouched, strangers);
    for (const file of this.rotated)
      if (file.isNameless) this.#refresh(file, this.#parts.openFiles.sight(file)!, false);
    this.#relocate(strangers);
    for (const seen of oldestFirst([...strangers.values()])) {
      const group = this.#byId.has(seen.id) ? undefined : this.#parts.groups.groupOf(seen.path);
      if (group) this.#add(new TailedFile(seen, group)).startAt = this.#parts.startOf(seen);
    }
    this.#beginStreams();
    return this.dirty.size + this.#byId.size !== before;
  }

  markDirty(file: TailedFile): void {
    file.isDirty = true;
    if (file.stream) this.dirty.add(file);
  }

  /** The file at its path is not, or no longer holds, what was being read. The next look goes after that. */
  lose(file: TailedFile): void {
    this.#remove(file);
    this.#lost.add(file);
    this.#recheck.add(file.path);
  }

  /** Stops following a file, and forgets it once all that was read from it is safe. */
  finish(file: TailedFile): void {
    this.#remove(file);
    this.missing.delete(file);
    const forget = () => {
      this.#parts.openFiles.close(file);
      file.stream?.end();
    };
    if (file.stream) file.stream.settled().then(forget, () => {});
    else forget();
  }

  /** Runs something on a file's descriptor. A file that cannot be read is named once, and stops no other. */
  withDescriptor<T>(file: TailedFile, action: (descriptor: number) => T): T | undefined {
    try {
      const descriptor = this.#parts.openFiles.open(file);
      if (descriptor !== undefined) return action(descriptor);
      this.lose(file);
    } catch (error) {
      this.reportUnreadable(file, error);
    }
    return undefined;
  }

  reportUnreadable(file: TailedFile, error: unknown): void {
    const message = `cannot read ${file.path}, and will try again: ${describeError(error)}`;
    if (file.lastWarning !== message) this.#parts.context.log.warn(message);
    file.lastWarning = message;
    this.#parts.context.count("EventReadFail");
  }

  #observe(path: string, isTouched: boolean, strangers: Map<string, Sighting>): void {
    const seen = sight(path);
    const former = this.#byPath.get(path);
    if (former && !(seen && isSameFile(seen, former.seen))) this.lose(former);
    if (!seen) return;
    const file = this.#byId.get(seen.id);
    // Another name for it may be a link. Only when the old name is gone has it been renamed.
    if (file && file.path !== path && !file.isNameless && !isStillThere(file)) this.lose(file);
    else if (file) this.#refresh(file, { ...seen, path: file.path }, isTouched);
    if (!this.#byId.has(seen.id)) strangers.set(path, seen);
  }

  #refresh(file: TailedFile, seen: Sighting, isTouched: boolean): void {
    const isChanged = seen.size !== file.seen.size || seen.modifiedMs !== file.seen.modifiedMs;
    if (!isChanged && !isTouched) return;
    if (!this.#isIntact(file)) return;
    file.update(seen);
    this.markDirty(file);
  }

  /** Checks that a file has not been truncated or overwritten, and loses it if it has. */
  #isIntact(file: TailedFile): boolean {
    const holds = (descriptor: number) => hasFingerprint(descriptor, file.position, file.fingerprint);
    if (file.stream && this.withDescriptor(file, holds) === false) {
      this.#parts.openFiles.close(file);
      this.lose(file);
    }
    return !this.#lost.has(file);
  }

  /** Finds where lost and missing streams are now, among files that no stream has claimed. */
  #relocate(strangers: Map<string, Sighting>): void {
    const lost = [...this.#lost];
    this.#lost.clear();
    const { groups, openFiles } = this.#parts;
    const needsSearch = lost.filter((file) => !openFiles.sight(file)?.isDeleted);
    for (const directory of new Set(needsSearch.map(({ path }) => dirname(path)))) {
      for (const path of groups.list(directory)) {
        const seen = this.#byPath.has(path) || strangers.has(path) ? undefined : sight(path);
        if (seen) strangers.set(path, seen);
      }
    }
    const sought = [...lost, ...this.missing];
    if (sought.length === 0) return;

    const unbegun = [...this.#unbegun].filter((file) => file.seen.size > 0).map(({ seen }) => seen);
    const all = [...strangers.values(), ...unbegun];
    const unclaimed = () => all.filter(({ id }) => !this.#byId.get(id)?.stream);
    const byId = new Map<string, Sighting>();
    // Of a file's several names, one that matches a pattern is preferred.
    for (const seen of all) if (!byId.has(seen.id) || groups.groupOf(seen.path)) byId.set(seen.id, seen);

    const moves: { file: TailedFile; from: string }[] = [];
    const move = (file: TailedFile, seen: Sighting | undefined) => {
      if (seen && seen.path !== file.path) moves.push({ file, from: file.matchedPath });
      if (seen) this.#move(file, seen);
      return seen !== undefined;
    };
    const unfound = sought.filter((file) => {
      const seen = this.#byId.get(file.seen.id)?.stream ? undefined : byId.get(file.seen.id);
      return !move(file, seen && findItself(file, [seen]));
    });
    for (const file of unfound) {
      if (this.#followNameless(file) || move(file, findContent(file, unclaimed()))) continue;
      if (!this.missing.has(file)) this.#giveUp(file, unclaimed(), byId.get(file.seen.id));
    }
    for (const { file, from } of moves) {
      for (const seen of findLaterGenerations(from, file.seen, unclaimed())) {
        if (!this.#byId.has(seen.id) && !groups.groupOf(seen.path))
          this.#rotate(this.#add(new TailedFile(seen, file.group, from)));
      }
    }
  }

  #move(file: TailedFile, seen: Sighting): void {
    const occupant = this.#byId.get(seen.id);
    if (occupant) this.finish(occupant);
    if (seen.id !== file.seen.id) this.#parts.openFiles.close(file);
    const [isRenamed, isRenumbered] = [seen.path !== file.path, seen.id !== file.seen.id];
    const group = this.#parts.groups.groupOf(seen.path);
    if (group) [file.group, file.matchedPath] = [group, seen.path];
    this.missing.delete(file);
    file.isNameless = false;
    file.update(seen);
    this.#add(file);
    if (isRenamed || file.isRotated) this.#rotate(file);
    else if (isRenumbered) file.remark();
  }

  /** A file that was deleted or moved far away can still be read to its end while it is open. */
  #followNameless(file: TailedFile): boolean {
    const { openFiles } = this.#parts;
    const seen = openFiles.sight(file);
    if (
      !seen ||
      this.#byId.has(seen.id) ||
      !hasFingerprint(openFiles.open(file)!, file.position, file.fingerprint)
    )
      return false;
    file.update(seen);
    file.isNameless = true;
    this.#rotate(this.#add(file));
    return true;
  }

  /** `successor` is what now has its numbers. */
  #giveUp(file: TailedFile, candidates: readonly Sighting[], successor: Sighting | undefined): void {
    this.#parts.openFiles.close(file);
    if (!file.stream) return;
    file.stream.interrupt();
    file.changedAt = performance.now();
    this.missing.add(file);
    const copy = successor && findShortCopy(file, candidates);
    const group = copy && this.#parts.groups.groupOf(copy.path);
    if (group) (this.#byId.get(copy.id) ?? this.#add(new TailedFile(copy, group))).startAt = copy.size;
  }

  #rotate(file: TailedFile): void {
    file.isRotated = true;
    file.changedAt = performance.now();
    this.rotated.add(file);
    file.remark();
  }

  #beginStreams(): void {
    const ready = [...this.#unbegun].filter((file) => file.seen.size > 0 && !this.#mayBeCopy(file));
    // A comparison may have found a truncation, whose copy must be claimed by the old stream.
    if (this.#lost.size > 0) return;
    for (const file of ready) {
      this.withDescriptor(file, (descriptor) => {
        const position = startPosition(descriptor, file.seen.size, file.startAt);
        const fingerprint = takeFingerprint(descriptor, position);
        if (fingerprint.head[0] === 0) return;
        file.fingerprint = fingerprint;
        file.stream = this.#parts.streams.create({ position, mark: file.mark });
        this.#unbegun.delete(file);
        this.markDirty(file);
      });
    }
  }

  /** Whether a new file is, so far, a fresh duplicate of one that is being followed. */
  #mayBeCopy(file: TailedFile): boolean {
    const { path, size } = file.seen;
    if (file.startAt !== undefined || file.quietMs > COPY_WAIT_MS + size / COPY_SYNC_BYTES_PER_MS)
      return false;
    const originals: TailedFile[] = [];
    for (let end = dirname(path).length + 2; end <= path.length; end++) {
      for (const other of this.#byStem.get(path.slice(0, end)) ?? []) {
        if (originals.length >= MOST_ORIGINALS_COMPARED || !other.stream) break;
        if (!other.isRotated) originals.push(other);
      }
    }
    const fingerprint =
      originals.length > 0 && this.withDescriptor(file, (descriptor) => takeFingerprint(descriptor, size));
    if (!fingerprint) return false;
    const isDuplicate = (descriptor: number) => hasFingerprint(descriptor, size, fingerprint);
    return originals.some(
      (original) => this.withDescriptor(original, isDuplicate) || !this.#isIntact(original),
    );
  }

  #add(file: TailedFile): TailedFile {
    this.#byId.set(file.seen.id, file);
    if (!file.isNameless) {
      const stem = stemOf(file.path);
      this.#byPath.set(file.path, file);
      this.#byStem.set(stem, (this.#byStem.get(stem) ?? new Set()).add(file));
    }
    if (!file.stream) this.#unbegun.add(file);
    this.markDirty(file);
    return file;
  }

  #remove(file: TailedFile): void {
    if (this.#byId.get(file.seen.id) === file) this.#byId.delete(file.seen.id);
    if (this.#byPath.get(file.path) === file) this.#byPath.delete(file.path);
    const namesakes = this.#byStem.get(stemOf(file.path));
    if (namesakes?.delete(file) && namesakes.size === 0) this.#byStem.delete(stemOf(file.path));
    for (const set of [this.dirty, this.rotated, this.#unbegun]) set.delete(file);
  }
}

function isStillThere({ seen }: TailedFile): boolean {
  return sight(seen.path)?.id === seen.id;
}
