import type { DeadLetters } from "../dead-letters/dead-letters.ts";
import type { Batch } from "../events/batch.ts";
import type { Interceptor, Route, Selector, Unrouted } from "../plugin/routing.ts";
import type { Sequence } from "../plugin/sink.ts";
import type { Receipt } from "../plugin/source.ts";
import type { Monitor } from "../runtime/monitor.ts";
import { Condition, deferred, unwatched } from "../util/async.ts";
import type { ChannelRunner } from "./channel-runner.ts";
import { intercept, type Intercepted } from "./interceptor-chain.ts";
import { withSequence } from "./remote-streams.ts";
import { SOURCE_WINDOW_BYTES, weightOf } from "./sizes.ts";

export interface ProcessorSetting {
  readonly name: string;
  readonly interceptors: ReadonlyMap<string, Interceptor>;
  readonly selector: Selector;
  readonly channels: ReadonlyMap<string, ChannelRunner>;
  readonly deadLetters: Pick<DeadLetters, "add">;
  readonly monitor: Monitor;
}

/** A batch that has been through the interceptors and the selector, and that nothing has stored or counted yet. */
interface Prepared extends Intercepted {
  readonly received: Batch;
  readonly weight: number;
  readonly routes: readonly Route[];
  readonly unrouted: readonly Unrouted[];
}

/**
 * Takes a source's batches through its interceptors and selector, once each, and puts them in its channels.
 * Each channel takes its share at its own pace, so a full one never makes another repeat.
 */
export class ChannelProcessor {
  /** Notified whenever `isReady` or `isSettled` may have changed. */
  readonly changed = new Condition();
  readonly #setting: ProcessorSetting;
  readonly #window: number;
  readonly #optional: ChannelRunner[];
  readonly #subscriptions: (() => void)[];
  #unacceptedWeight = 0;
  #unsafeBatches = 0;
  #waitingOffers = 0;
  #lastOffer: Promise<void> | undefined;

