import { charSet, complement } from "./char-set.ts";
import { literalSet } from "./letter-case.ts";
import { MAX_NESTING, parseChar, parseClass } from "./parse-chars.ts";
import { type Flags, Scanner } from "./scanner.ts";
import { children, isDeterministic, type Mode, type Node, width } from "./tree.ts";

export interface Parsed {
  readonly root: Node;
  readonly groupCount: number;
  readonly groupNames: ReadonlyMap<string, number>;
}

const MAX_COUNT = 2 ** 31 - 1;
const TERMINATOR = "[\\n\\r\\x85\\u2028\\u2029]";
const OUTSIDE_CRLF = "(?<!\\r(?=\\n))";

function lineStart(flags: Flags): string {
  if (!flags.has("m")) return "^";
  return flags.has("d") ? "(?<=^|\\n)(?!$)" : `(?<=^|${TERMINATOR})(?!$)${OUTSIDE_CRLF}`;
}

function lineEnd(flags: Flags, anyLine: boolean): string {
  if (flags.has("d")) return anyLine ? "(?=\\n|$)" : "(?=\\n?$)";
  return `(?:$|(?=${anyLine ? TERMINATOR : `(?:\\r\\n|${TERMINATOR})$`})${OUTSIDE_CRLF})`;
}

function dotExcludes(flags: Flags): string {
  if (flags.has("s")) return "";
  return flags.has("d") ? "\n" : "\n\r\x85\u2028\u2029";
}

/**
 * Java's test of a look-behind: the longest match, added to `sum`, or NaN where it sees none. It counts
 * in 32 bits and only sometimes notices an overflow, so `a+b` passes and `ab+?` does not.
 */
function obviousMaximum(node: Node, sum = 0): number {
  if (Number.isNaN(sum) || node.kind === "reference") return NaN;
  if (node.kind === "set" || node.kind === "lineBreak") return (sum + width(node, "max")) | 0;
  if (node.kind === "look") return sum;
  // The count starts afresh after alternatives.
  if (node.kind === "choice") return node.items.some((item) => Number.isNaN(obviousMaximum(item))) ? NaN : 0;
  if (node.kind !== "repeat") return children(node).reduce((total, item) => obviousMaximum(item, total), sum);
  const { body, min, max, mode } = node;
  const backtracksIntoGroup = body.kind === "group" && mode !== "possessive";
  if (min === 0 && max === 1)
    return obviousMaximum(backtracksIntoGroup ? { kind: "choice", items: [body] } : body, sum);
  if (body.kind === "set" && mode === "greedy" && max === Infinity) return (sum + MAX_COUNT) | 0;
  const round = obviousMaximum(body);
  if (Number.isNaN(round) || (backtracksIntoGroup && !isDeterministic(body))) return NaN;
  const total = (sum + Math.imul(round, Math.min(max, MAX_COUNT))) | 0;
  return total < sum ? NaN : total;
}

class Parser {
  readonly #input: Scanner;
  readonly #groupNames = new Map<string, number>();
  #groupCount = 0;
  #depth = 0;

  constructor(input: Scanner) {
    this.#input = input;
  }

  parse(): Parsed {
    const root = this.#choice();
    if (this.#input.peek()) throw this.#input.error(") closes no group (write \\) for a bracket)");
    return { root, groupCount: this.#groupCount, groupNames: this.#groupNames };
  }

  #choice(): Node {
    const items = [this.#sequence()];
    while (this.#input.accept("|")) items.push(this.#sequence());
    return items.length > 1 ? { kind: "choice", items } : items[0]!;
  }

  #sequence(): Node {
    const items: Node[] = [];
    while (/[^|)]/.test(this.#input.peek())) {
      const atom = this.#atom();
      if (atom) items.push(this.#repeated(atom));
    }
    return { kind: "sequence", items };
  }

  /** Gives nothing for `(?i)` and the like, which only change the flags. */
  #atom(): Node | undefined {
    const input = this.#input;
    const { at, flags } = input;
    const char = input.peek();
    if (/[*+?]/.test(char)) {
      throw input.error(`${char} has nothing to repeat (write \\${char} for the character, .* for any text)`);
    }
    // Java reads a count that follows nothing as a repeat of the empty string.
    if (char === "{") return { kind: "sequence", items: [] };
    if (char === "[") return { kind: "set", set: parseClass(input) };
    if (input.accept("(")) return this.#group(at);
    if (input.accept(".")) return { kind: "set", set: complement(charSet(dotExcludes(flags))) };
    if (input.accept("^")) return { kind: "anchor", source: lineStart(flags) };
    if (input.accept("$")) return { kind: "anchor", source: lineEnd(flags, flags.has("m")) };
    if (char === "\\" && /[1-9ABGRXZbkz]/.test(input.peekRaw(1))) return this.#escape(at);
    const meaning = parseChar(input);
    return { kind: "set", set: typeof meaning === "number" ? literalSet(meaning, flags) : meaning };
  }

  /** The escapes that mean nothing inside a class. */
  #escape(at: number): Node {
    const input = this.#input;
    const { flags } = input;
    input.takeRaw();
    const letter = input.takeRaw();
    switch (letter) {
      case "A":
        return { kind: "anchor", source: "^" };
      case "z":
        return { kind: "anchor", source: "$" };
      case "Z":
        return { kind: "anchor", source: lineEnd(flags, false) };
      case "G":
        return { kind: "lastMatch", at };
      case "R":
        return { kind: "lineBreak" };
      case "X":
        throw input.error("A grapheme cluster, \\X, is not supported", at);
      case "b":
      case "B":
        if (input.accept("{g}")) throw input.error("A grapheme boundary, \\b{g}, is not supported", at);
        return { kind: "boundary", negated: letter === "B", unicode: flags.has("U") };
      default: {
        const group = letter === "k" ? this.#namedGroup(at) : this.#numberedGroup(Number(letter));
        return { kind: "reference", group, ignoreCase: flags.has("i"), at };
      }
    }
  }

  #numberedGroup(firstDigit: number): number {
    const input = this.#input;
    let group = firstDigit;
    while (/\d/.test(input.peek()) && group * 10 + Number(input.peek()) <= this.#groupCount) {
      group = group * 10 + Number(input.take());
    }
    return group;
  }

