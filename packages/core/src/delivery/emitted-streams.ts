import type { Batch } from "../events/batch.ts";
import type { Receipt } from "../plugin/source.ts";
import { unwatched } from "../util/async.ts";
import { spanOf, StreamRanges } from "./stream-ranges.ts";

/**
 * What the instances of one source have emitted. Behind a selector that hides origins from the channels, this keeps
 * an instance from repeating what the one before it left waiting in them.
 */
export class EmittedStreams {
  #ranges = new StreamRanges();
  /** Settles as all receipts so far do. */
  #receipt: Receipt | undefined;

  emit(batch: Batch, emit: (batch: Batch) => Receipt): Receipt {
    for (const part of this.#ranges.unseen(batch)) {
      const { accepted, safe } = emit(part);
      this.#ranges.add(spanOf(part));
      const receipt = (this.#receipt = {
        accepted: both(this.#receipt?.accepted, accepted),
        safe: both(this.#receipt?.safe, safe),
      });
      // What a channel could not keep must be let through again.
      receipt.safe.catch(() => {
        if (this.#receipt === receipt) [this.#ranges, this.#receipt] = [new StreamRanges(), undefined];
      });
    }
    return this.#receipt!;
  }

  /** Forgets what lies below the checkpoints that the source has saved. */
  prune(floorOf: (stream: string) => number): void {
    this.#ranges.prune(floorOf);
  }
}

function both(earlier: Promise<void> | undefined, later: Promise<void>): Promise<void> {
  return unwatched(Promise.all([earlier, later]).then(() => {}));
}
