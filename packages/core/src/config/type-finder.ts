import type { Definition, Kind } from "../plugin/define.ts";
import { describeError } from "../plugin/errors.ts";
import type { Registry } from "../plugin/registry.ts";
import type { Place, Problems } from "./problems.ts";
import { didYouMean } from "./suggest.ts";

const JAVA_CLASS = /^(?:[a-z_]\w*\.)+[A-Z][\w$.]*$/;

/** An agent's `types.CLASS = TYPE` lines. */
export interface TypeMappings {
  /** Such as `a1.types.`. */
  readonly prefix: string;
  readonly types: ReadonlyMap<string, string>;
}

export function kindLabel(kind: Kind): string {
  return kind.replaceAll("_", " ");
}

/** Finds the component that a config names, or reports what to do about it. */
export class TypeFinder {
  readonly #registry: Registry;
  readonly #problems: Problems;
  readonly #mappings: TypeMappings | undefined;

  constructor(registry: Registry, problems: Problems, mappings?: TypeMappings) {
    this.#registry = registry;
    this.#problems = problems;
    this.#mappings = mappings;
  }

  async find(kind: Kind, written: string, place: Place): Promise<Definition | undefined> {
    const mapped = [...(this.#mappings?.types ?? [])].find(
      ([name]) => name.toLowerCase() === written.toLowerCase(),
    );
    const type = mapped?.[1] ?? written;
    try {
      const definition = await this.#registry.find(kind, type, place.file);
      if (definition) return definition;
    } catch (error) {
      return this.#problems.error(place, describeError(error));
    }
    const subject = mapped ? `"${type}", to which ${written} is mapped,` : `"${type}"`;
    return this.#problems.error(
      place,
      `no ${kindLabel(kind)} type ${subject} is installed${await this.#advice(kind, type)}`,
    );
  }

  async #advice(kind: Kind, type: string): Promise<string> {
    const known = this.#registry.adviceFor(kind, type);
    if (known) return `; ${known}`;
    const names = await this.#registry.typeNames(kind);
    const isClass = JAVA_CLASS.test(type);
    // Class names are long and alike, so only the simple name says whether one is a slip for another.
    const slip = didYouMean(
      type,
      isClass ? names.filter((name) => didYouMean(simpleName(type), [simpleName(name)])) : names,
    );
    if (slip) return slip;
    if (!isClass || !this.#mappings) return "; install the plugin that provides it";
    const example = kind === "interceptor" ? ", such as json or script" : "";
    return `; Millrace cannot run a Java class. Name a type that does its job${example}, here or with the line ${this.#mappings.prefix}${type} = TYPE. \`millrace plugins list\` shows those that there are`;
  }
}

function simpleName(className: string): string {
  return className.slice(className.lastIndexOf(".") + 1).replace(/\$Builder$/, "");
}
