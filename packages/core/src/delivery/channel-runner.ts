import type { Batch } from "../events/batch.ts";
import type { Context } from "../plugin/context.ts";
import type { ConfiguredKind } from "../plugin/define.ts";
import { describeError } from "../plugin/errors.ts";
import type { Inheritance } from "../plugin/inheritance.ts";
import type { Receipt } from "../plugin/source.ts";
import type { Monitor } from "../runtime/monitor.ts";
import { retry } from "../runtime/retry.ts";
import { Condition, deferred, untilAborted, unwatched, type Deferred } from "../util/async.ts";
import { bringAlong, partLedger, recordPlace, savedEventsPlace, type Place } from "./channel-places.ts";
import type { Channel } from "./channel.ts";
import { openChannel } from "./open-channel.ts";
import { SavingStore } from "./saving-store.ts";
import { SharedChannel } from "./shared-channel.ts";
import type { SharedParts } from "./shared-outlet.ts";
import { OPTIONAL_WAITING_BYTES, weightOf } from "./sizes.ts";
import { takeOver } from "./take-over.ts";

const DEFAULT_KEEP_ALIVE_MS = 3000;

export interface ChannelRunnerSetting {
  readonly component: ConfiguredKind<"channel">;
  readonly context: Context;
  readonly monitor: Monitor;
  /** Whether some channel of the agent is configured to use a directory. */
  readonly isClaimed: (directory: string) => boolean;
  readonly deadLetter: SharedParts["deadLetter"];
}

interface Opened {
  readonly channel: Channel;
  readonly present: Place | undefined;
  readonly former: readonly Place[];
  readonly inheritance: Inheritance | undefined;
}

/** Opens a channel, for as many attempts as that takes, and closes it. */
export class ChannelRunner {
  /** Notified when the channel opens or fails to, and by the open channel itself. */
  readonly changed = new Condition();
  readonly #setting: ChannelRunnerSetting;
  /** Puts that came before it could take them. */
  readonly #parked: { readonly batch: Batch; readonly receipt: Deferred<Receipt> }[] = [];
  #parkedWeight = 0;
  #isParking = true;
  #bringing: Promise<void> | undefined;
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

  get keepAliveMs(): number {
    return this.#channel?.limits.keepAliveMs ?? DEFAULT_KEEP_ALIVE_MS;
  }

  hasRoomFor(batch: Batch): boolean {
    return !this.#isParking && this.#channel!.hasRoomFor(batch);
  }

  reportFull(): void {
    this.#setting.monitor.full("is full; clients of its sources are told to try again");
  }

  /** `resumed` names the sources that reopened at their checkpoints. */
  start(resumed: Promise<ReadonlySet<string>>): void {
    const { monitor } = this.#setting;
    const { signal } = this.#stopping;
    this.#addStep(async () => {
      const sources = await untilAborted(resumed, signal);
      const opened = await retry(() => this.#open(sources), monitor, signal);
      this.#channel = opened.channel;
      if (opened.former.length === 0 && !opened.inheritance) this.#unpark(opened.channel);
      else this.#bringing = this.#bringAlong(opened, signal);
      monitor.running();
    });
  }

  /** Names the sources that feed it, or null if one would not replay. `whenOpen` waits for the record. */
  setFeeders(feeders: readonly string[] | null): void {
    this.#addStep(async () => untilAborted(this.#channel?.setFeeders(feeders), this.#stopping.signal));
  }

  /** Says whether any sink takes from it. */
  setTaken(isTaken: boolean): void {
    this.#addStep(async () => {
      if (this.#channel instanceof SharedChannel && !this.#stopping.signal.aborted)
        this.#channel.setTaken(isTaken);
    });
  }

  /** From now on only this agent's own puts add to what its sinks can take. */
  endIntake(): void {
    if (this.#channel instanceof SharedChannel) this.#channel.endIntake();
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
  put(batch: Batch, isWhole = false): Receipt {
    if (!this.#isParking) return this.#channel!.put(batch, isWhole);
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
    if ((this.#channel?.waitingWeight ?? 0) + this.#parkedWeight < OPTIONAL_WAITING_BYTES)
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
      if (!batch.origin) lost += batch.length;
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
    await this.#bringing;
    const channel = this.#channel;
    [this.#channel, this.#isParking] = [undefined, true];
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

  async #open(resumed: ReadonlySet<string>): Promise<Opened> {
    const { context, monitor, deadLetter, isClaimed } = this.#setting;
    const parts = { monitor, changed: this.changed };
    try {
      const plugin = this.#component.create(context);
      if ("shared" in plugin) {
        const former = await this.#formerPlaces(undefined, context.stateDirectory);
        const channel = await SharedChannel.open(
          { ...parts, store: plugin, deadLetter },
          context.stateDirectory,
        );
        return { channel, present: undefined, former, inheritance: undefined };
      }
      const found = plugin.durable ? await plugin.findInheritance?.() : undefined;
      const inheritance = (await found?.claim(isClaimed)) ? found : undefined;
      const saved = savedEventsPlace(context.stateDirectory);
      const store = plugin.durable ? plugin : new SavingStore(plugin, saved.ledgerDirectory, monitor.log);
      const { directories, ledgerDirectory = context.stateDirectory } = plugin.durable ? plugin : saved;
      const present = directories && { directories, ledgerDirectory };
      const former = await this.#formerPlaces(present, ledgerDirectory);
      const channel = await openChannel(store, ledgerDirectory, parts, resumed);
      return { channel, present, former, inheritance };
    } catch (error) {
      this.#hasFailed = true;
      this.changed.notify();
      throw error;
    }
  }

  async #formerPlaces(present: Place | undefined, ledgerDirectory: string): Promise<Place[]> {
    const { context, monitor, isClaimed } = this.#setting;
    const former = (await recordPlace(context.stateDirectory, present)).filter(
      (place) => !place.directories.some(isClaimed),
    );
    for (const place of former)
      if (place.ledgerDirectory === ledgerDirectory) await partLedger(place, monitor.log);
    return former;
  }

  /** New puts wait behind what it inherits and the events of its former places, so that order holds. */
  async #bringAlong({ channel, present, former, inheritance }: Opened, signal: AbortSignal): Promise<void> {
    const { context, monitor } = this.#setting;
    await this.whenOpen(signal);
    try {
      if (inheritance)
        await retry(() => takeOver(inheritance, channel, monitor.log, signal), monitor, signal);
      for (const place of former) {
        signal.throwIfAborted();
        await bringAlong(
          place,
          present,
          channel,
          monitor.log,
          signal,
          () => place === former.at(-1) && this.#unpark(channel),
        );
        await recordPlace(context.stateDirectory, present, [place]);
      }
    } catch (error) {
      if (!signal.aborted)
        monitor.log.error(
          `events in its former place stay there until the next start: ${describeError(error)}`,
        );
    }
    if (signal.aborted) this.#keepIrreplaceable(channel);
    else this.#unpark(channel);
  }

  /** At a stop, puts that their sources will not repeat go in out of turn. The others come again in theirs. */
  #keepIrreplaceable(channel: Channel): void {
    for (const parked of this.#parked.splice(0)) {
      if (parked.batch.origin) this.#parked.push(parked);
      else parked.receipt.resolve(channel.put(parked.batch));
    }
  }

  #unpark(channel: Channel): void {
    for (const { batch, receipt } of this.#parked.splice(0)) receipt.resolve(channel.put(batch));
    [this.#parkedWeight, this.#isParking] = [0, false];
    this.changed.notify();
  }
}
