import { isAscii } from "node:buffer";
import type { Column } from "../../events/column.ts";

/** Small enough for V8's young generation, and to stay in the processor's cache. */
const WINDOW_BYTES = 32 * 1024;
const NOT_ASCII = /[\x80-\xff]/g;

/**
 * Reads a column's rows as UTF-8 text. ASCII rows, the usual kind, are slices of one string that covers many
 * of them, which costs a fraction of decoding each.
 */
export class ColumnText {
  readonly #column: Column;
  #window = "";
  /** Where the window starts in the column's buffer. */
  #offset = 0;
  /** A stretch of the buffer, within the window, that is ASCII and ends where that does. */
  #asciiStart = 0;
  #asciiEnd = 0;

  constructor(column: Column) {
    this.#column = column;
  }

  at(row: number): string {
    const { data, starts, ends } = this.#column;
    const start = starts[row]!;
    const end = ends[row]!;
    if (start < this.#asciiStart || end > this.#asciiEnd) {
      this.#moveTo(start, end);
      if (end > this.#asciiEnd) return data.toString("utf8", start, end);
    }
    return this.#window.slice(start - this.#offset, end - this.#offset);
  }

  #moveTo(start: number, end: number): void {
    // A timeout may interrupt this anywhere, and must then leave no stretch that is wrong.
    this.#asciiEnd = -1;
    this.#asciiStart = start;
    if (start < this.#offset || end > this.#offset + this.#window.length) {
      const { data, ends } = this.#column;
      const bytes = data.subarray(start, Math.max(end, Math.min(start + WINDOW_BYTES, ends.at(-1)!)));
      this.#window = "";
      this.#offset = start;
      this.#window = bytes.toString("latin1");
      if (isAscii(bytes)) {
        this.#asciiEnd = start + bytes.length;
        return;
      }
    }
    NOT_ASCII.lastIndex = start - this.#offset;
    this.#asciiEnd =
      this.#offset + (NOT_ASCII.test(this.#window) ? NOT_ASCII.lastIndex - 1 : this.#window.length);
  }
}

/** What decoding puts in place of bytes that are not UTF-8. */
export const REPLACEMENT = "\uFFFD";

/** `text` was decoded from `data`, where its character `from` starts at `at`. Returns where character `to` does. */
export function advance(data: Buffer, at: number, text: string, from: number, to: number): number {
  for (let index = from; index < to; index++) {
    const code = text.charCodeAt(index);
    if (code < 0x80) at += 1;
    else if (code < 0x800 || (code & 0xf800) === 0xd800) at += 2;
    else at += code === 0xfffd ? replacedLength(data, at) : 3;
  }
  return at;
}

/** How many bytes one replacement character stands for. */
function replacedLength(data: Buffer, at: number): number {
  let length = 1;
  while (length < 3 && (data[at + length]! & 0xc0) === 0x80) length++;
  while (length > 1 && data.toString("utf8", at, at + length) !== REPLACEMENT) length--;
  return length;
}
