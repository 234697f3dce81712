// Files are finished in groups, in steps that a crash may come between:
//
//   1. their events are safe
//   2. their last checkpoints are saved, with their ids under `finishing`
//   3. they are renamed, deleted or marked
//   4. their directories are synced
//   5. their streams end
//
// So a restart tells a file that we took away from one that someone else did, and never reads it again.

import { lstatSync, renameSync, unlinkSync } from "node:fs";
import { dirname } from "node:path";
import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import {
  SharedRuns,
  sleep,
  syncDirectory,
  unlessMissing,
  type SourceContext,
  type Streams,
} from "@millrace/core";
import type { Config } from "./config.ts";
import type { Inventory } from "./inventory.ts";
import { usesMarkers, writeMarker } from "./markers.ts";
import type { Mark, Reading, SpoolFile } from "./spool-file.ts";

/** The least time for which safe files gather, to share the syncs. */
const GATHER_MS = 25;
const FILES_PER_SLICE = 256;

export type SpoolStreams = Streams<Mark, { readonly finishing: readonly string[] }>;

export class Finisher {
  readonly #config: Config;
  readonly #context: SourceContext;
  readonly #streams: SpoolStreams;
  readonly #inventory: Inventory;
  readonly #rounds = new SharedRuns(() => this.#finishSafe().catch(this.#context.fail));
  #safe: SpoolFile[] = [];
  #saveMs = 0;
  #isClosed = false;

  constructor(config: Config, context: SourceContext, streams: SpoolStreams, inventory: Inventory) {
    this.#config = config;
    this.#context = context;
    this.#streams = streams;
    this.#inventory = inventory;
  }

  /** Finishes a file once its events are safe. */
  add(file: SpoolFile): void {
    file.stage = "finishing";
    file.reading!.stream.settled().then(
      () => {
        if (!this.#isClosed && this.#safe.push(file) === 1) void this.#rounds.request();
      },
      () => {},
    );
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#rounds.idle();
  }

  async #finishSafe(): Promise<void> {
    await sleep(Math.max(GATHER_MS, 2 * this.#saveMs), this.#context.signal);
    const files = this.#safe;
    this.#safe = [];
    const began = performance.now();
    this.#streams.shared = { finishing: files.map(({ id }) => id) };
    await this.#streams.save();
    this.#saveMs = performance.now() - began;

    const finished: Reading[] = [];
    const directories = new Set<string>();
    for (const [index, file] of files.entries()) {
      if (index % FILES_PER_SLICE === FILES_PER_SLICE - 1) await yieldToEventLoop();
      if (!this.#isStillRead(file)) continue;
      try {
        for (const directory of this.#putAway(file)) directories.add(directory);
      } catch (error) {
        this.#inventory.setAside(file, "marked as finished", error);
        continue;
      }
      finished.push(file.reading!);
      file.reading = undefined;
      if (usesMarkers(this.#config)) file.stage = "passed";
      else this.#inventory.forget(file);
    }
    for (const directory of directories) await unlessMissing(syncDirectory(directory));
    for (const { stream } of finished) stream.end();
    this.#streams.shared = { finishing: [] };
    this.#context.count("FileCompletedCount", finished.length);
  }

  #isStillRead(file: SpoolFile): boolean {
    if (file.stage === "finishing") this.#inventory.look(file.path);
    if (file.stage === "finishing" && !file.isRead) this.#inventory.requeue(file);
    return file.stage === "finishing";
  }

  /** Returns the directories to sync. */
  #putAway({ path, reading }: SpoolFile): string[] {
    const { deletePolicy, fileSuffix } = this.#config;
    if (usesMarkers(this.#config)) return writeMarker(this.#config, path, reading!.stream.checkpoint);
    if (deletePolicy === "immediate") unlinkSync(path);
    else renameSync(path, freeName(path, fileSuffix));
    return [dirname(path)];
  }
}

/** `NAME.COMPLETED` or, if that is taken, `NAME.N.COMPLETED`. One name may be used very many times. */
function freeName(path: string, suffix: string): string {
  const nameOf = (number: number) => (number === 0 ? path + suffix : `${path}.${number}${suffix}`);
  const isTaken = (number: number) => lstatSync(nameOf(number), { throwIfNoEntry: false }) !== undefined;
  let [taken, free] = [-1, 0];
  while (isTaken(free)) [taken, free] = [free, 2 * free + 1];
  while (free - taken > 1) {
    const middle = (taken + free) >>> 1;
    if (isTaken(middle)) taken = middle;
    else free = middle;
  }
  return nameOf(free);
}
