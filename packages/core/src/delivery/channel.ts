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
import type { Recovered } from "./channel-recovery.ts";
import type { Ledger, SinkRecord } from "./ledger.ts";
import { Milestones } from "./milestones.ts";
import { RangeSet } from "./range-set.ts";
import { ReadAhead } from "./read-ahead.ts";
import { RemoteStreams, remoteStreamOf } from "./remote-streams.ts";
import { Room } from "./room.ts";
import type { SavingStore } from "./saving-store.ts";
import { LEDGER_INTERVAL_BYTES, SOURCE_WINDOW_BYTES, weightOf } from "./sizes.ts";
import { noteOf, spanOf, spanOfNote, StreamRanges, type Span } from "./stream-ranges.ts";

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
  readonly ledger: Pick<Ledger, "write" | "close">;
  readonly monitor: Monitor;
  /** Notified whenever `hasEvents`, `backlog` or `isBehind` may have changed. */
  readonly changed: Condition;
}

/** The transactions of an open channel, over whatever store its plugin supplies. */
export class Channel {
  readonly changed: Condition;
  readonly #parts: ChannelParts;
  readonly #room: Room;
  readonly #readAhead = new ReadAhead();
  readonly #available: RangeSet;
  /** The stream ranges that were ever put here. The safe ones among them are `#parts.streams`. */
  readonly #seen: StreamRanges;
  readonly #remote: RemoteStreams;
  readonly #stored = new Milestones();
  readonly #safe = new Milestones();
  readonly #appends = new SharedRuns(() => this.#append());
  readonly #ledgerWrites = new SharedRuns(() => this.#writeLedger());
  readonly #releases = new SharedRuns(() => this.#release());
  readonly #closing = new AbortController();
  #feeders: readonly string[] | null = null;
  #enqueued: number;
  #admitted: number;
  #unstored: Entry[] = [];
  #unstoredWeight = 0;
  #weightSinceLedger = 0;
  #releasable = 0;
  #unrecordedCommits = 0;
  #isTaking = false;
  #isAllOnDisk = false;
  #fullTimer: NodeJS.Timeout | undefined;

  constructor(parts: ChannelParts) {
    const { store, next, outstanding, streams, monitor } = parts;
    this.#parts = parts;
    this.changed = parts.changed;
    this.#room = new Room(store.limits);
    this.#room.occupy(outstanding.size, 0);
    this.#available = new RangeSet(outstanding.toJSON());
    this.#seen = new StreamRanges(streams.toJSON());
    this.#remote = new RemoteStreams(Object.keys(streams.toJSON()));
    this.#enqueued = this.#admitted = next;
    this.#stored.advance(next);
    this.#safe.advance(next);
    monitor.set("ChannelCapacity", store.limits.events);
    if (monitor.state !== "running" && monitor.state !== "full")
      monitor.count("EventBacklogAtStartCount", outstanding.size);
    this.#countLost(parts.missing);
    this.#admit();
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
    return this.#parts.outstanding.size + this.#enqueued - this.#stored.value;
  }

  /** A healthy store has all that it can handle for the moment. */
  get isBehind(): boolean {
    return this.#unstoredWeight > SOURCE_WINDOW_BYTES.durable && this.#parts.monitor.state !== "failing";
  }

  /** Roughly the memory of what was put and is not yet stored. */
  get waitingWeight(): number {
    return this.#room.waitingWeight + this.#unstoredWeight;
  }

  hasRoomFor(batch: Batch): boolean {
    return this.#room.fits(batch) && this.#parts.monitor.state !== "failing";
  }

