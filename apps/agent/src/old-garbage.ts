// The launcher lets V8's heap grow far between full collections, which pays under load. Under a light flow the next
// one would be hours away, and resident memory would creep up until then with garbage and the buffers that it holds.

import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

const INTERVAL_MS = 60_000;
/** Less growth than this is not worth a pause. */
const LEAST_GROWTH_BYTES = 4 * 1024 * 1024;

/** Runs a full collection once a minute if memory has grown. It keeps no process alive. */
export function collectOldGarbage(): void {
  let collect: (() => void) | undefined;
  let least = usedBytes();
  setInterval(() => {
    const used = usedBytes();
    least = Math.min(least, used);
    if (used - least < LEAST_GROWTH_BYTES) return;
    (collect ??= findCollector())();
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
