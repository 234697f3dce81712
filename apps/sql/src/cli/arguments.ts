import type { Flag, Flags } from "./flags.ts";

/** A command line, as plain data. */
export interface Given {
  /** By each flag's main name. A switch is `true`. */
  readonly flags: Readonly<Record<string, string | true>>;
  /** From `-D`. */
  readonly properties: Readonly<Record<string, string>>;
}

export class Arguments implements Given {
  readonly flags: Given["flags"];
  readonly properties: Given["properties"];
  /** What follows `--`, for a tool that takes a command. */
  readonly command: readonly string[];

  constructor({ flags, properties }: Given, command: readonly string[] = []) {
    this.flags = flags;
    this.properties = properties;
    this.command = command;
  }

  has(name: string): boolean {
    return this.flags[name] !== undefined;
  }

  text(name: string): string | undefined {
    const value = this.flags[name];
    return value === true ? undefined : value;
  }

  required(name: string): string {
    const value = this.text(name);
    if (!value) throw new Error(`--${name} is ${value === undefined ? "required" : "empty"}`);
    return value;
  }

  /** A whole number from 1 to `max`. */
  count(name: string, max = Number.MAX_SAFE_INTEGER): number | undefined {
    const text = this.text(name)?.trim();
    if (text === undefined) return undefined;
    if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= max) return Number(text);
    throw new Error(`--${name} must be a whole number from 1 to ${max}`);
  }

  /** Names with commas between them. */
  list(name: string): string[] | undefined {
    return this.text(name)
      ?.split(",")
      .map((item) => item.trim())
      .filter(Boolean);
  }

  isPropertyTrue(key: string): boolean {
    return this.properties[key]?.trim().toLowerCase() === "true";
  }

  /** Throws if more than one of these is given. */
  atMostOne(...names: string[]): void {
    const [first, second] = names.filter((name) => this.has(name));
    if (second) throw new Error(`--${first} and --${second} cannot be used together`);
  }

  /** These arguments, with `others` in place of those that both have. */
  with(others: Partial<Given>): Arguments {
    return new Arguments({
      flags: { ...this.flags, ...others.flags },
      properties: { ...this.properties, ...others.properties },
    });
  }
}

export interface Grammar {
  readonly name: string;
  readonly flags: Flags;
  readonly takesCommand?: boolean;
}

/** After one of these, a stray word may be part of a password. */
const SECRET_FLAGS = ["password", "connect", "P", "D"];
const COMMAND_AS_FLAG = /^--(import|import-all-tables|export|eval)$/;

/**
 * Reads flags as Sqoop does. One dash or two will do; a value follows `=`, stands alone, or follows a one-letter flag
 * directly; double quotes around a whole value are dropped; and of a repeated flag, the first counts.
 */
export function parseArguments(grammar: Grammar, words: readonly string[]): Arguments {
  const known = new Map<string, [string, Flag]>([["D", ["D", { value: "KEY=VALUE", help: "" }]]]);
  for (const [name, flag] of Object.entries(grammar.flags))
    for (const spelling of [name, ...(flag.aliases ?? [])]) known.set(spelling, [name, flag]);
  const flags: Record<string, string | true> = {};
  const properties: Record<string, string> = {};
  let previous: string | undefined;

  for (let at = 0; at < words.length; at++) {
    const word = words[at]!;
    if (grammar.takesCommand && word === "--")
      return new Arguments({ flags, properties }, words.slice(at + 1));
    if (grammar.takesCommand && COMMAND_AS_FLAG.test(word))
      return new Arguments({ flags, properties }, [word.slice(2), ...words.slice(at + 1)]);
    // A variable that is unset, within quotes, leaves an empty word.
    if (word === "--" || word === "") continue;

    const [spelling, attached] = splitFlag(word, known);
    const [name, flag] = known.get(spelling) ?? [];
    if (!name || !flag) throw strayWord(grammar, word, previous);
    if (flag.status === "refused") throw new Error(`--${name} is not supported: ${flag.help}`);
    previous = name;
    if (!flag.value) {
      if (attached !== undefined) throw new Error(`${dashed(name)} takes no value`);
      flags[name] = true;
      continue;
    }
    const written = attached ?? words[++at];
    if (written === undefined || (attached === undefined && known.has(/^--?(.+)/.exec(written)?.[1] ?? "")))
      throw new Error(`${dashed(name)} needs a value: ${flag.value}`);
    if (/^[“”‘’]./.test(written) && !SECRET_FLAGS.includes(name))
      throw new Error(`the value of --${name} is in curly quotes, which the shell does not know: use " or '`);
    const value = written.replace(/^"(.*)"$/s, "$1");
    if (name === "D") {
      const [, key, text] = /^([^=]+)=(.*)$/s.exec(value) ?? [];
      if (key === undefined) throw new Error("-D needs a value: KEY=VALUE");
      properties[key] = text!;
    } else {
      flags[name] ??= value;
    }
  }
  return new Arguments({ flags, properties });
}

export function dashed(name: string): string {
  return `${name.length > 2 ? "--" : "-"}${name}`;
}

function splitFlag(word: string, known: ReadonlyMap<string, unknown>): [string, string | undefined] {
  const [, name = "", value] = /^--?([^=]+)(?:=(.*))?$/s.exec(word) ?? [];
  if (known.has(name)) return [name, value];
  const [, letter, rest] = /^-(D|m(?=\d))(.+)$/s.exec(word) ?? [];
  return [letter ?? "", rest];
}

function strayWord({ name: tool }: Grammar, word: string, previous: string | undefined): Error {
  if (/^-(p|-password)(?!assword-)[^-]/i.test(word))
    return new Error("a password cannot be joined to its flag; use -P, --password-file or --password TEXT");
  if (word.startsWith("--") || (word.startsWith("-") && previous !== "password"))
    return new Error(`${tool} has no flag ${word.replace(/[=\s].*/s, "")}; see: millrace-sql help ${tool}`);
  if (/^[–—]/.test(word)) return new Error(`${word.replace(/=.*/s, "")} starts with a long dash: type --`);
  const where = previous ? ` after ${dashed(previous)}` : "";
  if (word.trim() === "") return new Error(`a blank stands alone${where}: does one follow a line's last \\?`);
  const shown = previous && SECRET_FLAGS.includes(previous) ? "word" : JSON.stringify(word);
  return new Error(`unexpected ${shown}${where}; put a value that has blanks in quotes`);
}
