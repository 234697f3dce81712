// How rotation names the generations of a log.

import { basename, dirname } from "node:path";
import type { Sighting } from "./sighting.ts";

const NUMBERING = /[._-]\d[\d._-]{0,30}$/;

/** A file may be written to between its copy and its truncation. */
export const COPY_CLOCK_SLACK_MS = 2000;

/** A path up to the first dot of its name. Those of a file's rotated copies start with it. */
export function stemOf(path: string): string {
  const dot = path.indexOf(".", path.length - basename(path).length + 1);
  return dot < 0 ? path : path.slice(0, dot);
}

/** Equal for the generations of one log, such as `app.log`, `app.log.2.gz` and `app.log-20240305`. */
export function lineageOf(path: string): string {
  return withoutGz(path).replace(NUMBERING, "");
}

/** The paths that a file may have been rotated from, longest first: `app.log.1` and `app.log` for `app.log.1.gz`. */
export function formerPathsOf(path: string): string[] {
  const plain = withoutGz(path);
  const paths = plain === path ? [] : [plain];
  for (let end = plain.length - 2, least = lineageOf(path).length; end >= least; end--)
    if (/^[._-]\d/.test(plain.slice(end))) paths.push(plain.slice(0, end));
  return paths;
}

/** Having seen one rotation, knows the names of others: those that differ from `to` only in the digits it added. */
export function namedLike(from: string, to: string): (path: string) => boolean {
  let shared = 0;
  while (shared < from.length && from[shared] === to[shared]) shared++;
  const shapeOf = (path: string) =>
    path.slice(0, shared) + withoutGz(path).slice(shared).replace(/\d+/g, "0");
  // A name whose own digits changed, such as node1.log, says nothing of who wrote node2.log.
  if (dirname(from) !== dirname(to) || /\d/.test(from.slice(shared))) return () => false;
  return (path) => path !== from && shapeOf(path) === shapeOf(to);
}

export function oldestFirst(sightings: readonly Sighting[]): Sighting[] {
  return sightings.toSorted(byAge);
}

export function byAge(a: Sighting, b: Sighting): number {
  return a.modifiedMs - b.modifiedMs || Number(BigInt(a.birth ?? 0) - BigInt(b.birth ?? 0));
}

function withoutGz(path: string): string {
  return path.endsWith(".gz") ? path.slice(0, -3) : path;
}
