import type { ChannelLimits, Entry, StoreContents, VolatileStore } from "../plugin/channel.ts";
import type { Logger } from "../plugin/context.ts";
import { BatchLog, entriesFrom } from "./batch-log.ts";

const SAVE_GROUP_BYTES = 16 * 1024 * 1024;

/** A volatile store, behind the events that were saved from it when it was last stopped. */
export class SavingStore {
  readonly durable = false;
  readonly limits: ChannelLimits;
  readonly #memory: VolatileStore;
  readonly #saved: BatchLog;
  #savedEnd = 0;

  constructor(memory: VolatileStore, directory: string, log: Logger) {
    this.limits = memory.limits;
    this.#memory = memory;
    this.#saved = new BatchLog({ directories: [directory], log });
  }

  async open(): Promise<StoreContents> {
    const contents = await this.#saved.open();
    this.#savedEnd = contents.next;
    return contents;
  }

  append(entries: readonly Entry[]): Promise<void> | void {
    return this.#memory.append(entries);
  }

  async read(from: number): Promise<Entry[]> {
    const saved = from < this.#savedEnd ? await this.#saved.read(from) : [];
    return saved.length > 0 ? saved : this.#memory.read(from);
  }

  async release(before: number): Promise<void> {
    await this.#memory.release(before);
    await this.#saved.release(before);
  }

  /** Puts on disk the events in memory, from the one numbered `from`, and reports each entry that is there. */
  async save(from: number, onSaved: (entry: Entry) => void): Promise<void> {
    let group: Entry[] = [];
    let bytes = 0;
    const flush = async () => {
      await this.#saved.append(group);
      group.forEach(onSaved);
      [group, bytes] = [[], 0];
    };
    for await (const entry of entriesFrom(this.#memory, from)) {
      group.push(entry);
      if ((bytes += entry.batch.bytes) >= SAVE_GROUP_BYTES) await flush();
    }
    await flush();
  }

  close(): Promise<void> {
    return this.#saved.close();
  }
}
