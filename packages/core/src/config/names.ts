// The names by which the parts of a config refer to one another.

import { splitNames } from "./field.ts";
import type { Problems } from "./problems.ts";
import type { Property } from "./properties.ts";
import type { Section } from "./section.ts";
import { didYouMean } from "./suggest.ts";
import { valueText } from "./value-text.ts";

export function namesIn(property: Property | undefined, problems: Problems): string[] {
  return property ? splitNames(valueText(property, "word", problems)) : [];
}

/** Finds a name in a list, in any letter case. */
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

/** The members of `known` that a property names. Any other name is an error. */
export function referencesIn(
  property: Property,
  what: string,
  known: readonly string[],
  problems: Problems,
): string[] {
  const names = namesIn(property, problems);
  if (names.length === 0) problems.error(property, `${property.key} names nothing`);
  const found = names.flatMap((name) => {
    const advice = didYouMean(name, known) || "; add it there, or remove it here";
    const message = `${property.key} names ${name}, which is not among the ${what}s (${known.join(", ") || "none"})${advice}`;
    return matchName(name, known, property, problems) ?? problems.error(property, message) ?? [];
  });
  return [...new Set(found)];
}

/** Warns once for each component that has keys in `section` and is missing from its list. */
export function reportUnlisted(section: Section, listed: readonly string[], problems: Problems): void {
  const reported = new Set<string>();
  for (const { name, property } of section.remaining) {
    const component = name.split(".")[0]!;
    if (reported.has(component)) continue;
    reported.add(component);
    const list = section.prefix.slice(0, -1);
    // With a type of its own, k2 is another component than k1, and no slip for it.
    const isWhole = section.peek(`${component}.type`) !== undefined;
    const meant = listed.filter((other) => !isWhole || withoutDigits(other) !== withoutDigits(component));
    const advice = didYouMean(component, meant) || "; list it, or remove them";
    problems.warn(property, `${list} does not list ${component}, so its keys are ignored${advice}`);
  }
}

function withoutDigits(name: string): string {
  return name.replace(/\d/g, "");
}
