import { readFile } from "node:fs/promises";
import { parseJsonLines, type JsonLine } from "./json-lines.ts";

/** In an expected text it stands for any text, such as a random id or the machine's name. */
const ANYTHING = "{*}";
const MOST_REPORTED = 10;

/** An earlier output of `millrace test`, to which the present one is compared line by line. */
export class Expectation {
  readonly #path: string;
  readonly #lines: readonly JsonLine[];
  readonly #report: string[] = [];
  #compared = 0;
  #differences = 0;

  private constructor(path: string, lines: readonly JsonLine[]) {
    this.#path = path;
    this.#lines = lines;
  }

  static async read(path: string): Promise<Expectation> {
    return new Expectation(path, parseJsonLines(await readFile(path), path));
  }

  compare(line: string): void {
    const expected = this.#lines[this.#compared++];
    if (!expected || !matches(expected.value, JSON.parse(line))) this.#differ(expected, line);
  }

  finish(): { isMet: boolean; report: string[] } {
    for (const expected of this.#lines.slice(this.#compared)) this.#differ(expected, "nothing");
    const isMet = this.#differences === 0;
    const total = Math.max(this.#compared, this.#lines.length);
    return {
      isMet,
      report: [
        ...this.#report,
        isMet ? `${total} events as expected` : `${this.#differences} of ${total} events differ`,
      ],
    };
  }

  #differ(expected: JsonLine | undefined, actual: string): void {
    if (this.#differences++ >= MOST_REPORTED) return;
    this.#report.push(
      `${expected?.place ?? this.#path}:`,
      `  expected ${expected ? JSON.stringify(expected.value) : "no more events"}`,
      `  but got  ${actual}`,
    );
  }
}

function matches(expected: unknown, actual: unknown): boolean {
  if (typeof expected === "string" && typeof actual === "string")
    return fits(expected.split(ANYTHING), actual);
  if (!isObject(expected) || !isObject(actual)) return expected === actual;
  const keys = Object.keys(expected);
  return (
    Array.isArray(expected) === Array.isArray(actual) &&
    keys.length === Object.keys(actual).length &&
    keys.every((key) => Object.hasOwn(actual, key) && matches(expected[key], actual[key]))
  );
}

/** Whether a text consists of these parts, with anything between them. */
function fits([first = "", ...others]: string[], text: string): boolean {
  const last = others.pop();
  if (last === undefined) return text === first;
  let at = first.length;
  for (const part of others) {
    const found = text.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return text.startsWith(first) && text.endsWith(last) && at <= text.length - last.length;
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}
