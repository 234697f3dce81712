import { setMaxListeners } from "node:events";
import { join } from "node:path";
import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import type { Batch } from "../events/batch.ts";
import type { Context, Json } from "../plugin/context.ts";
import type { ConfiguredKind } from "../plugin/define.ts";
import type { Source, Streams } from "../plugin/source.ts";
import { Condition, untilAborted, within } from "../util/async.ts";
import type { ChannelProcessor } from "./channel-processor.ts";
import type { EmittedStreams } from "./emitted-streams.ts";
import { StreamStore } from "./stream-store.ts";

const DEFAULT_BACKOFF = { stepMs: 1000, maxMs: 5000 };
const STEP_TIMEOUT_MS = 10_000;

export interface SourceSetting {
  readonly component: ConfiguredKind<"source">;
  readonly context: Context;
  /** Given if the channels cannot tell a repeat. */
  readonly emitted: EmittedStreams | undefined;
  readonly onFinished: () => void;
  readonly onSaved: (floorOf: (stream: string) => number) => void;
}

/** One instance of a source, from its creation to its first failure or a clean stop. */
export class SourceSession {
  readonly #setting: SourceSetting;
  readonly #source: Source;
  /** Aborts when intake ends, for a stop or a failure. */
  readonly #ending = new AbortController();
  readonly #woken = new Condition();
  #processor: ChannelProcessor | undefined;
  #streams: Pick<StreamStore<Json, Json>, "isResumed" | "close"> | undefined;
  #failure: { readonly error: unknown } | undefined;
  #polling: Promise<unknown> | undefined;
  #isWoken = false;

  constructor(setting: SourceSetting) {
    const { signal } = this.#ending;
    const isReady = () => this.#processor?.isReady ?? false;
    // Each connection of a listener may be waiting for room.
    setMaxListeners(0, signal);
    this.#setting = setting;
    this.#source = setting.component.create({
      ...setting.context,
      signal,
      emit: (batch) => this.#started.emit(batch),
      offer: (batch, sequence, withdrawn) => this.#started.offer(batch, sequence, signal, withdrawn),
      reject: (batch, reason) => this.#started.reject(batch, reason),
      isReady,
      ready: async () => this.#processor?.changed.until(isReady, signal),
      wake: () => {
        this.#isWoken = true;
        this.#woken.notify();
      },
      finish: setting.onFinished,
      fail: (error) => this.#fail(error),
      openStreams: (path) => this.#openStreams(path),
    });
  }

  /** Whatever an earlier run emitted and did not see safe will be emitted again. */
  get isResumed(): boolean {
    return this.#streams?.isResumed ?? false;
  }

  unreadBytes(): Iterable<readonly [input: string, bytes: number]> | undefined {
    return this.#source.unreadBytes?.();
  }

  async open(): Promise<void> {
    await untilAborted(this.#source.open?.(), this.#ending.signal);
  }

  /** Takes input until `endIntake` is called, or throws the first failure. */
  async run(processor: ChannelProcessor, onStarted: () => void): Promise<void> {
    const { signal } = this.#ending;
    this.#processor = processor;
    await untilAborted((this.#polling = Promise.resolve(this.#source.start?.())), signal).catch(this.#fail);
    if (!signal.aborted) onStarted();
    if (this.#source.poll)
      await untilAborted((this.#polling = this.#poll(processor)), signal).catch(this.#fail);
    await this.#woken.until(() => false, signal);
    if (this.#failure) throw this.#failure.error;
  }

  endIntake(): void {
    this.#ending.abort();
  }

  /** Resolves once the source has emitted all that it had read. */
  async stop(): Promise<void> {
    this.endIntake();
    await within(STEP_TIMEOUT_MS, "the last poll", this.#polling).catch(() => {});
    await within(STEP_TIMEOUT_MS, "stopping", this.#source.stop?.());
  }

  async close(): Promise<void> {
    try {
      await within(STEP_TIMEOUT_MS, "closing", this.#source.close?.());
    } finally {
      await this.#streams?.close();
    }
  }

  async #poll(processor: ChannelProcessor): Promise<void> {
    const { signal } = this.#ending;
    const { stepMs, maxMs } = this.#source.backoff ?? DEFAULT_BACKOFF;
    for (let emptyPolls = 0; ;) {
      await processor.changed.until(() => processor.isReady, signal);
      if (signal.aborted) return;
      this.#isWoken = false;
      emptyPolls = (await this.#source.poll!()) ? 0 : emptyPolls + 1;
      if (emptyPolls > 0)
        await this.#woken.until(() => this.#isWoken, signal, Math.min(emptyPolls * stepMs, maxMs));
      // A source and a sink that never touch I/O would otherwise shut out timers and signals.
      await yieldToEventLoop();
    }
  }

  get #started(): ChannelProcessor {
    if (!this.#processor) throw new Error("a source cannot emit before it is started");
    return this.#processor;
  }

  readonly #fail = (error: unknown): void => {
    if (this.#ending.signal.aborted) return;
    this.#failure = { error };
    this.endIntake();
  };

  async #openStreams<Mark extends Json, Shared extends Json>(path?: string): Promise<Streams<Mark, Shared>> {
    const { context, emitted, onSaved } = this.#setting;
    const emit = (batch: Batch) => this.#started.emit(batch);
    if (this.#streams) throw new Error("a source opens its streams once");
    const streams = await StreamStore.open<Mark, Shared>(path ?? join(context.stateDirectory, "streams"), {
      owner: context.name,
      emit: emitted ? (batch) => emitted.emit(batch, emit) : emit,
      onSaved: (floorOf) => {
        emitted?.prune(floorOf);
        onSaved(floorOf);
      },
      onError: this.#fail,
    });
    this.#streams = streams;
    return streams;
  }
}
