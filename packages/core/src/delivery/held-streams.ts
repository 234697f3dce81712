import type { Batch } from "../events/batch.ts";
import type { Sequence } from "../plugin/sink.ts";
import { RemoteStreams, remoteStreamOf } from "./remote-streams.ts";
import { spanOf, StreamRanges } from "./stream-ranges.ts";

/** The stretches of streams that a channel has had, by which it knows a repeat. */
export class HeldStreams {
  /** Those that would survive a crash once the ledger is next written. */
  readonly safe: StreamRanges;
  /** Those that were ever put. */
  readonly #seen: StreamRanges;
  readonly #remote: RemoteStreams;

  constructor(safe: StreamRanges) {
    const saved = safe.toJSON();
    this.safe = safe;
    this.#seen = new StreamRanges(saved);
    this.#remote = new RemoteStreams(Object.keys(saved));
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
    const expired = this.#remote.hear(stream);
    for (const ranges of [this.#seen, this.safe]) {
      ranges.add([stream, 0, sequence.floor]);
      for (const old of expired) ranges.forget(old);
    }
  }

  /** Forgets what lies below the checkpoints that a source has saved. */
  prune(floorOf: (stream: string) => number): void {
    this.#seen.prune(floorOf);
    this.safe.prune(floorOf);
  }
}
