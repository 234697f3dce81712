/** Reads the little of Protocol Buffers that Flume's files use. Throws a `RangeError` on what is malformed. */
export class Message {
  readonly #data: Buffer;
  readonly #end: number;
  #at: number;
  /** Where the value of the present field starts. It ends at `#at`. */
  #value = 0;

  constructor(data: Buffer, start = 0, end = data.length) {
    this.#data = data;
    this.#at = start;
    this.#end = end;
  }

  get remaining(): number {
    return this.#end - this.#at;
  }

  get isAtEnd(): boolean {
    return this.#at === this.#end;
  }

  /** Moves to the next field and returns its number, or 0 at the end. */
  next(): number {
    if (this.isAtEnd) return 0;
    const tag = this.#varint();
    const wireType = tag & 7;
    if (tag < 8 || (wireType !== 1 && wireType !== 2 && wireType !== 5)) throw new RangeError("bad field");
    this.#pass(wireType === 1 ? 8 : wireType === 5 ? 4 : this.#varint());
    return tag >>> 3;
  }

  /** Moves over a message that has its length before it and no field number, and returns it. */
  delimited(): Message {
    this.#pass(this.#varint());
    return this.message();
  }

  /** The present field, as a fixed-width integer. */
  integer(): number {
    const width = this.#at - this.#value;
    if (width !== 4 && width !== 8) throw new RangeError("bad integer");
    return width === 4 ? this.#data.readInt32LE(this.#value) : readInt64LE(this.#data, this.#value);
  }

  bytes(): Buffer {
    return this.#data.subarray(this.#value, this.#at);
  }

  text(): string {
    return this.#data.toString("utf8", this.#value, this.#at);
  }

  message(): Message {
    return new Message(this.#data, this.#value, this.#at);
  }

  #pass(length: number): void {
    if (length > this.#end - this.#at) throw new RangeError("a field runs past its message");
    this.#value = this.#at;
    this.#at += length;
  }

  #varint(): number {
    for (let value = 0, scale = 1; this.#at < this.#end && scale < 2 ** 35; scale *= 128) {
      const byte = this.#data[this.#at++]!;
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
    throw new RangeError("bad varint");
  }
}

/** Flume's ids count up from the time in milliseconds, so a number holds them exactly. */
export function readInt64LE(data: Buffer, at: number): number {
  return data.readInt32LE(at + 4) * 2 ** 32 + data.readUInt32LE(at);
}

/** The fields of a `.meta` file by number, with NaN for those in `nested`. Undefined if it is malformed. */
export function parseMeta(data: Buffer | undefined, nested: number): Map<number, number> | undefined {
  if (!data) return undefined;
  try {
    const message = new Message(data).delimited();
    const fields = new Map<number, number>();
    for (let field; (field = message.next());) fields.set(field, field === nested ? NaN : message.integer());
    return fields;
  } catch {
    return undefined;
  }
}
