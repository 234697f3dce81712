import type { Batch } from "../events/batch.ts";
import type { Inheritance } from "./inheritance.ts";

/** A stored batch, whose events are numbered from `first`. */
export interface Entry {
  readonly first: number;
  readonly batch: Batch;
  /** Opaque to the store, and stored atomically with the batch. */
  readonly note: string | undefined;
}

export interface ChannelLimits {
  readonly events: number;
  /** Of bodies. */
  readonly bytes: number;
  /** How long a put may wait for room before the channel reports that it is full. */
  readonly keepAliveMs: number;
}

/**
 * A channel plugin stores numbered batches in order. Room, leases, rollback, the ledger and the counters
 * are the runtime's. One append and one read may be pending at a time.
 */
interface Store {
  readonly limits: ChannelLimits;
  /** Stores entries that follow the last ones. If it fails, it is called again with the same entries. */
  append(entries: readonly Entry[]): Promise<void> | void;
  /** Some entries in order, from the first that holds the event `from` or a later one. */
  read(from: number): Promise<Entry[]> | Entry[];
  /** The events numbered below `before` will not be read again. */
  release(before: number): Promise<void> | void;
}

/** Keeps batches as they are, in memory. The runtime saves what is left in it at a clean stop. */
export interface VolatileStore extends Store {
  readonly durable: false;
}

/** Resolves an append only once it would survive a power cut. */
export interface DurableStore extends Store {
  readonly durable: true;
  /** Where the runtime keeps the ledger. By default, the channel's state directory. */
  readonly ledgerDirectory?: string;
  /** Those of its `BatchLog`, if that is what it is. Its events then follow the channel when its config changes. */
  readonly directories?: readonly string[];
  /** What another program left in its place, if anything. Called before `open`, or without it; changes nothing. */
  findInheritance?(): Promise<Inheritance | undefined>;
  open(): Promise<StoreContents>;
  /** Also called after a failed `open`. */
  close(): Promise<void>;
}

export interface StoreContents {
  /** Changes whenever the numbering starts afresh. */
  readonly id: string;
  /** The oldest event that is stored. */
  readonly first: number;
  /** One past the newest. */
  readonly next: number;
}

export type ChannelStore = VolatileStore | DurableStore;
