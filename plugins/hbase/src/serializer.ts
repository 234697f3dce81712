import { definerOf, type Batch, type Context } from "@millrace/core";

/** Text is stored as UTF-8. */
export type Bytes = Uint8Array | string;

/** A column of the sink's `columnFamily`, and its value. */
export type Cell = readonly [column: Bytes, value: Bytes];

export interface Put {
  readonly key: Bytes;
  readonly cells: readonly Cell[];
}

export interface Increment {
  readonly key: string;
  readonly column: string;
  /** A whole number. */
  readonly amount: number;
}

/** What one event does to the table. */
export interface Change {
  readonly puts?: readonly Put[];
  readonly increments?: readonly Increment[];
  /** Sends the event to the dead letters instead. It must not quote the event. */
  readonly rejected?: string;
}

/** What row keys are made of. Each method gives the same for an event at every try, also after a restart. */
export interface KeyParts {
  /** Names one opening of the channel: 10 letters and digits. */
  readonly run: string;
  /** The event's number in its channel. With `run`, it is unique. */
  number(row: number): number;
  /** A UUID of version 4. */
  uuid(row: number): string;
  /** A signed 64-bit number. */
  random(row: number): bigint;
  /** Rises by one for each event of a run, from a random start. It has 19 digits. */
  ticks(row: number): bigint;
  /** Milliseconds since 1970 at the event's first try. Only for a serializer with a `clock`. */
  time(row: number): number;
}

export interface HBaseSerializer {
  /** Asks for `time`, which costs a sync per write. With `distinct`, no two events get the same time. */
  readonly clock?: "shared" | "distinct";
  /** No two events put to the same row, so requests may overlap. */
  readonly hasUniqueKeys?: boolean;
  /** One change for each event, in order. It must give the same puts at every try. If it throws, the events wait. */
  serialize(batch: Batch, keys: KeyParts): readonly Change[];
}

declare module "@millrace/core" {
  interface Kinds {
    hbase_serializer: { instance: HBaseSerializer; context: Context };
  }
}

export const defineHBaseSerializer: ReturnType<typeof definerOf<"hbase_serializer">> =
  definerOf("hbase_serializer");
