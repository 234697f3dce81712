import type { Batch } from "../events/batch.ts";
import type { Json } from "./context.ts";

/** Turns the bytes of a file into events. One instance serves all of a source's files, one at a time. */
export interface Deserializer {
  /** It wants a compressed file as it is stored, unless the config says otherwise. */
  readonly takesRawBytes?: boolean;
  /**
   * Yields the events that follow `from`, a block at a time, and returns when the input holds no further whole
   * one. `from` is the start, a cursor that it once yielded, or an offset that Flume saved. The same bytes must
   * always give the same events with the same ends, since that is how a repeat is known after a crash.
   *
   * On input that it cannot read it yields what comes before the fault, then throws an error that names the
   * cause. The file is set aside at the last cursor.
   */
  read(input: DeserializerInput, from: Cursor): AsyncIterable<Deserialized>;
}

export interface DeserializerInput {
  /**
   * Nothing will be added, so a last record needs no terminator and a torn one is a fault. Otherwise leave
   * such a record alone: `read` is called again later.
   */
  readonly isWhole: boolean;
  /** The Java name of the charset that the source is told its text is in. */
  readonly charset: string;
  /** What to do with bytes that are not text in that charset, if the config says. */
  readonly decodeErrorPolicy: "FAIL" | "REPLACE" | "IGNORE" | undefined;
  /**
   * Resolves to `length` bytes, or to fewer at the end. They never change, so a batch may share them. In
   * compressed input it is slow to ask for a position before that of the previous call.
   */
  read(position: number, length: number): Promise<Buffer>;
}

/** A place between two events. */
export interface Cursor {
  /** An offset in the input. */
  readonly position: number;
  /** Whatever else is needed to go on from there. It is saved with the position. */
  readonly state?: Json | undefined;
}

export interface Deserialized {
  readonly batch: Batch;
  /** Where each event ends: past the previous cursor, by `next`, never falling. Equal ends commit together. */
  readonly ends: Float64Array;
  readonly next: Cursor;
}
