// All files of a thread share one queue, so that neither work in flight nor memory grows with their number.

import { availableParallelism } from "node:os";
import { Condition, Queue } from "@millrace/core";

/** One of libuv's threads is left for writes and syncs. One job more than cores covers the gaps between jobs. */
export const MOST_JOBS = Math.max(
  1,
  Math.min(availableParallelism() + 1, (Number(process.env.UV_THREADPOOL_SIZE) || 4) - 1),
);
const MOST_QUEUED_BYTES = 16 * 1024 * 1024;

const waiting = new Queue<() => void>();
const progress = new Condition();
let running = 0;
let queuedBytes = 0;

export async function inTurn<T>(bytes: number, job: () => Promise<T>): Promise<T> {
  queuedBytes += bytes;
  if (running < MOST_JOBS) running++;
  else await new Promise<void>((resolve) => waiting.push(resolve));
  try {
    return await job();
  } finally {
    queuedBytes -= bytes;
    const next = waiting.shift();
    if (next) next();
    else running--;
    progress.notify();
  }
}

export function isQueueFull(): boolean {
  return queuedBytes > MOST_QUEUED_BYTES;
}

export function roomInQueue(): Promise<void> {
  return progress.until(() => !isQueueFull());
}
