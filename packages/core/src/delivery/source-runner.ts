import type { Batch } from "../events/batch.ts";
import type { Context } from "../plugin/context.ts";
import type { ConfiguredKind } from "../plugin/define.ts";
import { describeError, stopsComponent } from "../plugin/errors.ts";
import type { Receipt } from "../plugin/source.ts";
import type { ComponentStatus } from "../runtime/monitor.ts";
import { backoffMs } from "../runtime/retry.ts";
import { Condition, deferred, sleep, untilAborted } from "../util/async.ts";
import { ChannelProcessor, type ProcessorSetting } from "./channel-processor.ts";
import { EmittedStreams } from "./emitted-streams.ts";
import { SourceSession } from "./source-session.ts";

/** How long a failed source waits for its last events to be safe before it is closed and replaced. */
const SETTLE_MS = 2000;
/** A source that has run this long since it last failed is taken to have recovered. */
const STEADY_MS = 5000;

export interface SourceRunnerSetting extends ProcessorSetting {
  readonly component: ConfiguredKind<"source">;
  readonly context: Context;
  /** Called when the source finishes. */
  readonly onChange: () => void;
}

/** Keeps one source running: opens and starts it, and after each failure rests and makes a new instance. */
export class SourceRunner {
  readonly #setting: SourceRunnerSetting;
  readonly #stopping = new AbortController();
  readonly #opened = deferred<boolean>();
  readonly #started = deferred();
  readonly #hasProcessor = new Condition();
  readonly #emitted = new EmittedStreams();
  #isFinished = false;
  #running: Promise<void> | undefined;
  #session: SourceSession | undefined;
  #processor: ChannelProcessor | undefined;

  constructor(setting: SourceRunnerSetting) {
    this.#setting = setting;
  }

  /** Resolves after the first attempt to open, to whether the source resumed at its checkpoints. */
  get opened(): Promise<boolean> {
    return this.#opened.promise;
  }

  /** Resolves after the first attempt to start, whatever came of it. */
  get started(): Promise<void> {
    return this.#started.promise;
  }

  /** Its input has ended for good. */
  get isFinished(): boolean {
    return this.#isFinished;
  }

  progress(): Pick<ComponentStatus, "unreadBytes"> {
    const inputs = this.#session?.unreadBytes();
    return inputs ? { unreadBytes: Object.fromEntries(inputs) } : {};
  }

  /** Emits replayed dead letters, once the source has started and its channels have room. */
  async emitAgain(batch: Batch, passed: readonly string[]): Promise<Receipt> {
    const { signal } = this.#stopping;
    await this.#hasProcessor.until(() => this.#processor !== undefined, signal);
    const processor = this.#processor;
    await processor?.changed.until(() => processor.isReady, signal);
    if (signal.aborted) throw new Error(`the source ${this.#setting.name} was stopped during the replay`);
    return processor!.emit(batch, passed);
  }

  start(): void {
    this.#running = this.#run();
  }

  /** Ends intake. What the source had read is on its way to the channels when this resolves. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    this.#session?.endIntake();
    await this.#running;
    await this.#attempt("stop", this.#session?.stop());
  }

  /** After `stop`: waits for its events to be safe, up to `timeoutMs`, then saves its position and frees it. */
  async close(timeoutMs: number): Promise<void> {
    await this.#closeSession(timeoutMs);
    this.#processor?.close();
    this.#setting.monitor.stopped();
  }

  async #run(): Promise<void> {
    const { signal } = this.#stopping;
    const { monitor } = this.#setting;
    for (let failures = 0; !signal.aborted;) {
      const began = Date.now();
      try {
        await this.#runSession();
      } catch (error) {
        if (signal.aborted) break;
        failures = Date.now() - began > STEADY_MS ? 1 : failures + 1;
        monitor.count("GenericProcessingFail");
        if (stopsComponent(error)) monitor.failed(error);
        else monitor.failing(error);
        this.#firstAttemptIsOver();
        await this.#attempt("stop", this.#session?.stop());
        await this.#closeSession(SETTLE_MS);
        if (stopsComponent(error)) break;
        await sleep(backoffMs(failures, error), signal);
      }
    }
    this.#firstAttemptIsOver();
  }

  async #runSession(): Promise<void> {
    const { monitor, channels, selector, interceptors } = this.#setting;
    const { signal } = this.#stopping;
    const session = (this.#session = new SourceSession({
      ...this.#setting,
      emitted: selector.replicates ? undefined : this.#emitted,
      onFinished: () => {
        this.#isFinished = true;
        this.#setting.onChange();
      },
      onSaved: (floorOf) => channels.forEach(({ channel }) => channel?.prune(floorOf)),
    }));
    await session.open();
    this.#opened.resolve(session.isResumed);
    for (const [name, channel] of channels) {
      const isOpen = await channel.whenTried(signal);
      if (isOpen || !selector.required.includes(name)) continue;
      this.#started.resolve();
      await channel.whenOpen(signal);
    }
    for (const interceptor of interceptors.values()) await untilAborted(interceptor.start?.(), signal);
    if (signal.aborted) return;
    this.#processor ??= new ChannelProcessor(this.#setting);
    this.#hasProcessor.notify();
    await session.run(this.#processor, () => {
      monitor.running();
      this.#started.resolve();
    });
  }

  #firstAttemptIsOver(): void {
    this.#opened.resolve(false);
    this.#started.resolve();
  }

  async #closeSession(timeoutMs: number): Promise<void> {
    const [session, processor] = [this.#session, this.#processor];
    this.#session = undefined;
    await processor?.changed.until(() => processor.isSettled, undefined, timeoutMs);
    // Whoever awaits a receipt, to answer a client or move a checkpoint, goes first.
    await sleep(0);
    await this.#attempt("close", session?.close());
  }

  async #attempt(step: string, work: Promise<void> | undefined): Promise<void> {
    await work?.catch((error: unknown) =>
      this.#setting.monitor.log.error(`could not ${step}: ${describeError(error)}`),
    );
  }
}
