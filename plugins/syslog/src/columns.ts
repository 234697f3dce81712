// Builders of one batch's columns. None allocates before its first value, since most batches need only a few.

import { Column, type HeaderValues } from "@millrace/core";
import { copyShort, ZERO } from "./bytes.ts";

const NO_ROWS = new Uint32Array(0);
const NO_BYTES = Buffer.alloc(0);
const TIME_DIGITS = 13;
const FEW_ROWS = 64;

/** Where each row's value lies. Rows are set in order, and one that is passed over has no value. */
export class Spans {
  readonly #mostRows: number;
  #starts: Uint32Array = NO_ROWS;
  #ends: Uint32Array = NO_ROWS;

  constructor(mostRows: number) {
    this.#mostRows = mostRows;
  }

  set(row: number, start: number, end: number): void {
    if (row >= this.#starts.length) this.#grow(row + 1);
    this.#starts[row] = start;
    this.#ends[row] = end;
  }

  /** Nothing if no row was set. */
  over(data: Buffer, length: number): Column | undefined {
    if (this.#starts === NO_ROWS) return undefined;
    if (length > this.#starts.length) this.#grow(length);
    return new Column(data, this.#starts.subarray(0, length), this.#ends.subarray(0, length));
  }

  #grow(needed: number): void {
    const length = needed <= FEW_ROWS ? Math.min(FEW_ROWS, this.#mostRows) : this.#mostRows;
    // Small buffers come from a pool, where a typed array would be allocated singly.
    const { buffer, byteOffset } = Buffer.allocUnsafe(8 * length);
    const starts = new Uint32Array(buffer, byteOffset, length).fill(1);
    const ends = new Uint32Array(buffer, byteOffset + 4 * length, length).fill(0);
    starts.set(this.#starts);
    ends.set(this.#ends);
    this.#starts = starts;
    this.#ends = ends;
  }
}

/** A header whose values are all among the rows of a fixed table. */
export class Choices {
  readonly #table: Column;
  readonly #spans: Spans;

  constructor(table: Column, mostRows: number) {
    this.#table = table;
    this.#spans = new Spans(mostRows);
  }

  set(row: number, choice: number): void {
    this.#spans.set(row, this.#table.starts[choice]!, this.#table.ends[choice]!);
  }

  finish(length: number): HeaderValues | undefined {
    const column = this.#spans.over(this.#table.data, length);
    return length === 1 ? column?.text(0) : column;
  }
}

/**
 * Short values, copied to a buffer of their own, where a repeat shares the bytes of the row before. Pointing
 * into the received bytes would not do: a channel copies every row of a column that pins far more than it uses.
 */
export class Texts {
  readonly #spans: Spans;
  #data = NO_BYTES;
  #lastStart = 0;
  #size = 0;
  #rowsSet = 0;
  #lastTime = NaN;

  constructor(mostRows: number) {
    this.#spans = new Spans(mostRows);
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

  finish(length: number): HeaderValues | undefined {
    const isShared = this.#rowsSet === length && this.#lastStart === 0;
    return isShared ? this.#data.toString("utf8", 0, this.#size) : this.#spans.over(this.#data, length);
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
