import type { z } from "zod";
import type { Configured, ConfiguredKind, Definition, Kind } from "../plugin/define.ts";
import { describeError } from "../plugin/errors.ts";
import type { Registry } from "../plugin/registry.ts";
import { metaOf, splitNames, type FieldMeta, type Nesting } from "./field.ts";
import type { Place, Problems } from "./problems.ts";
import type { Property } from "./properties.ts";
import type { Section } from "./section.ts";
import { didYouMean } from "./suggest.ts";
import { valueText } from "./value-text.ts";

const SECRET_KEY = /password|passwd|secret|token|credential/i;

/** The names that the keys of a nested component may refer to. */
export type KnownNames = Partial<Record<NonNullable<FieldMeta["names"]>, readonly string[]>>;

/** Checks sections of a config against the schemas of the components that they name. */
export class Binder {
  /** Values that must never be shown. */
  readonly secrets = new Set<string>();
  readonly #registry: Registry;
  readonly #problems: Problems;
  readonly #claims = new Map<string, string>();

  constructor(registry: Registry, problems: Problems) {
    this.#registry = registry;
    this.#problems = problems;
  }

  /** The component that a section's `type` names, configured from the rest of the section. */
  async component<K extends Kind>(
    kind: K,
    section: Section,
    { defaultType, known, typeProperty = section.take({ spellings: ["type"] }) }: ComponentOptions = {},
  ): Promise<ConfiguredKind<K> | undefined> {
    const type = typeProperty ? valueText(typeProperty, "word", this.#problems) : defaultType;
    const place = typeProperty ?? section.place;
    if (type === undefined) return this.#missing(section, "type", place);
    const definition = await this.#find(kind, type, place);
    if (!definition) return undefined;

    const places = new Map<string, Property>();
    const input: Record<string, unknown> = {};
    let isWhole = true;
    // Longer keys go first, so that `a.b` is not taken for a member of `a.*` or of a component nested at `a`.
    const fields = Object.entries(definition.config.shape as Record<string, z.ZodType>);
    const depthOf = ([key, schema]: (typeof fields)[number]) =>
      key.endsWith(".*") || metaOf(schema).nested ? key.length : Infinity;
    for (const [key, schema] of fields.toSorted((a, b) => depthOf(b) - depthOf(a) || 0)) {
      const meta = metaOf(schema);
      const wanted = wantedFor(key, meta, definition);
      const read = (property: Property, path: string) => {
        places.set(path, property);
        return this.#text(property, meta, known);
      };
      if (meta.nested) {
        input[key] = await this.nested(meta.nested, section, { ...wanted, known });
        isWhole &&= input[key] !== undefined;
      } else if (key.endsWith(".*")) {
        const members = section.section(key.slice(0, -2)).takeAll();
        input[key] = new Map(
          Array.from(members, ([name, property]) => [name, read(property, `${key}.${name}`)]),
        );
      } else {
        const property = section.take(wanted);
        if (property) input[key] = read(property, key);
      }
    }

    const result = definition.config.safeParse(input);
    for (const issue of isWhole || result.success
      ? (result.error?.issues ?? [])
      : result.error.issues.filter((found) => isPlain(found, fields))) {
      this.#reportIssue(issue, section, places, place);
    }
    this.#reportUnknown(
      section,
      definition,
      fields.map(([key]) => key),
    );
    if (!result.success || !isWhole) return undefined;
    const config = result.data;
    this.#claim(definition.claims?.(config) ?? {}, section, places, place);
    for (const [key, advice] of Object.entries(definition.advise?.(config) ?? {})) {
      if (advice) this.#problems.warn(places.get(key) ?? place, `${section.prefix}${key}: ${advice}`);
    }
    const configured: Configured<unknown, never> = {
      definition,
      config,
      create: (context) => definition.create(config, context),
    };
    return configured as ConfiguredKind<K>;
  }