  #namedGroup(at: number): number {
    if (!this.#input.accept("<")) throw this.#input.error("\\k needs a group's name, as in \\k<name>", at);
    const name = this.#name();
    const group = this.#groupNames.get(name);
    if (group === undefined) throw this.#input.error(`No earlier group is named ${name}`, at);
    return group;
  }

  #name(): string {
    const at = this.#input.at;
    const name = this.#input.takeWhile(/[\dA-Za-z]/);
    if (/^\D/.test(name) && this.#input.accept(">")) return name;
    throw this.#input.error("A group's name must be a letter, then only letters and digits, then >", at);
  }

  #group(at: number): Node | undefined {
    const input = this.#input;
    const outerFlags = input.flags;
    const body = (): Node => {
      if (++this.#depth > MAX_NESTING) throw input.error(`Groups nest more than ${MAX_NESTING} deep`, at);
      const node = this.#choice();
      if (!input.accept(")")) throw input.error("( is never closed", at);
      this.#depth--;
      input.flags = outerFlags;
      return node;
    };
    if (!input.accept("?")) return { kind: "group", number: ++this.#groupCount, body: body() };
    if (!/[<>=!]/.test(input.peekRaw())) {
      this.#changeFlags();
      if (input.accept(")")) return undefined;
      if (input.accept(":")) return { kind: "group", body: body() };
      throw input.error("After (? Java expects one of : = ! > < or flags from idmsuxU");
    }
    if (input.accept(">")) return { kind: "atomic", body: body(), at };
    const behind = input.accept("<");
    if (/[=!]/.test(input.peek())) {
      const look = { kind: "look", behind, negated: input.take() === "!", body: body(), at } as const;
      if (!behind || !Number.isNaN(obviousMaximum(look.body))) return look;
      throw input.error("This look-behind has no obvious maximum length", at);
    }
    const name = this.#name();
    if (this.#groupNames.has(name)) throw input.error(`Two groups are named ${name}`, at);
    this.#groupNames.set(name, ++this.#groupCount);
    return { kind: "group", number: this.#groupCount, body: body() };
  }

  #changeFlags(): void {
    const input = this.#input;
    const flags = new Set(input.flags);
    input.flags = flags;
    const change = (how: "add" | "delete") => {
      while (/[cdimsuxU]/.test(input.peek())) {
        const flag = input.take();
        flags[how](flag);
        if (flag === "U") flags[how]("u");
      }
    };
    const at = input.at;
    change("add");
    if (input.accept("-")) change("delete");
    if (flags.has("c")) throw input.error("Canonical equivalence, (?c), is not supported", at);
  }

  #repeated(body: Node): Node {
    const input = this.#input;
    if (!/[*+?{]/.test(input.peek())) return body;
    const at = input.at;
    const sign = input.take();
    const [min, max] = sign === "{" ? this.#counts(at) : [sign === "+" ? 1 : 0, sign === "?" ? 1 : Infinity];
    let mode: Mode = "greedy";
    if (input.accept("?")) mode = "lazy";
    else if (input.accept("+")) mode = "possessive";
    return { kind: "repeat", body, min, max, mode, at };
  }

  #counts(at: number): [min: number, max: number] {
    const input = this.#input;
    const low = /\d/.test(input.peekRaw()) ? input.takeWhile(/\d/) : "";
    const high = input.accept(",") ? input.takeWhile(/\d/) : low;
    if (!low || !input.accept("}")) {
      throw input.error("{ must start a count such as {2}, {2,} or {2,5} (write \\{ for a brace)", at);
    }
    const [min, max] = [Number(low), Number(high || low)];
    if (min > max || max > MAX_COUNT)
      throw input.error(`A count must run upwards, to ${MAX_COUNT} at most`, at);
    return [min, high ? max : Infinity];
  }
}

/** Throws a SyntaxError for what Java refuses, and for syntax that has no translation anywhere. */
export function parse(pattern: string, flags: Flags): Parsed {
  return new Parser(new Scanner(pattern, flags)).parse();
}
