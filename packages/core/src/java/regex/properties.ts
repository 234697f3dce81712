import { blockRange } from "./blocks.ts";
import { type CharSet, charSet, complement, fromRanges } from "./char-set.ts";
import type { Flags } from "./scanner.ts";

/** Names and their members as `charSet` reads them. A leading ^ means everything else. */
type Table = Readonly<Record<string, string>>;

export const UNICODE_WORD = "\\p{Alphabetic}\\p{M}\\p{Nd}\\p{Pc}\\p{Join_Control}";
export const VERTICAL_SPACE = "\n-\r\x85\u2028\u2029";
const HEX_DIGIT = "\\p{Nd}\\p{Hex_Digit}";
const IGNORABLE = "\0-\b\x0e-\x1b\x7f-\x9f\\p{Cf}";
const IDENTIFIER_START = "\\p{L}\\p{Nl}\\p{Sc}\\p{Pc}";
const CATEGORY = /^(?:L[ultmoC]?|M[nec]?|N[dlo]?|Z[slp]?|C[cfosn]?|P[dsecoif]?|S[mcko]?)$/;

const SHORTHANDS: Table = {
  d: "0-9",
  s: "\t-\r ",
  w: "0-9A-Z_a-z",
  h: " \t\xa0\u1680\u180e\u2000-\u200a\u202f\u205f\u3000",
  v: VERTICAL_SPACE,
};

const UNICODE_SHORTHANDS: Table = { d: "\\p{Nd}", s: "\\p{White_Space}", w: UNICODE_WORD };

/** Spelled exactly so, with or without `Is`. */
const PLAIN: Table = {
  all: "^",
  L1: "\0-\xff",
  LD: "\\p{L}\\p{Nd}",
  ASCII: "\0-\x7f",
  Alnum: "0-9A-Za-z",
  Alpha: "A-Za-z",
  Blank: " \t",
  Cntrl: "\0-\x1f\x7f",
  Digit: "0-9",
  Graph: "!-~",
  Lower: "a-z",
  Print: " -~",
  Punct: "!-/:-@[-`{-~",
  Space: "\t-\r ",
  Upper: "A-Z",
  XDigit: "0-9A-Fa-f",
  javaAlphabetic: "\\p{Alphabetic}",
  javaDefined: "\\P{Cn}",
  javaDigit: "\\p{Nd}",
  javaIdentifierIgnorable: IGNORABLE,
  javaIdeographic: "\\p{Ideographic}",
  javaISOControl: "\\p{Cc}",
  javaJavaIdentifierPart: `${IDENTIFIER_START}\\p{Nd}\\p{Mc}\\p{Mn}${IGNORABLE}`,
  javaJavaIdentifierStart: IDENTIFIER_START,
  javaLetter: "\\p{L}",
  javaLetterOrDigit: "\\p{L}\\p{Nd}",
  javaLowerCase: "\\p{Lowercase}",
  javaMirrored: "\\p{Bidi_Mirrored}",
  javaSpaceChar: "\\p{Z}",
  javaTitleCase: "\\p{Lt}",
  javaUnicodeIdentifierPart: `\\p{ID_Continue}\u2e2f${IGNORABLE}`,
  javaUnicodeIdentifierStart: "\\p{ID_Start}\u2e2f",
  javaUpperCase: "\\p{Uppercase}",
  javaWhitespace: "\t-\r\x1c- \u1680\u2000-\u2006\u2008-\u200a\u2028\u2029\u205f\u3000",
};

/** In any case, after `Is` or under `(?U)`. */
const UNICODE_POSIX: Table = {
  ALNUM: "\\p{Alphabetic}\\p{Nd}",
  ALPHA: "\\p{Alphabetic}",
  BLANK: "\\p{Zs}\t",
  CNTRL: "\\p{Cc}",
  DIGIT: "\\p{Nd}",
  GRAPH: "^\\p{Z}\\p{Cc}\\p{Cs}\\p{Cn}",
  LOWER: "\\p{Lowercase}",
  PRINT: "^\\p{Zl}\\p{Zp}\\p{Cc}\\p{Cs}\\p{Cn}",
  PUNCT: "\\p{P}",
  SPACE: "\\p{White_Space}",
  UPPER: "\\p{Uppercase}",
  XDIGIT: HEX_DIGIT,
};

