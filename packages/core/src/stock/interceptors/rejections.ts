import type { Batch } from "../../events/batch.ts";

/** The rows of one batch that an interceptor gives up on, gathered by reason. */
export class Rejections {
  readonly #reasons = new Map<number, string>();

  /** A row keeps its first reason. */
  add(row: number, reason: string): void {
    if (!this.#reasons.has(row)) this.#reasons.set(row, reason);
  }

  has(row: number): boolean {
    return this.#reasons.size > 0 && this.#reasons.has(row);
  }

  /** Calls `reject` once for each reason. */
  report(reject: (rows: readonly number[], reason: string) => void): void {
    const groups = new Map<string, number[]>();
    for (const [row, reason] of this.#reasons) {
      if (!groups.has(reason)) groups.set(reason, []);
      groups.get(reason)!.push(row);
    }
    for (const [reason, rows] of groups)
      reject(
        rows.sort((a, b) => a - b),
        reason,
      );
  }

  /** The other events of a batch that still has all its rows. */
  removeFrom(batch: Batch): Batch {
    return this.#reasons.size === 0 ? batch : batch.filter((row) => !this.#reasons.has(row));
  }
}