  /** The component, or for a list the components by name, that a key of `section` holds. */
  async nested(
    { kind, style, defaultType }: Nesting,
    section: Section,
    { known, ...wanted }: ReturnType<typeof wantedFor> & { known?: KnownNames | undefined },
  ): Promise<unknown> {
    const property = style === "typed" ? undefined : section.take(wanted);
    const below = section.section(wanted.spellings[0]!, { mistakes: wanted.mistakes, place: property });
    if (style === "typed") return this.component(kind, below, { defaultType, known });
    if (style === "inline")
      return this.component(kind, below, { defaultType, known, typeProperty: property ?? null });

    const names = property ? splitNames(valueText(property, "word", this.#problems)) : [];
    const components = new Map<string, unknown>();
    for (const name of names) {
      const own = below.section(name, { siblings: names, place: property });
      components.set(name, await this.component(kind, own, { defaultType, known }));
    }
    reportUnlisted(below, this.#problems);
    return [...components.values()].includes(undefined) ? undefined : components;
  }

  /** The value of one key that has a default, which also stands in if the value is wrong. */
  value<T>(section: Section, key: string, schema: z.ZodType<T, string | undefined>): T {
    const property = section.take({ spellings: [key] });
    const result = schema.safeParse(property && this.#text(property, metaOf(schema), undefined));
    if (result.success) return result.data;
    this.#reportIssue(result.error.issues[0]!, section, new Map([["", property!]]), section.place);
    return schema.parse(undefined);
  }

  async #find(kind: Kind, type: string, place: Place): Promise<Definition | undefined> {
    try {
      const definition = await this.#registry.find(kind, type);
      if (definition) return definition;
    } catch (error) {
      return this.#problems.error(place, describeError(error));
    }
    const advice =
      didYouMean(type, await this.#registry.typeNames(kind)) || "; install the plugin that provides it";
    return this.#problems.error(
      place,
      `no ${kind.replaceAll("_", " ")} type "${type}" is installed${advice}`,
    );
  }

  #text(property: Property, meta: FieldMeta, known: KnownNames | undefined): string {
    const text = valueText(property, meta.syntax ?? "text", this.#problems);
    if (meta.secret || (SECRET_KEY.test(property.key.split(".").at(-1)!) && meta.syntax === "text"))
      this.secrets.add(text);
    const names = meta.names && known?.[meta.names];
    if (!names) return text;
    return splitNames(text)
      .map((name) => {
        const message = `${property.key} names ${name}, which is not among the ${meta.names}s ${names.join(", ")}`;
        return matchName(name, names, property, this.#problems) ?? this.#problems.error(property, message);
      })
      .join(" ");
  }

  #reportIssue(issue: z.core.$ZodIssue, section: Section, places: Map<string, Property>, place: Place): void {
    const path = issue.path.join(".");
    const property = places.get(path);
    if (property) {
      const shown = this.secrets.has(property.value) ? "" : ` = ${property.written}`;
      this.#problems.error(property, `${property.key}${shown}: ${issue.message}`);
    } else if (issue.code === "invalid_type") {
      this.#missing(section, path, place);
    } else {
      this.#problems.error(
        place,
        `${(section.prefix + path.replace(".*", "")).replace(/\.$/, "")}: ${issue.message}`,
      );
    }
  }

  #missing(section: Section, key: string, place: Place): undefined {
    return this.#problems.error(place, `${section.prefix}${key} is required; add it`);
  }

  #reportUnknown(section: Section, { kind, type }: Definition, keys: readonly string[]): void {
    const common =
      kind === "source" ? ["channels", "interceptors", "selector.type"] : kind === "sink" ? ["channel"] : [];
    for (const { name, property } of section.remaining) {
      const advice = didYouMean(name, [
        ...keys.map((key) => key.replace("*", name.split(".").at(-1)!)),
        ...common,
      ]);
      this.#problems.warn(
        property,
        `${property.key} is not a key of the ${type} ${kind.replaceAll("_", " ")}, and is ignored${advice}`,
      );
    }
  }

  #claim(
    claims: ReturnType<NonNullable<Definition["claims"]>>,
    section: Section,
    places: Map<string, Property>,
    place: Place,
  ): void {
    const own = Object.entries(claims).flatMap(([key, paths = []]) =>
      [paths].flat().map((path) => ({ key, path })),
    );
    for (const { key, path } of own) {
      const other = this.#claims.get(path);
      if (other === undefined) continue;
      this.#problems.error(
        places.get(key) ?? place,
        `${section.prefix}${key} and ${other} are both ${path}; give each its own`,
      );
    }
    for (const { key, path } of own) this.#claims.set(path, section.prefix + key);
  }
}

interface ComponentOptions {
  readonly defaultType?: string | undefined;
  readonly known?: KnownNames | undefined;
  /** Where the type is given, if not by the section's own `type` key. Null if it is not given. */
  readonly typeProperty?: Property | null;
}

/** Finds a component's name in a list, in any letter case. */
export function matchName(
  name: string,
  names: readonly string[],
  place: Property,
  problems: Problems,
): string | undefined {
  if (names.includes(name)) return name;
  const match = names.find((candidate) => candidate.toLowerCase() === name.toLowerCase());
  if (match !== undefined)
    problems.warn(place, `${name} in ${place.key} is read as ${match}; Flume would not find it`);
  return match;
}

/** Warns once for each component that has keys in `section` and is missing from its list. */
export function reportUnlisted(section: Section, problems: Problems, listed: readonly string[] = []): void {
  const reported = new Set<string>();
  for (const { name, property } of section.remaining) {
    const component = name.split(".")[0]!;
    if (reported.has(component)) continue;
    reported.add(component);
    const list = section.prefix.slice(0, -1);
    problems.warn(
      property,
      `${list} does not list ${component}, so its keys are ignored${didYouMean(component, listed)}`,
    );
  }
}

function wantedFor(key: string, { aliases = [], exact }: FieldMeta, { config }: Pick<Definition, "config">) {
  // People leave out the `sink.` or `hdfs.` that some of Flume's keys start with.
  const bare = /^(?:sink|hdfs)\.(.+)/.exec(key)?.[1];
  return { spellings: [key, ...aliases], mistakes: bare && !(bare in config.shape) ? [bare] : [], exact };
}

/** Whether an issue is about something other than a nested component, whose faults are already reported. */
function isPlain({ path }: z.core.$ZodIssue, fields: [string, z.ZodType][]): boolean {
  return fields.some(([key, schema]) => key === path[0] && !metaOf(schema).nested);
}
