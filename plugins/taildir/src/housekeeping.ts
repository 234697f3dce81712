// When files are let go of.

import type { SourceContext } from "@millrace/core";
import type { Config } from "./config.ts";
import { ROTATED_QUIET_MS } from "./endings.ts";
import type { FollowedFiles } from "./followed-files.ts";

/** A file that is out of sight for a moment may only be between two names, or on its way into an archive. */
const MISSING_REPORT_MS = { usually: 1000, withArchive: 60_000 };
const MISSING_EXPIRY_MS = 10 * 60_000;
const STALE_MS = 3600_000;

/** Lets go of rotated files that are read and idle, unless a pattern would find them again. */
export function retireRotated(files: FollowedFiles, { idleTimeout }: Config): void {
  for (const file of files.rotated) {
    if (file.quietMs < Math.max(idleTimeout, ROTATED_QUIET_MS)) continue;
    // An archive that repeats another file, or never became whole, has no stream to finish.
    if (file.stream && (file.isDirty || file.unreadBytes > 0)) continue;
    if (file.isNameless || file.path !== file.matchedPath) {
      if (file.stream || file.seen.size === 0 || file.isNameless) files.retire(file);
      continue;
    }
    file.rotatedAt = undefined;
    file.origin = file.path;
    files.rotated.delete(file);
    file.remark();
  }
}

/** A log with a date in its name is never rotated. It is only left alone, and in the end deleted. */
export function restStale(files: FollowedFiles): void {
  const staleBeforeMs = Date.now() - STALE_MS;
  for (const file of files) if (!file.isDirty && file.seen.modifiedMs < staleBeforeMs) file.stream?.rest();
}

export function expireMissing(
  files: FollowedFiles,
  { log, count }: Pick<SourceContext, "log" | "count">,
): void {
  for (const file of files.missing) {
    const unread = file.unreadBytes + (file.carry?.length ?? 0);
    const message = `${file.path} was truncated or removed with at least ${unread} bytes unread, which are lost`;
    const isOverdue = file.quietMs >= MISSING_REPORT_MS[file.awaitsArchive ? "withArchive" : "usually"];
    if (unread > 0 && isOverdue && file.lastWarning !== message) {
      log.error((file.lastWarning = message));
      count("UnreadBytesLost", unread);
    }
    if (file.quietMs >= MISSING_EXPIRY_MS) files.retire(file);
  }
}
