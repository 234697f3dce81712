import { dirname } from "node:path";
import { firstIndex } from "@millrace/core";
import { hasFingerprint } from "@millrace/lines";
import { isKnown, type Contents } from "./contents.ts";
import type { FileGroups } from "./file-groups.ts";
import type { FollowedFiles } from "./followed-files.ts";
import type { Generations } from "./generations.ts";
import { COPY_CLOCK_SLACK_MS, oldestFirst, stemOf } from "./rotation.ts";
import { inodeOf, isSameFile, sight, type Sighting } from "./sighting.ts";
import type { TailedFile } from "./tailed-file.ts";

export interface RelocationParts {
  readonly files: FollowedFiles;
  readonly groups: FileGroups;
  readonly contents: Contents;
  readonly generations: Generations;
}

/** Finds where the content of lost and missing streams is now, among files that no stream has claimed. */
export class Relocation {
  readonly #parts: RelocationParts;

  constructor(parts: RelocationParts) {
    this.#parts = parts;
  }

  /** Adds to `strangers` the other files that it comes across. */
  async relocate(strangers: Map<string, Sighting>): Promise<void> {
    const { files } = this.#parts;
    const lost = [...files.lost];
    files.lost.clear();
    this.#listBeside(lost, strangers);
    if (lost.length === 0 && (files.missing.size === 0 || strangers.size + files.waiting.size === 0)) return;

    const waiting = [...files.waiting].filter((file) => !file.isNameless);
    const all = [...strangers.values(), ...waiting.map(({ seen }) => seen)];
    all.sort((a, b) => (a.path < b.path ? -1 : 1));
    const byInode = new Map<string, Sighting[]>();
    for (const seen of all) byInode.set(inodeOf(seen), [...(byInode.get(inodeOf(seen)) ?? []), seen]);

    // Every file that is still itself is claimed first, so that no other stream takes it for its copy.
    const unfound: TailedFile[] = [];
    for (const file of [...lost, ...files.missing]) {
      const names = (byInode.get(inodeOf(file.seen)) ?? []).filter((seen) => isSameFile(seen, file.seen));
      // Of a file's several names, one that matches a pattern is preferred.
      const itself = names.find(({ path }) => this.#parts.groups.groupOf(path)) ?? names[0];
      if (itself && (await this.#tryMove(file, itself))) continue;
      file.wasTruncated ||= itself !== undefined;
      unfound.push(file);
    }
    for (const file of unfound) {
      if (this.#followNameless(file)) continue;
      const sameInode = byInode.get(inodeOf(file.seen)) ?? [];
      if (!(await this.#findContent(file, sameInode, all)) && !files.missing.has(file)) this.#giveUp(file);
    }
  }

  #listBeside(lost: readonly TailedFile[], strangers: Map<string, Sighting>): void {
    const { files, groups } = this.#parts;
    // An old generation that is deleted while it is open has gone nowhere, and has left no gap behind.
    const sought = lost.filter((file) => !(file.isRotated && files.openFiles.sight(file)?.isDeleted));
    for (const directory of new Set(sought.map(({ path }) => dirname(path)))) {
      for (const path of groups.list(directory)) {
        const seen = files.at(path) || strangers.has(path) ? undefined : sight(path);
        if (seen) strangers.set(path, seen);
      }
    }
  }

  /** Looks under other numbers: after a remount or a restore, in a copy, or in an archive. `all` is sorted by path. */
  async #findContent(
    file: TailedFile,
    sameInode: readonly Sighting[],
    all: readonly Sighting[],
  ): Promise<boolean> {
    if (!file.stream) return false;
    const stem = stemOf(file.origin);
    const isRelated = (at: number) => all[at]?.path.startsWith(stem) ?? false;
    const candidates = [...sameInode];
    for (let at = firstIndex(all.length, (index) => all[index]!.path >= stem); isRelated(at); at++)
      if (all[at]!.modifiedMs >= file.seen.modifiedMs - COPY_CLOCK_SLACK_MS) candidates.push(all[at]!);
    const atItsPath = all[firstIndex(all.length, (index) => all[index]!.path >= file.path)];
    const ordered = [...(atItsPath?.path === file.path ? [atItsPath] : []), ...oldestFirst(candidates)];
    for (const seen of new Set(ordered))
      if (!isSameFile(seen, file.seen) && (await this.#tryMove(file, seen))) return true;
    return false;
  }

  async #tryMove(file: TailedFile, seen: Sighting): Promise<boolean> {
    const { files, contents } = this.#parts;
    if (files.withId(seen.id)?.stream) return false;
    const isUnchanged =
      isSameFile(seen, file.seen) && seen.size === file.seen.size && seen.modifiedMs === file.seen.modifiedMs;
    if (file.stream && !(file.isArchive && isUnchanged)) {
      const content = await contents.holding(seen, file.position, file.fingerprint);
      if (content && "cause" in content && content.cause === "incomplete") file.awaitsArchive = true;
      if (!isKnown(content)) return false;
      file.inflatedSize = content.archiveTail && content.size;
      file.dropCursor();
    }
    this.#move(file, seen);
    return true;
  }

  #move(file: TailedFile, seen: Sighting): void {
    const { files, groups } = this.#parts;
    const occupant = files.withId(seen.id);
    if (occupant) files.retire(occupant);
    const [isRenamed, isRenumbered] = [seen.path !== file.path, !isSameFile(seen, file.seen)];
    if (isRenumbered) files.openFiles.close(file);
    if (isRenamed) this.#noteRotation(file, seen.path);
    const group = groups.groupOf(seen.path);
    if (group) [file.group, file.matchedPath] = [group, seen.path];
    const wasMissing = file.isMissing;
    file.isNameless = file.isMissing = file.wasTruncated = file.awaitsArchive = false;
    file.update(seen);
    files.add(file);
    if (isRenamed || file.isRotated) files.markRotated(file);
    else if (isRenumbered || wasMissing) file.remark();
    // Once it is open, the next rotation cannot take it away.
    if (file.stream && file.unreadBytes > 0) files.withDescriptor(file, () => {});
  }

  /** A file that was deleted or moved far away can still be read to its end while it is open. */
  #followNameless(file: TailedFile): boolean {
    const { files } = this.#parts;
    const seen = files.openFiles.sight(file);
    if (!seen || files.withId(seen.id)) return false;
    const isIntact = file.isArchive
      ? seen.size === file.seen.size && !file.wasTruncated
      : hasFingerprint(files.openFiles.open(file)!, file.position, file.fingerprint);
    if (!isIntact) return false;
    this.#noteRotation(file);
    file.update(seen);
    file.isNameless = true;
    files.markRotated(files.add(file));
    return true;
  }

  #giveUp(file: TailedFile): void {
    const { files } = this.#parts;
    this.#noteRotation(file);
    files.openFiles.close(file);
    file.dropCursor();
    if (!file.stream) return;
    file.isMissing = true;
    file.remark();
    file.changedAt = performance.now();
    files.missing.add(file);
  }

  #noteRotation(file: TailedFile, to?: string): void {
    if (!file.isRotated && !(file.isMissing && to === undefined))
      this.#parts.generations.noteRotation(file, to);
  }
}
