import { join } from "node:path";
import type { Batch } from "../events/batch.ts";
import type { Context } from "../plugin/context.ts";
import type { ConfiguredKind } from "../plugin/define.ts";
import type { Receipt } from "../plugin/source.ts";
import type { Monitor } from "../runtime/monitor.ts";
import { retry } from "../runtime/retry.ts";
import { Condition, deferred, untilAborted, unwatched, type Deferred } from "../util/async.ts";
import { recoverChannel } from "./channel-recovery.ts";
import { Channel } from "./channel.ts";
import { Ledger } from "./ledger.ts";
import { SavingStore } from "./saving-store.ts";
import { OPTIONAL_WAITING_BYTES, weightOf } from "./sizes.ts";

export interface ChannelRunnerSetting {
  readonly component: ConfiguredKind<"channel">;
  readonly context: Context;
  readonly monitor: Monitor;
}

/** Opens a channel, for as many attempts as that takes, and closes it. */
export class ChannelRunner {
  /** Notified when the channel opens or fails to, and by the open channel itself. */
  readonly changed = new Condition();
  readonly #setting: ChannelRunnerSetting;
  /** Puts that came while it was not open. */
  readonly #parked: { readonly batch: Batch; readonly receipt: Deferred<Receipt> }[] = [];
  #parkedWeight = 0;
  #component: ConfiguredKind<"channel">;
  #stopping = new AbortController();
  #channel: Channel | undefined;
  #steps: Promise<void> = Promise.resolve();
  #pendingSteps = 0;
  #hasFailed = false;
  #hasWarnedOfDrops = false;

  constructor(setting: ChannelRunnerSetting) {
    this.#setting = setting;
    this.#component = setting.component;
  }

  /** Undefined until it is open. */
  get channel(): Channel | undefined {
    return this.#channel;
  }

  /** `resumed` names the sources that reopened at their checkpoints. */
  start(resumed: Promise<ReadonlySet<string>>): void {
    const { monitor } = this.#setting;
    const { signal } = this.#stopping;
    this.#addStep(async () => {
      const sources = await untilAborted(resumed, signal);
      const channel = (this.#channel = await retry(() => this.#open(sources), monitor, signal));
      for (const { batch, receipt } of this.#parked.splice(0)) receipt.resolve(channel.put(batch));
      this.#parkedWeight = 0;
      monitor.running();
    });
  }

  /** Names the sources that feed it, or null if one would not replay. `whenOpen` waits for the record. */
  setFeeders(feeders: readonly string[] | null): void {
    this.#addStep(async () => untilAborted(this.#channel?.setFeeders(feeders), this.#stopping.signal));
  }

  /** Resolves once it can be used, or to undefined once `signal` aborts. */
  async whenOpen(signal: AbortSignal): Promise<Channel | undefined> {
    await this.changed.until(() => this.#isUsable, signal);
    return signal.aborted ? undefined : this.#channel;
  }

  /** Resolves to whether it can be used, once that is so or an attempt has failed. */
  async whenTried(signal: AbortSignal): Promise<boolean> {
    await this.changed.until(
      () => this.#isUsable || this.#hasFailed || this.#setting.monitor.state === "failing",
      signal,
    );
    return this.#isUsable;
  }

  /** Waits for the channel to open, if need be, and then for room. */
  put(batch: Batch): Receipt {
    if (this.#channel) return this.#channel.put(batch);
    const receipt = deferred<Receipt>();
    this.#parked.push({ batch, receipt });
    this.#parkedWeight += weightOf(batch);
    return {
      accepted: unwatched(receipt.promise.then(({ accepted }) => accepted)),
      safe: unwatched(receipt.promise.then(({ safe }) => safe)),
    };
  }

  /** A put for which nobody waits. It is dropped if too much waits already. */
  offer(batch: Batch): void {
    const { monitor } = this.#setting;
    if ((this.#channel?.waitingWeight ?? this.#parkedWeight) < OPTIONAL_WAITING_BYTES)
      return void this.put(batch);
    monitor.count("EventOptionalDroppedCount", batch.length);
    if (!this.#hasWarnedOfDrops)
      monitor.log.warn("cannot keep up; events for which it is optional are being dropped");
    this.#hasWarnedOfDrops = true;
  }

  /** Returns how many events it could neither deliver nor keep. */
  async close(): Promise<number> {
    let lost = await this.#closeChannel();
    for (const { batch, receipt } of this.#parked.splice(0)) {
      lost += batch.length;
      receipt.reject(new Error("the channel never opened"));
    }
    this.#setting.monitor.stopped();
    return lost;
  }

  /** Closes it, with no sink running, and opens it with other settings. Puts wait meanwhile. */
  async reopen(component: ConfiguredKind<"channel">): Promise<number> {
    const lost = await this.#closeChannel();
    [this.#component, this.#stopping, this.#pendingSteps] = [component, new AbortController(), 0];
    this.start(Promise.resolve(new Set()));
    return lost;
  }

  async #closeChannel(): Promise<number> {
    this.#stopping.abort();
    await this.#steps;
    const channel = this.#channel;
    this.#channel = undefined;
    return (await channel?.close()) ?? 0;
  }

  get #isUsable(): boolean {
    return this.#channel !== undefined && this.#pendingSteps === 0;
  }

  #addStep(step: () => Promise<void>): void {
    this.#pendingSteps++;
    this.#steps = this.#steps
      .then(step)
      .then(() => {
        this.#pendingSteps--;
      })
      .catch((error: unknown) => {
        if (!this.#stopping.signal.aborted) this.#setting.monitor.failed(error);
      })
      .finally(() => this.changed.notify());
  }

  async #open(resumed: ReadonlySet<string>): Promise<Channel> {
    const { context, monitor } = this.#setting;
    const plugin = this.#component.create(context);
    const savedDirectory = savedEventsDirectory(context.stateDirectory);
    const store = plugin.durable ? plugin : new SavingStore(plugin, savedDirectory, monitor.log);
    const ledgerDirectory = plugin.durable
      ? (plugin.ledgerDirectory ?? context.stateDirectory)
      : savedDirectory;
    let ledger: Ledger | undefined;
    try {
      const contents = await store.open();
      ledger = await Ledger.open(ledgerDirectory);
      if (ledger.isDamaged || (!ledger.saved && contents.next > contents.first)) {
        monitor.log.warn(
          `the ledger in ${ledgerDirectory} is damaged or missing; some events may be delivered again`,
        );
      }
      const recovered = await recoverChannel(store, contents, ledger, resumed);
      const { id: storeId, next } = contents;
      return new Channel({ ...recovered, store, storeId, next, ledger, monitor, changed: this.changed });
    } catch (error) {
      await Promise.allSettled([store.close(), ledger?.close()]);
      this.#hasFailed = true;
      this.changed.notify();
      throw error;
    }
  }
}

/** Where a volatile channel keeps its ledger, and the events that it holds at a clean stop. */
export function savedEventsDirectory(stateDirectory: string): string {
  return join(stateDirectory, "saved");
}
