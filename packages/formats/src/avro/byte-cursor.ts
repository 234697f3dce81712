/** The data ends inside a value. */
export class ShortData extends Error {
  constructor() {
    super("an Avro value runs past the end of its block");
  }
}

/** Steps through Avro's binary encoding, and never past the end of its data. */
export class ByteCursor {
  readonly data: Buffer;
  at = 0;
  /** Where the data ends for now. */
  end: number;

  constructor(data: Buffer) {
    this.data = data;
    this.end = data.length;
  }

  /** Exact up to 2^52. */
  long(): number {
    let value = 0;
    for (let scale = 1; scale <= 2 ** 63; scale *= 128) {
      if (this.at >= this.end) throw new ShortData();
      const byte = this.data[this.at++]!;
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value % 2 === 0 ? value / 2 : -(value + 1) / 2;
    }
    throw new Error("an Avro number is longer than ten bytes");
  }

  skip(length: number): void {
    if (length < 0) throw new Error("an Avro length is negative");
    if ((this.at += length) > this.end) throw new ShortData();
  }

  bytes(length = this.long()): Buffer {
    this.skip(length);
    return this.data.subarray(this.at - length, this.at);
  }

  /** Calls `item` for each item of an array or a map. */
  items(item: (cursor: ByteCursor) => void): void {
    for (let count; (count = this.long()) !== 0;) {
      if (count < 0) this.long();
      for (let left = Math.abs(count); left > 0; left--) {
        const before = this.at;
        item(this);
        // Items that take no bytes, such as nulls, are all alike.
        if (this.at === before) break;
      }
    }
  }
}
