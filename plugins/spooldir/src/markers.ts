// With `trackingPolicy = tracker_dir`, a finished file has a marker of the same relative name in the tracker
// directory. Flume leaves it empty and only asks whether it exists. Ours holds the last checkpoint as JSON.

import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { Checkpoint } from "@millrace/core";
import { trackerDirectoryOf, type Config } from "./config.ts";
import type { Mark } from "./spool-file.ts";

export function usesMarkers({ deletePolicy, trackingPolicy }: Config): boolean {
  return deletePolicy === "never" && trackingPolicy === "tracker_dir";
}

/** Returns the directories whose entries it may have changed. */
export function writeMarker(config: Config, path: string, checkpoint: Checkpoint<Mark>): string[] {
  const marker = markerOf(config, path);
  const topmost = mkdirSync(dirname(marker), { recursive: true });
  writeFileSync(marker, JSON.stringify(checkpoint));
  const changed = [dirname(marker)];
  while (topmost !== undefined && changed.at(-1)!.length >= topmost.length)
    changed.push(dirname(changed.at(-1)!));
  return changed;
}

/** Only the time is known of a marker of Flume's, or of one that a crash or a full disk cut short. */
export function readMarker(
  config: Config,
  path: string,
): Checkpoint<Mark> | { readonly writtenMs: number } | undefined {
  const marker = markerOf(config, path);
  const stats = statSync(marker, { throwIfNoEntry: false });
  if (!stats) return undefined;
  const blank = { writtenMs: stats.mtimeMs };
  const text = readFileSync(marker, "utf8");
  try {
    const checkpoint = JSON.parse(text) as Checkpoint<Mark>;
    return Array.isArray(checkpoint.mark.sample) ? checkpoint : blank;
  } catch {
    return blank;
  }
}

function markerOf(config: Config, path: string): string {
  return join(trackerDirectoryOf(config), relative(config.spoolDir, path) + config.fileSuffix);
}
