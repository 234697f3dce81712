// The launcher lets V8's heap grow far between full collections, which pays under load. Under a light flow the next
// one would be hours away, and resident memory would creep up until then with garbage and the buffers that it holds.
// The allocator seldom gives freed memory back, so it is the peak between collections that has to stay low.

import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

const INTERVAL_MS = 2000;
/** The most of the time that these collections may take. */
const SHARE = 0.005;
/** Less growth than this is not worth a pause. */
const LEAST_GROWTH_BYTES = 4 * 1024 * 1024;

/** Runs a full collection whenever memory has grown. It keeps no process alive. */
export function collectOldGarbage(): void {
  let collect: (() => void) | undefined;
  let least = usedBytes();
  let allowedAt = 0;
  setInterval(() => {
    const used = usedBytes();
    least = Math.min(least, used);
    if (used - least < LEAST_GROWTH_BYTES || performance.now() < allowedAt) return;
    collect ??= findCollector();
    const began = performance.now();
    collect();
    allowedAt = began + (performance.now() - began) / SHARE;
    least = usedBytes();
  }, INTERVAL_MS).unref();
}

function usedBytes(): number {
  const { used_heap_size, external_memory } = getHeapStatistics();
  return used_heap_size + external_memory;
}

/** V8 gives `gc` only to contexts that are made while its flag is set. */
function findCollector(): () => void {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc") as () => void;
  setFlagsFromString("--no-expose-gc");
  return collect;
}
