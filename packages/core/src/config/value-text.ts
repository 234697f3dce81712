import type { FieldMeta } from "./field.ts";
import type { Problems } from "./problems.ts";
import type { Property } from "./properties.ts";

/** After a backslash, these mean in a regex what they mean without it, or are escapes of the file format. */
const HARMLESS_ESCAPES = `\\tnrfu =:#!-/"'_,;<>@%&~\``;

/** The text that a key's schema is given. Reports where the file may not say what its author meant. */
export function valueText(property: Property, syntax: FieldMeta["syntax"], problems: Problems): string {
  const { key, value, written } = property;
  if (property.isLiteral) return value;
  if (value.includes("\uFFFD") && !/\\ufffd/i.test(written)) {
    problems.error(property, `${key} holds bytes that are not UTF-8; save the file as UTF-8`);
  }
  const unresolved = /(?<!\$)\$\{(?:env|sys):[^${}]*\}/i.exec(written)?.[0];
  if (unresolved && value.includes(unresolved)) {
    const message = `${key} refers to ${unresolved}, which is not set; set it, or give a default with :-`;
    // Text may be meant for a shell. Anything else with a reference left in it is wrong.
    if (syntax === "text") problems.warn(property, message);
    else problems.error(property, message);
  }
  const bare = /(?<!\$)\$\{([\w.]+)\}/.exec(written);
  if (bare && (syntax === "path" || syntax === "word") && value.includes(bare[0])) {
    problems.warn(
      property,
      `${bare[0]} in ${key} stays as written, since no key has that name; for the environment variable write \${env:${bare[1]}}`,
    );
  }

  if (syntax === "word") return value.replace(/\s*#.*/s, "");
  if (/\s#/.test(written)) {
    const message = `the # in ${key} and all after it are part of the value, not a comment; move a comment to its own line, or write \\# to keep it`;
    if (syntax === "path") problems.error(property, message);
    else problems.warn(property, message);
  }
  if (syntax === "regex") checkBackslashes(property, problems);
  return value;
}

function checkBackslashes(property: Property, problems: Problems): void {
  const escaped = Array.from(property.written.matchAll(/\\(.)/gs), ([, character]) => character!);
  const lost = escaped.filter((character) => !HARMLESS_ESCAPES.includes(character));
  const worst = lost.find((character) => character !== ".") ?? lost[0];
  if (worst === undefined) return;
  const message = `a single backslash is dropped when the file is read, so \\${worst} in ${property.key} means ${worst}; write \\\\${worst} for the regex's \\${worst}, or ${worst} to keep what Flume did`;
  // A dot that matches any character still matches a dot.
  if (worst === ".") problems.warn(property, message);
  else problems.error(property, message);
}
