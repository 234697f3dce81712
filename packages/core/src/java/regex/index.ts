import { isBytewise } from "./bytewise.ts";
import { mostSteps } from "./cost.ts";
import { parse, type Parsed } from "./parse.ts";
import { parseReplacement } from "./replacement.ts";
import { translate, type Translation } from "./translate.ts";
import { leadingGroups, withoutPadding } from "./tree.ts";

export interface JavaRegexOptions {
  /** `Pattern.DOTALL` */
  dotAll?: boolean;
  /** `Pattern.CASE_INSENSITIVE`, which covers ASCII alone. */
  ignoreCase?: boolean;
}

/** A part of a replaced text: new text, or where a run of the old text starts and ends. */
export type Piece = string | readonly [start: number, end: number];

/** The highest group that a template of `String.replace` can name. */
const LAST_TEMPLATE_GROUP = 99;

/**
 * A `java.util.regex` pattern with its meaning in Java 17, run as a native RegExp.
 *
 * A few patterns match the same texts as in Java but cannot capture as it does, such as `(?:(a)|b)+`.
 * `matches` and `test` serve them; whatever reads such a group throws a SyntaxError, regardless of the text.
 */
export class JavaRegex {
  readonly pattern: string;
  readonly groupCount: number;
  readonly #parsed: Parsed;
  readonly #translation: Translation;
  readonly #anywhere: RegExp;
  #whole: RegExp | undefined;
  #unpadded: RegExp | undefined;
  #everywhere: RegExp | undefined;
  #groupIndex: readonly number[] | undefined;

  /** Throws a SyntaxError that says what is wrong and where, if Java refuses the pattern or we cannot run it. */
  constructor(pattern: string, { dotAll = false, ignoreCase = false }: JavaRegexOptions = {}) {
    this.pattern = pattern;
    this.#parsed = parse(pattern, new Set((dotAll ? "s" : "") + (ignoreCase ? "i" : "")));
    this.groupCount = this.#parsed.groupCount;
    this.#translation = translate(pattern, this.#parsed.root);
    try {
      this.#anywhere = this.compile("");
      // The engine checks its size limits on first use, which should not wait for the first event.
      this.#anywhere.test("");
    } catch (cause) {
      throw new SyntaxError(`The regular expression that starts ${pattern.slice(0, 40)} is too large`, {
        cause,
      });
    }
  }

  /** For each of Java's group numbers, its `indexOfGroup`. */
  get groupIndex(): readonly number[] {
    return (this.#groupIndex ??= this.#translation.groupIndex.map((_, group) => this.indexOfGroup(group)));
  }

  /** The number that Java's `group` has in what `compile` returns. Throws if that group cannot be read. */
  indexOfGroup(group: number): number {
    const { groupIndex, inexact } = this.#translation;
    const problem = inexact.get(0) ?? inexact.get(group);
    if (problem) throw problem;
    const index = groupIndex[group];
    if (index === undefined)
      throw new SyntaxError(`The regular expression ${this.pattern} has no group ${group}`);
    return index;
  }

  /** A new RegExp; `extraFlags` are from `d`, `g` and `y`. A pattern that starts with `\G` is always sticky. */
  compile(extraFlags: string): RegExp {
    return toRegExp(this.#translation, extraFlags);
  }

  /**
   * For groups 1, 2 and so on, for as long as the pattern fixes it: how many code points lie between the group and
   * the one before it, or the start of the match.
   */
  get groupGaps(): number[] {
    return leadingGroups(this.#parsed.root)
      .filter(({ number }, index) => number === index + 1)
      .map(({ gap }) => gap);
  }

  /** Whether `test`, or the first match and its groups, may be had from UTF-8 bytes decoded as Latin-1. */
  worksOnBytes(use: "test" | "find"): boolean {
    const { root } = this.#parsed;
    return isBytewise(use === "test" ? withoutPadding(root) : root, "end");
  }

  /** No search of a text this long takes more steps, whatever the text. */
  mostSteps(length: number): number {
    return mostSteps(this.#parsed.root, length);
  }

  /** Whether the whole text matches, as `Matcher.matches`. */
  matches(text: string): boolean {
    return (this.#whole ??= new RegExp(`^(?:${this.#translation.source})$`, "u")).test(text);
  }

  /** Whether any part matches, as `Matcher.find`. */
  test(text: string): boolean {
    // With its padding, `.*word.*` takes quadratic time on a text that lacks the word.
    this.#unpadded ??= toRegExp(translate(this.pattern, withoutPadding(this.#parsed.root)), "");
    this.#unpadded.lastIndex = 0;
    return this.#unpadded.test(text);
  }

  /** The groups of the first match, by Java's numbers. */
  find(text: string): (string | undefined)[] | undefined {
    const { groupIndex } = this;
    this.#anywhere.lastIndex = 0;
    const match = this.#anywhere.exec(text);
    if (!match) return undefined;
    return match.length === groupIndex.length ? match : groupIndex.map((index) => match[index]);
  }

  /** `Matcher.replaceAll`, except that a bad replacement throws now rather than at the first match. */
  replacer(replacement: string): (text: string) => string {
    const parts = this.#partsOf(replacement);
    if (
      this.#translation.sticky ||
      parts.some((part) => typeof part === "number" && part > LAST_TEMPLATE_GROUP)
    ) {
      const splice = this.splicer(replacement);
      return (text) =>
        splice(text)
          .map((piece) => (typeof piece === "string" ? piece : text.slice(...piece)))
          .join("");
    }
    const template = parts.map(templatePart).join("");
    const everywhere = this.compile("g");
    return (text) => text.replace(everywhere, template);
  }

  /** As `replacer`, but tells where each piece of the result comes from. */
  splicer(replacement: string): (text: string) => Piece[] {
    const parts = this.#partsOf(replacement);
    return (text) => {
      const pieces: Piece[] = [];
      let start = 0;
      for (const match of this.#eachMatch(text)) {
        pieces.push([start, match.index]);
        for (const part of parts) pieces.push(typeof part === "string" ? part : (match.indices![part] ?? ""));
        start = match.index + match[0].length;
      }
      pieces.push([start, text.length]);
      return pieces;
    };
  }

  /** As `Pattern.split`: no groups in the result, and no empty strings at its end. */
  split(text: string): string[] {
    this.indexOfGroup(0);
    const pieces: string[] = [];
    let start = 0;
    for (const match of this.#eachMatch(text)) {
      const end = match.index + match[0].length;
      if (end > 0) pieces.push(text.slice(start, match.index));
      start = end;
    }
    if (start === 0) return [text];
    pieces.push(text.slice(start));
    while (pieces.at(-1) === "") pieces.pop();
    return pieces;
  }

  #partsOf(replacement: string): (string | number)[] {
    this.indexOfGroup(0);
    return parseReplacement(replacement, this.#parsed).map((part) =>
      typeof part === "string" ? part : this.indexOfGroup(part),
    );
  }

  *#eachMatch(text: string): Generator<RegExpExecArray> {
    for (const match of text.matchAll((this.#everywhere ??= this.compile("dg")))) {
      yield match;
      // After an empty match the search moves on, but \G stays behind.
      if (this.#translation.sticky && match[0] === "") return;
    }
  }
}

function toRegExp({ source, sticky }: Translation, extraFlags: string): RegExp {
  return new RegExp(source, [...new Set(`${extraFlags}u${sticky ? "y" : ""}`)].join(""));
}

function templatePart(part: string | number): string {
  if (typeof part === "string") return part.replaceAll("$", "$$$$");
  return part === 0 ? "$&" : `$${String(part).padStart(2, "0")}`;
}
