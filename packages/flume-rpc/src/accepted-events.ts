import { RangeSet, type Batch, type Sequence } from "@millrace/core";

const MOST_SENDERS = 10_000;

/** Starts the id of a sender that is no channel. Such senders come and go, so no ledger is burdened with them. */
export const TRANSIENT_PREFIX = "client:";

/**
 * The numbered events that a running source has answered OK to. After a FAILED, a sender repeats all that it had not
 * committed, and channels recognise repeats only under the replicating selector. Forgetting can only repeat.
 */
export class AcceptedEvents {
  /** Least recently heard first. */
  readonly #bySender = new Map<string, RangeSet>();

  add({ id, first, floor }: Sequence, length: number): void {
    const senders = this.#bySender;
    const ranges = senders.get(id) ?? new RangeSet();
    ranges.add(0, floor);
    ranges.add(first, first + length);
    senders.delete(id);
    if (senders.size >= MOST_SENDERS) senders.delete(senders.keys().next().value!);
    senders.set(id, ranges);
  }

  /** The batch without the accepted events at its two ends. */
  trim(batch: Batch, sequence: Sequence | undefined): [Batch, Sequence | undefined] {
    const gaps =
      sequence && this.#bySender.get(sequence.id)?.gaps(sequence.first, sequence.first + batch.length);
    if (!gaps) return [batch, sequence];
    const { first } = sequence;
    const from = gaps[0]?.[0] ?? first;
    const to = gaps.at(-1)?.[1] ?? first;
    return [batch.slice(from - first, to - first), { ...sequence, first: from }];
  }
}
