import { join } from "node:path";
import { lockFile, makeDirectory, StateFile, type Lock, type SavedState } from "@millrace/segment-log";
import type { Json } from "../plugin/context.ts";
import type { Epoch } from "./epochs.ts";
import type { Range } from "./range-set.ts";
import type { SavedRanges } from "./stream-ranges.ts";

export interface SinkRecord {
  readonly type: string;
  readonly state: Json | undefined;
  readonly declared: readonly string[];
  /** What the sink wrote past `state` may be the only copy. */
  readonly keepsExcess?: true;
  /** How much it may have written past `state`, if it chose that. */
  readonly uncommittedBytes?: number | undefined;
}

/** What a channel has delivered and what its sinks had written by then, stored as one JSON value. */
export interface LedgerRecord {
  readonly storeId: string;
  /** The record knows nothing of the events from this number on. */
  readonly tail: number;
  /** The events below `tail` that are not yet delivered. */
  readonly outstanding: readonly Range[];
  /** The safe stretches of each stream, above its source's saved checkpoint. */
  readonly streams: SavedRanges;
  /** More of them are on the shelf, a second state file that holds one JSON value like `streams`. */
  readonly hasShelf?: true | undefined;
  readonly sinks: Readonly<Record<string, SinkRecord>>;
  /** The ids under which the outstanding events go to other agents. */
  readonly epochs: readonly Epoch[];
  /** The sources that feed the channel, or null if one of them would not replay to it after a crash. */
  readonly feeders: readonly string[] | null;
  /** The channel was closed with every outstanding event on disk. */
  readonly closed: boolean;
}

/** A channel's ledger on disk, locked while open. */
export class Ledger {
  readonly saved: LedgerRecord | undefined;
  /** A later record than `saved` may have been lost. */
  readonly isDamaged: boolean;
  /** The shelf that `saved` refers to. */
  readonly shelved: SavedRanges | undefined;
  readonly #directory: string;
  readonly #file: StateFile;
  readonly #lock: Lock;
  #shelf: StateFile | undefined;

  private constructor(directory: string, file: StateFile, shelf: SavedState, lock: Lock) {
    this.saved = parse(file.saved.content);
    this.isDamaged = file.saved.damaged;
    this.shelved = this.saved?.hasShelf && parse(shelf.content);
    this.#directory = directory;
    this.#file = file;
    this.#lock = lock;
  }

  static async open(directory: string): Promise<Ledger> {
    await makeDirectory(directory);
    const lock = await lockFile(`${pathIn(directory)}.lock`);
    try {
      const shelf = await StateFile.read(shelfIn(directory));
      return new Ledger(directory, await StateFile.open(pathIn(directory)), shelf, lock);
    } catch (error) {
      await lock.release();
      throw error;
    }
  }

  /** Reads a ledger without taking its lock. */
  static async peek(directory: string): Promise<LedgerRecord | undefined> {
    return parse((await StateFile.read(pathIn(directory))).content);
  }

  write(record: LedgerRecord): Promise<void> {
    return this.#file.write(Buffer.from(JSON.stringify(record)));
  }

  async writeShelf(ranges: SavedRanges): Promise<void> {
    this.#shelf ??= await StateFile.open(shelfIn(this.#directory));
    await this.#shelf.write(Buffer.from(JSON.stringify(ranges)));
  }

  async close(): Promise<void> {
    await Promise.all([this.#file.close(), this.#shelf?.close()]).finally(() => this.#lock.release());
  }
}

function pathIn(directory: string): string {
  return join(directory, "millrace-ledger");
}

function shelfIn(directory: string): string {
  return join(directory, "millrace-senders");
}

function parse<T>(content: Buffer | undefined): T | undefined {
  return content && (JSON.parse(content.toString()) as T);
}
