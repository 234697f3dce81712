// How rotation names and copies files, and so where a file's content may have gone.

import { basename, dirname } from "node:path";
import { contentAt, hasFingerprint, hasHead } from "./fingerprint.ts";
import { inodeOf, isSameFile, type Sighting } from "./sighting.ts";
import type { TailedFile } from "./tailed-file.ts";

/** A path up to the first dot of its name. Those of a file's rotated copies start with it. */
export function stemOf(path: string): string {
  const dot = path.indexOf(".", path.length - basename(path).length + 1);
  return dot < 0 ? path : path.slice(0, dot);
}

/** Equal for the generations of one log, such as `app.log`, `app.log.1` and `app.log-20240305`. */
export function lineageOf(path: string): string {
  return path.replace(/[._-]\d[\d._-]{0,30}$/, "");
}

/** The file itself, perhaps under another name. */
export function findItself(file: TailedFile, candidates: readonly Sighting[]): Sighting | undefined {
  return candidates.find((candidate) => isSameFile(candidate, file.seen) && holdsContent(candidate, file));
}

/** Its content under other numbers: after a remount or a restore, or in the copy made before a truncation. */
export function findContent(file: TailedFile, candidates: readonly Sighting[]): Sighting | undefined {
  if (!file.stream) return undefined;
  const isRenumbered = ({ path, ...identity }: Sighting) =>
    path === file.path || inodeOf(identity) === inodeOf(file.seen);
  return oldestFirst(candidates).find(
    (candidate) =>
      candidate.id !== file.seen.id &&
      (isRenumbered(candidate) || mayBeCopy(candidate, file)) &&
      holdsContent(candidate, file),
  );
}

/** A copy that lacks the last lines that were read, since they were written after it was made. */
export function findShortCopy(file: TailedFile, candidates: readonly Sighting[]): Sighting | undefined {
  const isPrefix = (descriptor: number) => hasHead(descriptor, file.fingerprint);
  return oldestFirst(candidates)
    .reverse()
    .find(
      (candidate) =>
        candidate.size < file.position &&
        candidate.id !== file.seen.id &&
        candidate.path.startsWith(stemOf(file.path)) &&
        isYounger(candidate, file.seen) &&
        contentAt(candidate.path, isPrefix),
    );
}

/**
 * The generations that were written and rotated away, unseen, since the one that went from `from` to `to`:
 * younger files whose names differ from `to` only in the digits that the rotation added.
 */
export function findLaterGenerations(
  from: string,
  to: Sighting,
  candidates: readonly Sighting[],
): Sighting[] {
  if (dirname(from) !== dirname(to.path)) return [];
  let shared = 0;
  while (shared < from.length && from[shared] === to.path[shared]) shared++;
  const shapeOf = (path: string) => path.slice(0, shared) + path.slice(shared).replace(/\d+/g, "0");
  // A name whose own digits changed, such as node1.log, says nothing of who wrote node2.log.
  if (/\d/.test(from.slice(shared))) return [];
  return oldestFirst(candidates).filter(
    (candidate) =>
      shapeOf(candidate.path) === shapeOf(to.path) && candidate.id !== to.id && isYounger(candidate, to),
  );
}

export function oldestFirst(sightings: readonly Sighting[]): Sighting[] {
  return sightings.toSorted(
    (a, b) => a.modifiedMs - b.modifiedMs || Number(BigInt(a.birth ?? 0) - BigInt(b.birth ?? 0)),
  );
}

function holdsContent({ path, size }: Sighting, file: TailedFile): boolean {
  return (
    size >= file.position &&
    contentAt(path, (descriptor) => hasFingerprint(descriptor, file.position, file.fingerprint))
  );
}

function mayBeCopy(candidate: Sighting, file: TailedFile): boolean {
  return (
    candidate.path.startsWith(stemOf(file.path)) &&
    candidate.modifiedMs >= file.seen.modifiedMs - COPY_CLOCK_SLACK_MS
  );
}

/** A file may be written to between its copy and its truncation. */
const COPY_CLOCK_SLACK_MS = 2000;

function isYounger(a: Sighting, b: Sighting): boolean {
  return a.birth && b.birth && a.birth !== b.birth
    ? BigInt(a.birth) > BigInt(b.birth)
    : a.modifiedMs >= b.modifiedMs;
}