  constructor(setting: ProcessorSetting) {
    const { channels, selector } = setting;
    this.#setting = setting;
    const hasDurable = [...channels.values()].some(({ channel }) => channel?.isDurable);
    this.#window = SOURCE_WINDOW_BYTES[hasDurable ? "durable" : "volatile"];
    this.#optional = selector.optional.flatMap((name) => channels.get(name) ?? []);
    this.#subscriptions = this.#optional.map((channel) =>
      channel.changed.listen(() => this.changed.notify()),
    );
  }

  /** An optional channel holds a source back only while it has room and its disk is working. */
  get isReady(): boolean {
    return this.#unacceptedWeight < this.#window && !this.#optional.some(({ channel }) => channel?.isBehind);
  }

  /** Every receipt has settled. */
  get isSettled(): boolean {
    return this.#unsafeBatches === 0;
  }

  /** `passed` names the interceptors that replayed dead letters have already been through. */
  emit(received: Batch, passed: readonly string[] = []): Receipt {
    return this.#put(this.#prepare(received, passed));
  }

  /** As `SourceContext.offer`. Once `stopping` aborts, it waits no longer. */
  async offer(
    received: Batch,
    sequence: Sequence | undefined,
    stopping: AbortSignal,
    withdrawn?: AbortSignal,
  ): Promise<Receipt | undefined> {
    const began = performance.now();
    const prepared = this.#prepare(sequence ? withSequence(received, sequence) : received, []);
    const needed = prepared.routes
      .filter(({ optional }) => !optional)
      .map(({ channel, batch }) => ({ runner: this.#channel(channel), batch }));
    const lacking = () => needed.find(({ runner, batch }) => !runner.hasRoomFor(batch))?.runner;

    if (this.#waitingOffers > 0 || lacking()) {
      const [earlier, turn] = [this.#lastOffer, deferred()];
      this.#lastOffer = turn.promise;
      this.#waitingOffers++;
      this.#unacceptedWeight += prepared.weight;
      await earlier;
      for (
        let runner, leftMs;
        (runner = lacking()) &&
        !stopping.aborted &&
        (leftMs = began + runner.keepAliveMs - performance.now()) > 0;
      ) {
        const awaited = runner;
        await awaited.changed.until(() => lacking() !== awaited, stopping, leftMs);
      }
      this.#waitingOffers--;
      this.#unacceptedWeight -= prepared.weight;
      turn.resolve();
      this.changed.notify();
    }

    if (withdrawn?.aborted) return undefined;
    const full = lacking();
    if (full) {
      if (!stopping.aborted) full.reportFull();
      this.#setting.monitor.count("ChannelWriteFail");
      return undefined;
    }
    if (sequence && this.#setting.selector.replicates)
      this.#setting.channels.forEach(({ channel }) => channel?.hear(sequence));
    return this.#put(prepared, true);
  }

  /** As `SourceContext.reject`. */
  reject(batch: Batch, reason: string): Promise<void> {
    const { name: source, deadLetters, monitor } = this.#setting;
    monitor.count("EventReceivedCount", batch.length);
    return deadLetters.add("rejected", batch, { source, passed: [] }, reason, monitor);
  }

  close(): void {
    for (const unlisten of this.#subscriptions) unlisten();
  }

  #prepare(received: Batch, passed: readonly string[]): Prepared {
    const { interceptors, selector } = this.#setting;
    // A replay may be routed differently, so a channel that dropped it as a repeat could lose it.
    const input = selector.replicates ? received : received.withOrigin(undefined);
    const intercepted = intercept(interceptors, input, passed);
    const routed = intercepted.batches.map((batch) => selector.route(batch));
    return {
      ...intercepted,
      received,
      weight: weightOf(received),
      routes: routed.flatMap(({ routes }) => routes),
      unrouted: routed.flatMap(({ unrouted }) => unrouted ?? []),
    };
  }

  #put(
    { received, weight, counts, batches, rejected, routes, unrouted }: Prepared,
    isWhole = false,
  ): Receipt {
    const { name: source, interceptors, deadLetters, monitor } = this.#setting;
    monitor.show("input", received);
    for (const batch of batches) monitor.show("source", batch);
    monitor.count("EventReceivedCount", received.length);
    monitor.count("BytesReceived", received.bytes);
    monitor.count("EventFilteredCount", counts.filtered);
    monitor.count("EventAddedCount", counts.added);
    monitor.count("InterceptorFail", counts.thrown);

    const receipts: Receipt[] = [];
    for (const { channel, batch, optional } of routes) {
      if (optional) this.#channel(channel).offer(batch);
      else receipts.push(this.#channel(channel).put(batch, isWhole));
    }
    const stored = [
      ...rejected.map(({ batch, reason, passed }) =>
        deadLetters.add("rejected", batch, { source, passed }, reason, monitor),
      ),
      ...unrouted.map(({ batch, reason }) =>
        deadLetters.add("unrouted", batch, { source, passed: [...interceptors.keys()] }, reason, monitor),
      ),
    ];
    for (const promise of stored) receipts.push({ accepted: promise, safe: promise });
    return this.#track(receipts, weight, eventsIn(batches) - eventsIn(unrouted.map(({ batch }) => batch)));
  }

  #channel(name: string): ChannelRunner {
    const channel = this.#setting.channels.get(name);
    if (!channel) throw new Error(`its selector chose ${name}, which is not one of its channels`);
    return channel;
  }

  #track(receipts: readonly Receipt[], weight: number, events: number): Receipt {
    const { monitor } = this.#setting;
    this.#unacceptedWeight += weight;
    this.#unsafeBatches++;
    const accepted = Promise.all(receipts.map((receipt) => receipt.accepted))
      .then(
        () => monitor.count("EventAcceptedCount", events),
        (error: unknown) => {
          monitor.count("ChannelWriteFail");
          throw error;
        },
      )
      .finally(() => {
        this.#unacceptedWeight -= weight;
        this.changed.notify();
      });
    const safe = Promise.all([accepted, ...receipts.map((receipt) => receipt.safe)])
      .then(() => {})
      .finally(() => {
        this.#unsafeBatches--;
        this.changed.notify();
      });
    return { accepted, safe: unwatched(safe) };
  }
}

function eventsIn(batches: readonly Batch[]): number {
  return batches.reduce((sum, { length }) => sum + length, 0);
}
