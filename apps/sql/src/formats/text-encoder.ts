import type { RowBlock } from "@millrace/sql-connector";
import type { Delimiters } from "./delimiters.ts";
import type { Field } from "./fields.ts";
import { javaFloatText } from "./java-text.ts";
import { TextQuoter, type TextOptions } from "./text-quoter.ts";

const [MINUS, POINT, ZERO, BLANK] = [0x2d, 0x2e, 0x30, 0x20];
const HEX_DIGITS = Buffer.from("0123456789abcdef");
const [TRUE, FALSE] = [Buffer.from("true"), Buffer.from("false")];
const TIMESTAMP_LENGTH = "YYYY-MM-DD HH:MM:SS".length;
/** The most that a value grows by when it is spelt as Java does, binary aside. */
const GROWTH = 6;
/** Every byte that this adds to a value. */
const ADDED = "0123456789abcdef .-Etruls";

/** Writes rows as delimited text, with each value spelt as Sqoop spells it. */
export class TextEncoder {
  readonly #fields: readonly Field[];
  readonly #quoter: TextQuoter;
  /** For each column: what stands for NULL, ready to write, and the size of a value that could pass for it. */
  readonly #nulls: Buffer[];
  readonly #nullSizes: number[];
  /** For each column: what follows its value. */
  readonly #endings: Buffer[];
  readonly #enclosure: Buffer;
  /** A delimiter is a letter or a digit, say, so every value must be looked at once it is spelt. */
  readonly #checksAll: boolean;
  #scratch = Buffer.alloc(0);

  constructor(fields: readonly Field[], delimiters: Delimiters, options: TextOptions) {
    this.#fields = fields;
    this.#quoter = new TextQuoter(delimiters, options);
    this.#nulls = fields.map((field) => Buffer.from(this.#quoter.nullOf(field), "latin1"));
    this.#nullSizes = fields.map((field) => this.#quoter.nullTextOf(field).length);
    this.#endings = fields.map((_, at) =>
      Buffer.from(at + 1 < fields.length ? delimiters.field : delimiters.line),
    );
    this.#enclosure = Buffer.from((delimiters.enclosesAll && delimiters.enclose) || "");
    this.#checksAll = Buffer.from(ADDED).some((byte) => this.#quoter.special[byte]);
  }

  encode({ rows, cells }: RowBlock): Buffer {
    const { data, starts, ends } = cells;
    const { special } = this.#quoter;
    const [fields, enclosure, nullSizes, endings] = [
      this.#fields,
      this.#enclosure,
      this.#nullSizes,
      this.#endings,
    ];
    const encloses = enclosure.length > 0;
    const shortEndings = Int16Array.from(endings, (ending) => (ending.length === 1 ? ending[0]! : -1));
    const perRow = this.#nulls.reduce((sum, { length }, at) => sum + length + endings[at]!.length, 0);
    let reserved = 3 * cells.bytes + rows * perRow + cells.length * (GROWTH + 2 * enclosure.length);
    let out = this.#reserve(reserved, 0);
    const source = viewOf(data);
    let target = viewOf(out);
    let to = 0;
    for (let cell = 0; cell < starts.length;) {
      for (let column = 0; column < fields.length; column++, cell++) {
        const start = starts[cell]!;
        const end = ends[cell]!;
        if (start > end) {
          to = put(this.#nulls[column]!, out, to);
        } else {
          const field = fields[column]!;
          const cellStart = to;
          const valueStart = encloses ? (to = put(enclosure, out, to)) : to;
          let found = +this.#checksAll;
          if (field.type === "binary") {
            to = putHex(data, start, end, out, to);
          } else {
            let at = start;
            for (; at + 4 <= end; at += 4, to += 4) {
              const word = source.getInt32(at, true);
              found |=
                special[word & 255]! |
                special[(word >> 8) & 255]! |
                special[(word >> 16) & 255]! |
                special[word >>> 24]!;
              target.setInt32(to, word, true);
            }
            for (; at < end; at++) {
              const byte = data[at]!;
              found |= special[byte]!;
              out[to++] = byte;
            }
            to = respell(field, out, valueStart, to);
          }
          if (
            found !== 0 ||
            (to - valueStart === nullSizes[column] && this.#mayBeNull(field, valueStart, to))
          ) {
            const text = this.#quoter.quote(field, out.toString("latin1", valueStart, to));
            out = this.#reserve((reserved += text.length), cellStart);
            if (out.buffer !== target.buffer) target = viewOf(out);
            to = cellStart + out.write(text, cellStart, "latin1");
          } else if (encloses) {
            to = put(enclosure, out, to);
          }
        }
        const ending = shortEndings[column]!;
        if (ending >= 0) out[to++] = ending;
        else to = put(endings[column]!, out, to);
      }
    }
    return Buffer.from(out.subarray(0, to));
  }

  #mayBeNull(field: Field, start: number, end: number): boolean {
    return start === end || this.#scratch[start] === this.#quoter.nullTextOf(field).charCodeAt(0);
  }

  #reserve(size: number, kept: number): Buffer {
    if (size > this.#scratch.length) {
      const larger = Buffer.allocUnsafeSlow(Math.ceil(1.25 * size));
      this.#scratch.copy(larger, 0, 0, kept);
      this.#scratch = larger;
    }
    return this.#scratch;
  }
}

function viewOf({ buffer, byteOffset, length }: Buffer): DataView {
  return new DataView(buffer, byteOffset, length);
}

function put(bytes: Buffer, out: Buffer, to: number): number {
  for (let at = 0; at < bytes.length; at++) out[to++] = bytes[at]!;
  return to;
}

function putHex(data: Buffer, start: number, end: number, out: Buffer, to: number): number {
  for (let at = start; at < end; at++) {
    if (at > start) out[to++] = BLANK;
    out[to++] = HEX_DIGITS[data[at]! >> 4]!;
    out[to++] = HEX_DIGITS[data[at]! & 15]!;
  }
  return to;
}

/** Turns the database's spelling of a value into Java's, where it lies, and returns its new end. */
function respell({ type }: Field, out: Buffer, start: number, end: number): number {
  switch (type) {
    case "boolean": {
      const letter = end - start === 1 ? out[start] : 0;
      if (letter === 0x74 || letter === 0x31) return put(TRUE, out, start);
      return letter === 0x66 || letter === ZERO ? put(FALSE, out, start) : end;
    }
    case "float":
    case "double":
      return respellFloat(out, start, end);
    case "timestamp":
    case "timestamptz": {
      const point = start + TIMESTAMP_LENGTH;
      if (end === point) return addPointZero(out, end);
      if (end > point && out[point] === POINT) while (end > point + 2 && out[end - 1] === ZERO) end--;
      return end;
    }
    default:
      return end;
  }
}

function respellFloat(out: Buffer, start: number, end: number): number {
  const first = out[start] === MINUS ? start + 1 : start;
  let [point, at] = [end, first];
  for (; at < end; at++) {
    if (out[at] === POINT && point === end) point = at;
    else if ((out[at]! - ZERO) >>> 0 > 9) break;
  }
  const isTiny = out[first] === ZERO && end - point > 3 && out[point + 1] === ZERO && out[point + 2] === ZERO;
  if (at === end && point > first && point - first <= 7 && !isTiny) {
    if (point === end) return addPointZero(out, end);
    if (out[end - 1]! > ZERO) return end;
  }
  return start + out.write(javaFloatText(out.toString("latin1", start, end)), start, "latin1");
}

function addPointZero(out: Buffer, end: number): number {
  out[end] = POINT;
  out[end + 1] = ZERO;
  return end + 2;
}
