/** Java's inline flags: `idmsuxU`. */
export type Flags = ReadonlySet<string>;

/** An error for the owner of a config. `at` is an index into `pattern`. */
export function patternError(pattern: string, at: number, problem: string): SyntaxError {
  const place = at < pattern.length ? `at character ${at + 1}` : "at the end";
  return new SyntaxError(`${problem}, ${place} of the regular expression ${pattern}`);
}

/** Hands out a pattern's code points with `\Q…\E` resolved and, under `(?x)`, blanks and comments left out. */
export class Scanner {
  flags: Flags;
  /** Save and restore this to back up. */
  cursor = 0;
  readonly #pattern: string;
  readonly #chars: string[] = [];
  readonly #offsets: number[] = [];

  constructor(pattern: string, flags: Flags) {
    this.#pattern = pattern;
    this.flags = flags;
    for (const { 0: token, 1: quoted, index } of pattern.matchAll(/\\Q(.*?)(?:\\E|$)|\\?./gsu)) {
      const spelled = quoted?.replace(/[^A-Za-z]/gu, (char) => `\\x{${codeOf(char).toString(16)}}`);
      for (const char of spelled ?? token) {
        this.#chars.push(char);
        this.#offsets.push(index);
      }
    }
  }

  /** Where the next character stands in the pattern as it was written. */
  get at(): number {
    return this.#offsets[this.cursor] ?? this.#pattern.length;
  }

  /** A coming character, even a blank under `(?x)`; "" past the end. */
  peekRaw(ahead = 0): string {
    return this.#chars[this.cursor + ahead] ?? "";
  }

  takeRaw(): string {
    const char = this.peekRaw();
    if (char) this.cursor++;
    return char;
  }

  peek(): string {
    while (this.flags.has("x") && /[\t-\r #]/.test(this.peekRaw())) {
      if (this.takeRaw() !== "#") continue;
      const inComment = this.flags.has("d") ? /[^\n]/ : /[^\n\r\x85\u2028\u2029]/;
      while (inComment.test(this.peekRaw())) this.cursor++;
    }
    return this.peekRaw();
  }

  take(): string {
    this.peek();
    return this.takeRaw();
  }

  /** Takes `text` only if all of it comes next. */
  accept(text: string): boolean {
    const start = this.cursor;
    for (const char of text) {
      if (this.take() === char) continue;
      this.cursor = start;
      return false;
    }
    return true;
  }

  takeWhile(kind: RegExp, limit = Infinity): string {
    let text = "";
    while (text.length < limit && kind.test(this.peek())) text += this.takeRaw();
    return text;
  }

  error(problem: string, at = this.at): SyntaxError {
    return patternError(this.#pattern, at, problem);
  }
}

export function codeOf(char: string): number {
  return char.codePointAt(0) ?? 0;
}
