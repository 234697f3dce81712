import type { Batch } from "../events/batch.ts";
import { describeError, rejectionOf } from "../plugin/errors.ts";

export interface Rejected {
  readonly batch: Batch;
  readonly reason: string;
}

/** Writes all of a batch but the events that the sink rejects, which are added to `rejected`. Other errors pass. */
export async function writeAround(
  batch: Batch,
  write: (batch: Batch) => Promise<void>,
  rejected: Rejected[],
): Promise<void> {
  while (batch.length > 0) {
    try {
      return await write(batch);
    } catch (error) {
      const rejection = rejectionOf(error);
      if (!rejection) throw error;
      if (!rejection.rows && batch.length > 1) {
        const half = batch.length >>> 1;
        await writeAround(batch.slice(0, half), write, rejected);
        batch = batch.slice(half);
        continue;
      }
      const rows = new Set(rejection.rows ?? [0]);
      const refused = batch.filter((row) => rows.has(row));
      if (refused.length === 0) throw new Error("it rejected no event of the batch", { cause: error });
      rejected.push({ batch: refused, reason: describeError(error) });
      if (rejection.othersWritten) return;
      batch = batch.filter((row) => !rows.has(row));
    }
  }
}
