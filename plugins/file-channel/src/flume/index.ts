// The reader of Flume's file channel. It is loaded only where Flume's logs are found, and writes to none of its files.

import { existsSync } from "node:fs";
import { readlink, realpath, symlink } from "node:fs/promises";
import { join } from "node:path";
import {
  errorCode,
  syncDirectory,
  unlessMissing,
  type Context,
  type Inheritance,
  type InheritedEvents,
} from "@millrace/core";
import { Backlog } from "./backlog.ts";
import { readCheckpoint, type Checkpoint } from "./checkpoint.ts";
import { refuseIfInUse } from "./in-use.ts";
import { listLogs, type LogFile } from "./log-file.ts";
import { Progress } from "./progress.ts";

/** Stands for any channel that names the directory, since the lock on its own log there admits only one. */
const NAMED_HEIR = "dataDirs";

export interface FlumePlace {
  readonly dataDirs: readonly string[];
  readonly checkpointDir: string;
  readonly backupCheckpointDir: string | undefined;
  /** These are Flume's default directories, which every channel that names none would look in. */
  readonly isShared: boolean;
}

export class FlumeChannel implements Inheritance {
  readonly #place: FlumePlace;
  readonly #context: Context;

  constructor(place: FlumePlace, context: Context) {
    this.#place = place;
    this.#context = context;
  }

  async claim(isConfigured: (directory: string) => boolean): Promise<boolean> {
    const { dataDirs, checkpointDir, isShared } = this.#place;
    if (isShared && dataDirs.some(isConfigured)) return false;
    try {
      const logs = await listLogs(dataDirs);
      await refuseIfInUse(logs);
      if ((await Progress.read(logs)).isFinished) return false;
      refuseUnreadable(logs);
      // Flume makes a checkpoint as it starts, so a channel that has none never wrote these logs.
      if (isShared && !existsSync(join(checkpointDir, "checkpoint"))) {
        throw new Error(
          `there is no checkpoint in ${checkpointDir}; to take them over, set dataDirs = ${dataDirs.join()}`,
        );
      }
      for (const directory of dataDirs) {
        if (isShared || (await isDefault(directory)))
          await claimDefault(directory, this.#context.stateDirectory, isShared);
      }
      return true;
    } catch (error) {
      // The channel keeps its own events elsewhere, and may have nothing to do with that Flume.
      if (!isShared) throw error;
      this.#context.log.warn(`leaving Flume's events where they are: ${(error as Error).message}`);
      return false;
    }
  }

  async survey(signal: AbortSignal): Promise<InheritedEvents> {
    const { log, count } = this.#context;
    const logs = await listLogs(this.#place.dataDirs);
    const progress = await Progress.read(logs);
    const where = `Flume's logs in ${this.#place.dataDirs.join(", ")}`;
    if (progress.isFinished) {
      const description = `${where}, which hold nothing more and may be deleted`;
      return { description, length: 0, batches: async function* () {}, record: async () => {} };
    }
    refuseUnreadable(logs);
    const { checkpoint, basis } = await this.#findCheckpoint(logs);
    const onLost = (events: number) => count("EventLostCount", events);
    const backlog = await Backlog.survey({ logs, checkpoint, log, onLost, signal });
    const from = progress.positionIn(backlog.id);
    return {
      description: `${where}, ${basis}`,
      length: backlog.length - from,
      batches: () => backlog.batches(from),
      record: (position) =>
        progress.write(backlog.id, Math.min(position, backlog.length), position === Infinity),
    };
  }

  async #findCheckpoint(logs: readonly LogFile[]): Promise<{ checkpoint?: Checkpoint; basis: string }> {
    const { checkpointDir, backupCheckpointDir } = this.#place;
    const faults: string[] = [];
    for (const directory of [checkpointDir, backupCheckpointDir]) {
      if (directory === undefined) continue;
      const checkpoint = await readCheckpoint(directory, logs, faults.length > 0);
      if (typeof checkpoint === "object") return { checkpoint, basis: `by the checkpoint in ${directory}` };
      faults.push(`the checkpoint in ${directory} ${checkpoint}`);
    }
    this.#context.log.warn(
      `${faults.join(", and ")}, so Flume's logs are replayed whole; if it had deleted older ones, some events may come again`,
    );
    return { basis: "with no checkpoint" };
  }
}

function refuseUnreadable(logs: readonly LogFile[]): void {
  const log = logs.find(({ obstacle }) => obstacle);
  if (!log) return;
  throw new Error(
    `Flume's ${log.path} ${log.obstacle}, and cannot be read. Drain the channel with Flume, then remove its log files`,
  );
}

/** Whether channels with no `dataDirs`, of any user, might look here. */
async function isDefault(directory: string): Promise<boolean> {
  const path = await unlessMissing(realpath(directory));
  return path !== undefined && [directory, path].some((name) => name.endsWith("/.flume/file-channel/data"));
}

/** The first channel to come has them. A link is made whole or not at all, and only once. */
async function claimDefault(directory: string, stateDirectory: string, isShared: boolean): Promise<void> {
  const heir = isShared ? stateDirectory : NAMED_HEIR;
  const link = join(directory, "millrace-heir");
  await symlink(heir, link).catch((error: unknown) => {
    if (errorCode(error) !== "EEXIST") throw error;
  });
  await syncDirectory(directory);
  const first = await readlink(link);
  if (first === heir || first === stateDirectory) return;
  const channel = first === NAMED_HEIR ? "that has them in its dataDirs" : `whose state is in ${first}`;
  throw new Error(`${link} gives them to the channel ${channel}; remove that link if the channel is gone`);
}
