import type { Batch } from "../events/batch.ts";
import type { ChannelLimits } from "../plugin/channel.ts";
import { Queue } from "../util/queue.ts";
import { weightOf } from "./sizes.ts";
import { cutPoint } from "./stream-ranges.ts";

interface Waiting {
  readonly batch: Batch;
  readonly weight: number;
  readonly isWhole: boolean;
  admitted: number;
  /** It has not had to wait yet. */
  isNew: boolean;
}

/** A channel's occupancy, and the line of batches that wait to enter it. Each takes what fits in its turn. */
export class Room {
  readonly #limits: ChannelLimits;
  readonly #line = new Queue<Waiting>();
  #events = 0;
  #bytes = 0;
  #waitingWeight = 0;

  constructor(limits: ChannelLimits) {
    this.#limits = limits;
  }

  get events(): number {
    return this.#events;
  }

  /** Zero when nothing waits. */
  get waitingWeight(): number {
    return this.#waitingWeight;
  }

  /** Whether a batch may enter whole now. One that could never fit may, while there is any room. */
  fits({ length, bytes }: Batch): boolean {
    const { events: mostEvents, bytes: mostBytes } = this.#limits;
    if (this.#line.length > 0) return false;
    if (length > mostEvents || bytes > mostBytes) return this.#events < mostEvents && this.#bytes < mostBytes;
    return this.#events + length <= mostEvents && this.#bytes + bytes <= mostBytes;
  }

  enqueue(batch: Batch, isWhole: boolean): void {
    const weight = weightOf(batch);
    this.#line.push({ batch, weight, isWhole, admitted: 0, isNew: this.#line.length === 0 });
    this.#waitingWeight += weight;
  }

  /** Lets in the next part that fits, if there is one. With `force`, everything fits. */
  admit(force: boolean): Batch | undefined {
    const waiting = this.#line.at(0);
    if (!waiting) return undefined;
    const { batch, admitted, isNew } = waiting;
    waiting.isNew = false;
    const end =
      force || waiting.isWhole ? batch.length : cutPoint(batch, this.#lastThatFits(batch, admitted));
    if (end === admitted) return undefined;
    // Refilling each gap that a slow sink leaves would cut batches ever smaller, and so slow the sink further.
    if (end < batch.length && !isNew && this.#isOverHalfFull) return undefined;
    waiting.admitted = end;
    if (end === batch.length) {
      this.#line.shift();
      this.#waitingWeight -= waiting.weight;
    }
    const part = batch.slice(admitted, end);
    this.occupy(part.length, part.bytes);
    return part;
  }

  /** Negative amounts give room back. */
  occupy(events: number, bytes: number): void {
    this.#events += events;
    this.#bytes += bytes;
  }

  get #isOverHalfFull(): boolean {
    return 2 * this.#events > this.#limits.events || 2 * this.#bytes > this.#limits.bytes;
  }

  #lastThatFits(batch: Batch, start: number): number {
    const most = Math.min(batch.length, start + Math.max(0, this.#limits.events - this.#events));
    let free = this.#limits.bytes - this.#bytes;
    if (batch.bytes <= free) return most;
    let end = start;
    while (end < most && (free -= batch.bodies.sizeOf(end)) >= 0) end++;
    // An event above the byte limit enters an empty channel alone.
    return end === start && this.#events === 0 ? start + 1 : end;
  }
}
