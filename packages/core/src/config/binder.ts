import type { z } from "zod";
import type { Configured, ConfiguredKind, Definition, Kind } from "../plugin/define.ts";
import { metaOf, type FieldMeta, type Nesting } from "./field.ts";
import { KeyReader, type KnownNames } from "./key-reader.ts";
import { namesIn, reportUnlisted } from "./names.ts";
import type { Problems } from "./problems.ts";
import type { Property } from "./properties.ts";
import type { Section, Wanted } from "./section.ts";
import { didYouMean } from "./suggest.ts";
import { kindLabel, type TypeFinder } from "./type-finder.ts";
import { valueText } from "./value-text.ts";

/** The keys that the agent reads for any component of a kind. */
const COMMON_KEYS: Partial<Record<Kind, readonly string[]>> = {
  source: ["channels", "interceptors", "selector.type"],
  sink: ["channel"],
};

interface ComponentOptions {
  readonly defaultType?: string | undefined;
  readonly known?: KnownNames | undefined;
  /** Where the type is given, if not by the section's own `type` key. Null if it is not given. */
  readonly typeProperty?: Property | null;
}

/** Checks sections of a config against the schemas of the components that they name. */
export class Binder {
  /** The values that components have taken from the keys of others, in order. */
  readonly borrowed: string[] = [];
  readonly #types: TypeFinder;
  readonly #problems: Problems;
  readonly #secrets: Set<string>;
  readonly #claims = new Map<string, string>();
  readonly #fixedHeaders: [name: string, value: string][] = [];

  /** It adds the values that must never be shown to `secrets`. */
  constructor(types: TypeFinder, problems: Problems, secrets = new Set<string>()) {
    this.#types = types;
    this.#problems = problems;
    this.#secrets = secrets;
  }

  /** The component that a section's `type` names, configured from the rest of the section. */
  async component<K extends Kind>(
    kind: K,
    section: Section,
    { defaultType, known, typeProperty = section.take({ spellings: ["type"] }) }: ComponentOptions = {},
  ): Promise<ConfiguredKind<K> | undefined> {
    const type = typeProperty ? valueText(typeProperty, "word", this.#problems) : defaultType;
    const place = typeProperty ?? section.place;
    if (type === undefined) return section.reportMissing("type", place);
    const definition = await this.#types.find(kind, type, place);
    if (!definition) return undefined;

    const reader = new KeyReader({ section, place, known, problems: this.#problems, secrets: this.#secrets });
    const input: Record<string, unknown> = {};
    const brokenParts: string[] = [];
    // Worked out before any key is taken, since one key's spelling may matter only beside another.
    const fields = fieldsOf(definition).map(
      ([key, meta]) => [key, meta, wantedFor(key, meta, definition, section)] as const,
    );
    for (const [key, meta, wanted] of fields) {
      if (meta.nested && isLeftOut(definition.config.shape[key] as z.ZodType, wanted, section)) continue;
      if (meta.none && section.peek(key)?.trim().toLowerCase() === meta.none && section.take(wanted))
        continue;
      if (meta.nested) input[key] = await this.#nested(key, meta.nested, wanted, section, reader, known);
      else input[key] = key.endsWith(".*") ? reader.all(key, meta) : reader.one(key, wanted, meta);
      if (input[key] !== undefined) continue;
      delete input[key];
      if (meta.nested) brokenParts.push(key);
    }
    this.#reportUnknown(section, definition);

    const { data: config, error } = definition.config.safeParse(input);
    // What is wrong with a nested component has been said. Checks across keys would only trip over it.
    const isNews = ({ path: [key] }: z.core.$ZodIssue) =>
      brokenParts.length === 0 || (key !== undefined && !brokenParts.includes(String(key)));
    for (const issue of error?.issues.filter(isNews) ?? []) reader.report(issue);
    if (!config || brokenParts.length > 0) return undefined;

    this.#shareHeaders(definition, config);
    for (const [key, needed] of Object.entries(definition.needs?.(config) ?? {})) {
      if (needed) await this.#types.find(...needed, reader.placeOf(key));
    }
    this.#claim(definition.claims?.(config) ?? {}, section, reader);
    for (const [key, advice] of Object.entries(definition.advise?.(config) ?? {})) {
      if (advice) reader.advise(key, advice);
    }
    const configured: Configured<unknown, never> = {
      definition,
      config,
      create: (context) => definition.create(config, context),
    };
    return configured as ConfiguredKind<K>;
  }

  /** The components, by name, that a key of `section` lists. Undefined if any is wrong. */
  async list<K extends Kind>(
    kind: K,
    section: Section,
    wanted: Wanted,
    options: ComponentOptions = {},
  ): Promise<Map<string, ConfiguredKind<K>> | undefined> {
    const property = section.take(wanted);
    const below = section.section(wanted.spellings[0]!, { mistakes: wanted.mistakes, place: property });
    const names = namesIn(property, this.#problems);
    const components = new Map<string, ConfiguredKind<K>>();
    for (const name of names) {
      const component = await this.component(
        kind,
        below.section(name, { siblings: names, place: property }),
        options,
      );
      if (component) components.set(name, component);
    }
    reportUnlisted(below, names, this.#problems);
    return components.size === names.length ? components : undefined;
  }

  /** The value of one key that has a default, which also stands in if the value is wrong. */
  value<T>(section: Section, key: string, schema: z.ZodType<T, string | undefined>): T {
    const reader = new KeyReader({
      section,
      place: section.place,
      known: undefined,
      problems: this.#problems,
      secrets: this.#secrets,
    });
    const result = schema.safeParse(reader.one("", { spellings: [key] }, metaOf(schema)));
    for (const issue of result.error?.issues ?? []) reader.report(issue);
    return result.success ? result.data : schema.parse(undefined);
  }

  #nested(
    key: string,
    { kind, style, defaultType }: Nesting,
    wanted: Wanted,
    section: Section,
    reader: KeyReader,
    known: KnownNames | undefined,
  ): Promise<unknown> {
    if (style === "list") return this.list(kind, section, wanted, { defaultType, known });
    const property = style === "inline" ? (section.take(wanted) ?? null) : undefined;
    if (property) reader.note(key, property);
    const below = section.section(wanted.spellings[0]!, {
      mistakes: wanted.mistakes,
      place: property ?? undefined,
    });
    return this.component(kind, below, { defaultType, known, typeProperty: property });
  }

  #reportUnknown(section: Section, { kind, type, config }: Definition): void {
    for (const { name, property } of section.remaining) {
      const keys = Object.keys(config.shape).map((key) => key.replace("*", () => name.split(".").at(-1)!));
      const misplaced = Object.keys(config.shape).find((key) => isMistakenFor(name, key));
      const advice = misplaced
        ? `; did you mean ${misplaced}?`
        : didYouMean(name, [...keys, ...(COMMON_KEYS[kind] ?? [])]);
      this.#problems.warn(
        property,
        `${property.key} is not a key of the ${type} ${kindLabel(kind)}, and is ignored${advice}`,
      );
    }
  }

  /** Sources and their interceptors are bound before sinks. */
  #shareHeaders(definition: Definition, config: Record<string, unknown>): void {
    this.#fixedHeaders.push(...Object.entries(definition.fixedHeaders?.(config) ?? {}));
    for (const [key, { alsoFromHeader }] of fieldsOf(definition)) {
      const values = this.#fixedHeaders.filter(([name]) => name === alsoFromHeader).map(([, value]) => value);
      if (values.length > 0) config[key] = [...(config[key] as string[]), ...values];
      this.borrowed.push(...values);
    }
  }

  #claim(
    claims: ReturnType<NonNullable<Definition["claims"]>>,
    { prefix }: Section,
    reader: KeyReader,
  ): void {
    const own = Object.entries(claims).flatMap(([key, paths = []]) =>
      [paths].flat().map((path) => ({ key, path })),
    );
    for (const { key, path } of own) {
      const other = this.#claims.get(path);
      if (other)
        this.#problems.error(
          reader.placeOf(key),
          `${prefix}${key} and ${other} are both ${path}; give each its own`,
        );
    }
    for (const { key, path } of own) this.#claims.set(path, prefix + key);
  }
}

