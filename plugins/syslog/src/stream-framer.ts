import { CR, isDigit, LF, SPACE, ZERO } from "./bytes.ts";
import { CUT, REST, WHOLE, type Frames } from "./frames.ts";

/** A length above both this and the size limit is taken to be false. */
const LONGEST_CREDIBLE_BYTES = 16 * 1024 * 1024;
const COUNTED_OPENING = /^[1-9]\d{0,9} <\d/;
const UNDECIDED_OPENING = /^([1-9]\d{0,9}( <?)?)?$/;
const OPENING_BYTES = 13;

/** Why no more bytes will come: the client finished, or the connection was cut. */
export type Ending = "finished" | "cut";

/**
 * Finds the messages in one connection's bytes. Its first message decides between the two framings of
 * RFC 6587: a line feed after each message, or a length and a blank before it.
 */
export class StreamFramer {
  readonly #limit: number;
  #mode: "undecided" | "lines" | "counted" | "lost" = "undecided";
  /** The beginning of the present message has already been given out. */
  #isMidMessage = false;
  /** What is still to come of a counted message. */
  #owed = 0;
  #needed = 0;

  /** A message longer than `limit` comes out in pieces. */
  constructor(limit: number) {
    this.#limit = limit;
  }

  /** A length was false, so there is no telling where any later message starts. */
  get isLost(): boolean {
    return this.#mode === "lost";
  }

  /** Whether `split` may get further, now that `chunk` has brought the unconsumed bytes to `size`. */
  canAdvance(chunk: Buffer, size: number): boolean {
    return size >= this.#needed || (this.#mode === "lines" && chunk.includes(LF));
  }

  /**
   * Adds the frames in `data`, which lies at `offset` in its batch, and returns how many bytes they took.
   * Hand it the others again, with more behind them. With an `ending` it takes all.
   */
  split(data: Buffer, offset: number, frames: Frames, ending: Ending | undefined): number {
    let at = 0;
    if (this.#mode === "undecided") {
      while (data[at] === LF) at++;
      const opening = data.toString("latin1", at, at + OPENING_BYTES);
      if (!ending && UNDECIDED_OPENING.test(opening)) return at;
      this.#mode = COUNTED_OPENING.test(opening) ? "counted" : "lines";
    }
    if (this.#mode === "lines") return this.#splitLines(data, at, offset, frames, ending);
    if (this.#mode === "counted") at = this.#splitCounted(data, at, offset, frames, ending);
    if (!ending && !this.isLost) return at;
    for (; at < data.length; at += this.#limit)
      frames.add(offset + at, offset + Math.min(data.length, at + this.#limit), REST);
    return data.length;
  }

  #splitLines(data: Buffer, at: number, offset: number, frames: Frames, ending: Ending | undefined): number {
    const limit = this.#limit;
    const size = data.length;
    this.#needed = limit + 1;
    for (let feed = -1; at < size;) {
      if (feed < at && (feed = data.indexOf(LF, at)) < 0) feed = size;
      const isTooLong = feed - at > limit;
      if (feed === size && !isTooLong && !ending) return at;
      const end = isTooLong ? characterStart(data, at, at + limit) : feed;
      const isCut = isTooLong || (feed === size && ending === "cut");
      this.#add(frames, offset + at, offset + end, isCut);
      at = isTooLong ? end : end + 1;
    }
    return size;
  }

  #splitCounted(
    data: Buffer,
    at: number,
    offset: number,
    frames: Frames,
    ending: Ending | undefined,
  ): number {
    const limit = this.#limit;
    const size = data.length;
    for (this.#needed = 0; at < size;) {
      if (this.#owed === 0) at = this.#readLength(data, at);
      const owed = this.#owed;
      if (owed === 0) break;
      const available = Math.min(owed, size - at);
      const isTooLong = available > limit;
      if (available < owed && !isTooLong && !ending) {
        this.#needed = Math.min(owed, limit + 1);
        break;
      }
      const end = isTooLong ? characterStart(data, at, at + limit) : at + available;
      this.#owed -= end - at;
      const isCut = this.#owed > 0;
      // Some senders count a line feed into each message.
      this.#add(frames, offset + at, offset + (!isCut && data[end - 1] === LF ? end - 1 : end), isCut);
      at = end;
    }
    return at;
  }

  /** Sets what is owed and returns where the message starts, or else where its unfinished or false length does. */
  #readLength(data: Buffer, start: number): number {
    const longest = Math.max(this.#limit, LONGEST_CREDIBLE_BYTES);
    while (start < data.length && (data[start] === LF || data[start] === CR)) start++;
    for (let at = start, length = 0; at < data.length; at++) {
      const byte = data[at]!;
      if (byte === SPACE && length > 0) {
        this.#owed = length;
        return at + 1;
      }
      length = 10 * length + byte - ZERO;
      if (isDigit(byte) && length > 0 && length <= longest) continue;
      this.#mode = "lost";
      break;
    }
    return start;
  }

  #add(frames: Frames, start: number, end: number, isCut: boolean): void {
    if (end > start) frames.add(start, end, this.#isMidMessage ? REST : isCut ? CUT : WHOLE);
    this.#isMidMessage = isCut;
  }
}

/** Moves a cut back so that it does not fall inside a UTF-8 character. */
function characterStart(data: Buffer, start: number, cut: number): number {
  let at = cut;
  while (at > start && at > cut - 3 && (data[at]! & 0xc0) === 0x80) at--;
  return at > start ? at : cut;
}
