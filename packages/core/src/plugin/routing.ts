import type { Batch } from "../events/batch.ts";
import type { Context } from "./context.ts";

export interface Interceptor {
  /** Derives the result from `batch` with its own methods, so that events keep their origin. */
  intercept(batch: Batch): Batch;
}

export interface Route {
  readonly channel: string;
  readonly batch: Batch;
  /** Never waited for: the events are dropped, and counted, if the channel cannot take them. */
  readonly optional: boolean;
}

export interface Selector {
  /** Every event always goes to every channel. Only then can a channel recognise a replayed event. */
  readonly replicates: boolean;
  /** The channels that some route may wait for. The source starts only once they are open. */
  readonly required: readonly string[];
  /** The channels that some route may treat as optional. */
  readonly optional: readonly string[];
  route(batch: Batch): readonly Route[];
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
  /** Names a ready sink, or none to wait. It is asked again whenever a sink's availability changes. */
  choose(availabilityOf: (sink: string) => SinkAvailability): string | undefined;
  /** How long a sink stays down after its nth failure in a row. By default, the runner's back-off. */
  restMs?(sink: string, failures: number): number | undefined;
}

export interface SinkProcessorContext extends Context {
  /** The group's sinks, in the order written. */
  readonly sinks: readonly string[];
}
