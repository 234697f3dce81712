import { Column } from "./column.ts";

/** One event, as a simple plugin sees it. */
export interface Event {
  /** Has no prototype, so any name is ordinary data. */
  readonly headers: Readonly<Record<string, string>>;
  readonly body: Buffer;
}

export interface EventInput {
  readonly headers?: Readonly<Record<string, string>> | ReadonlyMap<string, string>;
  readonly body: Uint8Array | string;
}

/** One text for every event of a batch, or a value per event. */
export type HeaderValues = string | Column;

/** Where a batch stands in a stream that its source can read again. */
export interface Origin {
  readonly stream: string;
  /** The batch accounts for the stream from `from` to `to`, events that were filtered out included. */
  readonly from: number;
  readonly to: number;
  /** The position at which each event ends: above `from`, at most `to`, and never falling. */
  readonly ends: Float64Array;
}

const NO_HEADERS: ReadonlyMap<string, HeaderValues> = new Map();

/** An immutable run of events. Slicing it, filtering it and changing its headers copy no bodies. */
export class Batch implements Iterable<Event> {
  readonly bodies: Column;
  /** In the order in which they were first set. */
  readonly headers: ReadonlyMap<string, HeaderValues>;
  readonly origin: Origin | undefined;

  constructor(bodies: Column, headers = NO_HEADERS, origin?: Origin) {
    for (const [name, values] of headers) {
      if (typeof values !== "string" && values.length !== bodies.length) {
        throw new RangeError(`the header ${name} has ${values.length} values for ${bodies.length} events`);
      }
    }
    if (origin && origin.ends.length !== bodies.length) {
      throw new RangeError(`${origin.ends.length} positions were given for ${bodies.length} events`);
    }
    this.bodies = bodies;
    this.headers = headers;
    this.origin = origin;
  }

  /** Copies events into a batch. */
  static from(input: Iterable<EventInput>): Batch {
    const events = [...input];
    const values = new Map<string, (string | undefined)[]>();
    events.forEach(({ headers = {} }, row) => {
      const entries: Iterable<[string, string]> = headers instanceof Map ? headers : Object.entries(headers);
      for (const [name, value] of entries) {
        if (!values.has(name)) values.set(name, Array.from({ length: events.length }));
        values.get(name)![row] = value;
      }
    });
    const headers = new Map<string, HeaderValues>();
    for (const [name, texts] of values) {
      headers.set(name, texts.every((text) => text === texts[0]) ? texts[0]! : Column.from(texts));
    }
    return new Batch(Column.from(events.map(({ body }) => body)), headers);
  }

  /** Joins batches. Joining more than one copies them, and the result has no origin. */
  static concat(batches: readonly Batch[]): Batch {
    if (batches.length === 1) return batches[0]!;
    const headers = new Map<string, HeaderValues>();
    for (const name of new Set(batches.flatMap((batch) => [...batch.headers.keys()]))) {
      const shared = batches[0]!.headers.get(name);
      const isShared = typeof shared === "string" && batches.every((b) => b.headers.get(name) === shared);
      headers.set(name, isShared ? shared : Column.concat(batches.map((batch) => batch.column(name))));
    }
    return new Batch(Column.concat(batches.map(({ bodies }) => bodies)), headers);
  }

  get length(): number {
    return this.bodies.length;
  }

  /** The size of the bodies. */
  get bytes(): number {
    return this.bodies.bytes;
  }

  /** A view of one body, which must not be changed. */
  body(row: number): Buffer {
    return this.bodies.data.subarray(this.bodies.starts[row], this.bodies.ends[row]);
  }

  header(row: number, name: string): string | undefined {
    const values = this.headers.get(name);
    return typeof values === "string" ? values : values?.text(row);
  }

  /** One header's value for each event, however it is stored. */
  column(name: string): Column {
    const values = this.headers.get(name);
    return typeof values === "object" ? values : Column.repeat(values, this.length);
  }

  event(row: number): Event {
    const headers = Object.create(null) as Record<string, string>;
    for (const name of this.headers.keys()) {
      const value = this.header(row, name);
      if (value !== undefined) headers[name] = value;
    }
    return { headers, body: this.body(row) };
  }

  *[Symbol.iterator](): Iterator<Event> {
    for (let row = 0; row < this.length; row++) yield this.event(row);
  }

  /** The events from `start` up to `end`. Adjoining slices account for adjoining parts of the origin. */
  slice(start: number, end = this.length): Batch {
    const { origin, length } = this;
    end = Math.min(end, length);
    if (start === 0 && end === length) return this;
    const positionAt = (row: number, { from, to, ends }: Origin) =>
      row === 0 ? from : row === length ? to : ends[row - 1]!;
    return this.#mapColumns(
      (column) => column.slice(start, end),
      origin && {
        stream: origin.stream,
        from: positionAt(start, origin),
        to: positionAt(end, origin),
        ends: origin.ends.subarray(start, end),
      },
    );
  }

  /** The events at these rows, which must rise. A row given twice gives its event twice. */
  select(rows: ArrayLike<number>): Batch {
    const { origin } = this;
    const ends = new Float64Array(origin ? rows.length : 0);
    for (let index = 0; index < ends.length; index++) ends[index] = origin!.ends[rows[index]!]!;
    return this.#mapColumns((column) => column.select(rows), origin && { ...origin, ends });
  }

  filter(keep: (row: number) => boolean): Batch {
    const rows = new Uint32Array(this.length);
    let kept = 0;
    for (let row = 0; row < rows.length; row++) if (keep(row)) rows[kept++] = row;
    return kept === rows.length ? this : this.select(rows.subarray(0, kept));
  }

  /** Sets a header on every event, or with `undefined` removes it. */
  withHeader(name: string, values: HeaderValues | undefined): Batch {
    const headers = new Map(this.headers);
    if (values === undefined) headers.delete(name);
    else headers.set(name, values);
    return new Batch(this.bodies, headers, this.origin);
  }

  withBodies(bodies: Column): Batch {
    return new Batch(bodies, this.headers, this.origin);
  }

  withOrigin(origin: Origin | undefined): Batch {
    return origin === this.origin ? this : new Batch(this.bodies, this.headers, origin);
  }

  /** The same events, no longer keeping a much larger buffer alive. */
  compact(): Batch {
    const bodies = this.bodies.compact();
    // A header that points into the bodies' buffer keeps nothing more alive.
    const isFree = (column: Column) => column.data.buffer === bodies.data.buffer;
    return this.#mapColumns(
      (column) => (column === this.bodies ? bodies : isFree(column) ? column : column.compact()),
      this.origin,
    );
  }

  #mapColumns(change: (column: Column) => Column, origin: Origin | undefined): Batch {
    let { headers } = this;
    if (headers.size > 0) {
      headers = new Map(
        Array.from(headers, ([name, values]) => [name, typeof values === "string" ? values : change(values)]),
      );
    }
    return new Batch(change(this.bodies), headers, origin);
  }
}
