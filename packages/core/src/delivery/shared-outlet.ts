import type { Batch } from "../events/batch.ts";
import { describeError, stopsComponent } from "../plugin/errors.ts";
import type { SharedStore, SharedWriter } from "../plugin/shared-channel.ts";
import type { Monitor } from "../runtime/monitor.ts";
import { backoffMs } from "../runtime/retry.ts";
import { deferred, sleep, type Condition, type Deferred } from "../util/async.ts";
import { writeAround, type Rejected } from "./rejections.ts";
import { weightOf } from "./sizes.ts";

/** How long puts that are under way may take at a stop. */
const CLOSING_MS = 10_000;

export interface SharedParts {
  readonly store: SharedStore;
  readonly monitor: Monitor;
  readonly changed: Condition;
  /** Resolves once the events are stored. */
  readonly deadLetter: (batch: Batch, reason: string) => Promise<void>;
}

interface Put {
  readonly batch: Batch;
  readonly weight: number;
  readonly stored: Deferred;
}

/** The way into a shared channel. It keeps each batch until a writer has answered for it. */
export class SharedOutlet {
  readonly #parts: SharedParts;
  readonly #puts = new Set<Put>();
  readonly #closing = new AbortController();
  #writer: SharedWriter | undefined;
  #isResting = false;
  #failures = 0;
  #weight = 0;

  constructor(parts: SharedParts) {
    this.#parts = parts;
  }

  /** Roughly the memory of what is not yet stored. */
  get weight(): number {
    return this.#weight;
  }

  get isFailing(): boolean {
    return this.#failures > 0;
  }

  put(batch: Batch): Promise<void> {
    const put = { batch, weight: weightOf(batch), stored: deferred() };
    if (this.#closing.signal.aborted) {
      put.stored.reject(new Error("the channel is closed"));
    } else if (batch.length === 0) {
      put.stored.resolve();
    } else {
      this.#parts.monitor.count("EventPutAttemptCount", batch.length);
      this.#puts.add(put);
      this.#weight += put.weight;
      if (!this.#isResting) void this.#send(put);
    }
    return put.stored.promise;
  }

  /** What is still not stored, and that no source will read again, becomes dead letters. Returns how much could not. */
  async close(): Promise<number> {
    const { changed, deadLetter } = this.#parts;
    const failures = this.#failures;
    await changed.until(() => this.#puts.size === 0 || this.#failures > failures, undefined, CLOSING_MS);
    this.#closing.abort();
    await this.#retire();
    const reason = "the channel was closed before it could store the events";
    const left = [...this.#puts];
    this.#puts.clear();
    let lost = 0;
    for (const { batch, stored } of left) {
      if (!batch.origin) await deadLetter(batch, reason).catch(() => (lost += batch.length));
      stored.reject(new Error(reason));
    }
    return lost;
  }

  async #send(put: Put): Promise<void> {
    const { store, monitor, changed, deadLetter } = this.#parts;
    const rejected: Rejected[] = [];
    let writer = this.#writer;
    try {
      const own = (writer = this.#writer ??= store.createWriter());
      await writeAround(put.batch, 0, (part) => monitor.during("a put", own.put(part)), rejected);
      await Promise.all(rejected.map(({ batch, reason }) => deadLetter(batch, reason)));
    } catch (error) {
      if (writer === this.#writer && !this.#isResting && !this.#closing.signal.aborted)
        await this.#recover(error);
      return;
    }
    if (!this.#puts.delete(put)) return;
    this.#weight -= put.weight;
    monitor.count(
      "EventPutSuccessCount",
      rejected.reduce((sum, { batch }) => sum - batch.length, put.batch.length),
    );
    monitor.count("BytesPut", put.batch.bytes);
    if (writer === this.#writer && this.isFailing) this.#recovered();
    if (monitor.state === "full") monitor.running();
    put.stored.resolve();
    changed.notify();
  }

  async #recover(error: unknown): Promise<void> {
    const { monitor, changed } = this.#parts;
    const { signal } = this.#closing;
    this.#isResting = true;
    this.#failures++;
    monitor.count("EventPutErrorCount");
    if (stopsComponent(error)) monitor.failed(error);
    else monitor.failing(error);
    changed.notify();
    await this.#retire();
    if (stopsComponent(error)) return;
    await sleep(backoffMs(this.#failures, error), signal);
    if (signal.aborted) return;
    this.#isResting = false;
    if (this.#puts.size === 0) this.#recovered();
    for (const put of this.#puts) if (!this.#isResting) void this.#send(put);
  }

  #recovered(): void {
    this.#failures = 0;
    this.#parts.monitor.running();
  }

  async #retire(): Promise<void> {
    const writer = this.#writer;
    this.#writer = undefined;
    try {
      await writer?.close();
    } catch (error) {
      this.#parts.monitor.log.warn(`could not close: ${describeError(error)}`);
    }
  }
}
