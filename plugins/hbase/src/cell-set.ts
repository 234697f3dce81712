// The gateway's CellSet in Protocol Buffers, which it reads far faster than JSON. Every field used is length-delimited:
//   CellSet { Row rows = 1 }   Row { key = 1; Cell values = 2 }   Cell { column = 2, as family:name; data = 4 }

import type { Bytes, Put } from "./serializer.ts";

const [ROW, KEY, CELL, COLUMN, DATA] = [1, 1, 2, 2, 4];
const LENGTH_DELIMITED = 2;

export const sizeOf = (bytes: Bytes): number => Buffer.byteLength(bytes);

/** `prefix` is the family and a colon. */
export function encodeCellSet(puts: readonly Put[], prefix: Uint8Array): Buffer {
  // The size of each field, in the order of writing.
  const sizes: number[] = [];
  let total = 0;
  for (const { key, cells } of puts) {
    const keySize = sizeOf(key);
    const row = sizes.push(framed(keySize), keySize) - 2;
    for (const [column, value] of cells) {
      const columnSize = prefix.length + sizeOf(column);
      const valueSize = sizeOf(value);
      const cellSize = framed(columnSize) + framed(valueSize);
      sizes.push(cellSize, columnSize, valueSize);
      sizes[row]! += framed(cellSize);
    }
    total += framed(sizes[row]!);
  }

  const data = Buffer.allocUnsafe(total);
  let at = 0;
  let next = 0;
  const open = (field: number) => {
    data[at++] = (field << 3) | LENGTH_DELIMITED;
    let size = sizes[next++]!;
    for (; size > 0x7f; size >>>= 7) data[at++] = size | 0x80;
    data[at++] = size;
  };
  const append = (bytes: Bytes) => {
    at += typeof bytes === "string" ? data.write(bytes, at) : (data.set(bytes, at), bytes.length);
  };
  for (const { key, cells } of puts) {
    open(ROW);
    open(KEY);
    append(key);
    for (const [column, value] of cells) {
      open(CELL);
      open(COLUMN);
      append(prefix);
      append(column);
      open(DATA);
      append(value);
    }
  }
  return data;
}

/** The size of a field with its tag and length. */
function framed(size: number): number {
  return 1 + Math.ceil((32 - Math.clz32(size | 1)) / 7) + size;
}
