// A batch has a cell for each header name in each event, so events that each bring new names take quadratic memory.

import { Batch, type EventInput } from "./batch.ts";

const FREE_CELLS = 4096;
const CELLS_PER_VALUE = 16;

/** Whether a batch with so many events, distinct header names and header values would be mostly empty cells. */
export function isSparse(events: number, names: number, values: number): boolean {
  return events * names > FREE_CELLS + CELLS_PER_VALUE * values;
}

/** As `Batch.from`, but starts another batch wherever one would become sparse. */
export function batchesFrom(events: readonly EventInput[]): Batch[] {
  const batches: Batch[] = [];
  const names = new Set<string>();
  let [first, values] = [0, 0];
  for (let row = 0; row < events.length; row++) {
    const { headers } = events[row]!;
    const own: string[] = headers instanceof Map ? [...headers.keys()] : headers ? Object.keys(headers) : [];
    for (const name of own) names.add(name);
    values += own.length;
    if (!isSparse(row + 1 - first, names.size, values)) continue;
    batches.push(Batch.from(events.slice(first, row)));
    names.clear();
    [first, values] = [row--, 0];
  }
  if (first < events.length) batches.push(Batch.from(events.slice(first)));
  return batches;
}
