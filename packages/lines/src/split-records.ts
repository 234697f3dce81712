import { Column } from "@millrace/core";
import { markLength, UTF8, type Charset } from "./charset.ts";
import { decodeLines, type Decoding } from "./decode-lines.ts";
import { joinLines, type Multiline } from "./multiline.ts";
import type { Lines } from "./split-lines.ts";

/** So many bytes are enough for a `head` or a `before`. */
export const EDGE_BYTES = 4;

export interface RecordFormat extends Decoding {
  /** The input's. By default UTF-8, whose bytes pass unchanged. */
  readonly charset?: Charset | undefined;
  /** The bodies'. By default UTF-8. */
  readonly outputCharset?: Charset | undefined;
  readonly multiline?: Multiline | undefined;
}

/** Where some data lies in its input. */
export interface Place {
  readonly position: number;
  /** The input's first bytes, for their byte order mark. At position 0 the data itself serves. */
  readonly head?: Buffer | undefined;
  /** The bytes just before the data. Without them, it is taken to start a line. */
  readonly before?: Buffer | undefined;
  /**
   * What to make of the end of the data. By default an unfinished line or record is left unconsumed.
   * - `record`: the last record is complete, but a line with no line feed still waits.
   * - `line`: the input has ended, so that line is whole too.
   * - `piece`: the input was cut off, so that line is marked as a piece.
   */
  readonly rest?: "record" | "line" | "piece" | undefined;
}

export interface Records extends Lines {
  /** Where in the data the first event starts: past a byte order mark, or else 0. */
  readonly start: number;
}

/** The next line is not valid in its charset, and the policy is `FAIL`. */
export class DecodeError extends Error {
  /** Where that line starts in the input. */
  readonly position: number;

  constructor(charset: Charset, position: number) {
    super(`the line at byte ${position} is not valid ${charset.name}`);
    this.position = position;
  }
}

/** Finds the records in `data`. It keeps no state: hand it the unconsumed bytes again, with more behind them. */
export function splitRecords(data: Buffer, format: RecordFormat, place: Place): Records {
  const { charset = UTF8, outputCharset = UTF8, multiline } = format;
  const { position, before, rest } = place;
  const head = position === 0 ? data : (place.head ?? Buffer.alloc(0));
  const encoding = charset.encodingOf(head);
  const textStart = markLength(head, encoding);
  const start = position === 0 ? textStart : 0;
  const { lineFeed } = encoding;
  const lines = decodeLines(data.subarray(start), encoding, format, {
    startsMidLine:
      position > textStart && !!before?.length && !lineFeed.equals(before.subarray(-lineFeed.length)),
    rest: rest === "record" ? undefined : rest,
  });
  const { isBeforeInvalid = false } = lines;
  if (isBeforeInvalid && lines.consumed === 0) throw new DecodeError(charset, position + start);

  const { batch, nexts, consumed } = multiline
    ? joinLines(lines, multiline, rest !== undefined || isBeforeInvalid)
    : lines;
  return {
    batch: outputCharset === UTF8 ? batch : batch.withBodies(encodeAll(batch.bodies, outputCharset)),
    nexts: start === 0 ? nexts : nexts.map((next) => start + next),
    consumed: start + consumed,
    start,
  };
}

function encodeAll(bodies: Column, charset: Charset): Column {
  return Column.from(Array.from({ length: bodies.length }, (_, row) => charset.encode(bodies.text(row)!)));
}
