// Between two Millrace agents, bodies that lie one after another travel as they lie, which saves both ends a copy for
// each event. The argument of `appendBlock` is those bytes, and then an array of events in which each body is replaced
// by two unsigned varints: how far it starts after the last one's end, and its size.

import type { Column } from "@millrace/core";
import type { BatchBuilder } from "../wire/batch-builder.ts";
import { writeVarint, type WriteBody } from "../wire/pack.ts";
import type { AvroReader } from "./encoding.ts";

export const APPEND_BLOCK = "appendBlock";
/** Room for a line's ending, and none for events that were filtered out. */
const MOST_GAP_BYTES = 2;

/** The bytes from the first body's start to the last one's end, unless much else lies among them. */
export function blockOf({ data, starts, ends }: Column): Buffer | undefined {
  for (let row = 1; row < starts.length; row++) {
    const gap = starts[row]! - ends[row - 1]!;
    if (gap < 0 || gap > MOST_GAP_BYTES) return undefined;
  }
  // With the last line's ending too, a receiver can write the lines out as they are.
  const end = ends.at(-1) ?? 0;
  return data.subarray(starts[0], data[end] === 0x0a ? end + 1 : end);
}

export const writePlace: WriteBody = ({ starts, ends }, row, output, at) => {
  const gap = row === 0 ? 0 : starts[row]! - ends[row - 1]!;
  return writeVarint(output, writeVarint(output, at, gap), ends[row]! - starts[row]!);
};

export function readBlock(reader: AvroReader, builder: BatchBuilder): void {
  let end = reader.take(reader.zigzag());
  const blockEnd = reader.at;
  for (let events; (events = reader.block()) > 0;) {
    builder.expect(events);
    for (; events > 0; events--) {
      reader.headers(builder);
      const start = end + reader.varint();
      end = start + reader.varint();
      if (end > blockEnd) throw new Error("a body runs past the end of its block");
      builder.body(start, end);
    }
  }
}
