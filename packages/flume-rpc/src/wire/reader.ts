/** A cursor over a whole message. Reading past its end throws. */
export class Reader {
  readonly data: Buffer;
  at = 0;

  constructor(data: Buffer) {
    this.data = data;
  }

  /** Passes over `size` bytes, and returns where they start. */
  take(size: number): number {
    const start = this.at;
    if (size < 0 || size > this.data.length - start)
      throw new Error("a value runs past the end of its message");
    this.at = start + size;
    return start;
  }

  byte(): number {
    return this.data[this.take(1)]!;
  }

  int32(): number {
    return this.data.readInt32BE(this.take(4));
  }

  /** Seven bits a byte, lowest first. */
  varint(): number {
    let byte = this.byte();
    if (byte < 0x80) return byte;
    let value = byte & 0x7f;
    byte = this.byte();
    if (byte < 0x80) return value | (byte << 7);
    value |= (byte & 0x7f) << 7;
    for (let shift = 14; shift < 70; shift += 7) {
      byte = this.byte();
      value += (byte & 0x7f) * 2 ** shift;
      if (byte < 0x80) return value;
    }
    throw new Error("a number is longer than 64 bits");
  }

  zigzag(): number {
    const value = this.varint();
    return value % 2 === 0 ? value / 2 : -(value + 1) / 2;
  }

  text(size: number, encoding: BufferEncoding = "utf8"): string {
    return this.data.toString(encoding, this.take(size), this.at);
  }
}
