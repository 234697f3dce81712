// Lines in a charset: their ends are found in the source's bytes, and only then do they become UTF-8.

import { isUtf8 } from "node:buffer";
import { Batch } from "@millrace/core";
import { indexOfCharacter, type Encoding } from "./charset.ts";
import {
  bodiesOf,
  cutLines,
  markPieces,
  splitLines,
  UTF8_SYNTAX,
  type Edges,
  type Framing,
  type Lines,
  type LineSyntax,
} from "./split-lines.ts";

const LF = 0x0a;
const MOST_CHARACTER_BYTES = 4;
/** What a decoder leaves of bytes that are no character: U+FFFD, or half of a surrogate pair. */
const UNDECODED = /[\ufffd\p{Surrogate}]/gu;
/** How text ends when it is cut inside a character. The second byte of a GB18030 character may be a digit. */
const CUT_CHARACTER = /(?:[\ud800-\udbff]|\ufffd\d?)$/;

/** What to do with bytes that are no character of the charset. */
export type DecodeErrorPolicy = "FAIL" | "REPLACE" | "IGNORE";

export interface Decoding extends Framing {
  /** Without one, UTF-8 passes unchecked, and other charsets get `REPLACE`. */
  readonly decodeErrorPolicy?: DecodeErrorPolicy | undefined;
}

export interface DecodedLines extends Lines {
  /** The line after these is invalid, and the policy is `FAIL`. */
  readonly isBeforeInvalid?: boolean;
}

/** As `splitLines`, with UTF-8 bodies. `nexts` and `consumed` count the bytes of `data`. */
export function decodeLines(data: Buffer, encoding: Encoding, format: Decoding, edges: Edges): DecodedLines {
  const { decodeErrorPolicy: policy } = format;
  if (encoding.isUtf8) {
    const lines = splitLines(data, format, edges);
    if (!policy || isUtf8(data.subarray(0, lines.consumed))) return lines;
  }
  const cuts = cutLines(data, format, edges, encoding.isUtf8 ? UTF8_SYNTAX : syntaxOf(encoding));
  const text =
    (cuts.pieces.length === 0 && decodeTogether(data, cuts.nexts, encoding, policy)) ||
    decodeEach(data, cuts.nexts, encoding, policy);
  const nexts = cuts.nexts.subarray(0, text.nexts.length);
  return {
    batch: markPieces(new Batch(bodiesOf(text.data, text.nexts, format)), cuts.pieces),
    nexts,
    consumed: nexts.at(-1) ?? 0,
    isBeforeInvalid: nexts.length < cuts.nexts.length,
  };
}

interface Utf8Lines {
  readonly data: Buffer;
  readonly nexts: Uint32Array;
}

/** One call for a whole block is several times faster. Undefined if the lines need a closer look. */
function decodeTogether(
  source: Buffer,
  sourceNexts: Uint32Array,
  encoding: Encoding,
  policy: DecodeErrorPolicy | undefined,
): Utf8Lines | undefined {
  const text = decode(source.subarray(0, sourceNexts.at(-1) ?? 0), encoding, policy);
  if (text === undefined) return undefined;
  const data = Buffer.from(text);
  const { nexts } = cutLines(data, { maxLineBytes: data.length }, { rest: "line" }, UTF8_SYNTAX);
  return nexts.length === sourceNexts.length ? { data, nexts } : undefined;
}

/** Stops before a line that fails. */
function decodeEach(
  source: Buffer,
  sourceNexts: Uint32Array,
  encoding: Encoding,
  policy: DecodeErrorPolicy | undefined,
): Utf8Lines {
  const lines: Buffer[] = [];
  for (const [row, next] of sourceNexts.entries()) {
    const text = decode(source.subarray(sourceNexts[row - 1] ?? 0, next), encoding, policy);
    if (text === undefined) break;
    lines.push(Buffer.from(text));
  }
  let at = 0;
  return { data: Buffer.concat(lines), nexts: Uint32Array.from(lines, ({ length }) => (at += length)) };
}

function decode(
  bytes: Buffer,
  encoding: Encoding,
  policy: DecodeErrorPolicy = "REPLACE",
): string | undefined {
  const { replacement, lineFeed } = encoding;
  const decodeWhole = (part: Buffer) => {
    const excess = part.length % lineFeed.length;
    return encoding.decode(part.subarray(0, part.length - excess)) + (excess > 0 ? "\ufffd" : "");
  };
  if (policy === "REPLACE") return decodeWhole(bytes);
  // A U+FFFD that the input itself spells is no error, so the text between those is checked.
  const parts: string[] = [];
  for (let from = 0; ;) {
    const at = replacement ? indexOfCharacter(bytes, replacement, from, lineFeed.length) : -1;
    const part = decodeWhole(bytes.subarray(from, at < 0 ? undefined : at));
    const valid = part.replace(UNDECODED, "");
    if (policy === "FAIL" && valid.length < part.length) return undefined;
    parts.push(valid);
    if (at < 0) return parts.join("\ufffd");
    from = at + replacement!.length;
  }
}

function syntaxOf(encoding: Encoding): LineSyntax {
  const { lineFeed } = encoding;
  const unit = lineFeed.length;
  const place = lineFeed.indexOf(LF);
  const isFeedAt = (data: Buffer, at: number) =>
    at % unit === 0 && lineFeed.every((byte, index) => data[at + index] === byte);
  return {
    feedBytes: unit,
    findFeed(data, from) {
      // Searching for one byte is much faster than for several.
      let at = data.indexOf(LF, from + place);
      while (unit > 1 && at >= 0 && !isFeedAt(data, at - place)) at = data.indexOf(LF, at + 1);
      return at - place;
    },
    characterStart(data, start, cut) {
      for (let at = cut; at > Math.max(start, cut - MOST_CHARACTER_BYTES); at -= unit) {
        if (!CUT_CHARACTER.test(encoding.decode(data.subarray(start, at)).slice(-2))) return at;
      }
      return cut;
    },
  };
}
