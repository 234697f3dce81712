// What happens to files because time has passed.

import type { SourceContext } from "@millrace/core";
import type { Config } from "./config.ts";
import type { TailedFile } from "./tailed-file.ts";
import type { Tracker } from "./tracker.ts";

/** Once its writer has plainly moved on, a rotated file's unfinished last line is sent after this long. */
const ROTATED_QUIET_MS = 2000;
/** A file that is out of sight for a moment may only be between two names. */
const MISSING_REPORT_MS = 1000;
const MISSING_EXPIRY_MS = 10 * 60_000;

type Reporter = Pick<SourceContext, "log" | "count">;

/** Sends the last lines of rotated files, and lets go of those that no pattern would find again. */
export function finishRotated(tracker: Tracker, { idleTimeout }: Config): void {
  for (const file of tracker.rotated) {
    if (file.isDirty && file.stream) continue;
    const isIdle = file.quietMs >= Math.max(idleTimeout, ROTATED_QUIET_MS);
    const successor = tracker.at(file.matchedPath);
    const isSuperseded = file.seen.isDeleted || (successor !== file && successor?.stream !== undefined);
    if (file.unreadBytes > 0) {
      if (isIdle || (isSuperseded && file.quietMs >= ROTATED_QUIET_MS)) flush(tracker, file);
    } else if (isIdle && (file.isNameless || file.path !== file.matchedPath)) {
      tracker.finish(file);
    } else if (isIdle) {
      file.isRotated = false;
      tracker.rotated.delete(file);
      file.remark();
    }
  }
}

/** A live file's unfinished last line may yet be completed, so by default it is held and only reported. */
export function attendIdle(tracker: Tracker, config: Config, { log }: Reporter): void {
  for (const file of tracker.files) {
    if (file.isDirty || file.isRotated || file.unreadBytes === 0 || file.quietMs < config.idleTimeout)
      continue;
    if (config.flushPartialLines) flush(tracker, file);
    else if (file.lastWarning === undefined) {
      file.lastWarning = `${file.path} ends in ${file.unreadBytes} bytes with no line feed, which wait for the rest of their line; flushPartialLines = true sends them`;
      log.warn(file.lastWarning);
    }
  }
}

export function expireMissing(tracker: Tracker, { log, count }: Reporter): void {
  for (const file of tracker.missing) {
    const message = `${file.path} was truncated or removed with at least ${file.unreadBytes} bytes unread, which are lost`;
    if (file.unreadBytes > 0 && file.quietMs >= MISSING_REPORT_MS && file.lastWarning !== message) {
      log.error((file.lastWarning = message));
      count("UnreadBytesLost", file.unreadBytes);
    }
    if (file.quietMs >= MISSING_EXPIRY_MS) tracker.finish(file);
  }
}

function flush(tracker: Tracker, file: TailedFile): void {
  file.shouldFlush = true;
  tracker.markDirty(file);
}
