import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { z } from "zod";
import { JavaRegex } from "../java/regex/index.ts";
import type { ConfiguredKind, Kind } from "../plugin/define.ts";
import { describeError } from "../plugin/errors.ts";

/** What a key's schema says of itself through `.meta()`, beyond its type, default and description. */
export interface FieldMeta {
  /** Older spellings of the key, which are read without a warning. */
  readonly aliases?: readonly string[];
  /** The value never appears in a log or a message. */
  readonly secret?: boolean;
  /**
   * The key names a state path, a consumer group or an output format. Flume ignores a key in the wrong
   * letter case; for these, honouring one would do harm, so it is an error. A function decides by the
   * component's other keys, as they are written.
   */
  readonly exact?: boolean | ((peek: (key: string) => string | undefined) => boolean);
  /** How the value is read. A `# comment` after a `word` is dropped. */
  readonly syntax?: "word" | "text" | "path" | "regex";
  /** The type's name in the reference docs. */
  readonly shape?: string;
  /** The value lists the channels or sinks of the component that this one is nested in. */
  readonly names?: "channel" | "sink";
  /** For a key that ends in `.*`: the rest of each key is one of the host component's channels or sinks. */
  readonly keyNames?: "channel" | "sink";
  /** The key chooses other components, and the keys below it are theirs. */
  readonly nested?: Nesting;
  /** For an optional nested component: the word, in lower case, that chooses none. */
  readonly none?: string;
  /** For a sink's list of texts: each value that the agent's own config gives this header is added to it. */
  readonly alsoFromHeader?: string;
}

export interface Nesting {
  readonly kind: Kind;
  readonly defaultType?: string | undefined;
  /** - `inline`: `key = TYPE`. - `typed`: `key.type = TYPE`. - `list`: `key = a b`, and `key.a.type = TYPE`. */
  readonly style: "inline" | "typed" | "list";
}

/** Collects the `meta` of a schema and of those it wraps, as `.default()` and `.transform()` do. */
export function metaOf(schema: z.ZodType): FieldMeta & { description?: string } {
  const { innerType, in: input } = schema.def as { innerType?: z.ZodType; in?: z.ZodType };
  const inner = innerType ?? input;
  return { ...(inner && metaOf(inner)), ...schema.meta() };
}

/** A key whose text goes through `parse`. What that throws is reported with the key's file and line. */
function parsed<T>(meta: FieldMeta, parse: (text: string) => T) {
  return z
    .string()
    .transform((text, context) => {
      try {
        return parse(text);
      } catch (error) {
        context.issues.push({ code: "custom", message: describeError(error), input: text });
        return z.NEVER;
      }
    })
    .meta({ ...meta });
}

function integer({ min = -Infinity, max = Infinity }: { min?: number; max?: number } = {}) {
  return parsed({ syntax: "word", shape: "integer" }, (text) => {
    if (!/^[+-]?\d+$/.test(text)) throw new Error("must be a whole number in plain digits, with no unit");
    const value = Number(text);
    if (value < min) throw new Error(`must be at least ${min}`);
    if (value > max) throw new Error(`must be at most ${max}`);
    return value;
  });
}

function choice<const Value extends string>(...values: Value[]) {
  return parsed({ syntax: "word", shape: values.join(", ") }, (text) => {
    const value = values.find((candidate) => candidate.toLowerCase() === text.toLowerCase());
    if (value === undefined) throw new Error(`must be one of ${values.join(", ")}`);
    return value;
  });
}

/** An absolute path. `~` at the start is the user's home. */
export function expandPath(text: string): string {
  return resolve(/^~(\/|$)/.test(text) ? join(homedir(), text.slice(1)) : text);
}

export function compileRegex(
  pattern: string,
  options?: ConstructorParameters<typeof JavaRegex>[1],
): JavaRegex {
  try {
    return new JavaRegex(pattern, options);
  } catch (error) {
    const hint = pattern.startsWith("*")
      ? `; this is a regex, not a glob, so write ${regexOfGlob(pattern)}`
      : "";
    throw new Error(`${describeError(error)}${hint}`);
  }
}

