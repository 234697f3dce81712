// The parts of a pattern that match one character: escapes, properties and classes.
import { type CharSet, complement, intersection, union } from "./char-set.ts";
import { literalSet, rangeSet } from "./letter-case.ts";
import { propertySet, shorthandSet } from "./properties.ts";
import { codeOf, type Scanner } from "./scanner.ts";

/** For groups and for classes; it keeps the recursion here and in the engine within the stack. */
export const MAX_NESTING = 200;

const HEX = /[\da-f]/i;
const CONTROLS: Readonly<Record<string, number>> = { a: 7, t: 9, n: 10, f: 12, r: 13, e: 27 };
const VERTICAL_TAB = 11;

function hexDigits(input: Scanner, count: number, at: number): number {
  const digits = input.takeWhile(HEX, count);
  if (digits.length < count) throw input.error(`This escape needs ${count} hexadecimal digits`, at);
  return parseInt(digits, 16);
}

function hexEscape(input: Scanner, at: number): number {
  if (!input.accept("{")) return hexDigits(input, 2, at);
  const code = parseInt(input.takeWhile(HEX), 16);
  if (code <= 0x10ffff && input.accept("}")) return code;
  throw input.error("\\x{…} needs a hexadecimal number up to 10FFFF and a closing }", at);
}

function unicodeEscape(input: Scanner, at: number): number {
  const first = hexDigits(input, 4, at);
  const afterFirst = input.cursor;
  if (input.accept("\\u")) {
    const joined = codeOf(String.fromCharCode(first, hexDigits(input, 4, at)));
    if (joined !== first) return joined;
  }
  input.cursor = afterFirst;
  return first;
}

function octalEscape(input: Scanner, at: number): number {
  const digits = input.takeWhile(/[0-7]/, /[0-3]/.test(input.peek()) ? 3 : 2);
  if (!digits) throw input.error("\\0 needs an octal digit after it", at);
  return parseInt(digits, 8);
}

function property(input: Scanner, at: number): CharSet {
  const braced = input.accept("{");
  const name = braced ? input.takeWhile(/[^}]/) : input.take();
  if (braced && !input.accept("}")) throw input.error("\\p{ is never closed", at);
  const set = propertySet(name, input.flags);
  if (!set) throw input.error(`Unknown character property {${name}}`, at);
  return set;
}

/** Reads a literal or an escape: a code point, or a set such as `\d`. */
export function parseChar(input: Scanner): number | CharSet {
  const at = input.at;
  const char = input.take();
  if (char !== "\\") return codeOf(char);
  const letter = input.takeRaw();
  switch (letter) {
    case "":
      throw input.error("A backslash has nothing to escape", at);
    case "0":
      return octalEscape(input, at);
    case "x":
      return hexEscape(input, at);
    case "u":
      return unicodeEscape(input, at);
    case "c":
      if (!input.peek()) throw input.error("\\c needs a character after it", at);
      return codeOf(input.take()) ^ 0x40;
    case "p":
      return property(input, at);
    case "P":
      return complement(property(input, at));
    case "N":
      throw input.error("A character name, \\N{…}, is not supported: write its number as \\x{…}", at);
  }
  if (!/[\dA-Za-z]/.test(letter)) return codeOf(letter);
  const meaning = CONTROLS[letter] ?? shorthandSet(letter, input.flags);
  if (meaning === undefined) throw input.error(`\\${letter} is not an escape that Java allows here`, at);
  return meaning;
}

function parseRange(input: Scanner): CharSet {
  const at = input.at;
  // As either end of a range, \v keeps its older meaning.
  const first = input.peekRaw(2) === "-" && input.accept("\\v") ? VERTICAL_TAB : parseChar(input);
  if (typeof first !== "number") return first;
  if (input.peek() !== "-" || !/[^[\]]/.test(input.peekRaw(1))) return literalSet(first, input.flags);
  input.take();
  const last = input.accept("\\v") ? VERTICAL_TAB : parseChar(input);
  if (typeof last === "number" && last >= first) return rangeSet(first, last, input.flags);
  throw input.error("A range must run from one character up to another (write \\- for a hyphen)", at);
}

/** What follows `&&`: any nested classes, then the rest of the enclosing one. */
function parseOperand(input: Scanner, at: number, depth: number): CharSet {
  const sets: CharSet[] = [];
  while (input.peek() === "[") sets.push(parseClass(input, depth));
  if (!/[\]&]/.test(input.peek())) sets.push(parseMembers(input, at, depth + 1));
  if (sets.length > 0 && (input.peek() === "]" || input.peekRaw(1) === "&")) return union(sets);
  throw input.error("An && with no right side, or with a stray & after it, is not supported: write \\&");
}

/** Reads up to the closing bracket of the class that opened at `at`. */
function parseMembers(input: Scanner, at: number, depth: number): CharSet {
  if (depth > MAX_NESTING) throw input.error(`Classes nest more than ${MAX_NESTING} deep`);
  let sets: CharSet[] = [];
  while (input.peek() !== "]" || sets.length === 0) {
    if (!input.peek()) throw input.error("[ is never closed", at);
    if (input.accept("&&")) {
      const operand = parseOperand(input, at, depth);
      sets = [sets.length > 0 ? intersection(union(sets), operand) : operand];
    } else {
      sets.push(input.peek() === "[" ? parseClass(input, depth) : parseRange(input));
    }
  }
  return union(sets);
}

/** Reads `[…]`. */
export function parseClass(input: Scanner, depth = 0): CharSet {
  const at = input.at;
  input.take();
  const negated = input.peekRaw() === "^" && input.accept("^");
  const set = parseMembers(input, at, depth + 1);
  input.take();
  return negated ? complement(set) : set;
}
