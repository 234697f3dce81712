import { join } from "node:path";
import {
  lockFile,
  makeDirectory,
  SegmentLog,
  type Lock,
  type SegmentLogOptions,
} from "@millrace/segment-log";
import { decodeBatch, encodeBatch } from "../events/batch-codec.ts";
import type { Entry, StoreContents } from "../plugin/channel.ts";
import type { Logger } from "../plugin/context.ts";
import { formerDirectories, recordDirectories } from "./directory-set.ts";

export interface BatchLogOptions extends Omit<SegmentLogOptions, "onDamage" | "formerDirectories"> {
  readonly log: Logger;
}

/** Batches in a segment log. Unless it is read-only, it holds a lock on its directories while open. */
export class BatchLog {
  readonly #options: BatchLogOptions;
  readonly #locks: Lock[] = [];
  readonly #reported = new Set<string>();
  #segments: SegmentLog | undefined;

  constructor(options: BatchLogOptions) {
    this.#options = options;
  }

  /** The size of its files. */
  get bytes(): number {
    return this.#segments?.bytes ?? 0;
  }

  /** The number of the oldest event on disk. */
  get first(): number {
    return this.#segments!.first;
  }

  async open(): Promise<StoreContents> {
    const { directories, readOnly, log } = this.#options;
    const former = await formerDirectories(directories);
    for (const directory of readOnly ? [] : [...directories, ...former]) {
      await makeDirectory(directory);
      this.#locks.push(await lockFile(join(directory, "millrace.lock")));
    }
    const { id, first, next } = (this.#segments = await SegmentLog.open({
      ...this.#options,
      formerDirectories: former,
      onDamage: ({ path, offset, bytes, copy }) => {
        const message = `${path} has ${bytes} damaged bytes at offset ${offset}`;
        if (!this.#reported.has(message))
          log.error(copy ? `${message}; they are set aside in ${copy}` : message);
        this.#reported.add(message);
      },
    }));
    if (!readOnly) await recordDirectories(next > first ? [...directories, ...former] : directories);
    return { id, first, next };
  }

  append(entries: readonly Entry[]): Promise<void> {
    return this.#segments!.append(
      entries.map(({ first, batch, note }) => ({
        first,
        count: batch.length,
        parts: encodeBatch(batch, note),
      })),
    );
  }

  async read(from: number): Promise<Entry[]> {
    const records = await this.#segments!.read(from);
    return records.map(({ first, payload }) => ({ first, ...decodeBatch(payload) }));
  }

  release(before: number): Promise<void> {
    return this.#segments!.release(before);
  }

  dropOldestSegment(): Promise<void> {
    return this.#segments!.dropOldestSegment();
  }

  async close(): Promise<void> {
    try {
      await this.#segments?.close();
    } finally {
      this.#segments = undefined;
      await Promise.all(this.#locks.splice(0).map((lock) => lock.release()));
    }
  }
}

export function endOf({ first, batch }: Entry): number {
  return first + batch.length;
}

/** Every entry of a store, from the one that holds the event `from`. */
export async function* entriesFrom(
  store: { read(from: number): Promise<Entry[]> | Entry[] },
  from: number,
): AsyncGenerator<Entry> {
  for (let entries; (entries = await store.read(from)).length > 0; from = endOf(entries.at(-1)!))
    yield* entries;
}
