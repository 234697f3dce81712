// Checks a body against RFC 8259 and notes where the wanted values lie. JSON.parse would build every value of
// every event, and round integers above 2^53. Each function returns where its part ends, or INVALID.
import type { PathNode } from "./paths.ts";

const INVALID = -1;
const MAX_DEPTH = 1000;

export const QUOTE = 0x22;
export const BACKSLASH = 0x5c;
const COMMA = 0x2c;
const COLON = 0x3a;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;
const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;
const MINUS = 0x2d;
const PLUS = 0x2b;
const DOT = 0x2e;
const ZERO = 0x30;

const tableOf = (members: RegExp) =>
  Uint8Array.from({ length: 256 }, (_, byte) => Number(members.test(String.fromCharCode(byte))));
const IS_PLAIN = tableOf(/[ !#-[\]-\xff]/);
const IS_BLANK = tableOf(/[ \t\r\n]/);
const IS_DIGIT = tableOf(/\d/);
const IS_HEX = tableOf(/[\da-f]/i);
const IS_SHORT_ESCAPE = tableOf(/["\\/bfnrt]/);
const LITERALS = ["true", "false", "null"].map((word) => Buffer.from(word));
const BYTE_ORDER_MARK = Buffer.from("\uFEFF");

/** Whether the bytes are one JSON value. If so, the nodes of `root` say where their values are. */
export function scan(data: Buffer, start: number, end: number, root: PathNode): boolean {
  root.clear();
  if (startsWith(data, start, end, BYTE_ORDER_MARK)) start += BYTE_ORDER_MARK.length;
  const after = value(data, blanks(data, start, end), end, root, 0);
  return after !== INVALID && blanks(data, after, end) === end;
}

function value(data: Buffer, at: number, end: number, node: PathNode | undefined, depth: number): number {
  if (at >= end) return INVALID;
  // Of two members with one key, the last counts.
  if (node !== undefined && node.start >= 0) node.clear();
  const first = data[at]!;
  let after: number;
  if (first === QUOTE) after = string(data, at, end);
  else if (first === OPEN_BRACE || first === OPEN_BRACKET) after = container(data, at, end, node, depth + 1);
  else if (first === MINUS || IS_DIGIT[first]) after = number(data, at, end);
  else after = literal(data, at, end);
  if (node !== undefined) {
    node.start = at;
    node.end = after;
  }
  return after;
}

function container(data: Buffer, at: number, end: number, node: PathNode | undefined, depth: number): number {
  if (depth > MAX_DEPTH) return INVALID;
  const isObject = data[at] === OPEN_BRACE;
  const close = isObject ? CLOSE_BRACE : CLOSE_BRACKET;
  at = blanks(data, at + 1, end);
  if (at < end && data[at] === close) return at + 1;
  for (let index = 0; at < end; index++) {
    let child: PathNode | undefined;
    if (isObject) {
      const keyEnd = data[at] === QUOTE ? string(data, at, end) : INVALID;
      if (keyEnd === INVALID) return INVALID;
      if (node !== undefined) child = member(node, data, at, keyEnd);
      at = blanks(data, keyEnd, end);
      if (data[at] !== COLON) return INVALID;
      at = blanks(data, at + 1, end);
    } else if (node !== undefined && node.edges.length > 0) {
      child = node.child(String(index));
    }
    at = value(data, at, end, child, depth);
    if (at === INVALID || (at = blanks(data, at, end)) >= end) return INVALID;
    if (data[at] === close) return at + 1;
    if (data[at] !== COMMA) return INVALID;
    at = blanks(data, at + 1, end);
  }
  return INVALID;
}

/** Whether the last string read held an escape. */
let wasEscaped = false;

/** The child for the key just read, which lies, with its quotes, from `start` to `end`. */
function member(node: PathNode, data: Buffer, start: number, end: number): PathNode | undefined {
  if (wasEscaped) return node.child(JSON.parse(data.toString("utf8", start, end)) as string);
  const { edges } = node;
  for (let index = 0; index < edges.length; index++) {
    const { bytes, node: child } = edges[index]!;
    if (bytes.length === end - start - 2 && startsWith(data, start + 1, end, bytes)) return child;
  }
  return undefined;
}

function string(data: Buffer, at: number, end: number): number {
  wasEscaped = false;
  for (at++; ; at++) {
    while (at < end && IS_PLAIN[data[at]!] === 1) at++;
    if (at >= end) return INVALID;
    if (data[at] === QUOTE) return at + 1;
    if (data[at++] !== BACKSLASH) return INVALID;
    wasEscaped = true;
    if (data[at] === 0x75) {
      for (let digit = 0; digit < 4; digit++) if (!IS_HEX[data[++at]!]) return INVALID;
    } else if (!IS_SHORT_ESCAPE[data[at]!]) {
      return INVALID;
    }
  }
}

function number(data: Buffer, at: number, end: number): number {
  if (data[at] === MINUS) at++;
  at = at < end && data[at] === ZERO ? at + 1 : digits(data, at, end);
  if (at !== INVALID && at < end && data[at] === DOT) at = digits(data, at + 1, end);
  if (at === INVALID || at >= end || (data[at]! | 0x20) !== 0x65) return at;
  return digits(data, data[at + 1] === PLUS || data[at + 1] === MINUS ? at + 2 : at + 1, end);
}

function digits(data: Buffer, start: number, end: number): number {
  let at = start;
  while (at < end && IS_DIGIT[data[at]!] === 1) at++;
  return at > start ? at : INVALID;
}

function literal(data: Buffer, at: number, end: number): number {
  for (const word of LITERALS) if (startsWith(data, at, end, word)) return at + word.length;
  return INVALID;
}

function blanks(data: Buffer, at: number, end: number): number {
  while (at < end && IS_BLANK[data[at]!] === 1) at++;
  return at;
}

function startsWith(data: Buffer, at: number, end: number, bytes: Buffer): boolean {
  if (end - at < bytes.length) return false;
  for (let index = 0; index < bytes.length; index++) if (data[at + index] !== bytes[index]) return false;
  return true;
}
