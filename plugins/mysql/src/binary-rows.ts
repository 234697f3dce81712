// Turns the rows of a prepared statement into cells, with no string or object for each. The text protocol would be
// less work, but it cuts a FLOAT to six digits and has no bound values.
//
// A row is a zero byte, a bitmap of NULLs that starts at its third bit, and the other values. Numbers are
// little-endian. A time has a length byte and leaves out its last fields if they are zero. Anything else is a length
// and bytes.

import { Column } from "@millrace/core";
import { doubleText, floatText, type ColumnInfo, type RowBlock } from "@millrace/sql-connector";
import * as types from "./columns.ts";

const BLOCK_BYTES = 256 * 1024;
const BLOCK_CELLS = 16 * 1024;
/** The most by which a value's text is longer than its bytes. */
const GROWTH = 32;
const SHORT_BYTES = 128;
const [MINUS, POINT, ZERO, COLON, BLANK] = [0x2d, 0x2e, 0x30, 0x3a, 0x20];

export class BinaryRows {
  readonly columns: readonly ColumnInfo[];
  readonly #types: Uint8Array;
  readonly #isUnsigned: boolean[];
  readonly #zeroDateIsNull: boolean;
  readonly #offsetMinutes: number;
  readonly #receive: (block: RowBlock) => void;
  #out = Buffer.alloc(0);
  #starts = new Uint32Array(0);
  #ends = new Uint32Array(0);
  #target = viewOf(this.#out);
  /** Rows come many to a buffer. */
  #data: Buffer = this.#out;
  #source = this.#target;
  #size = 0;
  #cells = 0;
  rows = 0;

  constructor(
    definitions: readonly types.Definition[],
    mapping: types.Mapping,
    receive: (block: RowBlock) => void,
  ) {
    this.columns = definitions.map((definition) => types.columnOf(definition, mapping));
    this.#types = Uint8Array.from(definitions, ({ columnType }) => columnType);
    this.#isUnsigned = definitions.map(types.isUnsigned);
    this.#zeroDateIsNull = mapping.zeroDateIsNull;
    this.#offsetMinutes = mapping.offsetMinutes;
    this.#receive = receive;
  }

