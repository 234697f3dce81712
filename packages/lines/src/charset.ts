import { createRequire } from "node:module";
import { field, type z } from "@millrace/core";
import type iconvLite from "iconv-lite";

/** A charset whose byte order is settled. */
export interface Encoding {
  readonly isUtf8: boolean;
  /** Its length is the size of a code unit, at whose multiples every character starts. */
  readonly lineFeed: Buffer;
  /** Empty unless the charset is one of Unicode's. */
  readonly byteOrderMark: Buffer;
  /** U+FFFD, if the charset can spell it. */
  readonly replacement: Buffer | undefined;
  decode(bytes: Buffer): string;
}

export interface Charset {
  readonly name: string;
  /** The encoding of an input that starts with `head`. A byte order mark there decides the byte order. */
  encodingOf(head: Buffer): Encoding;
  /** As Java's `String.getBytes`. */
  encode(text: string): Buffer;
  /** Returns a function that turns one stream's chunks into UTF-8. UTF-8 itself passes unchanged. */
  createDecoder(): (chunk: Buffer) => Buffer;
}

const UTF8_ENCODING: Encoding = {
  isUtf8: true,
  lineFeed: Buffer.from("\n"),
  byteOrderMark: Buffer.from("\ufeff"),
  replacement: Buffer.from("\ufffd"),
  decode: (bytes) => bytes.toString(),
};

export const UTF8: Charset = {
  name: "UTF-8",
  encodingOf: () => UTF8_ENCODING,
  encode: (text) => Buffer.from(text),
  createDecoder: () => (chunk) => chunk,
};

/** Java's names for wide charsets, as `keyOf` gives them: the byte order, and whether output has a mark. */
const WIDE: Readonly<Record<string, readonly [name: string, writesMark: boolean]>> = {
  utf16: ["utf16be", true],
  unicode: ["utf16be", true],
  unicodebig: ["utf16be", true],
  utf16be: ["utf16be", false],
  unicodebigunmarked: ["utf16be", false],
  iso10646ucs2: ["utf16be", false],
  utf16le: ["utf16le", false],
  unicodelittleunmarked: ["utf16le", false],
  utf16lebom: ["utf16le", true],
  unicodelittle: ["utf16le", true],
  utf32: ["utf32be", false],
  utf32be: ["utf32be", false],
  utf32bebom: ["utf32be", true],
  utf32le: ["utf32le", false],
  utf32lebom: ["utf32le", true],
};

/** What iconv-lite knows that is no charset of Java's, or in which a line's end cannot be found from its bytes. */
const NOT_CHARSETS = /^(base64|hex|binary|utf7.*|unicode11utf7|ucs[24].*)$/;

/** A key that names a charset as Java does. Its default is UTF-8. */
export function charsetField(): z.ZodType<Charset, string | undefined> {
  return field.parsed({ syntax: "word", shape: "charset" }, charsetNamed).prefault("UTF-8");
}

export function charsetNamed(name: string): Charset {
  const key = keyOf(name);
  if (key === "utf8" || key === "unicode11utf8") return UTF8;
  // Loaded on first use: most agents never need its tables.
  const iconv = createRequire(import.meta.url)("iconv-lite") as typeof iconvLite;
  const wide = Object.hasOwn(WIDE, key) ? WIDE[key] : undefined;
  const [codec, addBOM] = wide ?? [key, false];
  if (NOT_CHARSETS.test(key) || !iconv.encodingExists(codec))
    throw new Error("is not a charset that Millrace knows");

  const encodingNamed = (id: string): Encoding => ({
    isUtf8: false,
    lineFeed: iconv.encode("\n", id),
    byteOrderMark: iconv.encode(wide ? "\ufeff" : "", id),
    replacement: wide || id === "gb18030" ? iconv.encode("\ufffd", id) : undefined,
    decode: (bytes) => iconv.decode(bytes, id, { stripBOM: false }),
  });
  const usual = encodingNamed(codec);
  const swapped = wide && encodingNamed(codec.slice(0, -2) + (codec.endsWith("be") ? "le" : "be"));
  return {
    name,
    encodingOf: (head) => (swapped && markLength(head, swapped) > 0 ? swapped : usual),
    encode: (text) => iconv.encode(text, codec, { addBOM: addBOM && text !== "" }),
    createDecoder() {
      const decoder = iconv.getDecoder(/^utf(16|32)$/.test(key) ? key : codec);
      return (chunk) => Buffer.from(decoder.write(chunk));
    },
  };
}

/** The size of the byte order mark that `head` starts with, or 0. */
export function markLength(head: Buffer, { byteOrderMark }: Encoding): number {
  return byteOrderMark.equals(head.subarray(0, byteOrderMark.length)) ? byteOrderMark.length : 0;
}

/** Finds `character` where a code unit starts, from `from` on. */
export function indexOfCharacter(data: Buffer, character: Buffer, from: number, unit: number): number {
  let at = data.indexOf(character, from);
  while (at >= 0 && at % unit !== 0) at = data.indexOf(character, at + 1);
  return at;
}

function keyOf(name: string): string {
  return name
    .toLowerCase()
    .replace(/^x-|:\d{4}$|[^a-z\d]/g, "")
    .replace(/^8859/, "iso8859")
    .replace(/^ms(?=\d)/, "cp");
}