/** In any case, after `Is`. */
const BINARY: Table = {
  ALPHABETIC: "\\p{Alphabetic}",
  ASSIGNED: "\\P{Cn}",
  CONTROL: "\\p{Cc}",
  HEX_DIGIT,
  HEXDIGIT: HEX_DIGIT,
  IDEOGRAPHIC: "\\p{Ideographic}",
  JOIN_CONTROL: "\\p{Join_Control}",
  JOINCONTROL: "\\p{Join_Control}",
  LETTER: "\\p{L}",
  LOWERCASE: "\\p{Lowercase}",
  NONCHARACTER_CODE_POINT: "\\p{NChar}",
  NONCHARACTERCODEPOINT: "\\p{NChar}",
  PUNCTUATION: "\\p{P}",
  TITLECASE: "\\p{Lt}",
  UPPERCASE: "\\p{Uppercase}",
  WHITE_SPACE: "\\p{White_Space}",
  WHITESPACE: "\\p{White_Space}",
  WORD: UNICODE_WORD,
};

function entry(table: Table, name: string): string | undefined {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}

/** The set of `\d`, `\S` and their kin, by the letter after the backslash. */
export function shorthandSet(letter: string, flags: Flags): CharSet | undefined {
  if (!/[dswhv]/i.test(letter)) return undefined;
  const lower = letter.toLowerCase();
  const set = charSet((flags.has("U") ? UNICODE_SHORTHANDS[lower] : undefined) ?? SHORTHANDS[lower]!);
  return letter === lower ? set : complement(set);
}

/** Under `(?i)` a property that names one case stands for all of them. */
function inAnyCase(list: string): string {
  if (list === "a-z" || list === "A-Z") return "A-Za-z";
  if (list === "\\p{Lowercase}" || list === "\\p{Uppercase}" || list === "\\p{Lt}") return "\\p{Cased}";
  return /^\\p\{gc=L[ult]\}$/.test(list) ? "\\p{LC}" : list;
}

function plain(name: string): string | undefined {
  return CATEGORY.test(name) ? `\\p{gc=${name}}` : entry(PLAIN, name);
}

function script(name: string): string | undefined {
  if (!/^\w+$/.test(name)) return undefined;
  const titled = name.toLowerCase().replace(/(?<=^|_|^sign(?=w))./g, (initial) => initial.toUpperCase());
  if (titled === "Unknown" || titled === "Zzzz") return "\\p{Cn}\\p{Co}\\p{Cs}";
  try {
    return new RegExp(`\\p{sc=${titled}}`, "u").source;
  } catch {
    return undefined;
  }
}

function listOf(name: string, flags: Flags): string | undefined {
  const value = name.slice(name.indexOf("=") + 1);
  if (/^(?:sc|script)=/i.test(name)) return script(value);
  if (/^(?:gc|general_category)=/i.test(name)) return plain(value);
  if (name.startsWith("Is")) {
    const rest = name.slice(2);
    const upper = rest.toUpperCase();
    return entry(BINARY, upper) ?? entry(UNICODE_POSIX, upper) ?? plain(rest) ?? script(rest);
  }
  return (flags.has("U") ? entry(UNICODE_POSIX, name.toUpperCase()) : undefined) ?? plain(name);
}

/** The set of `\p{name}`, if Java knows the name. */
export function propertySet(name: string, flags: Flags): CharSet | undefined {
  const block = /^blk=|^block=/i.exec(name) ?? /^In/.exec(name);
  if (block) {
    const range = blockRange(name.slice(block[0].length));
    return range && fromRanges([range]);
  }
  const list = listOf(name, flags);
  if (list === undefined) return undefined;
  if (list.startsWith("^")) return complement(charSet(list.slice(1)));
  return charSet(flags.has("i") ? inAnyCase(list) : list);
}
