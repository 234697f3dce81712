import type { Arguments } from "../cli/arguments.ts";
import type { Flags } from "../cli/flags.ts";
import { log } from "../cli/log.ts";

/** How rows are laid out as text. Each delimiter is one character. */
export interface Delimiters {
  readonly field: string;
  readonly line: string;
  readonly enclose?: string | undefined;
  readonly enclosesAll?: boolean | undefined;
  readonly escape?: string | undefined;
  /**
   * No delimiter was given. A value is then enclosed if it holds a comma, a quote or a line break, or if it would
   * pass for NULL, and a quote within it is doubled.
   */
  readonly isCsv?: boolean | undefined;
  /** What stands for NULL in a text column, and in any other. */
  readonly nullString: string;
  readonly nullNonString: string;
}

const LAYOUT_FLAGS = {
  "fields-terminated-by": { value: "CHAR", help: "The separator of fields; by default, CSV" },
  "lines-terminated-by": { value: "CHAR", help: "The end of a row" },
  "enclosed-by": { value: "CHAR", help: "The quote around every field" },
  "optionally-enclosed-by": { value: "CHAR", help: "The quote around a field that holds a delimiter" },
  "escaped-by": { value: "CHAR", help: "The escape character" },
} satisfies Flags;

const NULL_FLAGS = {
  "null-string": { value: "TEXT", help: "NULL in a text column; by default, null" },
  "null-non-string": { value: "TEXT", help: "NULL in any other column; by default, null" },
} satisfies Flags;

export const DELIMITER_FLAGS: Flags = {
  ...LAYOUT_FLAGS,
  "mysql-delimiters": { help: "Comma, newline, backslash and optional single quotes" },
  ...NULL_FLAGS,
};

/** The same for files that are read. Each falls back on the flag without `input-`. */
export const INPUT_DELIMITER_FLAGS: Flags = Object.fromEntries(
  Object.entries({ ...LAYOUT_FLAGS, ...NULL_FLAGS }).map(([name, { value }]) => [
    `input-${name}`,
    { value, help: `As --${name}, for files that are read` },
  ]),
);

const ESCAPES: Partial<Record<string, string>> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };
const warned = new Set<string>();

export function delimitersOf(args: Arguments, direction: "input" | "output"): Delimiters {
  const flagFor = (name: string) =>
    direction === "input" && args.has(`input-${name}`) ? `input-${name}` : name;
  const read = <T>(name: string, parse: (text: string, flag: string) => T) => {
    const text = args.text(flagFor(name));
    return text === undefined ? undefined : parse(text, flagFor(name));
  };
  const isHive = args.has("hive-import");
  const nullText = isHive ? "\\N" : "null";
  const nulls = {
    nullString: read("null-string", parseJavaString) ?? nullText,
    nullNonString: read("null-non-string", parseJavaString) ?? nullText,
  };
  if (args.has("mysql-delimiters")) return { field: ",", line: "\n", enclose: "'", escape: "\\", ...nulls };
  if (!Object.keys(LAYOUT_FLAGS).some((name) => args.has(flagFor(name)))) {
    const layout = isHive ? { field: "\u0001" } : { field: ",", enclose: '"', isCsv: true };
    return { ...layout, line: "\n", ...nulls };
  }
  // To Sqoop, a quote or an escape of zero is none.
  const optional = (name: string) => read(name, parseCharacter)?.replace("\0", "") || undefined;
  const delimiters = {
    field: read("fields-terminated-by", parseCharacter) ?? ",",
    line: read("lines-terminated-by", parseCharacter) ?? "\n",
    enclose: optional("enclosed-by") ?? optional("optionally-enclosed-by"),
    enclosesAll: optional("enclosed-by") !== undefined,
    escape: optional("escaped-by"),
    ...nulls,
  };
  const { field, line, enclose, escape } = delimiters;
  if (field === line || [enclose, escape].some((other) => other === field || other === line))
    throw new Error(
      "--fields-terminated-by and --lines-terminated-by must each differ from the other delimiters",
    );
  return delimiters;
}

/** A character itself, or `\t`, `\001` or `\0x01`. */
export function parseCharacter(text: string, flag: string): string {
  const [, hex, octal] = /^\\0(?:x([\da-f]{1,4})|([0-7]{0,6}))$/i.exec(text) ?? [];
  if (hex !== undefined || octal !== undefined)
    return String.fromCharCode(hex ? parseInt(hex, 16) : parseInt(`0${octal}`, 8));
  if (/^\\[bnrt"'\\]$/.test(text)) return ESCAPES[text[1]!] ?? text[1]!;
  const [first, second] = text;
  if (first === undefined || (first === "\\" && second !== undefined))
    throw new Error(`--${flag} must be one character, or such as \\t, \\001 or \\0x01`);
  if (second !== undefined && !warned.has(flag)) {
    warned.add(flag);
    log.warn(`--${flag} has several characters; as in Sqoop, only the first is used: ${first}`);
  }
  return first;
}

/** Sqoop pastes such a text into Java source, so `\\N` is `\N`. An escape that Java lacks stays as it is. */
function parseJavaString(text: string): string {
  return text.replace(
    /\\(?:u([\da-fA-F]{4})|([0-3]?[0-7]{1,2})|([bfnrt"'\\]))/g,
    (_, hex?: string, octal?: string, letter?: string) =>
      letter
        ? (ESCAPES[letter] ?? letter)
        : String.fromCharCode(hex ? parseInt(hex, 16) : parseInt(octal!, 8)),
  );
}
