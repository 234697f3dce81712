import type { ColumnInfo, RowBlock } from "@millrace/sql-connector";

const [TAB, LINE_FEED, BACKSLASH, LETTER_N] = [0x09, 0x0a, 0x5c, 0x4e];

/** Rows as `LOAD DATA` reads them. A backslash makes the next byte plain, and binary values are hexadecimal. */
export function loadTextOf({ rows, cells }: RowBlock, columns: readonly ColumnInfo[]): Buffer {
  const { data, starts, ends } = cells;
  const out = Buffer.allocUnsafe(2 * cells.bytes + 3 * cells.length);
  const isBinary = columns.map(({ type }) => type === "binary");
  let size = 0;
  for (let row = 0, cell = 0; row < rows; row++) {
    for (let column = 0; column < isBinary.length; column++, cell++) {
      const start = starts[cell]!;
      const end = ends[cell]!;
      if (start > end) {
        out[size++] = BACKSLASH;
        out[size++] = LETTER_N;
      } else if (isBinary[column]) {
        size += out.write(data.toString("hex", start, end), size, "latin1");
      } else {
        for (let at = start; at < end; at++) {
          const byte = data[at]!;
          if (byte === BACKSLASH || byte === TAB || byte === LINE_FEED) out[size++] = BACKSLASH;
          out[size++] = byte;
        }
      }
      out[size++] = TAB;
    }
    out[size - 1] = LINE_FEED;
  }
  return out.subarray(0, size);
}
