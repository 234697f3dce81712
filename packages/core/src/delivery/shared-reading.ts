import { describeError, stopsComponent } from "../plugin/errors.ts";
import type { SharedIntake, SharedReader } from "../plugin/shared-channel.ts";
import { backoffMs } from "../runtime/retry.ts";
import { Condition, sleep, untilAborted, within } from "../util/async.ts";
import type { SharedParts } from "./shared-outlet.ts";

const CLOSE_TIMEOUT_MS = 10_000;
/** A reader that has run this long is taken to have recovered. */
const STEADY_MS = 5000;

export interface ReadingParts extends SharedParts {
  readonly emit: SharedIntake["emit"];
  readonly hasRoom: () => boolean;
  readonly onStarted: () => void;
}

/** Keeps one reader of a shared channel running, and after each failure rests and makes another. */
export class SharedReading {
  readonly #parts: ReadingParts;
  readonly #stopping = new AbortController();
  readonly #closing = new AbortController();
  readonly #running: Promise<void>;

  constructor(parts: ReadingParts) {
    this.#parts = parts;
    this.#running = this.#run();
  }

  /** The reader emits no more, and stays to acknowledge what the sinks still deliver. */
  endIntake(): void {
    this.#stopping.abort();
  }

  close(): Promise<void> {
    this.endIntake();
    this.#closing.abort();
    return this.#running;
  }

  async #run(): Promise<void> {
    const { monitor } = this.#parts;
    const { signal } = this.#stopping;
    for (let failures = 0; !signal.aborted;) {
      const began = performance.now();
      const failure = await this.#runReader();
      if (!failure) return;
      if (stopsComponent(failure.error)) return monitor.failed(failure.error);
      failures = performance.now() - began > STEADY_MS ? 1 : failures + 1;
      monitor.failing(failure.error);
      await sleep(backoffMs(failures, failure.error), signal);
    }
  }

  async #runReader(): Promise<{ error: unknown } | undefined> {
    const { store, monitor, changed, emit, deadLetter, hasRoom, onStarted } = this.#parts;
    const ending = new AbortController();
    const { signal } = ending;
    const end = () => ending.abort();
    let failure: { error: unknown } | undefined;
    const fail = (error: unknown) => {
      if (!signal.aborted) failure = { error };
      end();
    };
    this.#stopping.signal.addEventListener("abort", end);
    let reader: SharedReader | undefined;
    try {
      reader = store.createReader({
        signal,
        emit,
        reject: deadLetter,
        ready: () => changed.until(hasRoom, signal),
        fail,
      });
      await monitor.during("connecting", untilAborted(reader.start(), signal));
      onStarted();
      await untilAbort(signal);
    } catch (error) {
      fail(error);
    }
    this.#stopping.signal.removeEventListener("abort", end);
    if (!failure) await untilAbort(this.#closing.signal);
    try {
      await within(CLOSE_TIMEOUT_MS, "closing", reader?.close());
    } catch (error) {
      monitor.log.warn(`could not close: ${describeError(error)}`);
    }
    return failure;
  }
}

function untilAbort(signal: AbortSignal): Promise<void> {
  return new Condition().until(() => false, signal);
}
