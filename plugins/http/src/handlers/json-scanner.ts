import { refuseRequest } from "@millrace/core";

const codeOf = (character: string) => character.charCodeAt(0);
const [QUOTE, APOSTROPHE, BACKSLASH, COMMA, SEMICOLON] = [0x22, 0x27, 0x5c, 0x2c, 0x3b];
const [COLON, EQUALS, GREATER, HASH, SLASH, STAR] = [0x3a, 0x3d, 0x3e, 0x23, 0x2f, 0x2a];
export const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];
const END = -1;
const MAX_DEPTH = 255;
const NULL = Buffer.from("null");

const ENDS_WORD = new Uint8Array(256);
for (const character of "/\\;#={}[]:, \t\f\r\n") ENDS_WORD[codeOf(character)] = 1;

const ESCAPES = new Uint8Array(256);
for (const pair of ["b\b", "f\f", "n\n", "r\r", "t\t", '""', "''", "\\\\", "//", "\n\n"])
  ESCAPES[codeOf(pair)] = pair.charCodeAt(1);

/**
 * Reads JSON as leniently as Flume does: with comments, single quotes or none, `=` for `:` and `;` for `,`.
 * It makes no strings. Text is unescaped in place, and a number keeps the digits that it was written with.
 */
export class JsonScanner {
  /** Where the last name or scalar lies in the data. */
  start = 0;
  end = 0;
  readonly #data: Buffer;
  #at = 0;

  constructor(data: Buffer) {
    this.#data = data;
  }

  /** Takes `byte` if it comes next. */
  take(byte: number): boolean {
    if (this.#peek() !== byte) return false;
    this.#at++;
    return true;
  }

  expect(byte: number, what: string): void {
    if (!this.take(byte)) throw this.unexpected(what);
  }

  expectEnd(): void {
    if (this.#peek() !== END) throw this.unexpected("nothing after the array");
  }

  /** After a member: whether another follows. If not, it takes `close`. */
  hasMore(close: number): boolean {
    const byte = this.#peek();
    if (byte !== COMMA && byte !== close && byte !== SEMICOLON)
      throw this.unexpected(`a comma or ${String.fromCharCode(close)}`);
    this.#at++;
    return byte !== close;
  }

  /** Reads a member's name and its colon. */
  name(): void {
    this.scalar("a name");
    if (this.take(COLON)) return;
    this.expect(EQUALS, "a colon");
    if (this.#data[this.#at] === GREATER) this.#at++;
  }

  /** Reads text, a number or a word. Returns false for `null`. */
  scalar(what: string): boolean {
    const byte = this.#peek();
    if (byte === QUOTE || byte === APOSTROPHE) {
      this.#quoted(byte);
      return true;
    }
    const data = this.#data;
    this.start = this.#at;
    while (this.#at < data.length && !ENDS_WORD[data[this.#at]!]) this.#at++;
    this.end = this.#at;
    if (this.end === this.start) throw this.unexpected(what);
    return !this.is(NULL);
  }

  /** Whether the last name or scalar is these bytes. */
  is(bytes: Uint8Array): boolean {
    const { start } = this;
    const data = this.#data;
    if (this.end - start !== bytes.length) return false;
    for (let index = 0; index < bytes.length; index++) if (data[start + index] !== bytes[index]) return false;
    return true;
  }

  skipValue(depth = 0): void {
    const close = this.take(OPEN_ARRAY) ? CLOSE_ARRAY : this.take(OPEN_OBJECT) ? CLOSE_OBJECT : undefined;
    if (close === undefined) return void this.scalar("a value");
    if (depth === MAX_DEPTH) throw this.unexpected(`at most ${MAX_DEPTH} levels of nesting`);
    for (let more = !this.take(close); more; more = this.hasMore(close)) {
      if (close === CLOSE_OBJECT) this.name();
      this.skipValue(depth + 1);
    }
  }

  unexpected(what: string): Error {
    const place = this.#at < this.#data.length ? `at byte ${this.#at}` : "but the body ends";
    return refuseRequest(`the body is not Flume's JSON: expected ${what} ${place}`);
  }

  #peek(): number {
    const data = this.#data;
    while (this.#at < data.length) {
      const byte = data[this.#at]!;
      if (byte === 0x20 || byte === 0x0a || byte === 0x0d || byte === 0x09) this.#at++;
      else if ((byte !== SLASH && byte !== HASH) || !this.#skipComment(byte)) return byte;
    }
    return END;
  }

  #skipComment(first: number): boolean {
    const second = this.#data[this.#at + 1];
    const close = first === HASH || second === SLASH ? "\n" : second === STAR ? "*/" : undefined;
    if (close === undefined) return false;
    const found = this.#data.indexOf(close, this.#at + close.length);
    this.#at = found < 0 ? this.#data.length : found + close.length;
    return true;
  }

  #quoted(quote: number): void {
    const data = this.#data;
    const { length } = data;
    let at = (this.start = this.#at + 1);
    for (let byte; at < length && (byte = data[at]) !== quote && byte !== BACKSLASH;) at++;
    let to = at;
    while (at < length) {
      const byte = data[at++]!;
      if (byte === quote) {
        this.end = to;
        this.#at = at;
        return;
      }
      if (byte !== BACKSLASH) data[to++] = byte;
      else if (ESCAPES[data[at] ?? 0]) data[to++] = ESCAPES[data[at++]!]!;
      else {
        const text = this.#unicodeEscapes(at - 1);
        to += data.write(text, to);
        at = this.#at;
      }
    }
    this.#at = length;
    throw this.unexpected("a closing quote");
  }

  /** Reads a run of them, so that surrogate pairs stay whole. */
  #unicodeEscapes(from: number): string {
    const data = this.#data;
    let text = "";
    for (this.#at = from; data[this.#at] === BACKSLASH && data[this.#at + 1] === 0x75; this.#at += 6) {
      let unit = 0;
      for (let index = 2; index < 6; index++) unit = unit * 16 + hexValue(data[this.#at + index] ?? 0);
      if (Number.isNaN(unit)) throw this.unexpected("four hex digits after \\u");
      text += String.fromCharCode(unit);
    }
    if (text === "") throw this.unexpected("a valid escape");
    return text;
  }
}

function hexValue(byte: number): number {
  if (byte >= 0x30 && byte <= 0x39) return byte - 0x30;
  const lower = byte | 0x20;
  return lower >= 0x61 && lower <= 0x66 ? lower - 0x57 : NaN;
}
