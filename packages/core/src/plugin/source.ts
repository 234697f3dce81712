import type { Batch } from "../events/batch.ts";
import type { Context, Json } from "./context.ts";
import type { Sequence } from "./sink.ts";

/**
 * A source is event-driven (it calls `emit` as input arrives) or pollable (the runner calls `poll`).
 * The calls come in the order below. After any failure the runner calls `stop` and `close`, however far
 * it got, and tries again with a new instance.
 */
export interface Source {
  /** Recovers saved state. It runs before sinks start, and must not emit. */
  open?(): Promise<void>;
  /** Begins intake. */
  start?(): Promise<void> | void;
  /** Emits what is at hand and says whether there was anything. If not, the runner backs off. */
  poll?(): Promise<boolean> | boolean;
  /** The nth empty poll in a row is followed by a sleep of n steps, up to `maxMs`. */
  readonly backoff?: { readonly stepMs: number; readonly maxMs: number };
  /** Ends intake and emits what was already read. It must not wait for receipts. */
  stop?(): Promise<void> | void;
  /** Frees everything. Receipts have settled by now, unless a channel is stuck. */
  close?(): Promise<void> | void;
  /** For the metrics: how far behind it is in each of its inputs, as far as it knows without I/O. */
  unreadBytes?(): Iterable<readonly [input: string, bytes: number]>;
  /**
   * For `millrace test`, which calls nothing else: emits the events that it would make of this input, with no I/O.
   * `path` is where the user says that it came from. Without this method, each line is taken to be an event.
   */
  rehearse?(input: Buffer, path: string | undefined): Promise<void> | void;
}

/** Both reject only if the agent stops before a channel could store the batch. */
export interface Receipt {
  /** Every required channel holds the batch, a durable one on disk. Answer a client now. */
  readonly accepted: Promise<void>;
  /** The batch is on disk or delivered, so it survives a crash. Only now may the input be given up. */
  readonly safe: Promise<void>;
}

export interface SourceContext extends Context {
  /** Aborts when intake is to end. */
  readonly signal: AbortSignal;
  /** Hands over a batch. It is never refused, and batches keep their order; heed `isReady`. */
  emit(this: void, batch: Batch): Receipt;
  /**
   * For a source that can tell its client to try again. It waits up to `keep-alive` for room in each channel that the
   * batch needs, and then emits it whole or resolves to undefined, having stored nothing. Offers settle in order,
   * and count towards `isReady`. With a sender's `sequence`, events that a channel already had are dropped.
   * A batch above a channel's limits enters whole once that has any room. `signal` withdraws an offer that still waits.
   */
  offer(this: void, batch: Batch, sequence?: Sequence, signal?: AbortSignal): Promise<Receipt | undefined>;
  /** For input that cannot be made into events: resolves once it is among the dead letters, and may be given up. */
  reject(this: void, batch: Batch, reason: string): Promise<void>;
  /** False while enough already waits for the channels. Read no more input then. */
  isReady(this: void): boolean;
  /** Resolves once `isReady` holds or `signal` aborts. */
  ready(this: void): Promise<void>;
  /** Ends a pollable source's back-off. */
  wake(this: void): void;
  /** Says that its input has ended for good. An agent whose sources have all finished exits once it has drained. */
  finish(this: void): void;
  /** Reports that the source broke outside a call from the runner. It is restarted. */
  fail(this: void, error: unknown): void;
  /**
   * For a source that can read its input again, from `open`: loads and locks its saved streams. They are
   * kept in files whose names start with `path`, by default under `stateDirectory`.
   */
  openStreams<Mark extends Json, Shared extends Json = Json>(
    this: void,
    path?: string,
  ): Promise<Streams<Mark, Shared>>;
}

/** A position, with whatever else the source needs to resume there. */
export interface Checkpoint<Mark> {
  readonly position: number;
  readonly mark: Mark;
}

/** One input that is read forward by position, such as a file or a partition. */
export interface Stream<Mark> {
  /** The end of the stream's contiguous safe prefix. Resume only from here. */
  readonly checkpoint: Checkpoint<Mark>;
  /** Where the last emitted batch ends. */
  readonly position: number;
  /**
   * Emits the events that follow `position`. `ends` gives where each one ends, and `next` is the checkpoint
   * once they are safe. A channel drops the events that it already had before a restart.
   */
  emit(batch: Batch, ends: Float64Array, next: Checkpoint<Mark>): Promise<Receipt>;
  /** Resolves once `checkpoint` has reached what was emitted so far. */
  settled(): Promise<void>;
  /**
   * Says that no more is expected of it, and that its input may be removed. Once that is saved, `interrupt` has no
   * effect. It may still emit, which costs a save and ends the rest.
   */
  rest(): void;
  /** Says, in `open`, that it cannot be read on from its checkpoint, so sinks must keep what they wrote. */
  interrupt(): void;
  /** Forgets the stream. */
  end(): void;
}

/** A source's streams. The runtime saves their checkpoints as they move, and when the source closes. */
export interface Streams<Mark, Shared> extends Iterable<Stream<Mark>> {
  /** Nothing was ever saved. */
  readonly isNew: boolean;
  /** State that belongs to no one stream, saved atomically with them. */
  shared: Shared | undefined;
  /**
   * Begins a stream. Whenever a position moves other than by reading forward, end the stream and begin
   * another. The first emit of a new stream costs a save, so create many before emitting from any.
   */
  create(start: Checkpoint<Mark>): Stream<Mark>;
  /** Resolves once the present checkpoints and `shared` are on disk. */
  save(): Promise<void>;
}
