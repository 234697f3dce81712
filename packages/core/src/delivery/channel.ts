// Every event that enters a channel gets the next number, and passes these stages in order:
//
//   waiting    in line for room
//   admitted   counts against the limits, and is being appended to the store
//   stored     its put is accepted; it is outstanding, and available to sinks
//   leased     one sink has it; once written it stops counting, and a rollback makes it available again
//   delivered  committed; once the ledger says so on disk, the store may let it go
//
// It is safe from the moment it is stored in a durable store, or else delivered or saved.

import { Batch } from "../events/batch.ts";
import type { ChannelLimits, DurableStore, Entry } from "../plugin/channel.ts";
import { describeError } from "../plugin/errors.ts";
import type { Sequence } from "../plugin/sink.ts";
import type { Receipt } from "../plugin/source.ts";
import type { Monitor } from "../runtime/monitor.ts";
import { retry } from "../runtime/retry.ts";
import { SharedRuns, unwatched, type Condition } from "../util/async.ts";
import { endOf, entriesFrom } from "./batch-log.ts";
import { ChannelIntake } from "./channel-intake.ts";
import type { Recovered } from "./channel-recovery.ts";
import { HeldStreams } from "./held-streams.ts";
import type { Ledger, SinkRecord } from "./ledger.ts";
import { Milestones } from "./milestones.ts";
import { RangeSet } from "./range-set.ts";
import { ReadAhead } from "./read-ahead.ts";
import type { SavingStore } from "./saving-store.ts";
import { LEDGER_INTERVAL_BYTES } from "./sizes.ts";
import { spanOf, spanOfNote, type Span } from "./stream-ranges.ts";

/** A take transaction, to be committed or rolled back. Several may be open. */
export interface Lease {
  readonly from: number;
  readonly to: number;
  /** What it holds of the channel's byte limit. */
  readonly bytes: number;
  readonly sequence: Sequence;
  readonly spans: readonly (Span | undefined)[];
  isWritten: boolean;
}

export interface ChannelParts extends Recovered {
  readonly store: DurableStore | SavingStore;
  readonly storeId: string;
  /** The number of the next event. */
  readonly next: number;
  readonly ledger: Pick<Ledger, "write" | "writeShelf" | "close">;
  readonly monitor: Monitor;
  /** Notified whenever `hasEvents`, `backlog` or `isBehind` may have changed. */
  readonly changed: Condition;
}

/** The transactions of an open channel, over whatever store its plugin supplies. */
export class Channel {
  readonly changed: Condition;
  readonly #parts: ChannelParts;
  readonly #intake: ChannelIntake;
  readonly #readAhead = new ReadAhead();
  readonly #available: RangeSet;
  readonly #held: HeldStreams;
  readonly #safe = new Milestones();
  readonly #ledgerWrites = new SharedRuns(() => this.#writeLedger());
  readonly #releases = new SharedRuns(() => this.#release());
  readonly #closing = new AbortController();
  #feeders: readonly string[] | null = null;
  #weightSinceLedger = 0;
  #releasable = 0;
  #unrecordedCommits = 0;
  #isTaking = false;
  #isAllOnDisk = false;

