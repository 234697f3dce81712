import { fstatSync } from "node:fs";
import type { Cursor, Logger } from "@millrace/core";
import { hasSample, takeSample, withFile } from "@millrace/lines";
import type { Config } from "./config.ts";
import type { FileReader } from "./file-reader.ts";
import type { SpoolStreams } from "./finisher.ts";
import type { FlumeTracker } from "./flume-tracker.ts";
import type { Inventory } from "./inventory.ts";
import { readMarker, usesMarkers } from "./markers.ts";
import type { SpoolFile } from "./spool-file.ts";

/** A group shares one save. Its order is fixed from then on, so it holds no more than a moment's reading. */
const GROUP = { files: 1024, bytes: 16 * 1024 * 1024 };

export interface AdmissionParts {
  readonly config: Config;
  readonly log: Logger;
  readonly streams: SpoolStreams;
  readonly inventory: Inventory;
  readonly reader: FileReader;
  readonly flumeTracker: FlumeTracker;
}

/** Gives the next files of the backlog their streams and their turns. */
export async function admitGroup(parts: AdmissionParts): Promise<void> {
  const { streams, inventory, flumeTracker } = parts;
  // A save writes every stream, so groups grow with their number, which keeps the total linear.
  const scale = Math.max(1, [...streams].length / GROUP.files / 4);
  for (let files = 0, bytes = 0; files < scale * GROUP.files && bytes < scale * GROUP.bytes; files++) {
    const file = inventory.backlog.take();
    if (!file) break;
    if (file.stage !== "queued") continue;
    try {
      withFile(file.path, (descriptor) => admit(file, descriptor, parts));
    } catch (error) {
      inventory.setAside(file, "read", error);
    }
    if (file.reading) bytes += file.size;
  }
  if (inventory.turns.length > 0) await streams.save();
  await flumeTracker.removeIfUsed();
}

function admit(file: SpoolFile, descriptor: number, parts: AdmissionParts): void {
  file.update(fstatSync(descriptor));
  const start = startOf(file, descriptor, parts);
  if (!start) {
    file.stage = "passed";
    return;
  }
  const { position, state } = start;
  const sample = takeSample(descriptor, file.size);
  const stream = parts.streams.create({ position, mark: file.markWith(sample, state) });
  file.reading = { stream, sample, state, isVerified: true };
  parts.inventory.turns.push(file);
}

/** Undefined if the file is finished already. */
function startOf(file: SpoolFile, descriptor: number, parts: AdmissionParts): Cursor | undefined {
  const { config, flumeTracker, reader, log } = parts;
  const offset = flumeTracker.take(file);
  const marker = usesMarkers(config) ? readMarker(config, file.path) : undefined;
  if (marker && "writtenMs" in marker)
    return file.hasChanged || file.isNewerThan(marker.writtenMs) ? { position: 0 } : undefined;
  if (marker) {
    const { sample, state, id, modifiedMs } = marker.mark;
    const isIntact = file.size >= sample[0] && hasSample(descriptor, sample);
    const isSameFile = id === file.id;
    if (isIntact && file.size === sample[0] && (isSameFile || modifiedMs === file.modifiedMs))
      return undefined;
    return isIntact && isSameFile ? { position: marker.position, state } : { position: 0 };
  }
  if (!offset || reader.unpacks(descriptor)) return { position: 0 };
  log.info(`${file.path} goes on from offset ${offset}, where Flume stopped`);
  return { position: offset };
}
