import { Batch, Column, type HeaderValues } from "@millrace/core";

const MOST_EVENTS = 1 << 20;
const MOST_NAMES = 1 << 16;
/**
 * A header takes a cell in every row, so events that all have their own would need the square of their size. A call
 * may have this many cells, and one more for each of its bytes.
 */
export const MOST_HEADER_CELLS = 1 << 20;

/** Where one value per row lies in a message. */
class Spans {
  starts: Uint32Array;
  ends: Uint32Array;

  constructor(capacity: number) {
    this.starts = new Uint32Array(capacity).fill(1);
    this.ends = new Uint32Array(capacity);
  }

  set(row: number, start: number, end: number): void {
    this.starts[row] = start;
    this.ends[row] = end;
  }

  grow(capacity: number): void {
    const { starts, ends } = new Spans(capacity);
    starts.set(this.starts);
    ends.set(this.ends);
    [this.starts, this.ends] = [starts, ends];
  }

  column(data: Buffer, length: number): Column {
    return new Column(data, this.starts.subarray(0, length), this.ends.subarray(0, length));
  }
}

interface Header {
  readonly nameStart: number;
  readonly nameEnd: number;
  readonly values: Spans;
}

/** Makes a batch of the events in a message, which stay where they lie. */
export class BatchBuilder {
  readonly #data: Buffer;
  readonly #bodies = new Spans(0);
  readonly #headers = new Map<string, Header>();
  /** Events tend to have the headers of the one before in the same order, which saves decoding their names. */
  readonly #lastOrder: Header[] = [];
  #position = 0;
  #row = 0;
  #capacity = 0;

  constructor(data: Buffer) {
    this.#data = data;
  }

  /** Must announce events before they are added. */
  expect(count: number): void {
    const needed = this.#row + count;
    if (count < 0 || needed > this.#data.length)
      throw new Error("a call claims more events than it has bytes");
    if (needed > MOST_EVENTS)
      throw new Error(`a call of ${needed} events is above the limit of ${MOST_EVENTS}`);
    if (needed <= this.#capacity) return;
    this.#capacity = Math.max(needed, 2 * this.#capacity);
    this.#checkHeaders(this.#headers.size);
    this.#bodies.grow(this.#capacity);
    for (const { values } of this.#headers.values()) values.grow(this.#capacity);
  }

  header(nameStart: number, nameEnd: number, valueStart: number, valueEnd: number): void {
    let header = this.#lastOrder[this.#position];
    if (!header || !areEqual(this.#data, header.nameStart, header.nameEnd, nameStart, nameEnd))
      header = this.#lastOrder[this.#position] = this.#headerNamed(nameStart, nameEnd);
    if (this.#position < MOST_NAMES) this.#position++;
    header.values.set(this.#row, valueStart, valueEnd);
  }

  /** Completes an event. */
  body(start: number, end: number): void {
    this.#bodies.set(this.#row++, start, end);
    this.#position = 0;
  }

  finish(): Batch {
    const headers = new Map<string, HeaderValues>();
    for (const [name, { values }] of this.#headers) {
      const column = values.column(this.#data, this.#row);
      headers.set(name, isUniform(column) ? column.text(0)! : column);
    }
    return new Batch(this.#bodies.column(this.#data, this.#row), headers);
  }

  #headerNamed(nameStart: number, nameEnd: number): Header {
    const name = this.#data.toString("utf8", nameStart, nameEnd);
    let header = this.#headers.get(name);
    if (!header) {
      this.#checkHeaders(this.#headers.size + 1);
      this.#headers.set(name, (header = { nameStart, nameEnd, values: new Spans(this.#capacity) }));
    }
    return header;
  }

  #checkHeaders(names: number): void {
    if (names > MOST_NAMES || names * this.#capacity > MOST_HEADER_CELLS + this.#data.length)
      throw new Error(
        `a call of ${this.#capacity} events has too many different header names; send smaller batches`,
      );
  }
}

function isUniform({ data, starts, ends }: Column): boolean {
  for (let row = 1; row < starts.length; row++)
    if (!areEqual(data, starts[0]!, ends[0]!, starts[row]!, ends[row]!)) return false;
  return true;
}

function areEqual(data: Buffer, start: number, end: number, otherStart: number, otherEnd: number): boolean {
  if (end - start !== otherEnd - otherStart) return false;
  while (start < end) if (data[--end] !== data[--otherEnd]) return false;
  return true;
}
