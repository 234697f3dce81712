import type { DeadLetters } from "../dead-letters/dead-letters.ts";
import type { Batch } from "../events/batch.ts";
import type { Interceptor, Selector } from "../plugin/routing.ts";
import type { Receipt } from "../plugin/source.ts";
import type { Monitor } from "../runtime/monitor.ts";
import { Condition, unwatched } from "../util/async.ts";
import type { ChannelRunner } from "./channel-runner.ts";
import { intercept } from "./interceptor-chain.ts";
import { SOURCE_WINDOW_BYTES, weightOf } from "./sizes.ts";

export interface ProcessorSetting {
  readonly name: string;
  readonly interceptors: ReadonlyMap<string, Interceptor>;
  readonly selector: Selector;
  readonly channels: ReadonlyMap<string, ChannelRunner>;
  readonly deadLetters: Pick<DeadLetters, "add">;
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

  /** `passed` names the interceptors that replayed dead letters have already been through. */
  emit(received: Batch, passed: readonly string[] = []): Receipt {
    const { name: source, interceptors, selector, deadLetters, monitor } = this.#setting;
    // A replay may be routed differently, so a channel that dropped it as a repeat could lose it.
    const input = selector.replicates ? received : received.withOrigin(undefined);
    const { batches, rejected, counts } = intercept(interceptors, input, passed);
    monitor.count("EventReceivedCount", received.length);
    monitor.count("EventFilteredCount", counts.filtered);
    monitor.count("EventAddedCount", counts.added);
    monitor.count("InterceptorFail", counts.thrown);

    const receipts: Receipt[] = [];
    const stored = (promise: Promise<void>) => receipts.push({ accepted: promise, safe: promise });
    let routed = 0;
    for (const { batch, reason, ...stage } of rejected) {
      stored(deadLetters.add("rejected", batch, { source, ...stage }, reason, monitor));
    }
    for (const batch of batches) {
      const { routes, unrouted } = selector.route(batch);
      for (const route of routes) {
        const channel = this.#channel(route.channel);
        if (route.optional) channel.offer(route.batch);
        else receipts.push(channel.put(route.batch));
      }
      routed += batch.length - (unrouted?.batch.length ?? 0);
      if (!unrouted) continue;
      stored(
        deadLetters.add(
          "unrouted",
          unrouted.batch,
          { source, passed: [...interceptors.keys()] },
          unrouted.reason,
          monitor,
        ),
      );
    }
    return this.#track(receipts, weightOf(received), routed);
  }

  close(): void {
    for (const unlisten of this.#subscriptions) unlisten();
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
