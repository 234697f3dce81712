import { readdir, statfs } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import {
  BatchLog,
  type ChannelLimits,
  type Context,
  type DurableStore,
  type Entry,
  type Inheritance,
  type StoreContents,
} from "@millrace/core";
import type { Config } from "./config.ts";

const LARGEST_SEGMENT_BYTES = 32 * 1024 * 1024;
const SPACE_CHECK_MS = 20;
/** Flume's own counters for this channel, which start at zero. */
const COUNTERS =
  "EventPutErrorCount EventTakeErrorCount CheckpointWriteErrorCount CheckpointBackupWriteErrorCount";

export class FileStore implements DurableStore {
  readonly durable = true;
  readonly limits: ChannelLimits;
  readonly ledgerDirectory: string;
  readonly #config: Config;
  readonly #context: Context;
  readonly directories: readonly string[];
  readonly #log: BatchLog;
  #spaceCheckedAt = -Infinity;

  constructor(config: Config, context: Context) {
    this.#config = config;
    this.#context = context;
    this.directories = config.dataDirs ?? [join(context.stateDirectory, "data")];
    this.#log = new BatchLog({
      directories: this.directories,
      segmentBytes: Math.min(config.maxFileSize ?? Infinity, LARGEST_SEGMENT_BYTES),
      log: context.log,
    });
    this.limits = { events: config.capacity, bytes: Infinity, keepAliveMs: config["keep-alive"] * 1000 };
    this.ledgerDirectory = config.checkpointDir ?? this.directories[0]!;
    for (const counter of COUNTERS.split(" ")) context.count(counter, 0);
  }

  open(): Promise<StoreContents> {
    return this.#log.open();
  }

  async findInheritance(): Promise<Inheritance | undefined> {
    const flumeHome = join(homedir(), ".flume/file-channel");
    const { dataDirs = [join(flumeHome, "data")], checkpointDir = join(flumeHome, "checkpoint") } =
      this.#config;
    // Opening the log reports a directory of its own that cannot be listed.
    const names = await Promise.all(dataDirs.map((directory) => readdir(directory).catch(() => [])));
    if (!names.flat().some((name) => /^log-\d+$/.test(name))) return undefined;
    const { FlumeChannel } = await import("./flume/index.ts");
    const { backupCheckpointDir } = this.#config;
    const isShared = !this.#config.dataDirs;
    return new FlumeChannel({ dataDirs, checkpointDir, backupCheckpointDir, isShared }, this.#context);
  }

  async append(entries: readonly Entry[]): Promise<void> {
    if (performance.now() - this.#spaceCheckedAt > SPACE_CHECK_MS) await this.#checkSpace();
    await this.#log.append(entries);
  }

  async read(from: number): Promise<Entry[]> {
    try {
      return await this.#log.read(from);
    } catch (error) {
      this.#context.count("EventTakeErrorCount");
      throw error;
    }
  }

  release(before: number): Promise<void> {
    return this.#log.release(before);
  }

  close(): Promise<void> {
    return this.#log.close();
  }

  async #checkSpace(): Promise<void> {
    const required = this.#config.minimumRequiredSpace;
    for (const directory of this.directories) {
      const { bavail, bsize } = await statfs(directory);
      if (bavail * bsize < required) {
        throw new Error(
          `the disk of ${directory} has less than minimumRequiredSpace (${required} bytes) free`,
        );
      }
    }
    this.#spaceCheckedAt = performance.now();
  }
}
