import type { Batch } from "../events/batch.ts";
import type { Logger, LogWriter } from "../plugin/context.ts";
import { describeError } from "../plugin/errors.ts";
import type { TapPlace, Taps } from "./taps.ts";
import { WaitClock, type Waits } from "./wait-clock.ts";

export type ComponentKind = "source" | "channel" | "sink" | "store";

/**
 * - `full`: a channel has made its sources wait for longer than `keep-alive`, or the dead letters are at their cap.
 * - `failing`: it is being retried.
 * - `failed`: it stopped for good.
 */
export type ComponentState = "starting" | "running" | "full" | "failing" | "failed" | "stopped";

export interface ComponentStatus {
  readonly kind: ComponentKind;
  readonly name: string;
  readonly type: string;
  readonly state: ComponentState;
  /** Kept after the component recovers. */
  readonly lastError: { readonly message: string; readonly time: number } | undefined;
  /** By Flume's names, with some of our own. */
  readonly counters: Readonly<Record<string, number>>;
  /** Of a channel. */
  readonly waits?: Waits;
  /** Of a sink or a shared channel: the call that it has been in for longest, such as `a write`. */
  readonly busy?: { readonly with: string; readonly ms: number };
  /** Of a source that knows: the bytes that it has yet to read, by input. */
  readonly unreadBytes?: Readonly<Record<string, number>>;
}

const COUNTERS: Record<ComponentKind, string> = {
  source: `EventReceivedCount EventAcceptedCount AppendReceivedCount AppendAcceptedCount AppendBatchReceivedCount
    AppendBatchAcceptedCount OpenConnectionCount EventReadFail ChannelWriteFail GenericProcessingFail
    EventFilteredCount EventAddedCount EventUnroutedCount EventDeadLetteredCount InterceptorFail BytesReceived`,
  channel: `ChannelSize ChannelCapacity ChannelFillPercentage EventPutAttemptCount EventPutSuccessCount
    EventTakeAttemptCount EventTakeSuccessCount EventBacklogAtStartCount EventRepeatDroppedCount
    EventOptionalDroppedCount EventLostCount BytesPut`,
  sink: `ConnectionCreatedCount ConnectionClosedCount ConnectionFailedCount BatchEmptyCount BatchUnderflowCount
    BatchCompleteCount EventDrainAttemptCount EventDrainSuccessCount EventWriteFail ChannelReadFail
    EventDeadLetteredCount BytesDrained`,
  store: "EventCount Bytes EventUnroutedDiscardedCount",
};

const REMINDER_MS = 60_000;

export function createLogger(write: LogWriter, component: string): Logger {
  return {
    debug: (message) => write("debug", component, message),
    info: (message) => write("info", component, message),
    warn: (message) => write("warn", component, message),
    error: (message) => write("error", component, message),
    flush: () => write.flush?.(),
  };
}

/** One component's state and counters. A lasting fault is logged once, then now and then, and on recovery. */
export class Monitor {
  readonly log: Logger;
  readonly waits = new WaitClock();
  readonly #taps: Taps | undefined;
  /** In the order in which they began. */
  readonly #calls = new Set<{ readonly what: string; readonly began: number }>();
  readonly #identity: Pick<ComponentStatus, "kind" | "name" | "type">;
  readonly #counters = new Map<string, number>();
  #state: ComponentState = "starting";
  #lastError: ComponentStatus["lastError"];
  #failures = 0;
  #loggedAt = 0;

  constructor(kind: ComponentKind, name: string, type: string, write: LogWriter, taps?: Taps) {
    this.#identity = { kind, name, type };
    this.#taps = taps;
    this.log = createLogger(write, `${kind} ${name}`);
    for (const counter of ["StartTime", "StopTime", "RetryCount", ...COUNTERS[kind].split(/\s+/)])
      this.set(counter, 0);
  }

  get state(): ComponentState {
    return this.#state;
  }

  readonly count = (counter: string, amount = 1): void => {
    this.#counters.set(counter, (this.#counters.get(counter) ?? 0) + amount);
  };

  set(counter: string, value: number): void {
    this.#counters.set(counter, value);
  }

  /** Lets those who tap the component see a batch. */
  show(place: TapPlace, batch: Batch): void {
    this.#taps?.show(place, this.#identity.name, batch);
  }

  /** Notes a call for as long as it lasts, so that one that hangs can be named. */
  async during<T>(what: string, work: Promise<T>): Promise<T> {
    const call = { what, began: performance.now() };
    this.#calls.add(call);
    try {
      return await work;
    } finally {
      this.#calls.delete(call);
    }
  }

  running(news = "recovered"): void {
    if (this.#failures > 0) this.log.info(`${news} after ${this.#failures} failed attempts`);
    if (this.#counters.get("StartTime") === 0) this.set("StartTime", Date.now());
    this.#failures = 0;
    this.#state = "running";
  }

  full(message: string): void {
    if (this.#state !== "running") return;
    this.#state = "full";
    if (this.#isReminderDue()) this.log.warn(message);
  }

  failing(error: unknown): void {
    const previous = this.#lastError?.message;
    const message = this.#record(error);
    this.#state = "failing";
    this.count("RetryCount");
    if (++this.#failures === 1 || !isAlike(message, previous)) {
      this.#loggedAt = Date.now();
      this.log.error(`${message}; retrying`);
    } else if (this.#isReminderDue()) {
      this.log.error(`still failing after ${this.#failures} attempts: ${message}`);
    }
  }

  failed(error: unknown): void {
    this.#state = "failed";
    this.log.error(this.#record(error));
  }

  stopped(): void {
    if (this.#state !== "failed") this.#state = "stopped";
    this.set("StopTime", Date.now());
  }

  status(): ComponentStatus {
    const [call] = this.#calls;
    return {
      ...this.#identity,
      state: this.#state,
      lastError: this.#lastError,
      counters: Object.fromEntries(this.#counters),
      ...(this.#identity.kind === "channel" && { waits: this.waits.read() }),
      ...(call && { busy: { with: call.what, ms: performance.now() - call.began } }),
    };
  }

  #record(error: unknown): string {
    this.#lastError = { message: describeError(error), time: Date.now() };
    return this.#lastError.message;
  }

  #isReminderDue(): boolean {
    const isDue = Date.now() - this.#loggedAt >= REMINDER_MS;
    if (isDue) this.#loggedAt = Date.now();
    return isDue;
  }
}

/** A file name or a port in a message may change with each attempt. */
function isAlike(message: string, other = ""): boolean {
  return message.replace(/\d+/g, "") === other.replace(/\d+/g, "");
}
