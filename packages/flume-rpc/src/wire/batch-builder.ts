import { Batch, Column, isSparse, type HeaderValues } from "@millrace/core";

const MOST_EVENTS = 1 << 20;
/** A header takes a column in each batch that has it, and a cell in each of that batch's rows. */
const MOST_COLUMNS = 1 << 17;
/** A call may have this many cells, and one more for each of its bytes. */
const MOST_CELLS = 1 << 24;
const GROWTH = 4;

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

  resize(capacity: number): void {
    if (capacity === this.starts.length) return;
    const { starts, ends } = new Spans(capacity);
    starts.set(this.starts.subarray(0, capacity));
    ends.set(this.ends.subarray(0, capacity));
    [this.starts, this.ends] = [starts, ends];
  }

  column(data: Buffer, from: number, to: number): Column {
    return new Column(data, this.starts.subarray(from, to), this.ends.subarray(from, to));
  }
}

interface Header {
  readonly nameStart: number;
  readonly nameEnd: number;
  readonly values: Spans;
}

/** Makes batches of the events in a message, which stay where they lie. It starts another where one would be sparse. */
export class BatchBuilder {
  readonly #data: Buffer;
  readonly #batches: Batch[] = [];
  /** Of the whole call. */
  readonly #bodies = new Spans(0);
  #columns = 0;
  #cells = 0;
  /** The rest is of the open batch, which starts at this row of the call. */
  #first = 0;
  readonly #headers = new Map<string, Header>();
  /** Events tend to have the headers of the one before in the same order, which saves decoding their names. */
  #lastOrder: Header[] = [];
  #position = 0;
  #row = 0;
  #values = 0;
  /** The rows that each header has room for. */
  #capacity = 1;

  constructor(data: Buffer) {
    this.#data = data;
  }

  /** Must announce events before they are added. */
  expect(count: number): void {
    const needed = this.#first + this.#row + count;
    if (count < 0 || needed > this.#data.length)
      throw new Error("a call claims more events than it has bytes");
    if (needed > MOST_EVENTS)
      throw new Error(`a call of ${needed} events is above the limit of ${MOST_EVENTS}`);
    const { length } = this.#bodies.starts;
    if (needed > length) this.#bodies.resize(Math.max(needed, 2 * length));
  }

  header(nameStart: number, nameEnd: number, valueStart: number, valueEnd: number): void {
    if (this.#row >= this.#capacity) this.#grow();
    let header = this.#lastOrder[this.#position];
    if (!header || !areEqual(this.#data, header.nameStart, header.nameEnd, nameStart, nameEnd)) {
      header = this.#headerNamed(nameStart, nameEnd);
      this.#lastOrder[this.#position] = header;
    }
    if (this.#position < MOST_COLUMNS) this.#position++;
    this.#values++;
    header.values.set(this.#row, valueStart, valueEnd);
  }

  /** Completes an event. */
  body(start: number, end: number): void {
    this.#bodies.set(this.#first + this.#row++, start, end);
    this.#position = 0;
    if (isSparse(this.#row, this.#headers.size, this.#values)) this.#cut();
  }

  finish(): Batch[] {
    if (this.#row > 0) this.#cut();
    return this.#batches;
  }

  #grow(): void {
    this.#capacity = Math.min(GROWTH * this.#row, this.#bodies.starts.length - this.#first);
    this.#check(this.#headers.size);
    for (const { values } of this.#headers.values()) values.resize(this.#capacity);
  }

  /** Closes the batch. The headers of an event that is not complete move to the next. */
  #cut(): void {
    const [data, first, length] = [this.#data, this.#first, this.#row];
    const headers = new Map<string, HeaderValues>();
    const moved: Parameters<BatchBuilder["header"]>[] = [];
    for (const [name, { nameStart, nameEnd, values }] of this.#headers) {
      const [start = 1, end = 0] = [values.starts[length], values.ends[length]];
      if (start <= end) moved.push([nameStart, nameEnd, start, end]);
      values.resize(length);
      const column = values.column(data, 0, length);
      const stored = isUniform(column) ? column.text(0) : column;
      if (stored !== undefined) headers.set(name, stored);
    }
    this.#batches.push(new Batch(this.#bodies.column(data, first, first + length), headers));
    this.#cells += length * headers.size;
    this.#first += length;
    this.#headers.clear();
    this.#lastOrder = [];
    this.#row = this.#values = this.#position = 0;
    this.#capacity = 1;
    for (const spans of moved) this.header(...spans);
  }

  #headerNamed(nameStart: number, nameEnd: number): Header {
    const name = this.#data.toString("utf8", nameStart, nameEnd);
    let header = this.#headers.get(name);
    if (!header) {
      if (isSparse(this.#row + 1, this.#headers.size + 1, this.#values + 1)) this.#cut();
      this.#columns++;
      this.#check(this.#headers.size + 1);
      this.#headers.set(name, (header = { nameStart, nameEnd, values: new Spans(this.#capacity) }));
    }
    return header;
  }

  #check(names: number): void {
    if (this.#columns > MOST_COLUMNS || this.#cells + names * this.#capacity > MOST_CELLS + this.#data.length)
      throw new Error("a call has too many different header names; send smaller batches");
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