  constructor(parts: ChannelParts) {
    const { store, next, outstanding, streams, monitor } = parts;
    this.#parts = parts;
    this.changed = parts.changed;
    this.#intake = new ChannelIntake({
      limits: store.limits,
      next,
      monitor,
      closing: this.#closing.signal,
      append: (entries) => this.#persist(() => store.append(entries), "EventPutErrorCount"),
      onStored: (entries, weight) => this.#onStored(entries, weight),
    });
    this.#available = new RangeSet(outstanding.toJSON());
    this.#held = new HeldStreams(streams, parts.shelved);
    this.#safe.advance(next);
    monitor.set("ChannelCapacity", store.limits.events);
    if (monitor.state !== "running" && monitor.state !== "full")
      monitor.count("EventBacklogAtStartCount", outstanding.size);
    this.#countLost(parts.missing);
    this.#intake.occupy(outstanding.size, 0);
    monitor.waits.reset();
    if (outstanding.size > 0) monitor.waits.arrived(next);
  }

  get limits(): ChannelLimits {
    return this.#parts.store.limits;
  }

  get storeId(): string {
    return this.#parts.storeId;
  }

  get isDurable(): boolean {
    return this.#parts.store.durable;
  }

  /** A take would find something. */
  get hasEvents(): boolean {
    return !this.#isTaking && this.#available.first !== undefined;
  }

  /** The events that were put and are not yet delivered. */
  get backlog(): number {
    return this.#parts.outstanding.size + this.#intake.enqueued - this.#intake.stored.value;
  }

  /** A healthy store has all that it can handle for the moment. */
  get isBehind(): boolean {
    return this.#intake.isBehind && this.#parts.monitor.state !== "failing";
  }

  /** Roughly the memory of what was put and is not yet stored. */
  get waitingWeight(): number {
    return this.#intake.waitingWeight;
  }

  hasRoomFor(batch: Batch): boolean {
    return this.#intake.fits(batch) && this.#parts.monitor.state !== "failing";
  }

  /** Notes that another agent is sending, and that what lies below its floor need never be taken from it again. */
  hear(sequence: Sequence): void {
    this.#held.hear(sequence);
  }

  /**
   * Waits for room for as long as it takes, unless `isWhole` lets it in past the limits. Events that the channel
   * already had are dropped.
   */
  put(batch: Batch, isWhole = false): Receipt {
    if (this.#closing.signal.aborted) {
      const refused = unwatched(Promise.reject(new Error("the channel is closed")));
      return { accepted: refused, safe: refused };
    }
    const before = this.#intake.enqueued;
    this.#intake.enqueue(this.#held.claim(batch), isWhole);
    const { monitor } = this.#parts;
    monitor.show("channel", batch);
    if (this.#intake.enqueued > before) monitor.waits.arrived(this.#intake.enqueued);
    monitor.count("EventPutAttemptCount", batch.length);
    monitor.count("BytesPut", batch.bytes);
    monitor.count("EventRepeatDroppedCount", batch.length - (this.#intake.enqueued - before));
    // A dropped repeat waits for all that is ahead of it, and so for the copy that is held.
    const accepted = this.#intake.stored.reaching(this.#intake.enqueued);
    return { accepted, safe: this.isDurable ? accepted : this.#safe.reaching(this.#intake.enqueued) };
  }

  /** Leases the oldest available events: at most `limit`, unless the next ones share a position. */
  async take(limit = Infinity): Promise<{ lease: Lease; batch: Batch } | undefined> {
    if (this.#isTaking) return undefined;
    this.#isTaking = true;
    try {
      for (let range; (range = this.#available.first);) {
        const [from, to] = range;
        if (this.#readAhead.seek(from)) return this.#lease(from, Math.min(to, from + limit));
        const entries = await this.#parts.store.read(from);
        this.#readAhead.replace(entries);
        this.#writeOff(from, Math.min(to, entries[0]?.first ?? to));
      }
      return undefined;
    } finally {
      this.#isTaking = false;
      this.changed.notify();
    }
  }

  /** Gives a lease's room back. Its events wait for their commit under the sink's own budget. */
  written(lease: Lease): void {
    if (lease.isWritten) return;
    lease.isWritten = true;
    this.#intake.occupy(lease.from - lease.to, -lease.bytes);
    this.changed.notify();
  }

  /** The events return to the head of the channel in their old order. */
  rollback(lease: Lease): void {
    if (lease.isWritten) this.#intake.occupy(lease.to - lease.from, lease.bytes);
    this.#available.add(lease.from, lease.to);
    this.changed.notify();
  }

  /** Records deliveries together with their sink's state, and resolves once that is on disk. */
  async commit(leases: readonly Lease[], sink?: { name: string; record: SinkRecord }): Promise<void> {
    const { outstanding, streams, sinks, monitor, next } = this.#parts;
    // Deliveries that no restart would ask about cost no sync, unless they are behind one that does.
    let mustPersist = this.isDurable || sink !== undefined || this.#unrecordedCommits > 0;
    for (const lease of leases) {
      this.written(lease);
      outstanding.remove(lease.from, lease.to);
      if (!this.isDurable) for (const span of lease.spans) streams.add(span);
      mustPersist ||= lease.from < next || lease.spans.some(Boolean);
      monitor.count("EventTakeSuccessCount", lease.to - lease.from);
    }
    if (sink) sinks.set(sink.name, sink.record);
    this.changed.notify();
    const head = this.#head;
    monitor.waits.delivered(leases, head);
    if (mustPersist) {
      this.#unrecordedCommits++;
      await this.#ledgerWrites.request();
      this.#unrecordedCommits--;
    }
    this.#safe.advance(head);
    this.#releasable = Math.max(this.#releasable, head);
    void this.#releases.request();
  }

  sinkRecord(name: string): SinkRecord | undefined {
    return this.#parts.sinks.get(name);
  }

  /** Records who feeds the channel. It must be on disk before a new source emits. */
  setFeeders(feeders: readonly string[] | null): Promise<void> {
    this.#feeders = feeders;
    return this.#ledgerWrites.request();
  }

  /** Forgets what lies below the checkpoints that a source has saved. */
  prune(floorOf: (stream: string) => number): void {
    this.#held.prune(floorOf);
  }

  /** Stores or saves every undelivered event, limits or not, and returns how many are lost. */
  async close(): Promise<number> {
    const { store, ledger, monitor } = this.#parts;
    this.#closing.abort();
    const attempt = (step: Promise<void>) => step.catch((error: unknown) => monitor.failed(error));
    await attempt(this.#intake.flush());
    await this.#releases.idle();
    const onDiskTo = store.durable ? this.#intake.stored.value : await this.#save(store);
    this.#isAllOnDisk = onDiskTo === this.#intake.enqueued;
    const notKept = [...this.#intake.unstored];
    if (onDiskTo < this.#intake.stored.value)
      for await (const entry of entriesFrom(store, onDiskTo)) notKept.push(entry);
    await attempt(this.#ledgerWrites.request().then(() => this.#safe.advance(onDiskTo)));
    await Promise.all([attempt(store.close()), attempt(ledger.close())]);
    const error = new Error("the channel was closed before it could store the events");
    this.#intake.stored.abandon(error);
    this.#safe.abandon(error);
    // Events with an origin were never safe, so their source will read them again.
    return notKept.reduce((sum, { batch }) => sum + (batch.origin ? 0 : batch.length), 0);
  }

  get #head(): number {
    return this.#parts.outstanding.first?.[0] ?? this.#intake.stored.value;
  }

  #onStored(entries: readonly Entry[], weight: number): void {
    const { store, outstanding, streams, monitor } = this.#parts;
    const [from, to] = [entries[0]!.first, endOf(entries.at(-1)!)];
    outstanding.add(from, to);
    this.#available.add(from, to);
    monitor.count("EventPutSuccessCount", to - from);
    if (store.durable) {
      const wanted = this.#available.first![0];
      this.#readAhead.seek(wanted);
      for (const entry of entries) {
        streams.add(spanOf(entry.batch));
        this.#readAhead.offer(entry, wanted);
      }
      if ((this.#weightSinceLedger += weight) >= LEDGER_INTERVAL_BYTES)
        void unwatched(this.#ledgerWrites.request());
    }
    this.changed.notify();
  }

  #lease(from: number, limit: number): { lease: Lease; batch: Batch } {
    const { id, end } = this.#parts.epochs.of(from);
    const parts = this.#readAhead.parts(from, Math.min(limit, end));
    let to = from;
    let bytes = 0;
    for (const part of parts) {
      // The size of the backlog that was there at the start is not known, and was not counted.
      if (to >= this.#parts.next) bytes += part.bytes;
      to += part.length;
    }
    const batch = Batch.concat(parts);
    const sequence = { id, first: from, floor: this.#releasable };
    this.#available.remove(from, to);
    this.#parts.monitor.count("EventTakeAttemptCount", to - from);
    return { lease: { from, to, bytes, sequence, spans: parts.map(spanOf), isWritten: false }, batch };
  }

  /** Gives up on events that the store no longer has. */
  #writeOff(from: number, to: number): void {
    if (from >= to) return;
    this.#available.remove(from, to);
    this.#parts.outstanding.remove(from, to);
    this.#intake.occupy(from - to, 0);
    this.#countLost(to - from);
    void unwatched(this.commit([]));
  }

  #countLost(events: number): void {
    if (events === 0) return;
    this.#parts.monitor.count("EventLostCount", events);
    this.#parts.monitor.log.error(`${events} stored events are damaged or missing, and cannot be delivered`);
  }

  /** Returns the number below which every event is now delivered or saved. */
  async #save(store: SavingStore): Promise<number> {
    const { streams, outstanding, monitor } = this.#parts;
    let savedTo = this.#head;
    if (!outstanding.first) return savedTo;
    // A crash while saving must find deliveries on record. Failing that, saving still comes first.
    await this.#ledgerWrites.request().catch(() => {});
    try {
      await store.save(savedTo, (entry) => {
        streams.add(spanOfNote(entry.note));
        savedTo = endOf(entry);
      });
    } catch (error) {
      monitor.failed(error);
      return savedTo;
    }
    monitor.log.info(`saved ${outstanding.size} undelivered events for the next start`);
    return this.#intake.stored.value;
  }

  #writeLedger(): Promise<void> {
    const { ledger, storeId, outstanding, streams, sinks } = this.#parts;
    this.#weightSinceLedger = 0;
    const write = async () => {
      const recorded = streams.toJSON();
      await ledger.write({
        storeId,
        tail: this.#intake.stored.value,
        outstanding: outstanding.toJSON(),
        streams: recorded,
        hasShelf: this.#held.hasShelf || undefined,
        epochs: this.#parts.epochs.from(this.#head),
        sinks: Object.fromEntries(sinks),
        feeders: this.#feeders,
        closed: this.#isAllOnDisk,
      });
      // What cannot be shelved stays in the ledger.
      await this.#held.shelve(recorded, (shelf) => ledger.writeShelf(shelf)).catch(() => {});
    };
    return this.#persist(write, "CheckpointWriteErrorCount");
  }

  async #release(): Promise<void> {
    try {
      await this.#parts.store.release(this.#releasable);
    } catch (error) {
      this.#parts.monitor.log.warn(`could not free the space of delivered events: ${describeError(error)}`);
    }
  }

  /** A write that fails is tried until it works, which holds back all that depends on it. */
  #persist(write: () => Promise<void> | void, errorCounter: string): Promise<void> {
    const { monitor } = this.#parts;
    const attempt = async () => {
      try {
        await write();
      } catch (error) {
        monitor.count(errorCounter);
        setImmediate(() => this.changed.notify());
        throw error;
      }
    };
    return retry(attempt, monitor, this.#closing.signal);
  }
}
