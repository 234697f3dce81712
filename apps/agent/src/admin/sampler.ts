import type { Writable } from "node:stream";
import type { Batch, Event } from "@millrace/core";

/** What may wait for a slow reader. Beyond it, events pass unseen. */
const MOST_WAITING_BYTES = 256 * 1024;

/**
 * Returns a tap that writes up to `perSecond` events a second to `output` as lines of JSON, spread over each batch.
 * It never waits, so no reader can slow the flow.
 */
export function sampler(output: Writable, perSecond: number, view: (event: Event) => unknown) {
  const burst = Math.max(1, perSecond);
  let allowance = burst;
  let refilledAt = performance.now();
  return (batch: Batch): void => {
    const now = performance.now();
    allowance = Math.min(burst, allowance + (perSecond * (now - refilledAt)) / 1000);
    refilledAt = now;
    const count = Math.min(Math.floor(allowance), batch.length);
    for (let index = 0; index < count && output.writableLength < MOST_WAITING_BYTES; index++, allowance--)
      output.write(`${JSON.stringify(view(batch.event(Math.floor((index * batch.length) / count))))}\n`);
  };
}
