import { deferred, type Deferred } from "../util/async.ts";
import { Queue } from "../util/queue.ts";

/** Promises that resolve as a rising number reaches them. They must be asked for in rising order. */
export class Milestones {
  readonly #waiting = new Queue<{ readonly at: number; readonly reached: Deferred }>();
  #value = 0;

  get value(): number {
    return this.#value;
  }

  reaching(at: number): Promise<void> {
    if (at <= this.#value) return Promise.resolve();
    const reached = deferred();
    this.#waiting.push({ at, reached });
    return reached.promise;
  }

  advance(value: number): void {
    this.#value = Math.max(this.#value, value);
    while ((this.#waiting.at(0)?.at ?? Infinity) <= value) this.#waiting.shift()!.reached.resolve();
  }

  /** Rejects the promises that are still pending. */
  abandon(error: unknown): void {
    while (this.#waiting.length > 0) this.#waiting.shift()!.reached.reject(error);
  }
}
