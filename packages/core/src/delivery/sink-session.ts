import type { Batch } from "../events/batch.ts";
import type { Context, Json } from "../plugin/context.ts";
import type { ConfiguredKind } from "../plugin/define.ts";
import { describeError } from "../plugin/errors.ts";
import type { Sequence, Sink } from "../plugin/sink.ts";
import type { Monitor } from "../runtime/monitor.ts";
import { Condition, untilAborted, within } from "../util/async.ts";
import type { Channel, Lease } from "./channel.ts";
import type { SinkRecord } from "./ledger.ts";
import { writeAround, type Rejected } from "./rejections.ts";
import { SYNC_BYTES, UNCOMMITTED_BYTES, weightOf } from "./sizes.ts";

const CLOSE_TIMEOUT_MS = 5000;
const SYNC_SPACING_MS = 10;

export interface SinkSetting {
  readonly component: ConfiguredKind<"sink">;
  readonly context: Context;
  readonly monitor: Monitor;
  readonly channel: Channel;
  /** Resolves once the events are stored. */
  readonly deadLetter: (batch: Batch, reason: string) => Promise<void>;
  /** Called whenever `isIdle` may have changed. */
  readonly onChange: () => void;
  /** Called when a commit with events in it is on disk. */
  readonly onDelivered: () => void;
}

/**
 * One instance of a sink, from its start to its first failure or a clean stop. Writes, syncs and commits
 * overlap: each sync covers all that was written during the one before.
 */
export class SinkSession {
  readonly #setting: SinkSetting;
  readonly #sink: Sink;
  readonly #failure = new AbortController();
  readonly #settled = new Condition();
  /** Taken, and not yet handed to a commit, each with how many of its events were dead-lettered. */
  readonly #open = new Map<Lease, number>();
  #unsynced: Lease[] = [];
  #unsyncedWeight = 0;
  #uncommittedWeight = 0;
  #commits: Promise<void> = Promise.resolve();
  #syncedAt = -Infinity;
  #paceTimer: NodeJS.Timeout | undefined;
  #isAccepting = false;
  #isWriting = false;
  #isSyncing = false;
  #isSyncWanted = false;

