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

/** Finds the lines in `data`. It keeps no state: hand it the unconsumed bytes again, with more behind them. */
export function splitLines(data: Buffer, framing: Framing, { startsMidLine, rest }: Edges = {}): Lines {
  const { maxLineBytes, keepCarriageReturn } = framing;
  let nexts = new Uint32Array(Math.min(data.length, 16 + (data.length >>> 6)));
  const pieces: number[] = startsMidLine ? [0] : [];
  let count = 0;
  let at = 0;
  for (let feed = -1; at < data.length; nexts[count++] = at) {
    if (feed < at && (feed = data.indexOf(LF, at)) < 0) feed = data.length;
    if (count === nexts.length) nexts = doubled(nexts);
    if (feed - at > maxLineBytes) {
      at = characterStart(data, at, at + maxLineBytes);
      pieces.push(count, count + 1);
    } else if (feed < data.length) {
      at = feed + 1;
    } else if (rest) {
      at = data.length;
      if (rest === "piece") pieces.push(count);
    } else {
      break;
    }
  }

  const bounds = new Uint32Array(2 * count);
  const [starts, ends] = [bounds.subarray(0, count), bounds.subarray(count)];
  for (let row = 0, start = 0; row < count; start = nexts[row++]!) {
    let end = nexts[row]!;
    if (data[end - 1] === LF) end -= !keepCarriageReturn && end - 1 > start && data[end - 2] === CR ? 2 : 1;
    starts[row] = start;
    ends[row] = end;
  }
  return {
    batch: markPieces(new Batch(new Column(data, starts, ends)), pieces),
    nexts: nexts.subarray(0, count),
    consumed: at,
  };
}

function doubled(integers: Uint32Array): Uint32Array<ArrayBuffer> {
  const larger = new Uint32Array(2 * integers.length);
  larger.set(integers);
  return larger;
}

/** Moves a cut back so that it does not fall inside a UTF-8 character. */
function characterStart(data: Buffer, start: number, cut: number): number {
  for (let at = cut; at > Math.max(start, cut - 4); at--) if ((data[at]! & 0xc0) !== 0x80) return at;
  return cut;
}

function markPieces(batch: Batch, rows: readonly number[]): Batch {
  if ((rows[0] ?? Infinity) >= batch.length) return batch;
  const values = Array.from<string | undefined>({ length: batch.length });
  for (const row of rows) if (row < batch.length) values[row] = "true";
  return batch.withHeader(PARTIAL_HEADER, Column.from(values));
}
