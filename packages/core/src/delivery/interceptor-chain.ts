import type { Batch } from "../events/batch.ts";
import { describeError } from "../plugin/errors.ts";
import type { Interceptor } from "../plugin/routing.ts";
import { cutPoint } from "./stream-ranges.ts";

export interface Rejected {
  readonly batch: Batch;
  readonly reason: string;
  /** The interceptors that the events had passed. */
  readonly passed: readonly string[];
}

export interface Intercepted {
  /** In order. There is more than one only where an interceptor threw. */
  readonly batches: Batch[];
  readonly rejected: Rejected[];
  /** How many events were dropped on purpose, added by splitting one, and given up because an interceptor threw. */
  readonly counts: { filtered: number; added: number; thrown: number };
}

/** Takes a batch through the interceptors that it has not `passed`. One bad event costs only itself. */
export function intercept(
  interceptors: ReadonlyMap<string, Interceptor>,
  batch: Batch,
  passed: readonly string[] = [],
): Intercepted {
  const rejected: Rejected[] = [];
  const counts = { filtered: 0, added: 0, thrown: 0 };
  let batches = batch.length > 0 ? [batch] : [];

  for (const [name, interceptor] of interceptors) {
    if (passed.includes(name)) continue;
    const before = passed;
    const attempt = (input: Batch): Batch[] => {
      const refusals: Rejected[] = [];
      const refuse = (events: Batch, reason: string) => ({
        batch: events,
        reason: `interceptor ${name}: ${reason}`,
        passed: before,
      });
      try {
        const output = interceptor.intercept(input, (rows, reason) => {
          if (rows.length > 0) refusals.push(refuse(input.select(rows), reason));
        });
        const change = refusals.reduce(
          (sum, refusal) => sum + refusal.batch.length,
          output.length - input.length,
        );
        counts[change < 0 ? "filtered" : "added"] += Math.abs(change);
        for (const refusal of refusals) rejected.push(refusal);
        return output.length > 0 ? [output] : [];
      } catch (error) {
        if (input.length > 1) return halves(input).flatMap(attempt);
        counts.thrown++;
        rejected.push(refuse(input, describeError(error)));
        return [];
      }
    };
    batches = batches.flatMap(attempt);
    passed = [...passed, name];
  }
  return { batches, rejected, counts };
}

/** Events that share a position lose their origin if they must be parted, and so may be repeated after a crash. */
function halves(batch: Batch): Batch[] {
  const cut = cutPoint(batch, batch.length >>> 1);
  return cut < batch.length ? [batch.slice(0, cut), batch.slice(cut)] : halves(batch.withOrigin(undefined));
}
