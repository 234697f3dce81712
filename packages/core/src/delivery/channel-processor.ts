import type { Batch } from "../events/batch.ts";
import type { Interceptor, Selector } from "../plugin/routing.ts";
import type { Receipt } from "../plugin/source.ts";
import type { Monitor } from "../runtime/monitor.ts";
import { Condition, unwatched } from "../util/async.ts";
import type { ChannelRunner } from "./channel-runner.ts";
import { SOURCE_WINDOW_BYTES, weightOf } from "./sizes.ts";

export interface ProcessorSetting {
  readonly interceptors: readonly Interceptor[];
  readonly selector: Selector;
  readonly channels: ReadonlyMap<string, ChannelRunner>;
  readonly monitor: Monitor;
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

  emit(received: Batch): Receipt {
    const { interceptors, selector, channels, monitor } = this.#setting;
    monitor.count("EventReceivedCount", received.length);
    // A replay may be routed differently, so a channel that dropped it as a repeat could lose it.
    let batch = selector.replicates ? received : received.withOrigin(undefined);
    for (const interceptor of interceptors) if (batch.length > 0) batch = interceptor.intercept(batch);
    monitor.count("EventFilteredCount", Math.max(0, received.length - batch.length));

    const receipts: Receipt[] = [];
    for (const route of batch.length > 0 ? selector.route(batch) : []) {
      const runner = channels.get(route.channel);
      if (runner && route.optional) runner.offer(route.batch);
      else if (runner?.channel) receipts.push(runner.channel.put(route.batch));
      else throw new Error(`its selector chose ${route.channel}, which is not one of its required channels`);
    }
    return this.#track(receipts, weightOf(batch), batch.length);
  }

  close(): void {
    for (const unlisten of this.#subscriptions) unlisten();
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
