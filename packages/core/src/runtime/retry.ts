import { retryDelayOf, stopsComponent } from "../plugin/errors.ts";
import { sleep } from "../util/async.ts";
import type { Monitor } from "./monitor.ts";

/** The wait after the nth failure in a row: from a tenth of a second, doubling to three seconds. */
export function backoffMs(failures: number, error: unknown): number {
  return retryDelayOf(error) ?? Math.min(100 * 2 ** (failures - 1), 3000);
}

/** Repeats `attempt` until it succeeds. Throws its error once `signal` has aborted or retrying cannot help. */
export async function retry<T>(
  attempt: () => Promise<T> | T,
  monitor: Monitor,
  signal: AbortSignal,
): Promise<T> {
  for (let failures = 1; ; failures++) {
    try {
      const result = await attempt();
      if (failures > 1) monitor.running();
      return result;
    } catch (error) {
      if (signal.aborted || stopsComponent(error)) throw error;
      monitor.failing(error);
      await sleep(backoffMs(failures, error), signal);
    }
  }
}