/** It adds no backslash, which a config file would drop. */
function regexOfGlob(glob: string): string {
  return glob.replace(/\\?\.|[*?]/g, (part) => (part === "*" ? ".*" : part === "?" ? "." : "[.]"));
}

export function splitNames(text: string): string[] {
  return [...new Set(text.split(/[\s,]+/).filter(Boolean))];
}

/** The building blocks of a component's `config` schema. Each reads the text of one key. */
export const field = {
  parsed,
  integer,
  /** Any of these words, in any letter case. */
  choice,
  text: () => z.string().meta({ syntax: "text", shape: "text" } satisfies FieldMeta),
  /** Text with no blanks in it, such as a host name. */
  word: () => z.string().meta({ syntax: "word", shape: "text" } satisfies FieldMeta),
  port: () => integer({ min: 0, max: 65_535 }),
  path: () => parsed({ syntax: "path", shape: "path" }, expandPath),
  regex: () => parsed({ syntax: "regex", shape: "Java regex" }, (text) => compileRegex(text)),

  /** Flume reads any word but `true` as false, so `yes` would mean its opposite. */
  boolean: () =>
    parsed({ syntax: "word", shape: "true, false" }, (text) => {
      if (!/^(true|false|no|off|0)$/i.test(text))
        throw new Error("must be true or false; Flume reads this as false");
      return text.toLowerCase() === "true";
    }),

  /** Names separated by blanks or commas. With `of`, they must be among the host component's own. */
  names: (of?: FieldMeta["names"]) => parsed({ syntax: "word", shape: "names", names: of }, splitNames),

  /** For a key that ends in `.*`: the values of all keys under it, by the rest of their names. */
  map: <Value extends z.ZodType<unknown, string>>(value: Value) =>
    z.map(z.string(), value).meta({ ...metaOf(value) }),

  /** A key of Flume's that is accepted and has no effect here. */
  ignored: (reason: string) =>
    z
      .unknown()
      .optional()
      .meta({ syntax: "word", shape: "ignored" } satisfies FieldMeta)
      .describe(reason),

  /** A key of Flume's that must not be passed over in silence. It may end in `.*`. */
  refused: (reason: string) =>
    z
      .unknown()
      .check((context) => {
        const keys =
          context.value instanceof Map ? [...context.value.keys()].map((key) => [key as string]) : [[]];
        for (const path of keys)
          context.issues.push({ code: "custom", message: reason, input: undefined, path });
      })
      .optional()
      .meta({ syntax: "word", shape: "refused", secret: true } satisfies FieldMeta)
      .describe(reason),

  /** A nested component: this key gives its type, and the keys below this one are its own. It may be `.optional()`. */
  component: <K extends Kind>(kind: K, defaultType?: string, style: "inline" | "typed" = "inline") =>
    z
      .custom<ConfiguredKind<K>>()
      .meta({ shape: `${kind} type`, nested: { kind, defaultType, style } } satisfies FieldMeta),

  /** Nested components: this key lists names, and the keys below each name, `type` among them, are its own. */
  components: <K extends Kind>(kind: K, defaultType?: string) =>
    z
      .custom<ReadonlyMap<string, ConfiguredKind<K>>>()
      .meta({ shape: "names", nested: { kind, defaultType, style: "list" } } satisfies FieldMeta),
};

/** Flume's keys for a pollable source's back-off. Spread them into its schema. */
export function backoffFields() {
  return {
    backoffSleepIncrement: integer({ min: 1 })
      .default(1000)
      .describe("Milliseconds added to the sleep after each empty poll."),
    maxBackoffSleep: integer({ min: 1 }).default(5000).describe("The longest such sleep, in milliseconds."),
  };
}

/** The `backoff` of a source whose schema has `backoffFields`. */
export function backoffOf(config: { backoffSleepIncrement: number; maxBackoffSleep: number }) {
  return { stepMs: config.backoffSleepIncrement, maxMs: config.maxBackoffSleep };
}
