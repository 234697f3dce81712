const EMPTY = Buffer.alloc(0);
/** Below this, a loop beats the call into memcpy. */
const SHORT_VALUE_BYTES = 16;

/**
 * One run of bytes per event, all in one buffer: the bodies of a batch, or one header's values in UTF-8.
 * Row `i` is `data[starts[i]]` up to but not including `data[ends[i]]`. A row whose start is above its end
 * has no value. Nothing handed to a column may change afterwards.
 */
export class Column {
  readonly data: Buffer;
  readonly starts: Uint32Array;
  readonly ends: Uint32Array;
  // Reading these from `data` for each row costs as much as the copy.
  readonly #memory: ArrayBufferLike;
  readonly #memoryOffset: number;
  #bytes: number | undefined;

  constructor(data: Buffer, starts: Uint32Array, ends: Uint32Array) {
    if (starts.length !== ends.length) throw new RangeError("a column needs as many starts as ends");
    this.data = data;
    this.starts = starts;
    this.ends = ends;
    this.#memory = data.buffer;
    this.#memoryOffset = data.byteOffset;
  }

  /** Copies the values. Text becomes UTF-8. */
  static from(values: readonly (Uint8Array | string | undefined)[]): Column {
    const starts = new Uint32Array(values.length);
    const ends = new Uint32Array(values.length);
    const data = Buffer.from(values.every((value) => typeof value !== "object") ? values.join("") : "");
    let size = 0;
    for (const value of values) size += value?.length ?? 0;
    // ASCII text, the usual case, is encoded in that one call.
    const isEncoded = data.length === size;
    if (!isEncoded) size = values.reduce((sum, value) => sum + Buffer.byteLength(value ?? ""), 0);
    const target = isEncoded ? data : Buffer.allocUnsafe(size);
    for (let row = 0, at = 0; row < values.length; row++) {
      const value = values[row];
      if (value === undefined) {
        starts[row] = 1;
        continue;
      }
      starts[row] = at;
      if (typeof value !== "string") target.set(value, at);
      at += typeof value === "string" && !isEncoded ? target.write(value, at) : value.length;
      ends[row] = at;
    }
    return new Column(target, starts, ends);
  }

  /** `length` rows that all hold `value`, or that all have none. */
  static repeat(value: Buffer | string | undefined, length: number): Column {
    const data = typeof value === "string" ? Buffer.from(value) : (value ?? EMPTY);
    const starts = new Uint32Array(length).fill(value === undefined ? 1 : 0);
    return new Column(data, starts, new Uint32Array(length).fill(data.length));
  }

  /** Copies the rows of several columns into one that holds no other bytes. */
  static concat(columns: readonly Column[]): Column {
    const length = columns.reduce((sum, column) => sum + column.length, 0);
    const data = Buffer.allocUnsafe(columns.reduce((sum, column) => sum + column.bytes, 0));
    const starts = new Uint32Array(length);
    const ends = new Uint32Array(length);
    let at = 0;
    let target = 0;
    for (const column of columns) {
      for (let row = 0; row < column.length; row++, target++) {
        if (column.has(row)) {
          starts[target] = at;
          ends[target] = at = column.copy(row, data, at);
        } else {
          starts[target] = 1;
        }
      }
    }
    return new Column(data, starts, ends);
  }

  get length(): number {
    return this.starts.length;
  }

  /** The size of all values together. */
  get bytes(): number {
    if (this.#bytes === undefined) {
      const { starts, ends } = this;
      let sum = 0;
      for (let row = 0; row < starts.length; row++) sum += Math.max(0, ends[row]! - starts[row]!);
      this.#bytes = sum;
    }
    return this.#bytes;
  }

  has(row: number): boolean {
    return this.starts[row]! <= this.ends[row]!;
  }

  sizeOf(row: number): number {
    return Math.max(0, this.ends[row]! - this.starts[row]!);
  }

  /** A view of the value, not a copy. */
  get(row: number): Buffer | undefined {
    return this.has(row) ? this.data.subarray(this.starts[row], this.ends[row]) : undefined;
  }

  text(row: number): string | undefined {
    return this.has(row) ? this.data.toString("utf8", this.starts[row], this.ends[row]) : undefined;
  }

  /** Copies a value to `target` at `at` and returns where it ends there. */
  copy(row: number, target: Uint8Array, at: number): number {
    let start = this.starts[row]!;
    const end = this.ends[row]!;
    if (end - start > SHORT_VALUE_BYTES) {
      target.set(new Uint8Array(this.#memory, this.#memoryOffset + start, end - start), at);
      return at + end - start;
    }
    const { data } = this;
    while (start < end) target[at++] = data[start++]!;
    return at;
  }

  slice(start: number, end: number): Column {
    return new Column(this.data, this.starts.subarray(start, end), this.ends.subarray(start, end));
  }

  select(rows: ArrayLike<number>): Column {
    const starts = new Uint32Array(rows.length);
    const ends = new Uint32Array(rows.length);
    for (let index = 0; index < rows.length; index++) {
      starts[index] = this.starts[rows[index]!]!;
      ends[index] = this.ends[rows[index]!]!;
    }
    return new Column(this.data, starts, ends);
  }

  /** From the first row's start to the last one's end, if each row has a value that closely follows the one before. */
  closeSpan(): Buffer | undefined {
    const { starts, ends } = this;
    let end = 0;
    for (let row = 0; row < starts.length; row++) {
      if (starts[row]! < end || (end = ends[row]!) < starts[row]!) return undefined;
    }
    const span = this.data.subarray(starts[0], end);
    return span.length <= 1.25 * this.bytes + 2 * this.length ? span : undefined;
  }

  /** The same values, copied if they are a small part of the memory that this column keeps alive. */
  compact(): Column {
    if (this.#memory.byteLength <= 4 * this.bytes + Buffer.poolSize) return this;
    const span = this.closeSpan();
    if (!span) return Column.concat([this]);
    const first = this.starts[0]!;
    const [starts, ends] = [this.starts.slice(), this.ends.slice()];
    for (let row = 0; row < starts.length; row++) {
      starts[row]! -= first;
      ends[row]! -= first;
    }
    return new Column(Buffer.from(span), starts, ends);
  }
}
