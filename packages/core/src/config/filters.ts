import type { ConfigFilter } from "../plugin/config-filter.ts";
import { describeError } from "../plugin/errors.ts";
import type { Problems } from "./problems.ts";
import type { Property } from "./properties.ts";
import { didYouMean } from "./suggest.ts";

/** `${name['KEY']}`, with either kind of quote or none. */
const REFERENCE = /\$\{([^\s${}[\]]+)\[(['"]?)([\w-]+)\2\]\}/g;

/**
 * Replaces a property's references to config filters with what they answer, and adds that to `secrets`. Where a
 * filter is undefined it is not to be asked, and the property is marked as withheld.
 */
export async function applyFilters(
  property: Property,
  filters: ReadonlyMap<string, ConfigFilter | undefined>,
  secrets: Set<string>,
  problems: Problems,
): Promise<Property> {
  const answers = new Map<string, string>();
  let isWithheld = false;
  warnOfNearReferences(property, [...filters.keys()], problems);
  for (const [reference, name = "", , key = ""] of property.value.matchAll(REFERENCE)) {
    // Any other name may be meant for a shell, as `${array[0]}` is.
    if (!filters.has(name) || answers.has(reference)) continue;
    const answer = await Promise.resolve()
      .then(() => filters.get(name)?.lookUp(key))
      .then(
        (text) =>
          text ||
          (filters.get(name) &&
            problems.error(property, `${property.key}: the config filter ${name} has no value for ${key}`)),
        (error: unknown) =>
          problems.error(
            property,
            `${property.key}: the config filter ${name} failed on ${key}: ${describeError(error)}`,
          ),
      );
    if (answer) secrets.add(answers.set(reference, answer).get(reference)!);
    else isWithheld = true;
  }
  const value = property.value.replace(REFERENCE, (reference) => answers.get(reference) ?? reference);
  return { ...property, value, isWithheld };
}

/** A slip in a reference would otherwise become the password itself. */
function warnOfNearReferences(property: Property, names: readonly string[], problems: Problems): void {
  for (const [reference, name = ""] of property.written.matchAll(
    /(?<!\$)\$\{([^\s${}[\]]+)\[['"][^${}]*\]\}/g,
  )) {
    if (names.includes(name) && reference.search(REFERENCE) === 0) continue;
    const cause = names.includes(name)
      ? "a config filter's key has only letters, digits, _ and -, in matching quotes"
      : `no config filter is called ${name}${didYouMean(name, names)}`;
    problems.warn(property, `${reference} in ${property.key} stays as written: ${cause}`);
  }
}
