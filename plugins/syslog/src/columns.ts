// Builders of one batch's columns. None allocates before its first value, since most batches need only a few.

import { Column, type HeaderValues } from "@millrace/core";
import { copyShort, ZERO } from "./bytes.ts";

const NO_ROWS = new Uint32Array(0);
const NO_BYTES = Buffer.alloc(0);
const TIME_DIGITS = 13;

/** Where each row's value lies. A row that is never set has none. */
export class Spans {
  readonly #length: number;
  #starts = NO_ROWS;
  #ends = NO_ROWS;

  constructor(length: number) {
    this.#length = length;
  }

  set(row: number, start: number, end: number): void {
    if (this.#starts === NO_ROWS) this.#allocate();
    this.#starts[row] = start;
    this.#ends[row] = end;
  }

  /** Nothing if no row was set. */
  over(data: Buffer): Column | undefined {
    return this.#starts === NO_ROWS ? undefined : new Column(data, this.#starts, this.#ends);
  }

  #allocate(): void {
    // A view of a fresh buffer, unlike a typed array, is neither zeroed nor, when small, allocated singly.
    const { buffer, byteOffset } = Buffer.allocUnsafe(8 * this.#length);
    this.#starts = new Uint32Array(buffer, byteOffset, this.#length).fill(1);
    this.#ends = new Uint32Array(buffer, byteOffset + 4 * this.#length, this.#length).fill(0);
  }
}

/** A header whose values are all among the rows of a fixed table. */
export class Choices {
  readonly #table: Column;
  readonly #spans: Spans;

  constructor(table: Column, length: number) {
    this.#table = table;
    this.#spans = new Spans(length);
  }

  set(row: number, choice: number): void {
    this.#spans.set(row, this.#table.starts[choice]!, this.#table.ends[choice]!);
  }

  finish(): Column | undefined {
    return this.#spans.over(this.#table.data);
  }
}

/**
 * Short values, copied to a buffer of their own, where a repeat shares the bytes of the row before. Pointing
 * into the received bytes would not do: a channel copies every row of a column that pins far more than it uses.
 */
export class Texts {
  readonly #length: number;
  readonly #spans: Spans;
  #data = NO_BYTES;
  #lastStart = 0;
  #size = 0;
  #rowsSet = 0;
  #lastTime = NaN;

  constructor(length: number) {
    this.#length = length;
    this.#spans = new Spans(length);
  }

  /** An empty value leaves the row without one. */
  copy(row: number, source: Buffer, start: number, end: number): void {
    if (start === end) return;
    if (!this.#isLast(source, start, end)) {
      const at = this.#append(end - start);
      copyShort(source, start, end, this.#data, at);
    }
    this.#setToLast(row);
  }

  /** Writes milliseconds since 1970 in digits. */
  setTime(row: number, time: number): void {
    if (time !== this.#lastTime) {
      this.#lastTime = time;
      if (time >= 1e12 && time < 1e13) this.#appendUsualTime(time);
      else this.#appendText(String(time));
    }
    this.#setToLast(row);
  }

  finish(): HeaderValues | undefined {
    const isShared = this.#rowsSet === this.#length && this.#lastStart === 0;
    return isShared ? this.#data.toString("utf8", 0, this.#size) : this.#spans.over(this.#data);
  }

  #isLast(source: Buffer, start: number, end: number): boolean {
    const data = this.#data;
    let at = this.#lastStart;
    if (this.#size - at !== end - start) return false;
    while (start < end) if (data[at++] !== source[start++]) return false;
    return true;
  }

  #setToLast(row: number): void {
    this.#rowsSet++;
    this.#spans.set(row, this.#lastStart, this.#size);
  }

  #appendText(text: string): void {
    const at = this.#append(text.length);
    this.#data.write(text, at);
  }

  /** In two halves, so that the arithmetic is on small integers. */
  #appendUsualTime(time: number): void {
    const at = this.#append(TIME_DIGITS);
    const high = Math.floor(time / 1e6);
    writeDigits(high | 0, this.#data, at, at + 7);
    writeDigits((time - high * 1e6) | 0, this.#data, at + 7, at + TIME_DIGITS);
  }

  /** Makes room for a value and returns where it starts. */
  #append(size: number): number {
    const start = (this.#lastStart = this.#size);
    this.#size += size;
    if (this.#size > this.#data.length) {
      const larger = Buffer.allocUnsafe(2 * this.#size + 32);
      this.#data.copy(larger);
      this.#data = larger;
    }
    return start;
  }
}

function writeDigits(value: number, target: Buffer, start: number, end: number): void {
  while (end > start) {
    const rest = (value / 10) | 0;
    target[--end] = ZERO + value - 10 * rest;
    value = rest;
  }
}
