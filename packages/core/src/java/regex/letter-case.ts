// Case is spelled out in the translation: JavaScript's `i` flag covers a whole pattern and folds by other rules.
import { type CharSet, fromRanges, type Range } from "./char-set.ts";
import { codeOf, type Flags } from "./scanner.ts";

/** `folded` is the lower case of `upper`, by which Java compares letters. */
interface Letter {
  readonly code: number;
  readonly upper: number;
  readonly folded: number;
}

const LAST_ASCII = 0x7f;
const LAST_CASED = 0x1e943;
const lettersUpTo = new Map<number, Letter[]>();

function letterOf(code: number): Letter {
  const char = String.fromCodePoint(code);
  // Java maps one character to one, so ß does not become SS.
  const upper = /^.$/su.test(char.toUpperCase()) ? char.toUpperCase() : char;
  return { code, upper: codeOf(upper), folded: codeOf(upper.toLowerCase()) };
}

function lettersUnder(flags: Flags): readonly Letter[] {
  if (!flags.has("i")) return [];
  const last = flags.has("u") ? LAST_CASED : LAST_ASCII;
  let letters = lettersUpTo.get(last);
  if (!letters) {
    lettersUpTo.set(last, (letters = []));
    for (let code = 0; code <= last; code++) {
      const char = String.fromCodePoint(code);
      if (char.toUpperCase() !== char || char.toLowerCase() !== char) letters.push(letterOf(code));
    }
  }
  return letters;
}

function withLetters(range: Range, flags: Flags, belongs: (letter: Letter) => boolean): CharSet {
  const letters = lettersUnder(flags).filter(belongs);
  return fromRanges([range, ...letters.map(({ code }): Range => [code, code])]);
}

/** What a literal character matches under the flags. */
export function literalSet(code: number, flags: Flags): CharSet {
  const folded = flags.has("u") || code <= LAST_ASCII ? letterOf(code).folded : code;
  return withLetters([code, code], flags, (letter) => letter.folded === folded);
}

/** What a range in a class matches under the flags. */
export function rangeSet(first: number, last: number, flags: Flags): CharSet {
  const holds = (code: number) => code >= first && code <= last;
  return withLetters([first, last], flags, ({ upper, folded }) => holds(upper) || holds(folded));
}
