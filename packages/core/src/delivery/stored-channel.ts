import { join } from "node:path";
import { StateFile } from "@millrace/segment-log";
import type { Entry } from "../plugin/channel.ts";
import type { Logger } from "../plugin/context.ts";
import { sleep } from "../util/async.ts";
import { BatchLog, endOf, entriesFrom } from "./batch-log.ts";
import { Ledger, type LedgerRecord } from "./ledger.ts";
import { RangeSet } from "./range-set.ts";

/** A copy of the ledger that is being written looks damaged for a moment. */
const LEDGER_TRIES = 5;

export interface StoredChannelOptions {
  readonly directories: readonly string[];
  /** Where its ledger may be. One there is taken only if it names this log, or the log is empty. */
  readonly ledgerDirectories: readonly string[];
  /** These are a volatile channel's saved events, so its ledger may also list events that were only in memory. */
  readonly isVolatile: boolean;
  /** Damage is logged as an error. */
  readonly log: Logger;
}

/** A channel's files as they were at one moment. It takes no lock and writes nothing, so an agent may be running. */
export class StoredChannel {
  readonly ledgerDirectory: string | undefined;
  /** The numbers of the events that are stored and not delivered. Without a ledger, of all that are stored. */
  readonly pending: RangeSet;
  /** The numbers of the events on disk, delivered or not. */
  readonly stored: { readonly first: number; readonly next: number; readonly bytes: number };
  /** The sinks that have state in the ledger. */
  readonly sinks: readonly string[];
  readonly #log: BatchLog;
  /** What the ledger says is on disk. */
  readonly #expected: RangeSet;

  private constructor(
    log: BatchLog,
    stored: StoredChannel["stored"],
    ledger: { directory: string; record: LedgerRecord; isOfLog: boolean } | undefined,
    isVolatile: boolean,
  ) {
    const { first, next } = stored;
    const { outstanding = [], tail = first, sinks = {}, closed = false } = ledger?.record ?? {};
    this.#log = log;
    this.stored = stored;
    this.ledgerDirectory = ledger?.directory;
    this.sinks = Object.keys(sinks);
    this.pending = new RangeSet([...outstanding, [tail, next]]);
    this.pending.remove(-Infinity, first);
    this.pending.remove(next, Infinity);
    this.#expected = new RangeSet(outstanding);
    if (isVolatile && !closed) this.#expected.remove(ledger?.isOfLog ? next : -Infinity, Infinity);
  }

  static async read(options: StoredChannelOptions): Promise<StoredChannel> {
    const { directories, ledgerDirectories, isVolatile, log } = options;
    // Ledgers come first: what one lists was on disk by then.
    const records: { directory: string; record: LedgerRecord | undefined }[] = [];
    for (const directory of ledgerDirectories)
      records.push({ directory, record: await Ledger.peek(directory) });
    const batches = new BatchLog({ directories, readOnly: true, log });
    const { id, first, next } = await batches.open();
    const own = records.find(({ record }) => record?.storeId === id);
    const { directory, record } = own ?? (records.length === 1 && next === first ? records[0]! : {});
    const ledger = record && { directory: directory!, record, isOfLog: own !== undefined };
    return new StoredChannel(batches, { first, next, bytes: batches.bytes }, ledger, isVolatile);
  }

  static async isLedgerDamaged(directory: string): Promise<boolean> {
    for (let tries = 1; (await StateFile.read(join(directory, "millrace-ledger"))).damaged; tries++) {
      if (tries === LEDGER_TRIES) return true;
      await sleep(10);
    }
    return false;
  }

  /** The pending events that can be read, oldest first. A running agent may have delivered and deleted some. */
  async *entries(): AsyncGenerator<Entry> {
    const delivered = new RangeSet(this.pending.gaps(this.stored.first, this.stored.next));
    if (!this.pending.first) return;
    for await (const entry of entriesFrom(this.#log, this.pending.first[0])) {
      for (const [from, to] of delivered.gaps(entry.first, endOf(entry)))
        yield { ...entry, first: from, batch: entry.batch.slice(from - entry.first, to - entry.first) };
    }
  }

  /** Reads every record, and returns how many pending events are whole and how many are damaged or gone. */
  async verify(): Promise<{ whole: number; lost: number }> {
    const unread = new RangeSet(this.pending.toJSON());
    const lost = new RangeSet(this.#expected.toJSON());
    for await (const entry of entriesFrom(this.#log, this.stored.first)) {
      for (const set of [unread, lost]) set.remove(entry.first, endOf(entry));
    }
    if (lost.first) {
      const later = new RangeSet((await Ledger.peek(this.ledgerDirectory!))?.outstanding);
      for (const [from, to] of later.gaps(-1, Number.MAX_SAFE_INTEGER)) lost.remove(from, to);
    }
    return { whole: this.pending.size - unread.size, lost: lost.size };
  }
}
