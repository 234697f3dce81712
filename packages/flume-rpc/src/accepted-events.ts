import { Condition, RangeSet, type Batch, type Sequence } from "@millrace/core";

const MOST_SENDERS = 10_000;

/** Starts the id of a sender that is no channel. Such senders come and go, so no ledger is burdened with them. */
export const TRANSIENT_PREFIX = "client:";

/** Some of a call's events. */
export interface Part {
  readonly batch: Batch;
  readonly sequence: Sequence | undefined;
}

interface Claim {
  readonly from: number;
  readonly to: number;
}

/**
 * The numbered events that a running source has answered OK to. After a FAILED, a sender repeats all that it had not
 * committed, and channels recognise repeats only under the replicating selector. Forgetting can only repeat.
 */
export class AcceptedEvents {
  /** Least recently heard first. */
  readonly #bySender = new Map<string, RangeSet>();
  readonly #inFlight = new Map<string, Set<Claim>>();
  readonly #released = new Condition();

  /**
   * Waits until no other call has any of these events in flight, and takes them until the function that it returns is
   * called. Throws if `signal` aborts first.
   */
  async claim({ id, first: from }: Sequence, length: number, signal: AbortSignal): Promise<() => void> {
    const claim = { from, to: from + length };
    const isFree = () => {
      for (const other of this.#inFlight.get(id) ?? [])
        if (other.from < claim.to && from < other.to) return false;
      return true;
    };
    while (!isFree()) {
      await this.#released.until(isFree, signal);
      signal.throwIfAborted();
    }
    const claims = this.#inFlight.get(id) ?? new Set();
    this.#inFlight.set(id, claims.add(claim));
    return () => {
      claims.delete(claim);
      if (claims.size === 0) this.#inFlight.delete(id);
      this.#released.notify();
    };
  }

  add({ id, first, floor }: Sequence, length: number): void {
    const senders = this.#bySender;
    const ranges = senders.get(id) ?? new RangeSet();
    ranges.add(0, floor);
    ranges.add(first, first + length);
    senders.delete(id);
    if (senders.size >= MOST_SENDERS) senders.delete(senders.keys().next().value!);
    senders.set(id, ranges);
  }

  /** The runs of a call's events that have not been accepted. Ask only while holding their claim. */
  trim(batches: readonly Batch[], sequence: Sequence | undefined): Part[] {
    const filled = batches.filter(({ length }) => length > 0);
    if (!sequence) return filled.map((batch) => ({ batch, sequence }));
    const ranges = this.#bySender.get(sequence.id) ?? new RangeSet();
    let end = sequence.first;
    return filled.flatMap((batch) => {
      const start = end;
      end += batch.length;
      return ranges.gaps(start, end).map(([from, to]) => ({
        batch: batch.slice(from - start, to - start),
        sequence: { ...sequence, first: from },
      }));
    });
  }
}
