import type { DurableStore, StoreContents } from "../plugin/channel.ts";
import { endOf, entriesFrom } from "./batch-log.ts";
import { Epochs } from "./epochs.ts";
import type { Ledger, SinkRecord } from "./ledger.ts";
import { RangeSet } from "./range-set.ts";
import type { SavingStore } from "./saving-store.ts";
import { UNCOMMITTED_BYTES } from "./sizes.ts";
import { spanOfNote, StreamRanges, type SavedRanges } from "./stream-ranges.ts";

export interface Recovered {
  readonly outstanding: RangeSet;
  readonly streams: StreamRanges;
  readonly shelved: SavedRanges | undefined;
  readonly epochs: Epochs;
  readonly sinks: Map<string, SinkRecord>;
  /** Events that the ledger says are stored, and that are not. */
  readonly missing: number;
}

/**
 * Works out what a channel holds from its ledger and from what was stored after that ledger was written.
 * It reads a bounded amount, whatever the backlog. `resumed` names the sources that reopened at their
 * checkpoints.
 */
export async function recoverChannel(
  store: DurableStore | SavingStore,
  { id, first, next }: StoreContents,
  { saved, isDamaged, shelved }: Pick<Ledger, "saved" | "isDamaged" | "shelved">,
  resumed: ReadonlySet<string>,
): Promise<Recovered> {
  const isSameStore = saved?.storeId === id;
  const wasOnDisk = store.durable || saved?.closed === true;

  const outstanding = new RangeSet(saved?.outstanding);
  const expected = outstanding.size;
  outstanding.remove(-Infinity, isSameStore ? first : Infinity);
  outstanding.remove(next, Infinity);
  const missing = wasOnDisk ? expected - outstanding.size : 0;

  // With events missing, a replay of them must not be taken for a repeat.
  const streams = new StreamRanges(missing > 0 ? {} : saved?.streams);
  if (saved) {
    const tail = isSameStore ? saved.tail : first;
    // A save that a crash cut short has put events on disk whose streams the ledger does not list.
    for await (const entry of entriesFrom(store, wasOnDisk ? tail : (outstanding.first?.[0] ?? tail))) {
      outstanding.add(Math.max(entry.first, tail), endOf(entry));
      streams.add(spanOfNote(entry.note));
    }
  } else {
    outstanding.add(first, next);
  }

  const sinks = new Map(Object.entries(saved?.sinks ?? {}));
  const comesAgain = wasOnDisk || saved?.feeders?.every((source) => resumed.has(source)) === true;
  const willReplay =
    comesAgain && !isDamaged && missing === 0 && (await isHeadWhole(store, outstanding, sinks));
  // The mark stays until the sink commits again, however many restarts come first.
  if (!willReplay) for (const [name, record] of sinks) sinks.set(name, { ...record, keepsExcess: true });
  const epochs = new Epochs(isSameStore && !isDamaged ? saved.epochs : [], next);
  return { outstanding, epochs, streams, shelved: missing > 0 ? undefined : shelved, sinks, missing };
}

/** Checks that every event that sinks could have written without committing it can be read again. */
async function isHeadWhole(
  store: DurableStore | SavingStore,
  outstanding: RangeSet,
  sinks: ReadonlyMap<string, SinkRecord>,
): Promise<boolean> {
  const unread = new RangeSet(outstanding.toJSON());
  let budget = 0;
  for (const { uncommittedBytes = UNCOMMITTED_BYTES } of sinks.values()) budget += 2 * uncommittedBytes;
  while (unread.first && budget > 0) {
    const entries = await store.read(unread.first[0]);
    if (entries.length === 0) return false;
    for (const entry of entries) {
      if (unread.first && entry.first > unread.first[0]) return false;
      unread.remove(entry.first, endOf(entry));
      budget -= entry.batch.bytes + entry.batch.length;
    }
  }
  return true;
}