/** Plain keys go first, then longer prefixes, so that `a.b` is not taken for a member of `a.*`. */
function fieldsOf({ config }: Definition): [string, FieldMeta][] {
  const fields = Object.entries(config.shape as Record<string, z.ZodType>).map(
    ([key, schema]): [string, FieldMeta] => [key, metaOf(schema)],
  );
  const rankOf = ([key, meta]: [string, FieldMeta]) =>
    key.endsWith(".*") || meta.nested ? key.length : Number.MAX_SAFE_INTEGER;
  return fields.sort((a, b) => rankOf(b) - rankOf(a));
}

/** An optional nested component, whose type is not given. */
function isLeftOut(schema: z.ZodType, { spellings, mistakes = [] }: Wanted, section: Section): boolean {
  const isUnset = (key: string) => !section.peek(key) && !section.peek(`${key}.type`);
  return schema.def.type === "optional" && [...spellings, ...mistakes].every(isUnset);
}

/** Whether `name` is `key` with a prefix too many or too few, or is what other components call it. */
function isMistakenFor(name: string, key: string): boolean {
  const isAddress = (each: string) => ["bind", "host", "hostname"].includes(each);
  return key.endsWith(`.${name}`) || name.endsWith(`.${key}`) || (isAddress(name) && isAddress(key));
}

function wantedFor(key: string, meta: FieldMeta, { config }: Definition, section: Section): Wanted {
  const { aliases = [] } = meta;
  const exact = typeof meta.exact === "function" ? meta.exact((other) => section.peek(other)) : meta.exact;
  // People leave out the `sink.` or `hdfs.` that some of Flume's keys start with.
  const bare = /^(?:sink|hdfs)\.(.+)/.exec(key)?.[1];
  return { spellings: [key, ...aliases], mistakes: bare && !(bare in config.shape) ? [bare] : [], exact };
}
