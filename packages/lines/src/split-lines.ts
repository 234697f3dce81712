import { Batch, Column } from "@millrace/core";

const LF = 0x0a;
const CR = 0x0d;

/** Set to `true` on an event that holds only a piece of a line. */
export const PARTIAL_HEADER = "partial";

export interface Framing {
  /** A longer line is cut into pieces of at most this size. */
  readonly maxLineBytes: number;
  /** Leaves a carriage return before the line feed in the body. */
  readonly keepCarriageReturn?: boolean;
}

export interface Edges {
  /** The data starts in the middle of a line, whose beginning was already sent as a piece. */
  readonly startsMidLine?: boolean;
  /** What to make of bytes after the last line feed. By default they are left unconsumed. */
  readonly rest?: "line" | "piece" | undefined;
}

export interface Lines {
  /** Shares memory with the data. */
  readonly batch: Batch;
  /** For each event, the offset at which the next one starts. The last is how much was consumed. */
  readonly nexts: Uint32Array;
  readonly consumed: number;
}

/** How lines end, and where a long one may be cut, in some charset. */
export interface LineSyntax {
  readonly feedBytes: number;
  /** Negative if there is none. */
  findFeed(data: Buffer, from: number): number;
  /** Moves a cut back so that it does not fall inside a character. It stays after `start`. */
  characterStart(data: Buffer, start: number, cut: number): number;
}

export const UTF8_SYNTAX: LineSyntax = {
  feedBytes: 1,
  findFeed: (data, from) => data.indexOf(LF, from),
  characterStart(data, start, cut) {
    for (let at = cut; at > Math.max(start, cut - 4); at--) if ((data[at]! & 0xc0) !== 0x80) return at;
    return cut;
  },
};

export interface Cuts {
  /** For each line, the offset at which the next one starts. */
  readonly nexts: Uint32Array;
  /** The rows that are pieces of lines, rising. Some may lie past the last row. */
  readonly pieces: readonly number[];
}

/** Finds the lines in `data`. It keeps no state: hand it the unconsumed bytes again, with more behind them. */
export function splitLines(data: Buffer, framing: Framing, edges: Edges = {}): Lines {
  const { nexts, pieces } = cutLines(data, framing, edges, UTF8_SYNTAX);
  const batch = markPieces(new Batch(bodiesOf(data, nexts, framing)), pieces);
  return { batch, nexts, consumed: nexts.at(-1) ?? 0 };
}

export function cutLines(
  data: Buffer,
  { maxLineBytes }: Framing,
  { startsMidLine, rest }: Edges,
  syntax: LineSyntax,
): Cuts {
  let nexts = new Uint32Array(Math.min(data.length, 16 + (data.length >>> 6)));
  const pieces: number[] = startsMidLine ? [0] : [];
  const limit = maxLineBytes - (maxLineBytes % syntax.feedBytes);
  let count = 0;
  for (let at = 0, feed = -1; at < data.length; nexts[count++] = at) {
    if (feed < at && (feed = syntax.findFeed(data, at)) < 0) feed = data.length;
    if (count === nexts.length) nexts = doubled(nexts);
    // The last bytes may be the first part of a wide line feed.
    if (feed - at >= limit + syntax.feedBytes) {
      at = syntax.characterStart(data, at, at + limit);
      pieces.push(count, count + 1);
    } else if (feed < data.length) {
      at = feed + syntax.feedBytes;
    } else if (rest) {
      at = data.length;
      if (rest === "piece") pieces.push(count);
    } else {
      break;
    }
  }
  return { nexts: nexts.subarray(0, count), pieces };
}

/** The lines of UTF-8 text, less their line ends. */
export function bodiesOf(data: Buffer, nexts: Uint32Array, { keepCarriageReturn }: Framing): Column {
  const count = nexts.length;
  const bounds = new Uint32Array(2 * count);
  const [starts, ends] = [bounds.subarray(0, count), bounds.subarray(count)];
  for (let row = 0, start = 0; row < count; start = nexts[row++]!) {
    let end = nexts[row]!;
    if (data[end - 1] === LF) end -= !keepCarriageReturn && end - 1 > start && data[end - 2] === CR ? 2 : 1;
    starts[row] = start;
    ends[row] = end;
  }
  return new Column(data, starts, ends);
}

function doubled(integers: Uint32Array): Uint32Array<ArrayBuffer> {
  const larger = new Uint32Array(2 * integers.length);
  larger.set(integers);
  return larger;
}

export function markPieces(batch: Batch, rows: readonly number[]): Batch {
  if ((rows[0] ?? Infinity) >= batch.length) return batch;
  const values = Array.from<string | undefined>({ length: batch.length });
  for (const row of rows) if (row < batch.length) values[row] = "true";
  return batch.withHeader(PARTIAL_HEADER, Column.from(values));
}