  add(data: Buffer, start: number, end: number): void {
    const width = this.#types.length;
    this.#reserve(end - start + GROWTH * width, width);
    if (data !== this.#data) this.#source = viewOf((this.#data = data));
    const out = this.#out;
    const source = this.#source;
    const target = this.#target;
    const starts = this.#starts;
    const ends = this.#ends;
    let at = start + 1 + ((width + 9) >> 3);
    let to = this.#size;
    for (let column = 0, cell = this.#cells; column < width; column++, cell++) {
      starts[cell] = 1;
      if (data[start + 1 + ((column + 2) >> 3)]! & (1 << ((column + 2) & 7))) continue;
      const type = this.#types[column]!;
      const isUnsigned = this.#isUnsigned[column]!;
      const from = to;
      switch (type) {
        case types.TINY:
          if (this.columns[column]!.type === "boolean") out[to++] = ZERO + Math.min(1, data[at]!);
          else to = putInteger(out, to, isUnsigned ? data[at]! : (data[at]! << 24) >> 24);
          at += 1;
          break;
        case types.SHORT:
        case types.YEAR:
          to = putInteger(out, to, isUnsigned ? data.readUInt16LE(at) : data.readInt16LE(at));
          at += 2;
          break;
        case types.INT24:
        case types.LONG:
          to = putInteger(out, to, isUnsigned ? int32At(data, at) >>> 0 : int32At(data, at));
          at += 4;
          break;
        case types.LONGLONG:
          to = putLong(out, to, data, at, isUnsigned);
          at += 8;
          break;
        case types.FLOAT:
          to = putAscii(out, to, floatText(source.getFloat32(at, true)));
          at += 4;
          break;
        case types.DOUBLE:
          to = putAscii(out, to, doubleText(source.getFloat64(at, true)));
          at += 8;
          break;
        case types.DATE:
        case types.DATETIME:
        case types.TIMESTAMP: {
          const size = data[at++]!;
          if (size === 0 && this.#zeroDateIsNull) continue;
          if (type === types.TIMESTAMP && size > 0 && this.#offsetMinutes !== 0) {
            const utc = inUtc(data, at, size, this.#offsetMinutes);
            to = putTimestamp(out, to, utc, 0, utc.length, this.columns[column]!.scale!);
          } else if (type === types.DATE) {
            to = putDate(out, to, data, at, size);
          } else {
            to = putTimestamp(out, to, data, at, size, this.columns[column]!.scale!);
          }
          at += size;
          break;
        }
        case types.TIME: {
          const size = data[at++]!;
          if (size > 0 && data[at]) out[to++] = MINUS;
          const days = size > 0 ? int32At(data, at + 1) : 0;
          to = putClock(out, to, data, at + 5, size - 5, days, this.columns[column]!.scale!);
          at += size;
          break;
        }
        default: {
          let size = data[at++]!;
          if (size > 250) {
            const bytes = size === 252 ? 2 : size === 253 ? 3 : 8;
            size = data.readUIntLE(at, Math.min(6, bytes));
            at += bytes;
          }
          if (type === types.BIT)
            to = putAscii(out, to, `${BigInt(`0x0${data.toString("hex", at, at + size)}`)}`);
          else if (size > SHORT_BYTES) to += data.copy(out, to, at, at + size);
          else {
            let index = 0;
            for (; index + 4 <= size; index += 4, to += 4)
              target.setInt32(to, source.getInt32(at + index, true), true);
            while (index < size) out[to++] = data[at + index++]!;
          }
          at += size;
        }
      }
      starts[cell] = from;
      ends[cell] = to;
    }
    this.#size = to;
    this.#cells += width;
    this.rows++;
  }

  /** Hands over the rows so far, if there are any. */
  flush(): void {
    const count = this.#cells;
    if (count === 0) return;
    const data = this.#out.subarray(0, this.#size);
    const cells = new Column(data, this.#starts.subarray(0, count), this.#ends.subarray(0, count));
    this.#out = Buffer.alloc(0);
    this.#size = this.#cells = 0;
    this.#receive({ columns: this.columns, rows: count / this.columns.length, cells });
  }

  #reserve(bytes: number, cells: number): void {
    if (this.#size + bytes <= this.#out.length && this.#cells + cells <= this.#starts.length) return;
    this.flush();
    // Most results are a row or two.
    const share = this.rows < 16 ? 1 / 32 : 1;
    this.#out = Buffer.allocUnsafeSlow(Math.max(bytes, share * BLOCK_BYTES));
    this.#target = viewOf(this.#out);
    this.#starts = new Uint32Array(Math.max(cells, share * BLOCK_CELLS));
    this.#ends = new Uint32Array(this.#starts.length);
  }
}

function viewOf({ buffer, byteOffset, length }: Buffer): DataView {
  return new DataView(buffer, byteOffset, length);
}

function int32At(data: Buffer, at: number): number {
  return data[at]! | (data[at + 1]! << 8) | (data[at + 2]! << 16) | (data[at + 3]! << 24);
}

function putAscii(out: Buffer, to: number, text: string): number {
  for (let index = 0; index < text.length; index++) out[to++] = text.charCodeAt(index);
  return to;
}

/** Writes the last `count` digits of a number below 2^31. */
function putDigits(out: Buffer, to: number, value: number, count: number): number {
  for (let at = to + count - 1; at >= to; at--) {
    const rest = (value / 10) | 0;
    out[at] = ZERO + value - 10 * rest;
    value = rest;
  }
  return to + count;
}

function putInteger(out: Buffer, to: number, value: number): number {
  if (value < 0) {
    out[to++] = MINUS;
    value = -value;
  }
  if (value >= 1e9) {
    const high = Math.floor(value / 1e9);
    return putDigits(out, putInteger(out, to, high), (value - high * 1e9) | 0, 9);
  }
  let count = 1;
  for (let limit = 10; value >= limit; limit *= 10) count++;
  return putDigits(out, to, value | 0, count);
}

function putLong(out: Buffer, to: number, data: Buffer, at: number, isUnsigned: boolean): number {
  const high = int32At(data, at + 4);
  // Below 2^50, both the sum and the division in `putInteger` are exact.
  if (high < 2 ** 18 && high >= (isUnsigned ? 0 : -(2 ** 18)))
    return putInteger(out, to, high * 2 ** 32 + (int32At(data, at) >>> 0));
  return putAscii(out, to, String(isUnsigned ? data.readBigUInt64LE(at) : data.readBigInt64LE(at)));
}

const shifted = Buffer.alloc(11);

/** The same fields in UTC. They hold until the next call. */
function inUtc(data: Buffer, at: number, size: number, offsetMinutes: number): Buffer {
  for (let index = 0; index < shifted.length; index++) shifted[index] = index < size ? data[at + index]! : 0;
  const time = new Date(
    Date.UTC(shifted.readUInt16LE(0), shifted[2]! - 1, shifted[3], shifted[4], shifted[5]! - offsetMinutes),
  );
  shifted.writeUInt16LE(time.getUTCFullYear());
  shifted[2] = time.getUTCMonth() + 1;
  shifted[3] = time.getUTCDate();
  shifted[4] = time.getUTCHours();
  shifted[5] = time.getUTCMinutes();
  return shifted;
}

function putTimestamp(
  out: Buffer,
  to: number,
  data: Buffer,
  at: number,
  size: number,
  scale: number,
): number {
  to = putDate(out, to, data, at, size);
  out[to] = BLANK;
  return putClock(out, to + 1, data, at + 4, size - 4, 0, scale);
}

function putDate(out: Buffer, to: number, data: Buffer, at: number, size: number): number {
  if (size === 0) return putAscii(out, to, "0000-00-00");
  to = putDigits(out, to, data[at]! | (data[at + 1]! << 8), 4);
  out[to] = out[to + 3] = MINUS;
  return putDigits(out, putDigits(out, to + 1, data[at + 2]!, 2) + 1, data[at + 3]!, 2);
}

/** From hour, minute, second and microseconds, of which `size` bytes are there. */
function putClock(
  out: Buffer,
  to: number,
  data: Buffer,
  at: number,
  size: number,
  days: number,
  scale: number,
) {
  if (size > 0) {
    const hours = 24 * days + data[at]!;
    to = putDigits(out, to, hours, hours > 99 ? 3 : 2);
    out[to] = out[to + 3] = COLON;
    to = putDigits(out, putDigits(out, to + 1, data[at + 1]!, 2) + 1, data[at + 2]!, 2);
  } else {
    to = putAscii(out, to, "00:00:00");
  }
  if (scale === 0) return to;
  out[to++] = POINT;
  putDigits(out, to, size > 3 ? int32At(data, at + 3) : 0, 6);
  return to + scale;
}
