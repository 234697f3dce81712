import type { Parsed } from "./parse.ts";

/** Splits the argument of `Matcher.replaceAll` into literal text and group numbers. */
export function parseReplacement(
  replacement: string,
  { groupCount, groupNames }: Parsed,
): (string | number)[] {
  const parts: (string | number)[] = [];
  for (const match of replacement.matchAll(/\\(.)|([^\\$]+)|\$(\d+)|\$\{([A-Za-z\d]+)\}|./gs)) {
    const [token, escaped, text, digits, name] = match;
    const error = (problem: string) =>
      new SyntaxError(`${problem}, at character ${match.index + 1} of the replacement ${replacement}`);
    const literal = escaped ?? text;
    if (literal !== undefined) {
      parts.push(literal);
    } else if (digits !== undefined) {
      // Digits belong to the number for as long as the pattern has such a group.
      let length = 1;
      while (length < digits.length && Number(digits.slice(0, length + 1)) <= groupCount) length++;
      const group = Number(digits.slice(0, length));
      if (group > groupCount) throw error(`The pattern has no group ${group}`);
      parts.push(group, digits.slice(length));
    } else if (name !== undefined) {
      const group = groupNames.get(name);
      if (group === undefined) throw error(`The pattern has no group named ${name}`);
      parts.push(group);
    } else if (token === "$") {
      throw error("$ needs a group's number or {name} (write $0 for the match, \\$ for a dollar sign)");
    } else {
      throw error("A backslash has nothing to escape");
    }
  }
  return parts;
}
