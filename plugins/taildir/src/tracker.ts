import { dirname } from "node:path";
import type { Charset } from "@millrace/lines";
import { Admission } from "./admission.ts";
import { Contents } from "./contents.ts";
import type { FileGroups } from "./file-groups.ts";
import type { FollowedFiles } from "./followed-files.ts";
import { Generations } from "./generations.ts";
import { Relocation } from "./relocation.ts";
import { oldestFirst } from "./rotation.ts";
import type { Coverage, SavedPositions } from "./saved-positions.ts";
import { isSameFile, sight, type Sighting } from "./sighting.ts";
import { TailedFile } from "./tailed-file.ts";

/** For so long after a file went missing, sweeps also look for it outside the patterns. */
const MISSING_SEARCH_MS = 60_000;

export interface TrackerParts {
  readonly files: FollowedFiles;
  readonly groups: FileGroups;
  readonly saved: SavedPositions;
  readonly charset: Charset;
  readonly signal: AbortSignal;
}

/** Compares what is on disk with what is followed, as files are created, renamed, copied and deleted. */
export class Tracker {
  readonly #files: FollowedFiles;
  readonly #groups: FileGroups;
  readonly #saved: SavedPositions;
  readonly #contents: Contents;
  readonly #generations: Generations;
  readonly #relocation: Relocation;
  readonly #admission: Admission;
  /** Set until the first look is over. */
  #lastRunMs: number | undefined;

  constructor({ files, groups, saved, charset, signal }: TrackerParts) {
    const [contents, generations] = [new Contents(signal), new Generations(groups)];
    this.#files = files;
    this.#groups = groups;
    this.#saved = saved;
    this.#contents = contents;
    this.#generations = generations;
    this.#relocation = new Relocation({ files, groups, contents, generations });
    this.#admission = new Admission({ files, contents, charset, streams: saved.streams });
    this.#lastRunMs = saved.lastRunMs;
    for (const file of saved.restored) (file.isRetired ? files.retired : files.lost).add(file);
  }

  get streamsBegun(): number {
    return this.#admission.streamsBegun;
  }

  /** Looks at every file that is followed or should be. Says whether anything had changed. */
  async sweep(directories: readonly string[]): Promise<boolean> {
    const [files, groups] = [this.#files, this.#groups];
    const sought = [...files.missing].filter(
      (file) => file.quietMs < MISSING_SEARCH_MS || file.awaitsArchive,
    );
    const searched = new Set(
      this.#lastRunMs === undefined ? sought.map(({ path }) => dirname(path)) : directories,
    );
    const unknown = directories.flatMap((directory) =>
      groups
        .list(directory)
        .filter((path) => !files.at(path) && (searched.has(directory) || groups.groupOf(path))),
    );
    for (const file of files)
      if (file.lastWarning && file.stream && file.unreadBytes > 0) files.markDirty(file);
    const before = files.dirty.size + files.size;
    await this.#look([...files.paths, ...unknown], new Set());
    return files.dirty.size + files.size !== before;
  }

  /** What the next run must know to find the generations that have no stream yet. `sweptMs` is the last sweep's start. */
  coverage(sweptMs: number): Coverage {
    let sinceMs = this.#generations.soughtSinceMs;
    for (const file of [...this.#files.waiting, ...this.#files.lost])
      if (!file.stream && file.isRotated) sinceMs = Math.min(sinceMs, file.seen.modifiedMs - 1);
    return { followedUntilMs: Math.min(sweptMs, sinceMs), isMidRotation: sinceMs < Infinity };
  }

  /** Looks at paths that were written to, even if size and time do not show it. */
  look(touched: readonly string[]): Promise<void> {
    return this.#look(touched, new Set(touched));
  }

  async #look(paths: readonly string[], touched: ReadonlySet<string>): Promise<void> {
    const files = this.#files;
    const strangers = new Map<string, Sighting>();
    const all = new Set([...files.recheck, ...paths]);
    files.recheck.clear();
    this.#contents.wasOutrun = false;
    for (const path of all) this.#observe(path, touched.has(path), strangers);
    for (const file of files.rotated)
      if (file.isNameless) this.#refresh(file, files.openFiles.sight(file)!, false);
    await this.#relocation.relocate(strangers);
    this.#welcome([...strangers.values()].filter(({ id }) => !files.withId(id)));
    await this.#admission.beginStreams();
  }

  /** A file that is not followed goes into `strangers`. */
  #observe(path: string, isTouched: boolean, strangers: Map<string, Sighting>): void {
    const files = this.#files;
    const seen = sight(path);
    const former = files.at(path);
    if (former && !(seen && isSameFile(seen, former.seen))) files.lose(former);
    if (!seen) return;
    const file = files.withId(seen.id);
    // Another name for it may be a link. Only when the old name is gone has it been renamed.
    if (file && (file.isNameless || (file.path !== path && !isStillThere(file)))) files.lose(file);
    else if (file) this.#refresh(file, { ...seen, path: file.path }, isTouched);
    if (!files.withId(seen.id)) strangers.set(path, seen);
  }

  #refresh(file: TailedFile, seen: Sighting, isTouched: boolean): void {
    const files = this.#files;
    const isChanged = seen.size !== file.seen.size || seen.modifiedMs !== file.seen.modifiedMs;
    if (file.isArchive && isChanged && !file.isNameless) return files.lose(file);
    if (file.isNameless) file.seen = { ...file.seen, isDeleted: seen.isDeleted };
    if (!isChanged && (!isTouched || file.isArchive)) return;
    if (!files.isIntact(file)) return;
    if (isChanged && !file.stream && !file.isRotated) this.#generations.noteFirstWrite(file);
    file.update(seen);
    files.markDirty(file);
  }

  /** Follows those strangers that match a pattern, or that were rotated out of one unseen. */
  #welcome(strangers: readonly Sighting[]): void {
    const files = this.#files;
    const lastRunMs = this.#lastRunMs;
    this.#lastRunMs = undefined;
    if (lastRunMs !== undefined) {
      for (const { path, modifiedMs } of strangers)
        if (modifiedMs > lastRunMs)
          this.#generations.noteAbsence(
            path,
            lastRunMs,
            (origin) => !this.#saved.wasMidRotation && !!files.at(origin),
          );
    }
    const logOf = this.#generations.finder();
    for (const seen of oldestFirst(strangers)) {
      if (files.withId(seen.id)) continue;
      const [group, log] = [this.#groups.groupOf(seen.path), logOf(seen)];
      const isBeingCompressed = seen.path.endsWith(".gz") && files.at(seen.path.slice(0, -3))?.stream;
      if (!group && (!log || isBeingCompressed)) continue;
      const file = files.add(
        group ? new TailedFile(seen, group) : new TailedFile(seen, log!.group, log!.origin),
      );
      if (group) file.startAt = this.#saved.startOf(seen);
      if (!log) continue;
      file.origin = log.origin;
      files.markRotated(file);
    }
  }
}

function isStillThere({ seen }: TailedFile): boolean {
  return sight(seen.path)?.id === seen.id;
}
