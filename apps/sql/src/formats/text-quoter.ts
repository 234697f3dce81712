import type { Delimiters } from "./delimiters.ts";
import type { Field } from "./fields.ts";

export interface TextOptions {
  /** What takes the place of each line break and `\001` in a text column. */
  readonly hiveReplacement?: string | undefined;
  /** Hears of a column that holds a value which will be read as NULL. */
  readonly onNullLookalike?: (column: string) => void;
}

const HIVE_DELIMITERS = ["\n", "\r", "\u0001"];

/** A string with a character for each byte of the text's UTF-8. */
export function bytewise(text: string): string {
  return Buffer.from(text).toString("latin1");
}

/** Escapes and encloses the values that need it. Its strings are bytewise. */
export class TextQuoter {
  /** 1 for each byte that may call for `quote`. */
  readonly special = new Uint8Array(256);
  readonly #delimiters: Delimiters;
  readonly #options: TextOptions;
  readonly #field: string;
  readonly #line: string;
  readonly #enclose: string;
  readonly #escape: string;
  readonly #nullString: string;
  readonly #nullNonString: string;
  readonly #hiveReplacement: string | undefined;

  constructor(delimiters: Delimiters, options: TextOptions) {
    this.#delimiters = delimiters;
    this.#options = options;
    this.#field = bytewise(delimiters.field);
    this.#line = bytewise(delimiters.line);
    this.#enclose = bytewise(delimiters.enclose ?? "");
    this.#escape = bytewise(delimiters.escape ?? "");
    this.#nullString = bytewise(delimiters.nullString);
    this.#nullNonString = bytewise(delimiters.nullNonString);
    this.#hiveReplacement = options.hiveReplacement && bytewise(options.hiveReplacement);
    const dropped = options.hiveReplacement === undefined ? [] : HIVE_DELIMITERS;
    for (const text of [this.#field, this.#line, this.#enclose, this.#escape, "\r", ...dropped])
      if (text) this.special[text.charCodeAt(0)] = 1;
  }

  nullTextOf({ type }: Field): string {
    return type === "text" ? this.#nullString : this.#nullNonString;
  }

  /** As in Sqoop, it is escaped and enclosed like any value. */
  nullOf(field: Field): string {
    const text = this.nullTextOf(field);
    if (!this.#delimiters.isCsv) return this.#asSqoop({ name: "--null-string or --null-non-string" }, text);
    if (/[",\r\n]/.test(text))
      throw new Error("--null-string and --null-non-string cannot hold a comma or a quote");
    return text;
  }

  quote(field: Field, text: string): string {
    if (this.#hiveReplacement !== undefined && field.type === "text")
      for (const delimiter of HIVE_DELIMITERS) text = replace(text, delimiter, this.#hiveReplacement);
    const passesForNull = text === this.nullTextOf(field);
    const { isCsv } = this.#delimiters;
    // A number stays bare, for those who have 0 stand for NULL.
    if (isCsv && ((passesForNull && field.type === "text") || /[",\r\n]/.test(text)))
      return `"${replace(text, '"', '""')}"`;
    if (passesForNull) this.#options.onNullLookalike?.(field.name);
    return isCsv ? text : this.#asSqoop(field, text);
  }

  #asSqoop({ name }: Pick<Field, "name">, text: string): string {
    const [field, line, enclose, escape] = [this.#field, this.#line, this.#enclose, this.#escape];
    // Hadoop also ends a line at a carriage return.
    const hasLineEnd = text.includes(line) || (line === "\n" && text.includes("\r"));
    const hasDelimiter = hasLineEnd || text.includes(field);
    const breaks = (what: string, flags: string) =>
      new Error(`a value of ${name} holds ${what}, which would break its row; add ${flags}`);
    if (escape) {
      text = replace(text, escape, escape + escape);
      for (const other of enclose ? [enclose] : new Set([field, line, line === "\n" ? "\r" : line]))
        if (other !== escape) text = replace(text, other, escape + other);
    } else if (!enclose && hasDelimiter) {
      const canDrop = HIVE_DELIMITERS.includes(hasLineEnd ? line : field);
      throw breaks(
        hasLineEnd ? "a line end" : "the field separator",
        `${canDrop ? "--hive-drop-import-delims, or " : ""}--escaped-by '\\\\' or --optionally-enclosed-by '\\"'`,
      );
    }
    const isEnclosed = enclose !== "" && (this.#delimiters.enclosesAll === true || hasDelimiter);
    if (enclose && !escape && (isEnclosed ? text.includes(enclose) : text.startsWith(enclose)))
      throw breaks("the enclosing character", "--escaped-by '\\\\'");
    // A quote that escapes itself means something only within quotes.
    return isEnclosed || (escape === enclose && enclose && text.includes(enclose))
      ? enclose + text + enclose
      : text;
  }
}

function replace(text: string, old: string, replacement: string): string {
  return text.includes(old) ? text.split(old).join(replacement) : text;
}