  /** Notes that another agent is sending, and that what lies below its floor need never be taken from it again. */
  hear(sequence: Sequence): void {
    const stream = remoteStreamOf(sequence);
    const expired = this.#remote.hear(stream);
    for (const ranges of [this.#seen, this.#parts.streams]) {
      ranges.add([stream, 0, sequence.floor]);
      for (const old of expired) ranges.forget(old);
    }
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
    const before = this.#enqueued;
    for (const part of this.#seen.unseen(batch)) {
      if (part.length === 0) continue;
      this.#seen.add(spanOf(part));
      this.#room.enqueue(part.compact(), isWhole);
      this.#enqueued += part.length;
    }
    this.#parts.monitor.count("EventPutAttemptCount", batch.length);
    this.#parts.monitor.count("EventRepeatDroppedCount", batch.length - (this.#enqueued - before));
    this.#admit();
    // A dropped repeat waits for all that is ahead of it, and so for the copy that is held.
    const accepted = this.#stored.reaching(this.#enqueued);
    return { accepted, safe: this.isDurable ? accepted : this.#safe.reaching(this.#enqueued) };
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
    this.#room.occupy(lease.from - lease.to, -lease.bytes);
    this.#admit();
    this.changed.notify();
  }

  /** The events return to the head of the channel in their old order. */
  rollback(lease: Lease): void {
    if (lease.isWritten) this.#room.occupy(lease.to - lease.from, lease.bytes);
    this.#available.add(lease.from, lease.to);
    this.#admit();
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
    this.#seen.prune(floorOf);
    this.#parts.streams.prune(floorOf);
  }

  /** Stores or saves every undelivered event, limits or not, and returns how many are lost. */
  async close(): Promise<number> {
    const { store, ledger, monitor } = this.#parts;
    this.#closing.abort();
    clearTimeout(this.#fullTimer);
    const attempt = (step: Promise<void>) => step.catch((error: unknown) => monitor.failed(error));
    this.#admit();
    await attempt(this.#appends.request());
    await this.#releases.idle();
    const onDiskTo = store.durable ? this.#stored.value : await this.#save(store);
    this.#isAllOnDisk = onDiskTo === this.#enqueued;
    const notKept = [...this.#unstored];
    if (onDiskTo < this.#stored.value)
      for await (const entry of entriesFrom(store, onDiskTo)) notKept.push(entry);
    await attempt(this.#ledgerWrites.request().then(() => this.#safe.advance(onDiskTo)));
    await Promise.all([attempt(store.close()), attempt(ledger.close())]);
    const error = new Error("the channel was closed before it could store the events");
    this.#stored.abandon(error);
    this.#safe.abandon(error);
    // Events with an origin were never safe, so their source will read them again.
    return notKept.reduce((sum, { batch }) => sum + (batch.origin ? 0 : batch.length), 0);
  }

  get #head(): number {
    return this.#parts.outstanding.first?.[0] ?? this.#stored.value;
  }

  #admit(): void {
    const { monitor, store } = this.#parts;
    const before = this.#admitted;
    for (
      let batch;
      (batch = this.#room.admit(this.#closing.signal.aborted));
      this.#admitted += batch.length
    ) {
      this.#unstored.push({ first: this.#admitted, batch, note: noteOf(batch) });
      this.#unstoredWeight += weightOf(batch);
    }
    if (this.#admitted > before) {
      this.#appends.request().catch((error: unknown) => monitor.failed(error));
      if (monitor.state === "full") monitor.running();
    }
    if (this.#room.waitingWeight > 0) this.#watchForFull();
    monitor.set("ChannelSize", this.#room.events);
    monitor.set("ChannelFillPercentage", (100 * this.#room.events) / store.limits.events);
  }

  #watchForFull(): void {
    if (this.#fullTimer) return;
    const admitted = this.#admitted;
    this.#fullTimer = setTimeout(() => {
      this.#fullTimer = undefined;
      if (this.#room.waitingWeight === 0) return;
      if (this.#admitted > admitted) this.#watchForFull();
      else this.#parts.monitor.full(`full with ${this.#room.events} events; its sources wait`);
    }, this.#parts.store.limits.keepAliveMs).unref();
  }

  /** Group commit: one append for everything that was admitted during the last one. */
  async #append(): Promise<void> {
    const { store, outstanding, streams, monitor } = this.#parts;
    const entries = [...this.#unstored];
    if (entries.length === 0) return;
    const weight = this.#unstoredWeight;
    await this.#persist(() => store.append(entries), "EventPutErrorCount");
    this.#unstored = this.#unstored.slice(entries.length);
    this.#unstoredWeight -= weight;

    const [from, to] = [entries[0]!.first, endOf(entries.at(-1)!)];
    outstanding.add(from, to);
    this.#available.add(from, to);
    this.#stored.advance(to);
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
    this.#room.occupy(from - to, 0);
    this.#countLost(to - from);
    this.#admit();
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
    return this.#stored.value;
  }

  #writeLedger(): Promise<void> {
    const { ledger, storeId, outstanding, streams, sinks } = this.#parts;
    this.#weightSinceLedger = 0;
    const write = () =>
      ledger.write({
        storeId,
        tail: this.#stored.value,
        outstanding: outstanding.toJSON(),
        streams: streams.toJSON(),
        epochs: this.#parts.epochs.from(this.#head),
        sinks: Object.fromEntries(sinks),
        feeders: this.#feeders,
        closed: this.#isAllOnDisk,
      });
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
