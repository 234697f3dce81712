import { dirname } from "node:path";
import { syncDirectory, unlessMissing } from "@millrace/core";
import { hasSample, withFile } from "@millrace/lines";
import type { SpoolStreams } from "./finisher.ts";
import type { FlumeTracker } from "./flume-tracker.ts";
import { statOf, type Inventory } from "./inventory.ts";
import type { Listing } from "./listing.ts";
import { idOf, SpoolFile } from "./spool-file.ts";

/** A file that the last run took away could come back in a power cut, so its stream must not end before this. */
export async function syncFinished(streams: SpoolStreams): Promise<void> {
  const finishing = new Set(streams.shared?.finishing);
  const marks = Array.from(streams, ({ checkpoint }) => checkpoint.mark).filter(({ id }) =>
    finishing.has(id),
  );
  for (const directory of new Set(marks.map(({ path }) => dirname(path))))
    await unlessMissing(syncDirectory(directory));
}

/** Finds the files of the saved streams. They are read first, and in the order that they had. */
export function restoreFiles(
  streams: SpoolStreams,
  inventory: Inventory,
  listing: Listing,
  flumeTracker: FlumeTracker,
): void {
  const finishing = new Set(streams.shared?.finishing);
  streams.shared = { finishing: [] };
  for (const stream of streams) {
    const file = SpoolFile.restore(stream);
    // A crash may have come between taking over Flume's offset and removing its tracker.
    flumeTracker.take(file);
    const stats = listing.takesPath(file.path) ? statOf(file.path) : undefined;
    if (finishing.has(file.id) && !(stats && idOf(stats) === file.id)) {
      stream.end();
      continue;
    }
    // A volume that was moved or restored has the same files under new inodes.
    if (stats && file.isAs(stats)) file.id = idOf(stats);
    const isThere = stats !== undefined && idOf(stats) === file.id;
    if (isThere && !(stats.size >= file.size && holdsSample(file))) stream.interrupt();
    inventory.restore(file, isThere);
  }
}

function holdsSample({ path, reading }: SpoolFile): boolean {
  try {
    return withFile(path, (descriptor) => hasSample(descriptor, reading!.sample));
  } catch {
    return false;
  }
}
