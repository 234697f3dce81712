import type { Batch } from "../events/batch.ts";
import { firstIndex } from "../util/search.ts";
import { RangeSet, type Range } from "./range-set.ts";

/** A stretch of a stream. */
export type Span = readonly [stream: string, from: number, to: number];

export type SavedRanges = Readonly<Record<string, readonly Range[]>>;

export function spanOf({ origin }: Batch): Span | undefined {
  return origin && [origin.stream, origin.from, origin.to];
}

/** The note that is stored with a batch, from which a channel learns after a crash what it holds. */
export function noteOf(batch: Batch): string | undefined {
  return JSON.stringify(spanOf(batch));
}

export function spanOfNote(note: string | undefined): Span | undefined {
  return note === undefined ? undefined : (JSON.parse(note) as Span);
}

/** The first row from `row` on before which a batch may be cut: events that share a position stay together. */
export function cutPoint({ origin, length }: Batch, row: number): number {
  while (origin && row > 0 && row < length && origin.ends[row] === origin.ends[row - 1]) row++;
  return Math.min(row, length);
}

/** The stretches of streams that a channel has already had. */
export class StreamRanges {
  readonly #streams = new Map<string, RangeSet>();

  constructor(saved: SavedRanges = {}) {
    this.addAll(saved);
  }

  /** How many streams there are. */
  get size(): number {
    return this.#streams.size;
  }

  add(span: Span | undefined): void {
    if (!span) return;
    const [stream, from, to] = span;
    if (!this.#streams.has(stream)) this.#streams.set(stream, new RangeSet());
    this.#streams.get(stream)!.add(from, to);
  }

  addAll(saved: SavedRanges): void {
    for (const [stream, ranges] of Object.entries(saved))
      for (const [from, to] of ranges) this.add([stream, from, to]);
  }

  removeAll(saved: SavedRanges): void {
    for (const [stream, ranges] of Object.entries(saved)) {
      const held = this.#streams.get(stream);
      for (const [from, to] of ranges) held?.remove(from, to);
      if (!held?.first) this.#streams.delete(stream);
    }
  }

  /** The parts of a batch that are not repeats. Each accounts for just the stretch that was missing. */
  unseen(batch: Batch): Batch[] {
    const { origin } = batch;
    const ranges = origin && this.#streams.get(origin.stream);
    if (!ranges) return [batch];
    const rowAfter = (position: number) => firstIndex(batch.length, (row) => origin.ends[row]! > position);
    return ranges
      .gaps(origin.from, origin.to)
      .map(([from, to]) => {
        if (from === origin.from && to === origin.to) return batch;
        const part = batch.slice(rowAfter(from), rowAfter(to));
        return part.withOrigin({ ...part.origin!, from, to });
      })
      .filter((part) => part.length > 0);
  }

  forget(stream: string): void {
    this.#streams.delete(stream);
  }

  /** Forgets each stream up to the position that `floorOf` gives for it. */
  prune(floorOf: (stream: string) => number): void {
    for (const [stream, ranges] of this.#streams) {
      ranges.remove(-Infinity, floorOf(stream));
      if (!ranges.first) this.#streams.delete(stream);
    }
  }

  toJSON(): Record<string, Range[]> {
    return Object.fromEntries(Array.from(this.#streams, ([stream, ranges]) => [stream, ranges.toJSON()]));
  }
}
