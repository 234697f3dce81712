import { setTimeout as sleep } from "node:timers/promises";

/** Resolves to whether a condition came true in time. The default is long enough for a busy machine. */
export async function until(isMet, intervalMs = 2, timeoutMs = 45_000) {
  for (const deadline = Date.now() + timeoutMs; !(await isMet()); await sleep(intervalMs))
    if (Date.now() > deadline) return false;
  return true;
}
