import type { z } from "zod";
import type { FieldMeta } from "./field.ts";
import { matchName, referencesIn } from "./names.ts";
import type { Place, Problems } from "./problems.ts";
import type { Property } from "./properties.ts";
import { SECRET_NAME } from "./secrets.ts";
import type { Section, Wanted } from "./section.ts";
import { valueText } from "./value-text.ts";

/** The names that the keys of a nested component may refer to. */
export type KnownNames = Partial<Record<NonNullable<FieldMeta["names"]>, readonly string[]>>;

export interface ReaderParts {
  readonly section: Section;
  /** Where to report what concerns no one line. */
  readonly place: Place;
  readonly known: KnownNames | undefined;
  readonly problems: Problems;
  /** It adds the secrets that it comes across. */
  readonly secrets: Set<string>;
}

/** Reads one component's keys as text for its schema, and remembers where each stood. */
export class KeyReader {
  readonly #parts: ReaderParts;
  /** By their path in the schema's input. */
  readonly #properties = new Map<string, Property>();

  constructor(parts: ReaderParts) {
    this.#parts = parts;
  }

  placeOf(key: string): Place {
    return this.#properties.get(key) ?? this.#parts.place;
  }

  /** For a key that is read elsewhere. */
  note(key: string, property: Property): void {
    this.#properties.set(key, property);
  }

  /** Warns about a key, by the name that the file gives it. */
  advise(key: string, advice: string): void {
    const { section, problems } = this.#parts;
    const name = this.#properties.get(key)?.key ?? section.prefix + key.replace(".*.", ".");
    problems.warn(this.placeOf(key), `${name}: ${advice}`);
  }

  one(key: string, wanted: Wanted, meta: FieldMeta): string | undefined {
    const property = this.#parts.section.take(wanted);
    return property && this.#text(key, property, meta);
  }

  /** For a key that ends in `.*`. */
  all(key: string, meta: FieldMeta): Map<string, string> {
    const { section, known, problems } = this.#parts;
    const names = meta.keyNames && known?.[meta.keyNames];
    const texts = new Map<string, string>();
    for (const [written, property] of section.section(key.slice(0, -2)).takeAll()) {
      const name = names ? matchName(written, names, property, problems) : written;
      if (name !== undefined) texts.set(name, this.#text(`${key}.${name}`, property, meta));
      else
        problems.warn(
          property,
          `${property.key} is ignored: ${written} is not among the ${meta.keyNames}s (${names!.join(", ")})`,
        );
    }
    return texts;
  }

  report({ path, code, message }: z.core.$ZodIssue): void {
    const { section, place, problems, secrets } = this.#parts;
    const key = path.join(".");
    const property = this.#properties.get(key);
    if (property?.isWithheld) return;
    if (property) {
      problems.error(
        property,
        `${property.key}${secrets.has(property.value) ? "" : ` = ${property.written}`}: ${message}`,
      );
    } else if (code === "invalid_type") {
      section.reportMissing(key, place);
    } else {
      problems.error(place, `${(section.prefix + key.replace(".*", "")).replace(/\.$/, "")}: ${message}`);
    }
  }

  #text(path: string, property: Property, meta: FieldMeta): string {
    const { known, problems, secrets } = this.#parts;
    const syntax = meta.syntax ?? "text";
    this.#properties.set(path, property);
    if (meta.secret || (syntax === "text" && SECRET_NAME.test(property.key.split(".").at(-1)!)))
      secrets.add(property.value);
    const names = meta.names && known?.[meta.names];
    return names
      ? referencesIn(property, meta.names!, names, problems).join(" ")
      : valueText(property, syntax, problems);
  }
}
