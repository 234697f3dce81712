import type { Increment } from "./serializer.ts";

/** Increments, added up for each cell. */
export class Counters {
  /** By row key, then by column. */
  readonly rows = new Map<string, Map<string, number>>();

  add({ key, column, amount }: Increment): void {
    let sums = this.rows.get(key);
    if (!sums) this.rows.set(key, (sums = new Map()));
    sums.set(column, (sums.get(column) ?? 0) + amount);
  }

  addAll({ rows }: Counters): void {
    for (const [key, sums] of rows) for (const [column, amount] of sums) this.add({ key, column, amount });
  }
}
