import type { Batch } from "../events/batch.ts";
import { describeError, rejectionOf } from "../plugin/errors.ts";
import { RangeSet, type Range } from "./range-set.ts";

export interface Rejected {
  readonly batch: Batch;
  readonly reason: string;
}

/**
 * Writes all of a batch but the events that the sink rejects, which are added to `rejected`. Other errors pass.
 * The events are numbered from `first`, and each write is an unbroken run of them, so that it has a sequence.
 */
export async function writeAround(
  batch: Batch,
  first: number,
  write: (batch: Batch, first: number) => Promise<void>,
  rejected: Rejected[],
): Promise<void> {
  /** Rows that are yet to be written, the next ones last. */
  const runs: Range[] = [[0, batch.length]];
  for (let next; (next = runs.pop());) {
    const [from, to] = next;
    const run = batch.slice(from, to);
    try {
      await write(run, first + from);
    } catch (error) {
      const rejection = rejectionOf(error);
      if (!rejection) throw error;
      if (!rejection.rows && run.length > 1) {
        const middle = (from + to) >>> 1;
        runs.push([middle, to], [from, middle]);
        continue;
      }
      const rows = new Set(rejection.rows ?? [0]);
      const refused = run.filter((row) => rows.has(row));
      if (refused.length === 0) throw new Error("it rejected no event of the batch", { cause: error });
      rejected.push({ batch: refused, reason: describeError(error) });
      if (rejection.othersWritten) continue;
      const gone = new RangeSet(Array.from(rows, (row) => [from + row, from + row + 1]));
      for (const gap of gone.gaps(from, to).reverse()) runs.push(gap);
    }
  }
}
