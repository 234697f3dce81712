import { join } from "node:path";
import { lockFile, makeDirectory, StateFile, type Lock } from "@millrace/segment-log";
import type { Json } from "../plugin/context.ts";
import type { Epoch } from "./epochs.ts";
import type { Range } from "./range-set.ts";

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
  readonly streams: Readonly<Record<string, readonly Range[]>>;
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
  readonly #file: StateFile;
  readonly #lock: Lock;

  private constructor(file: StateFile, lock: Lock) {
    this.saved = parse(file.saved.content);
    this.isDamaged = file.saved.damaged;
    this.#file = file;
    this.#lock = lock;
  }

  static async open(directory: string): Promise<Ledger> {
    await makeDirectory(directory);
    const lock = await lockFile(`${pathIn(directory)}.lock`);
    try {
      return new Ledger(await StateFile.open(pathIn(directory)), lock);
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

  async close(): Promise<void> {
    await this.#file.close().finally(() => this.#lock.release());
  }
}

function pathIn(directory: string): string {
  return join(directory, "millrace-ledger");
}

function parse(content: Buffer | undefined): LedgerRecord | undefined {
  return content && (JSON.parse(content.toString()) as LedgerRecord);
}
