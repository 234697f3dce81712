import { stopsComponent } from "../plugin/errors.ts";
import type { SinkAvailability } from "../plugin/routing.ts";
import { backoffMs } from "../runtime/retry.ts";
import { sleep } from "../util/async.ts";
import type { ChannelRunner } from "./channel-runner.ts";
import { SinkSession, type SinkSetting } from "./sink-session.ts";

const PORTIONS_PER_SHARER = 4;
const SMALLEST_PORTION = 100;
/** A sink that could have taken so many batches in a row, which all went to others, is a spare. */
const SPARE_AFTER_BATCHES = 20;

export interface SinkRunnerSetting extends Omit<SinkSetting, "channel" | "onDelivered"> {
  readonly channel: ChannelRunner;
  readonly restMs: (failures: number) => number | undefined;
}

/** Keeps one sink running: starts it, and after each failure rests and starts a new instance. */
export class SinkRunner {
  readonly #setting: SinkRunnerSetting;
  readonly #stopping = new AbortController();
  readonly #deadline = new AbortController();
  #running: Promise<void> | undefined;
  #session: SinkSession | undefined;
  #isDown = false;
  #failures = 0;
  #passedOver = 0;

  constructor(setting: SinkRunnerSetting) {
    this.#setting = setting;
  }

  get availability(): SinkAvailability {
    if (this.#isDown) return "down";
    return this.#session?.isIdle && this.#setting.channel.channel?.hasEvents ? "ready" : "occupied";
  }

  /** It has failed since it last delivered anything, so a drain should not wait for it. */
  get isFailing(): boolean {
    return this.#failures > 0;
  }

  start(): void {
    this.#running = this.#run();
  }

  /** Call it only while `availability` is `ready`. It leaves a backlog to be shared among `sharers` sinks. */
  deliver(sharers: number): void {
    this.#passedOver = 0;
    const portion = Math.ceil(this.#setting.channel.channel!.backlog / (PORTIONS_PER_SHARER * sharers));
    this.#session!.deliver(sharers > 1 ? Math.max(portion, SMALLEST_PORTION) : Infinity);
  }

  /** Another sink was given a batch while this one was ready. A spare gets no write to prove that it has recovered. */
  passOver(): void {
    const { monitor } = this.#setting;
    if (++this.#passedOver >= SPARE_AFTER_BATCHES && monitor.state === "failing")
      monitor.running("has started again, and stands by");
  }

  /** Commits what was written and closes the sink. After `timeoutMs` it rolls back instead. */
  async stop(timeoutMs: number): Promise<void> {
    this.#stopping.abort();
    const timer = setTimeout(() => this.#deadline.abort(), timeoutMs + (this.#session?.extraStopMs ?? 0));
    await this.#running;
    clearTimeout(timer);
    this.#setting.monitor.stopped();
  }

  async #run(): Promise<void> {
    const { signal } = this.#stopping;
    const { monitor, onChange, restMs } = this.#setting;
    const channel = await this.#setting.channel.whenOpen(signal);
    if (!channel) return;
    const unlisten = channel.changed.listen(onChange);
    let isWriteFault = false;
    const recovered = () => {
      this.#failures = 0;
      isWriteFault = false;
      monitor.running();
    };
    const onDelivered = () => {
      if (isWriteFault) recovered();
    };

    while (!signal.aborted) {
      let hasStarted = false;
      const onStarted = () => {
        hasStarted = true;
        this.#isDown = false;
        // Starting again says nothing of whether writes work.
        if (!isWriteFault) recovered();
        onChange();
      };
      try {
        this.#session = new SinkSession({ ...this.#setting, channel, onDelivered });
        await this.#session.run(onStarted, signal, this.#deadline.signal);
      } catch (error) {
        isWriteFault ||= hasStarted;
        this.#isDown = true;
        this.#failures++;
        monitor.count(hasStarted ? "EventWriteFail" : "ConnectionFailedCount");
        onChange();
        if (signal.aborted || stopsComponent(error)) {
          monitor.failed(error);
          break;
        }
        monitor.failing(error);
        await sleep(restMs(this.#failures) ?? backoffMs(this.#failures, error), signal);
      }
    }
    unlisten();
  }
}
