import type { Batch } from "../events/batch.ts";
import type { Context, Json } from "./context.ts";
import type { FileOutput, FileWriter } from "./file-writer.ts";

/**
 * A sink only writes: the runtime takes, commits, rolls back and retries. After any failure it calls
 * `close`, rolls back what was not committed, and tries again with a new instance.
 */
export interface Sink<State extends Json = Json> {
  /** The most events that one `write` may be given. */
  readonly batchSize?: number;
  /** A call that takes longer has failed. */
  readonly timeoutMs?: number;
  /**
   * How much may be written and not yet committed, by default 20 MiB. A sink whose `sync` is slow needs more to keep
   * its link busy. A memory channel holds that much on top of its capacity.
   */
  readonly uncommittedBytes?: number | undefined;
  /** How much longer than the usual three seconds a stop may take. It is read as the stop begins. */
  readonly extraStopMs?: number;
  start?(recovery: Recovery<State>): Promise<void> | void;
  /**
   * Never called while another is pending. Without `sync`, resolving means that the batch is delivered.
   * The runtime always gives `sequence`: what remains of a batch after a rejection comes in unbroken runs.
   */
  write(batch: Batch, signal: AbortSignal, sequence?: Sequence): Promise<void> | void;
  /**
   * Makes every earlier write durable, and returns the sink's state as it was at the moment of the call.
   * That state is stored atomically with the commit. It is called between writes and never while another
   * `sync` is pending, but later writes do not wait for it.
   */
  sync?(): Promise<State>;
  /** Called once a state is stored. This is the moment to rename a finished file. */
  committed?(state: State): Promise<void> | void;
  /** Called before the last `sync` of a clean stop, to complete what is open. */
  finish?(): Promise<void> | void;
  /** Frees everything. It may be called at any time, and nothing may be written once it resolves. */
  close?(): Promise<void> | void;
  /** For `millrace test`, which calls nothing else: where each event would go, such as a path. It does no I/O. */
  destinations?(batch: Batch): Promise<readonly string[]> | readonly string[];
}

/** Where a batch stands in its channel. Another agent's source hands it to `offer`, and repeats are dropped there. */
export interface Sequence {
  readonly id: string;
  /** The number of the batch's first event. The others follow it with no gap. */
  readonly first: number;
  /** No event below this number will be sent again. */
  readonly floor: number;
}

/** What an earlier instance of a sink left behind. */
export interface Recovery<State> {
  /** The state stored with its last commit. */
  readonly state: State | undefined;
  /** What it declared after that state was taken. */
  readonly declared: readonly string[];
  /** Whatever it wrote past that state will come again, and so should be removed. If false, keep it. */
  readonly willReplay: boolean;
}

export interface SinkContext extends Context {
  /** From `write`: durably records the name of something before creating it, so that recovery finds it. */
  declare(this: void, name: string): Promise<void>;
  /** Asks for a `sync` and a commit although nothing was written, such as when a timer closes a file. */
  requestSync(this: void): void;
}

/** Turns events into the bytes of one file. */
export interface Serializer {
  /** The pieces may share memory with the batch. */
  serialize(batch: Batch): Uint8Array[];
  /** The byte that ends every record, if there is one. Recovery cuts a torn record back to it. */
  readonly terminator?: number;
  /**
   * For a format that is more than one record after another, such as one with a header or compressed blocks: starts
   * a file. A sink then writes through the result, and `serialize` should throw.
   */
  open?(output: FileOutput): FileWriter<Batch>;
  /**
   * For a format that cannot take every event in every file. A sink calls it with each batch before it writes any of
   * it, and never puts events from groups of different names in one file. It may throw `rejectEvents`.
   */
  group?(batch: Batch): Promise<ReadonlyMap<string, Batch>>;
}
