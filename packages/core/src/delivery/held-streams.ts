import type { Batch } from "../events/batch.ts";
import type { Sequence } from "../plugin/sink.ts";
import { isRemote, RemoteStreams, remoteStreamOf } from "./remote-streams.ts";
import { spanOf, StreamRanges, type SavedRanges } from "./stream-ranges.ts";

const LEAST_SHELVED_AT_ONCE = 32;

/**
 * The stretches of streams that a channel has had, by which it knows a repeat. The ledger is written at every commit,
 * so the stretches of many senders are shelved in a file of their own, and it lists only those heard from since.
 */
export class HeldStreams {
  /** Those that would survive a crash once the ledger is next written, less those that are shelved. */
  readonly safe: StreamRanges;
  readonly #shelved: StreamRanges;
  /** Those that were ever put. */
  readonly #seen: StreamRanges;
  readonly #remote: RemoteStreams;
  #hasShelf: boolean;

  constructor(safe: StreamRanges, shelved: SavedRanges | undefined) {
    this.safe = safe;
    this.#shelved = new StreamRanges(shelved);
    this.#hasShelf = shelved !== undefined;
    this.#seen = new StreamRanges(shelved);
    this.#seen.addAll(safe.toJSON());
    this.#remote = new RemoteStreams(Object.keys(this.#seen.toJSON()));
  }

  /** `safe` is whole only together with the shelf on disk. */
  get hasShelf(): boolean {
    return this.#hasShelf;
  }

  /** The parts of a batch that are not repeats. From now on they would be. */
  claim(batch: Batch): Batch[] {
    const parts = this.#seen.unseen(batch).filter((part) => part.length > 0);
    for (const part of parts) this.#seen.add(spanOf(part));
    return parts;
  }

  /** Notes that another agent is sending, and that what lies below its floor need never be taken from it again. */
  hear(sequence: Sequence): void {
    const stream = remoteStreamOf(sequence);
    for (const ranges of [this.#seen, this.safe]) ranges.add([stream, 0, sequence.floor]);
    for (const old of this.#remote.hear(stream))
      for (const ranges of [this.#seen, this.safe, this.#shelved]) ranges.forget(old);
  }

  /** Forgets what lies below the checkpoints that a source has saved. */
  prune(floorOf: (stream: string) => number): void {
    this.#seen.prune(floorOf);
    this.safe.prune(floorOf);
  }

  /** Given what the ledger has just recorded, shelves its senders if there are enough to be worth a write. */
  async shelve(recorded: SavedRanges, write: (shelf: SavedRanges) => Promise<void>): Promise<void> {
    const senders = Object.entries(recorded).filter(([stream]) => isRemote(stream));
    // The square root balances the size of each ledger against how often the whole shelf is written.
    if (senders.length < Math.max(LEAST_SHELVED_AT_ONCE, 4 * Math.sqrt(this.#shelved.size))) return;
    const moved = Object.fromEntries(senders);
    this.#shelved.addAll(moved);
    await write(this.#shelved.toJSON());
    this.#hasShelf = true;
    this.safe.removeAll(moved);
  }
}
