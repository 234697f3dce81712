import type { ColumnInfo, RowBlock } from "@millrace/sql-connector";
import { lacksZone, UTC_MARK } from "./zones.ts";

const [TAB, LINE_FEED, BACKSLASH] = [0x09, 0x0a, 0x5c];
const HEX_DIGITS = Buffer.from("0123456789abcdef");
/** For each byte, the letter that follows a backslash in its place, or 0. */
const ESCAPES = new Uint8Array(256);
for (const [byte, letter] of ["\tt", "\nn", "\rr", "\\\\"])
  ESCAPES[byte!.charCodeAt(0)] = letter!.charCodeAt(0);

/** Rows in the text format of `COPY`. */
export function copyTextOf({ cells }: RowBlock, columns: readonly ColumnInfo[]): Buffer {
  const { data, starts, ends } = cells;
  const isBinary = columns.map(({ type }) => type === "binary");
  const isZoned = columns.map(({ type }) => type === "timestamptz");
  const out = Buffer.allocUnsafe(2 * cells.bytes + 4 * cells.length);
  let to = 0;
  for (let cell = 0, column = 0; cell < starts.length; cell++) {
    const end = ends[cell]!;
    let at = starts[cell]!;
    if (at > end) {
      out[to++] = BACKSLASH;
      out[to++] = 0x4e; // N
    } else if (isBinary[column]) {
      out[to++] = out[to++] = BACKSLASH;
      out[to++] = 0x78; // x
      for (; at < end; at++) {
        out[to++] = HEX_DIGITS[data[at]! >> 4]!;
        out[to++] = HEX_DIGITS[data[at]! & 15]!;
      }
    } else {
      for (; at < end; at++) {
        const byte = data[at]!;
        const letter = ESCAPES[byte]!;
        if (letter !== 0) out[to++] = BACKSLASH;
        out[to++] = letter || byte;
      }
      if (isZoned[column] && lacksZone(data, starts[cell]!, end)) to += out.write(UTC_MARK, to, "latin1");
    }
    if (++column === columns.length) column = 0;
    out[to++] = column === 0 ? LINE_FEED : TAB;
  }
  return out.subarray(0, to);
}
