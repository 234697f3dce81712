import type { Batch } from "../events/batch.ts";
import type { ChannelLimits, Entry } from "../plugin/channel.ts";
import type { Monitor } from "../runtime/monitor.ts";
import { SharedRuns } from "../util/async.ts";
import { endOf } from "./batch-log.ts";
import { Milestones } from "./milestones.ts";
import { Room } from "./room.ts";
import { SOURCE_WINDOW_BYTES, weightOf } from "./sizes.ts";
import { noteOf } from "./stream-ranges.ts";

export interface IntakeParts {
  readonly limits: ChannelLimits;
  /** The number of the next event. */
  readonly next: number;
  readonly monitor: Monitor;
  /** Once it aborts, everything fits. */
  readonly closing: AbortSignal;
  append(entries: readonly Entry[]): Promise<void>;
  onStored(entries: readonly Entry[], weight: number): void;
}

/** The way into a channel: batches wait for room, get their numbers, and are appended to the store in groups. */
export class ChannelIntake {
  /** The number below which every event is stored. */
  readonly stored = new Milestones();
  readonly #parts: IntakeParts;
  readonly #room: Room;
  readonly #appends = new SharedRuns(() => this.#append());
  #enqueued: number;
  #admitted: number;
  #unstored: Entry[] = [];
  #unstoredWeight = 0;
  #fullTimer: NodeJS.Timeout | undefined;

  constructor(parts: IntakeParts) {
    this.#parts = parts;
    this.#room = new Room(parts.limits);
    this.#enqueued = this.#admitted = parts.next;
    this.stored.advance(parts.next);
  }

  /** The number that the next event will get. */
  get enqueued(): number {
    return this.#enqueued;
  }

  /** What is admitted and not yet stored. */
  get unstored(): readonly Entry[] {
    return this.#unstored;
  }

  /** The store has all that it can handle for the moment. */
  get isBehind(): boolean {
    return this.#unstoredWeight > SOURCE_WINDOW_BYTES.durable;
  }

  /** Roughly the memory of what was put and is not yet stored. */
  get waitingWeight(): number {
    return this.#room.waitingWeight + this.#unstoredWeight;
  }

  fits(batch: Batch): boolean {
    return this.#room.fits(batch);
  }

  enqueue(batches: readonly Batch[], isWhole: boolean): void {
    for (const batch of batches) {
      this.#room.enqueue(batch.compact(), isWhole);
      this.#enqueued += batch.length;
    }
    this.#admit();
  }

  /** Negative amounts give room back. */
  occupy(events: number, bytes: number): void {
    this.#room.occupy(events, bytes);
    this.#admit();
  }

  /** Once `closing` has aborted: stores all that waits, limits or not. */
  flush(): Promise<void> {
    clearTimeout(this.#fullTimer);
    this.#admit();
    return this.#appends.request();
  }

  #admit(): void {
    const { monitor, limits, closing } = this.#parts;
    const before = this.#admitted;
    for (let batch; (batch = this.#room.admit(closing.aborted)); this.#admitted += batch.length) {
      this.#unstored.push({ first: this.#admitted, batch, note: noteOf(batch) });
      this.#unstoredWeight += weightOf(batch);
    }
    if (this.#admitted > before) {
      this.#appends.request().catch((error: unknown) => monitor.failed(error));
      if (monitor.state === "full") monitor.running();
    }
    if (this.#room.waitingWeight > 0) this.#watchForFull();
    monitor.set("ChannelSize", this.#room.events);
    monitor.set("ChannelFillPercentage", (100 * this.#room.events) / limits.events);
  }

  #watchForFull(): void {
    if (this.#fullTimer) return;
    const admitted = this.#admitted;
    this.#fullTimer = setTimeout(() => {
      this.#fullTimer = undefined;
      if (this.#room.waitingWeight === 0) return;
      if (this.#admitted > admitted) this.#watchForFull();
      else this.#parts.monitor.full(`full with ${this.#room.events} events; its sources wait`);
    }, this.#parts.limits.keepAliveMs).unref();
  }

  /** Group commit: one append for everything that was admitted during the last one. */
  async #append(): Promise<void> {
    const entries = [...this.#unstored];
    if (entries.length === 0) return;
    const weight = this.#unstoredWeight;
    await this.#parts.append(entries);
    this.#unstored = this.#unstored.slice(entries.length);
    this.#unstoredWeight -= weight;
    this.stored.advance(endOf(entries.at(-1)!));
    this.#parts.onStored(entries, weight);
  }
}
