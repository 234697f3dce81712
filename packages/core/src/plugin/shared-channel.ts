import type { Batch } from "../events/batch.ts";
import type { ChannelLimits } from "./channel.ts";

/**
 * A channel that other agents and programs also put to and take from, such as a broker's topic or queue. What this
 * agent puts may go to anyone, and what its sinks get may be anyone's, so it needs no source or no sink. Delivery is at
 * least once. The runtime retries, keeps dead letters, and holds what was read until a sink has committed it.
 * A writer or a reader that fails is closed, and replaced by a new one.
 */
export interface SharedStore {
  readonly shared: true;
  /** That is for the stores that hold only one agent's events. */
  readonly durable?: never;
  /** Of what is read ahead for this agent's sinks. */
  readonly limits: ChannelLimits;
  /** Called when there is something to put. */
  createWriter(): SharedWriter;
  /** Called only while a sink takes from the channel, so that an agent with none claims no share of the events. */
  createReader(intake: SharedIntake): SharedReader;
}

export interface SharedWriter {
  /**
   * Resolves once the events would survive the loss of this machine. Later calls do not wait for earlier ones. It may
   * throw `rejectEvents`. After any other failure, all that is unanswered is put to the next writer.
   */
  put(batch: Batch): Promise<void>;
  /** Frees everything, and fails the puts that are under way. */
  close(): Promise<void> | void;
}

export interface SharedReader {
  /** Begins to emit, and goes on until the intake's `signal` aborts. */
  start(): Promise<void> | void;
  /** Acknowledges what was delivered, gives back the rest, and frees everything. Also called after a failed `start`. */
  close(): Promise<void> | void;
}

export interface SharedIntake {
  /** Aborts when reading is to end. Deliveries go on until `close`. */
  readonly signal: AbortSignal;
  /**
   * Hands events to the sinks. It resolves once they and all before them are delivered, and only then may they be
   * acknowledged. It rejects if the channel closes first. Reading need not wait for it; heed `ready`.
   */
  emit(this: void, batch: Batch): Promise<void>;
  /** For what cannot be read as events: resolves once it is among the dead letters, and may be acknowledged. */
  reject(this: void, batch: Batch, reason: string): Promise<void>;
  /** Resolves once there is room for more, or `signal` aborts. */
  ready(this: void): Promise<void>;
  /** Reports that the reader broke after `start`. */
  fail(this: void, error: unknown): void;
}
