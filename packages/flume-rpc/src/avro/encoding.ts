import type { BatchBuilder } from "../wire/batch-builder.ts";
import { encoded, encodedText, writeVarint, type EventLayout } from "../wire/pack.ts";
import { Reader } from "../wire/reader.ts";

const writeCount = (output: Buffer, at: number, count: number) => writeVarint(output, at, 2 * count);

export const LAYOUT: EventLayout = {
  length: writeCount,
  beforeHeaders: writeCount,
  beforeBody: (output, at, count) => (count > 0 ? writeCount(output, at, 0) : at),
  hasStop: false,
};

/** Also the encoding of an enum's symbol and of a union's branch. */
export function count(value: number): Buffer {
  return encoded(writeCount, value);
}

export function string(text: string): Buffer {
  return encodedText(LAYOUT, text);
}

/** The `map<bytes>` of a call, with one entry or none. */
export function metadata(name: string, value: string | undefined): Buffer {
  return value === undefined ? count(0) : Buffer.concat([count(1), string(name), string(value), count(0)]);
}

export class AvroReader extends Reader {
  string(): string {
    return this.text(this.zigzag());
  }

  /** How many items the next block of an array or map has. Zero ends it. */
  block(): number {
    const items = this.zigzag();
    // A negative count is followed by the block's size in bytes.
    if (items < 0) this.zigzag();
    return Math.abs(items);
  }

  /** Reads a `map<bytes>`, and returns one of its values. */
  metadata(name: string): string | undefined {
    let found: string | undefined;
    for (let items; (items = this.block()) > 0;) {
      for (; items > 0; items--) {
        if (this.string() === name) found = this.string();
        else this.take(this.zigzag());
      }
    }
    return found;
  }

  headers(builder: BatchBuilder): void {
    for (let items; (items = this.block()) > 0;) {
      for (; items > 0; items--)
        builder.header(this.take(this.zigzag()), this.at, this.take(this.zigzag()), this.at);
    }
  }

  events(events: number, builder: BatchBuilder): void {
    builder.expect(events);
    for (; events > 0; events--) {
      this.headers(builder);
      builder.body(this.take(this.zigzag()), this.at);
    }
  }
}
