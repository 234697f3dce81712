// Which files are read next. The generations of a log go in order, and other files take turns.

import type { FollowedFiles } from "./followed-files.ts";
import { byAge, lineageOf } from "./rotation.ts";
import type { TailedFile } from "./tailed-file.ts";

/** Each archive that is being read keeps a few megabytes. */
const MOST_ARCHIVES_AT_ONCE = 4;
/** A writer that still uses a file this long after its rotation is not about to move on. */
const HANDOVER_MS = 5000;

/** Each file gets one block, the next to read last. Of a log's generations, only the oldest has a turn. */
export function nextRound({ dirty, rotated }: FollowedFiles): TailedFile[] {
  if (dirty.size === 0) return [];
  const unfinished = [...rotated].filter(mayRunOn);
  const oldest = new Map<string, TailedFile>();
  for (const file of dirty) {
    if (file.position === 0 && unfinished.some((other) => precedes(other, file))) continue;
    const lineage = lineageOf(file.origin);
    const rival = oldest.get(lineage);
    if (!rival || isOlder(file, rival, lineage)) oldest.set(lineage, file);
  }
  const round = [...oldest.values()];
  const archives = round.filter((file) => file.isArchive).sort((a, b) => byAge(a.seen, b.seen));
  const deferred = new Set(archives.slice(MOST_ARCHIVES_AT_ONCE));
  return round.filter((file) => !deferred.has(file)).reverse();
}

/** The generation after a rotated file, if it is waiting to see how that one ends. */
export function successorOf(file: TailedFile, { rotated, dirty }: FollowedFiles): TailedFile | undefined {
  if (!mayRunOn(file)) return undefined;
  const later = [...new Set([...rotated, ...dirty])].filter((other) => other.stream && precedes(file, other));
  const [next] = later.sort((a, b) => (precedes(a, b) ? -1 : 1));
  return next?.position === 0 ? next : undefined;
}

/** Whether a rotated file's last line or record may go on in the next generation. */
function mayRunOn(file: TailedFile): boolean {
  const isReadable = file.stream !== undefined && !(file.isDirty && file.lastWarning);
  return isReadable && file.unreadBytes > 0 && file.flush !== "piece" && !isStillWritten(file);
}

function isStillWritten({ rotatedAt, changedAt }: TailedFile): boolean {
  return rotatedAt === undefined || changedAt - rotatedAt > HANDOVER_MS;
}

function precedes(a: TailedFile, b: TailedFile): boolean {
  return a.origin === b.origin && a.isRotated && (!b.isRotated || byAge(a.seen, b.seen) < 0);
}

function isOlder(a: TailedFile, b: TailedFile, lineage: string): boolean {
  const isLive = (file: TailedFile) => !file.isRotated && file.path === lineage;
  return isLive(a) === isLive(b) ? byAge(a.seen, b.seen) < 0 : isLive(b);
}
