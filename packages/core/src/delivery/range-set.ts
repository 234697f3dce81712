import { firstIndex } from "../util/search.ts";

/** From `from` up to but not including `to`. */
export type Range = readonly [from: number, to: number];

/** A set of numbers, kept as sorted ranges that neither overlap nor touch. */
export class RangeSet {
  readonly #ranges: Range[] = [];

  constructor(ranges: Iterable<Range> = []) {
    for (const [from, to] of ranges) this.add(from, to);
  }

  get first(): Range | undefined {
    return this.#ranges[0];
  }

  /** How many numbers are in the set. */
  get size(): number {
    return this.#ranges.reduce((sum, [from, to]) => sum + to - from, 0);
  }

  add(from: number, to: number): void {
    if (from >= to) return;
    const [start, touched] = this.#touching(from, to);
    const merged: Range = [Math.min(from, touched[0]?.[0] ?? from), Math.max(to, touched.at(-1)?.[1] ?? to)];
    this.#ranges.splice(start, touched.length, merged);
  }

  remove(from: number, to: number): void {
    if (from >= to) return;
    const [start, touched] = this.#touching(from, to);
    const ends: Range[] = [
      [touched[0]?.[0] ?? from, from],
      [to, touched.at(-1)?.[1] ?? to],
    ];
    this.#ranges.splice(start, touched.length, ...ends.filter(([low, high]) => low < high));
  }

  /** The parts of a range that are not in the set. */
  gaps(from: number, to: number): Range[] {
    const gaps: Range[] = [];
    for (const [low, high] of this.#touching(from, to)[1]) {
      if (low > from) gaps.push([from, low]);
      from = Math.max(from, high);
    }
    if (from < to) gaps.push([from, to]);
    return gaps;
  }

  toJSON(): Range[] {
    return [...this.#ranges];
  }

  #touching(from: number, to: number): [start: number, ranges: Range[]] {
    const ranges = this.#ranges;
    const start = firstIndex(ranges.length, (index) => ranges[index]![1] >= from);
    const end = firstIndex(ranges.length, (index) => ranges[index]![0] > to);
    return [start, ranges.slice(start, end)];
  }
}
