import { Batch, Column, isSparse, type HeaderValues } from "@millrace/core";
import { checkCount } from "./limits.ts";

const VALUE_FIELDS = 3;

/** Collects events whose bodies and header values are spans of one buffer, and makes batches that share it. */
export class SpanEvents {
  readonly #data: Buffer;
  readonly #names: string[] = [];
  readonly #ids = new Map<string, number>();
  readonly #starts: number[] = [];
  readonly #ends: number[] = [];
  /** A name's id, a start and an end for each header value. */
  readonly #values: number[] = [];
  /** Where in `#values` each event's begin. */
  readonly #offsets = [0];

  constructor(data: Buffer) {
    this.#data = data;
  }

  idOf(name: string): number {
    let id = this.#ids.get(name);
    if (id === undefined) {
      this.#ids.set(name, (id = this.#names.push(name) - 1));
      checkCount("distinct header names", this.#names.length);
    }
    return id;
  }

  /** Sets a header of the event that the next `add` completes. */
  header(id: number, start: number, end: number): void {
    checkCount("header values", this.#values.push(id, start, end) / VALUE_FIELDS);
  }

  add(start: number, end: number): void {
    checkCount("events", this.#starts.push(start));
    this.#ends.push(end);
    this.#offsets.push(this.#values.length);
  }

  batches(): Batch[] {
    const [offsets, values, { length }] = [this.#offsets, this.#values, this.#starts];
    const batches: Batch[] = [];
    const ids = new Set<number>();
    let first = 0;
    for (let row = 0; row < length; row++) {
      const end = offsets[row + 1]!;
      for (let at = offsets[row]!; at < end; at += VALUE_FIELDS) ids.add(values[at]!);
      if (!isSparse(row + 1 - first, ids.size, (end - offsets[first]!) / VALUE_FIELDS)) continue;
      batches.push(this.#batch(first, row));
      ids.clear();
      first = row--;
    }
    if (first < length) batches.push(this.#batch(first, length));
    return batches;
  }

  #batch(first: number, end: number): Batch {
    const [data, offsets, values] = [this.#data, this.#offsets, this.#values];
    const length = end - first;
    const headers = new Map<string, HeaderValues>();
    const columns: Column[] = [];
    for (let row = 0; row < length; row++) {
      for (let at = offsets[first + row]!; at < offsets[first + row + 1]!; at += VALUE_FIELDS) {
        const id = values[at]!;
        if (length === 1) {
          headers.set(this.#names[id]!, data.toString("utf8", values[at + 1], values[at + 2]));
          continue;
        }
        let column = columns[id];
        if (!column) {
          column = columns[id] = new Column(data, new Uint32Array(length).fill(1), new Uint32Array(length));
          headers.set(this.#names[id]!, column);
        }
        column.starts[row] = values[at + 1]!;
        column.ends[row] = values[at + 2]!;
      }
    }
    const bounds = (all: number[]) => new Uint32Array(all.slice(first, end));
    return new Batch(new Column(data, bounds(this.#starts), bounds(this.#ends)), headers);
  }
}
