import { Queue } from "../util/queue.ts";
import { firstIndex } from "../util/search.ts";

/** The upper bounds of the buckets in which delivery latencies are counted. */
const LATENCY_BOUNDS_MS = [1, 5, 10, 50, 100, 500, 1000, 5000, 10_000, 60_000, 600_000, 3_600_000];
/** Arrivals this close, as a share of the oldest one's age, share a time. So a long outage takes few entries. */
const RESOLUTION = 1 / 256;

/** How long a channel's events wait. Those that it held at its start count as arriving then. */
export interface Waits {
  /** The age of the oldest undelivered event, or zero. */
  readonly oldestMs: number;
  /** For how long it has held events and delivered none, or zero. */
  readonly stalledMs: number;
  /** From a put to its commit. Each bucket counts the events that took at most so long. */
  readonly latency: {
    readonly buckets: readonly { readonly atMostMs: number; readonly count: number }[];
    readonly count: number;
    readonly sumMs: number;
  };
}

/** Times a channel's events by their numbers, at a cost for each batch and none for each event. */
export class WaitClock {
  #arrivals = new Queue<{ end: number; readonly time: number }>();
  readonly #counts = LATENCY_BOUNDS_MS.map(() => 0);
  #count = 0;
  #sumMs = 0;
  #deliveredAt = 0;

  /** The channel has opened, and may number its events anew. */
  reset(): void {
    this.#arrivals = new Queue();
  }

  /** The events numbered below `end` have arrived. */
  arrived(end: number): void {
    const arrivals = this.#arrivals;
    const time = performance.now();
    const last = arrivals.length > 0 ? arrivals.at(arrivals.length - 1) : undefined;
    if (last && time - last.time < RESOLUTION * (time - arrivals.at(0)!.time)) last.end = end;
    else arrivals.push({ end, time });
  }

  /** These ranges are committed, and nothing below `head` is left. */
  delivered(ranges: readonly { readonly from: number; readonly to: number }[], head: number): void {
    const arrivals = this.#arrivals;
    const now = performance.now();
    for (let { from, to } of ranges) {
      this.#deliveredAt = now;
      let index = firstIndex(arrivals.length, (at) => arrivals.at(at)!.end > from);
      for (let arrival; from < to && (arrival = arrivals.at(index++)); from = arrival.end)
        this.#record(now - arrival.time, Math.min(to, arrival.end) - from);
    }
    while (arrivals.length > 0 && arrivals.at(0)!.end <= head) arrivals.shift();
  }

  read(): Waits {
    const now = performance.now();
    const oldestMs = now - (this.#arrivals.at(0)?.time ?? now);
    let count = 0;
    const buckets = LATENCY_BOUNDS_MS.map((atMostMs, index) => ({
      atMostMs,
      count: (count += this.#counts[index]!),
    }));
    return {
      oldestMs,
      stalledMs: Math.min(oldestMs, now - this.#deliveredAt),
      latency: { buckets, count: this.#count, sumMs: this.#sumMs },
    };
  }

  #record(ms: number, events: number): void {
    const bucket = LATENCY_BOUNDS_MS.findIndex((bound) => ms <= bound);
    if (bucket >= 0) this.#counts[bucket]! += events;
    this.#count += events;
    this.#sumMs += ms * events;
  }
}
