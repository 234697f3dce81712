// Java 17's \b counts the letters and digits of every script as part of a word, though its \w does not,
// and with them the combining marks that follow one. JavaScript's \b knows ASCII alone.
import { isWithin } from "./char-set.ts";
import { UNICODE_WORD } from "./properties.ts";
import { edgeSets, type Node, type NodeOf } from "./tree.ts";

const BASE = "\\p{L}\\p{Nd}";

function isAsciiWordAt(node: Node | undefined, edge: 0 | -1): boolean {
  return edgeSets(node, edge)?.every((set) => isWithin(set, "0-9A-Z_a-z")) ?? false;
}

/** `previous` and `next` are the nodes on either side, which usually settle half of the test. */
export function boundarySource(
  { negated, unicode }: NodeOf<"boundary">,
  previous?: Node,
  next?: Node,
): string {
  const word = unicode ? `[${UNICODE_WORD}]` : `[${BASE}_]`;
  const inWord = unicode ? word : `${word}|\\p{Mn}(?<=[${BASE}]\\p{Mn}+)`;
  // The native \b in front turns most positions down at little cost.
  if (!negated && isAsciiWordAt(next, 0)) return `\\b(?<!${inWord})`;
  if (!negated && isAsciiWordAt(previous, -1)) return `\\b(?!${inWord})`;
  const [afterWord, afterOther] = negated ? ["=", "!"] : ["!", "="];
  return `(?:(?<=${inWord})(?${afterWord}${inWord})|(?<!${inWord})(?${afterOther}${inWord}))`;
}