  constructor(setting: SinkSetting) {
    this.#setting = setting;
    this.#sink = setting.component.create({
      ...setting.context,
      declare: (name) => {
        this.#failure.signal.throwIfAborted();
        const record = this.#record;
        return this.#commit([], { ...record, declared: [...record.declared, name] });
      },
      requestSync: () => {
        this.#isSyncWanted = true;
        if (this.#isAccepting) this.#syncIfDue();
      },
    });
  }

  get extraStopMs(): number {
    return this.#sink.extraStopMs ?? 0;
  }

  /** It could write a batch now. */
  get isIdle(): boolean {
    const { uncommittedBytes = UNCOMMITTED_BYTES } = this.#sink;
    return this.#isAccepting && !this.#isWriting && this.#uncommittedWeight < uncommittedBytes;
  }

  /**
   * Serves `deliver` calls until `stopping` aborts, or throws the first failure. `deadline` cuts short
   * whatever is under way. Either way the sink is closed first, and then its open leases are rolled back.
   */
  async run(onStarted: () => void, stopping: AbortSignal, deadline: AbortSignal): Promise<void> {
    const { signal } = this.#failure;
    const giveUp = () => this.#fail(new Error("it did not finish in time for the stop"));
    deadline.addEventListener("abort", giveUp);
    try {
      await this.#start();
      this.#isAccepting = true;
      onStarted();
      await this.#settled.until(() => signal.aborted, stopping);
      this.#isAccepting = false;
      await this.#quiet();
      await this.#call("finishing", () => this.#sink.finish?.());
      await this.#syncNow();
    } catch (error) {
      this.#fail(error);
      throw signal.reason;
    } finally {
      await this.#retire(deadline);
      deadline.removeEventListener("abort", giveUp);
    }
  }

  /** Takes up to `limit` events and writes them. Call it only while `isIdle`. */
  deliver(limit: number): void {
    this.#isWriting = true;
    this.#takeAndWrite(limit)
      .catch((error: unknown) => this.#fail(error))
      .finally(() => {
        this.#isWriting = false;
        this.#advance();
      });
  }

  get #record(): SinkRecord {
    const { channel, context, component } = this.#setting;
    const { type } = component.definition;
    const record = channel.sinkRecord(context.name);
    return record?.type === type ? record : { type, state: undefined, declared: [] };
  }

  async #start(): Promise<void> {
    const { state, declared, keepsExcess } = this.#record;
    const recovery = { state, declared, willReplay: !keepsExcess };
    await this.#call("starting", () => this.#sink.start?.(recovery));
    // What was recovered is now settled, and must not be judged again by a later start.
    if (declared.length > 0 || state !== undefined) await this.#syncNow();
  }

  async #takeAndWrite(limit: number): Promise<void> {
    const { channel, monitor } = this.#setting;
    const { batchSize } = this.#sink;
    const taken = await channel.take(Math.min(limit, batchSize ?? Infinity)).catch((error: unknown) => {
      monitor.count("ChannelReadFail");
      throw error;
    });
    if (!taken) return monitor.count("BatchEmptyCount");

    const { lease, batch } = taken;
    this.#open.set(lease, 0);
    monitor.show("sink", batch);
    monitor.count("EventDrainAttemptCount", batch.length);
    monitor.count(batchSize && batch.length < batchSize ? "BatchUnderflowCount" : "BatchCompleteCount");
    const step = batchSize ?? batch.length;
    const rejected: Rejected[] = [];
    for (let row = 0; row < batch.length; row += step) {
      const write = (part: Batch, first: number) => this.#write(part, { ...lease.sequence, first });
      await writeAround(batch.slice(row, row + step), lease.from + row, write, rejected);
    }
    if (rejected.length > 0) await this.#deadLetter(lease, rejected);

    monitor.count("BytesDrained", batch.bytes);
    const weight = weightOf(batch);
    this.#unsynced.push(lease);
    this.#unsyncedWeight += weight;
    this.#uncommittedWeight += weight;
    channel.written(lease);
  }

  #write(batch: Batch, sequence: Sequence): Promise<void> {
    return this.#call("a write", () => this.#sink.write(batch, this.#failure.signal, sequence));
  }

  async #deadLetter(lease: Lease, rejected: readonly Rejected[]): Promise<void> {
    const stored = rejected.map(({ batch, reason }) => this.#setting.deadLetter(batch, reason));
    await untilAborted(Promise.all(stored), this.#failure.signal);
    this.#open.set(
      lease,
      rejected.reduce((sum, { batch }) => sum + batch.length, 0),
    );
  }

  #advance(): void {
    this.#syncIfDue();
    this.#settled.notify();
    this.#setting.onChange();
  }

  #syncIfDue(): void {
    const isDue = this.#unsynced.length > 0 || this.#isSyncWanted;
    if (!isDue || this.#isWriting || this.#isSyncing || this.#failure.signal.aborted) return;
    if (this.#isPaced()) return;
    const leases = this.#unsynced;
    const weight = this.#unsyncedWeight;
    [this.#unsynced, this.#unsyncedWeight, this.#isSyncWanted] = [[], 0, false];
    if (!this.#sink.sync) return this.#settle(leases, weight, undefined);

    const covered = this.#record.declared.length;
    this.#isSyncing = true;
    this.#call("a sync", () => this.#sink.sync!())
      .then((state) => {
        const { type, declared } = this.#record;
        this.#settle(leases, weight, { type, state, declared: declared.slice(covered) });
      })
      .catch((error: unknown) => this.#fail(error))
      .finally(() => {
        this.#isSyncing = false;
        this.#advance();
      });
  }

  /** In a steady flow, small syncs back to back cost more than the writes. The first after a lull never waits. */
  #isPaced(): boolean {
    const waitMs = this.#syncedAt + SYNC_SPACING_MS - performance.now();
    const isPaced = waitMs > 0 && !this.#isSyncWanted && this.#unsyncedWeight < SYNC_BYTES;
    if (isPaced) {
      this.#paceTimer ??= setTimeout(() => {
        [this.#paceTimer, this.#syncedAt] = [undefined, -Infinity];
        this.#syncIfDue();
      }, waitMs);
    } else {
      clearTimeout(this.#paceTimer);
      [this.#paceTimer, this.#syncedAt] = [undefined, performance.now()];
    }
    return isPaced;
  }

  #settle(leases: readonly Lease[], weight: number, record: SinkRecord | undefined): void {
    const { monitor, onDelivered } = this.#setting;
    for (const lease of leases) {
      monitor.count("EventDrainSuccessCount", lease.to - lease.from - this.#open.get(lease)!);
      this.#open.delete(lease);
    }
    this.#commits = Promise.all([this.#commit(leases, record), this.#commits])
      .then(async () => {
        if (leases.length > 0 && !this.#failure.signal.aborted) onDelivered();
        if (record && this.#sink.committed)
          await this.#call("a commit", () => this.#sink.committed!(record.state as Json));
        this.#uncommittedWeight -= weight;
        this.#setting.onChange();
      })
      .catch((error: unknown) => this.#fail(error));
  }

  #commit(leases: readonly Lease[], record: SinkRecord | undefined): Promise<void> {
    const { channel, context } = this.#setting;
    const { uncommittedBytes } = this.#sink;
    return channel.commit(leases, record && { name: context.name, record: { ...record, uncommittedBytes } });
  }

  async #syncNow(): Promise<void> {
    this.#isSyncWanted = true;
    this.#syncIfDue();
    await this.#quiet();
    await untilAborted(this.#commits, this.#failure.signal);
  }

  #quiet(): Promise<void> {
    return this.#settled.until(() => !this.#isWriting && !this.#isSyncing);
  }

  /** Calls the sink unless it has failed, and stops waiting for it once it does. */
  async #call<T>(what: string, method: () => Promise<T> | T): Promise<T> {
    const { signal } = this.#failure;
    const { timeoutMs } = this.#sink;
    signal.throwIfAborted();
    const work = method();
    if (!(work instanceof Promise)) return work;
    const limited = timeoutMs ? within(timeoutMs, what, work) : work;
    return this.#setting.monitor.during(what, untilAborted(limited, signal));
  }

  #fail(error: unknown): void {
    this.#isAccepting = false;
    this.#failure.abort(error ?? new Error("it failed and gave no reason"));
    this.#settled.notify();
  }

  async #retire(deadline: AbortSignal): Promise<void> {
    const { channel, monitor } = this.#setting;
    await this.#quiet();
    clearTimeout(this.#paceTimer);
    // Without a sync, what was written is delivered, whatever failed afterwards.
    if (!this.#sink.sync && this.#unsynced.length > 0) this.#settle(this.#unsynced, 0, undefined);
    await untilAborted(this.#commits, deadline).catch(() => {});
    try {
      await within(CLOSE_TIMEOUT_MS, "closing", this.#sink.close?.());
    } catch (error) {
      monitor.log.warn(`could not close: ${describeError(error)}`);
    }
    for (const lease of this.#open.keys()) channel.rollback(lease);
  }
}
