import type { Dialect } from "./dialect.ts";
import { joda } from "./joda.ts";
import { Reading, type Step } from "./reading.ts";
import { simpleDateFormat } from "./simple-date-format.ts";
import { JavaZone } from "./zone.ts";

export { JavaZone };

export interface JavaDateOptions {
  /** Whose pattern it is: Joda-Time's `DateTimeFormat`, or `java.text.SimpleDateFormat`. */
  readonly dialect: "joda" | "simple";
  /** The zone of a text that names none. By default, the process's. */
  readonly zone?: JavaZone | undefined;
}

const ADVICE: Partial<Record<string, string>> = {
  Y: "write y for the year",
  x: "write y for the year",
  X: "write Z for the offset",
};

/** Within the range of a Date, with room for a zone's offset. */
const LAST_INSTANT = 8.6e15;

/** Parses dates by a Java pattern, with English names and the Gregorian calendar. */
export class JavaDateFormat {
  readonly pattern: string;
  readonly hasYear: boolean;
  readonly #dialect: Dialect;
  readonly #zone: JavaZone;
  readonly #steps: readonly Step[];
  readonly #defaultYear: number;

  /** Throws a SyntaxError that names the part of the pattern that cannot be used. */
  constructor(pattern: string, { dialect, zone = new JavaZone() }: JavaDateOptions) {
    this.pattern = pattern;
    this.#dialect = dialect === "joda" ? joda : simpleDateFormat;
    this.#zone = zone;
    const tokens = pattern.match(/([A-Za-z])\1*|'(?:[^']|'')*'|[^A-Za-z']+|'/g) ?? [];
    const letters = tokens.filter(isField).join("");
    this.hasYear = /y/i.test(letters);
    this.#defaultYear = this.#dialect.defaultYear(letters);
    this.#steps = tokens.map((token, index) => this.#step(token, tokens[index + 1]));
  }

  /** Milliseconds since 1970, or undefined if the text does not fit. `year` serves a pattern that has none. */
  parse(text: string, year = this.#defaultYear): number | undefined {
    const reading = new Reading(text, year, this.#zone);
    for (const step of this.#steps) if (!step(reading)) return undefined;
    return Math.abs(reading.local) < LAST_INSTANT ? this.#dialect.instant(reading) : undefined;
  }

  #step(token: string, next: string | undefined): Step {
    if (token === "'") throw new SyntaxError(`A quote is not closed in the date pattern ${this.pattern}`);
    if (!isField(token)) {
      return this.#dialect.literal(token === "''" ? "'" : token.replace(/^'|'$/g, "").replaceAll("''", "'"));
    }
    const field = { letter: token[0]!, count: token.length, next: next && isField(next) ? next : undefined };
    const step = this.#dialect.field(field);
    if (step) return step;
    const advice = ADVICE[field.letter] ?? `if it is plain text, write '${token}'`;
    throw new SyntaxError(`${token} in the date pattern ${this.pattern} is not supported; ${advice}`);
  }
}

function isField(token: string): boolean {
  return /^[A-Za-z]/.test(token);
}
