import type { Place, Problems } from "./problems.ts";
import type { Property } from "./properties.ts";

/** A property as seen from a section. */
export interface Setting {
  /** What is left of its key below the section. */
  readonly name: string;
  readonly property: Property;
  /** The way down to here was spelled in a way that Flume would not follow. */
  readonly isLoose: boolean;
}

export interface Wanted {
  /** The proper spelling, and then older ones that Flume also reads. */
  readonly spellings: readonly string[];
  /** Other spellings that people mean it by, and that Flume ignores. */
  readonly mistakes?: readonly string[];
  /** A loose spelling is an error rather than a warning. */
  readonly exact?: boolean | undefined;
}

/**
 * The properties under one prefix, such as `a1.sinks.k1.`. Each is handed out once, so those that remain
 * are the ones that nobody knows. Keys are found in any letter case, and one that Flume would miss is reported.
 */
export class Section {
  readonly prefix: string;
  /** Where to report something that is missing from it. */
  readonly place: Place;
  readonly #problems: Problems;
  #settings: Setting[];

  constructor(prefix: string, settings: readonly Setting[], place: Place, problems: Problems) {
    this.prefix = prefix;
    this.place = settings[0]?.property ?? place;
    this.#settings = [...settings];
    this.#problems = problems;
  }

  static of(properties: readonly Property[], place: Place, problems: Problems): Section {
    const settings = properties.map((property) => ({ name: property.key, property, isLoose: false }));
    return new Section("", settings, place, problems);
  }

  /** What has not been taken. */
  get remaining(): readonly Setting[] {
    return this.#settings;
  }

  /** A key's value as written, less any comment, for showing. It is not taken. */
  peek(key: string): string | undefined {
    const setting = this.#settings.findLast(({ name }) => name.toLowerCase() === key.toLowerCase());
    return setting?.property.written.replace(/\s*#.*/s, "");
  }

  reportMissing(key: string, place = this.place): undefined {
    return this.#problems.error(place, `${this.prefix}${key} is required; add it`);
  }

  /** Changes what is left, for a step that must see some keys before it can work out the others. */
  async rewrite(change: (property: Property) => Promise<Property>): Promise<void> {
    const settings: Setting[] = [];
    for (const setting of this.#settings)
      settings.push({ ...setting, property: await change(setting.property) });
    this.#settings = settings;
  }

  /** Takes the property that sets a key. */
  take({ spellings, mistakes = [], exact }: Wanted): Property | undefined {
    const lowered = [...spellings, ...mistakes].map((spelling) => spelling.toLowerCase());
    const matches = this.#extract(({ name }) => lowered.includes(name.toLowerCase()));
    const isProper = (setting: Setting) => !setting.isLoose && spellings.includes(setting.name);
    const rank = (setting: Setting) =>
      isProper(setting) ? spellings.indexOf(setting.name) : spellings.length;
    const [chosen, ...others] = matches.toReversed().sort((a, b) => rank(a) - rank(b));
    if (!chosen) return undefined;

    const { property } = chosen;
    for (const other of others) {
      this.#problems.warn(
        other.property,
        `${other.property.key} has no effect, since ${property.key} is also set`,
      );
    }
    if (isProper(chosen)) return property;
    const proper = this.prefix + spellings[0]!;
    if (exact) {
      this.#problems.error(
        property,
        `${property.key} is ambiguous: Flume ignores it and uses the default, but it looks like ${proper}. Spell it that way to use this value, or remove the line to keep what Flume did`,
      );
    } else {
      this.#problems.warn(property, `${property.key} is read as ${proper}; Flume would ignore it`);
    }
    return property;
  }

  /**
   * Takes all that lies below `name`. What is spelled exactly as one of `siblings` is left for that one.
   * `mistakes` are as for `take`.
   */
  section(name: string, { siblings = [], mistakes = [], place = this.place }: SectionOptions = {}): Section {
    const prefixes = [name, ...mistakes].map((spelling) => `${spelling}.`.toLowerCase());
    const prefixOf = (setting: Setting) =>
      prefixes.find((prefix) => setting.name.toLowerCase().startsWith(prefix));
    const isExactlyUnder = (setting: Setting, parent: string) => setting.name.startsWith(`${parent}.`);
    const settings = this.#extract(
      (setting) =>
        isExactlyUnder(setting, name) ||
        (prefixOf(setting) !== undefined && !siblings.some((sibling) => isExactlyUnder(setting, sibling))),
    ).map((setting) => ({
      name: setting.name.slice(prefixOf(setting)!.length),
      property: setting.property,
      isLoose: setting.isLoose || !isExactlyUnder(setting, name),
    }));
    return new Section(`${this.prefix}${name}.`, settings, place, this.#problems);
  }

  /** Takes everything that is left, each by its own name. */
  takeAll(): Map<string, Property> {
    const all = new Map<string, Property>();
    for (const { name, property, isLoose } of this.#extract(() => true)) {
      if (isLoose)
        this.#problems.warn(
          property,
          `${property.key} is read as ${this.prefix}${name}; Flume would ignore it`,
        );
      if (!isLoose || !all.has(name)) all.set(name, property);
    }
    return all;
  }

  #extract(isWanted: (setting: Setting) => boolean): Setting[] {
    const taken: Setting[] = [];
    this.#settings = this.#settings.filter((setting) => !isWanted(setting) || !taken.push(setting));
    return taken;
  }
}

interface SectionOptions {
  readonly siblings?: readonly string[];
  readonly mistakes?: readonly string[] | undefined;
  readonly place?: Place | undefined;
}
