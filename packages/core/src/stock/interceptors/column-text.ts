import { isAscii } from "node:buffer";
import type { Column } from "../../events/column.ts";

/** Small enough for V8's young generation, and to stay in the processor's cache. */
const WINDOW_BYTES = 32 * 1024;

/**
 * Reads a column's rows as UTF-8 text. ASCII rows, the usual kind, are slices of one string that covers many
 * of them, which costs a fraction of decoding each.
 */
export class ColumnText {
  /** Whether the row last read has a character for each byte. */
  wasBytewise = false;
  readonly #column: Column;
  readonly #asBytes: boolean;
  readonly #view: DataView;
  #window = "";
  /** Where the window starts in the column's buffer. */
  #offset = 0;
  #isAllAscii = false;

  /** `asBytes` reads every row as Latin-1, which needs no look at what it holds. */
  constructor(column: Column, asBytes = false) {
    this.#asBytes = asBytes;
    this.#column = column;
    this.#view = new DataView(column.data.buffer, column.data.byteOffset, column.data.length);
  }

  at(row: number): string {
    const { data, starts, ends } = this.#column;
    const start = starts[row]!;
    const end = ends[row]!;
    const isInWindow = start >= this.#offset && end <= this.#offset + this.#window.length;
    this.wasBytewise =
      this.#asBytes || (isInWindow && this.#isAllAscii) || !hasHighByte(this.#view, start | 0, end | 0);
    if (!this.wasBytewise) return data.toString("utf8", start, end);
    if (!isInWindow)
      this.#moveTo(start, Math.max(end, Math.min(start + WINDOW_BYTES, ends.at(-1) || Infinity)));
    return this.#window.slice(start - this.#offset, end - this.#offset);
  }

  #moveTo(start: number, end: number): void {
    const bytes = this.#column.data.subarray(start, end);
    // A timeout may interrupt this anywhere, so the window is empty until the rest is right.
    this.#window = "";
    this.#offset = start;
    this.#isAllAscii = !this.#asBytes && isAscii(bytes);
    this.#window = bytes.toString("latin1");
  }
}

function hasHighByte(view: DataView, at: number, end: number): boolean {
  let bits = 0;
  for (; at + 8 <= end; at += 8) bits |= view.getInt32(at, true) | view.getInt32(at + 4, true);
  while (at < end) bits |= view.getUint8(at++);
  return (bits & 0x80808080) !== 0;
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
