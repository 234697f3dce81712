import type { Batch } from "../events/batch.ts";
import type { Context } from "./context.ts";

export interface Interceptor {
  /** Runs before each start of its source, which fails and is retried if this does. */
  start?(): Promise<void>;
  /**
   * Derives the result from `batch` with its own methods, so that events keep their origin. `reject` sends rows of
   * `batch` to the dead letters, and the result leaves them out. After a throw it is called again with smaller parts,
   * and each event on which it throws alone is dead-lettered.
   */
  intercept(batch: Batch, reject: (rows: readonly number[], reason: string) => void): Batch;
}

export interface Route {
  readonly channel: string;
  readonly batch: Batch;
  /** Never waited for: the events are dropped, and counted, if the channel cannot take them. */
  readonly optional: boolean;
}

export interface Unrouted {
  readonly batch: Batch;
  readonly reason: string;
}

export interface Selector {
  /** Every event always goes to every channel. Only then can a channel recognise a replayed event. */
  readonly replicates: boolean;
  /** The channels that some route may wait for. The source starts only once they are open. */
  readonly required: readonly string[];
  /** The channels that some route may treat as optional. */
  readonly optional: readonly string[];
  /** Events that have no route are given as `unrouted`, and go to the dead letters. */
  route(batch: Batch): { readonly routes: readonly Route[]; readonly unrouted?: Unrouted | undefined };
}

export interface SelectorContext extends Context {
  /** The source's channels, in the order written. */
  readonly channels: readonly string[];
}

/**
 * - `ready`: idle, with events in its channel.
 * - `occupied`: starting, writing, or with nothing to take.
 * - `down`: failed, and not yet started again.
 */
export type SinkAvailability = "ready" | "occupied" | "down";

/** Decides which sink of a group takes the next batch. */
export interface SinkProcessor {
  /** Asked while some sink is ready. Naming none, or one that is not ready, means waiting for a change. */
  choose(availabilityOf: (sink: string) => SinkAvailability): string | undefined;
  /** It spreads the load, so a backlog is handed out in portions rather than to whichever sink comes first. */
  readonly spreads?: boolean;
  /** How long a sink stays down after its nth failure in a row. By default, the runner's back-off. */
  restMs?(sink: string, failures: number): number | undefined;
}

export interface SinkProcessorContext extends Context {
  /** The group's sinks, in the order written. */
  readonly sinks: readonly string[];
}
