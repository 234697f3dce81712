import type { FileGroup } from "./config.ts";
import type { FileGroups } from "./file-groups.ts";
import { formerPathsOf, namedLike } from "./rotation.ts";
import { sight, type Sighting } from "./sighting.ts";
import type { TailedFile } from "./tailed-file.ts";

/** A rotation renames one file after another, so a generation may come into view a little later. */
const SEARCH_MS = 5000;

interface Search {
  readonly group: FileGroup;
  readonly origin: string;
  /** What was last written by then is older than the file that we were following. */
  readonly sinceMs: number;
  readonly until: number;
  /** With no proof of a rotation, only a file that was also created since then counts. */
  readonly isGuess: boolean;
  readonly isNamedAlike?: ((path: string) => boolean) | undefined;
}

/** Recognises files that were written under a followed name and rotated away before we saw them there. */
export class Generations {
  readonly #groups: FileGroups;
  readonly #searches = new Map<string, Search>();

  constructor(groups: FileGroups) {
    this.#groups = groups;
  }

  /** A live file, as it was last seen, has left its path: for `to`, if that is known. */
  noteRotation({ origin, group, seen }: TailedFile, to?: string): void {
    const isNamedAlike =
      to === undefined || formerPathsOf(to).includes(origin) ? undefined : namedLike(origin, to);
    this.#open({ group, origin, sinceMs: seen.modifiedMs, isGuess: false, isNamedAlike });
  }

  /** An empty file has changed. It has no content by which a copy and truncation would show. */
  noteFirstWrite({ origin, group, seen }: TailedFile): void {
    this.#open({ group, origin, sinceMs: seen.modifiedMs, isGuess: true });
  }

  /** Allows for the rotation, since the last run, of a log that then had no content. */
  noteAbsence(path: string, sinceMs: number, isFollowed: (path: string) => boolean): void {
    const origin = formerPathsOf(path).findLast((former) => this.#groups.groupOf(former));
    if (origin === undefined || isFollowed(origin)) return;
    const earlier = this.#searches.get(origin);
    if (earlier && earlier.sinceMs <= sinceMs) return;
    if (path === `${origin}.gz` || (sight(origin)?.modifiedMs ?? 0) > sinceMs)
      this.#open({ group: this.#groups.groupOf(origin)!, origin, sinceMs, isGuess: false });
  }

  /** The earliest time from which generations are still being looked for. */
  get soughtSinceMs(): number {
    const now = performance.now();
    let earliest = Infinity;
    for (const { isGuess, until, sinceMs } of this.#searches.values())
      if (!isGuess && now <= until) earliest = Math.min(earliest, sinceMs);
    return earliest;
  }

  /** Returns a function that says which log a file is a later generation of, if any. */
  finder(): (seen: Sighting) => Pick<Search, "group" | "origin"> | undefined {
    const now = performance.now();
    for (const [origin, { until }] of this.#searches) if (now > until) this.#searches.delete(origin);
    if (this.#searches.size === 0) return () => undefined;
    const learned = [...this.#searches.values()].filter(({ isNamedAlike }) => isNamedAlike);
    return (seen) =>
      formerPathsOf(seen.path)
        .map((former) => this.#searches.get(former))
        .findLast((search) => search && isLater(seen, search)) ??
      learned.find((search) => isLater(seen, search) && search.isNamedAlike!(seen.path));
  }

  #open(search: Omit<Search, "until">): void {
    const earlier = this.#searches.get(search.origin);
    this.#searches.set(search.origin, {
      ...search,
      isGuess: search.isGuess && (earlier?.isGuess ?? true),
      isNamedAlike: search.isNamedAlike ?? earlier?.isNamedAlike,
      sinceMs: earlier && search.isGuess ? earlier.sinceMs : search.sinceMs,
      until: performance.now() + SEARCH_MS,
    });
  }
}

function isLater({ modifiedMs, birth }: Sighting, { sinceMs, isGuess }: Search): boolean {
  return modifiedMs > sinceMs && (!isGuess || Number(birth ?? 0) / 1e6 > sinceMs);
}
