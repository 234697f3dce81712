import { Properties } from "properties-file/parser";
import type { Place, Problems } from "./problems.ts";

export interface ConfigFile {
  /** A path or URL, as problems should name it. */
  readonly name: string;
  readonly content: Uint8Array | string;
}

/** One line of a config. */
export interface Property extends Place {
  readonly key: string;
  readonly value: string;
  /** The value as the file has it, before escapes and references. Messages quote this, never `value`. */
  readonly written: string;
  /** Part of its value is not known, so nothing is said about it. */
  readonly isWithheld?: boolean;
  /** It comes from a program, so it has no comments, escapes or references. */
  readonly isLiteral?: boolean;
}

/** Reads Java `.properties` files in UTF-8. The last line to give a key wins. */
export function parseProperties(files: readonly ConfigFile[], problems: Problems): Map<string, Property> {
  const properties = new Map<string, Property>();
  for (const { name: file, content } of files) {
    const text = new TextDecoder().decode(typeof content === "string" ? Buffer.from(content) : content);
    if (text.includes("\0")) {
      problems.error({ file }, "this is UTF-16 or not text at all; save it as UTF-8");
      continue;
    }
    for (const node of parseNodes(text, file, problems)) {
      const key = node.key.trim();
      properties.set(key, {
        key,
        value: node.value,
        written: node.escapedValue.trim(),
        file,
        line: node.startingLineNumber,
      });
    }
  }
  return properties;
}

function parseNodes(text: string, file: string, problems: Problems) {
  try {
    return new Properties(text).getProperties();
  } catch (error) {
    // The one thing that the format refuses, and the library does not say where.
    const index = text
      .split(/\r\n?|\n/)
      .findIndex((line) => /^(?!\s*[#!])(?:[^\\]|\\[^u]|\\u[\da-f]{4})*\\u(?![\da-f]{4})/i.test(line));
    if (index < 0) throw error;
    problems.error(
      { file, line: index + 1 },
      "\\u must be followed by four hex digits; write \\\\u for a backslash and a u",
    );
    return [];
  }
}
