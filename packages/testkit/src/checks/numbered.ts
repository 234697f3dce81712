import { randomBytes } from "node:crypto";

const MOST_LISTED = 5;

export interface Expectation {
  readonly repeats?: boolean;
  readonly reordering?: boolean;
}

/** Hands out texts such as `event-3fa9c1-000042`, and accounts for them in whatever they became. */
export class NumberedEvents {
  /** Tells these events from others in a shared destination. */
  readonly #prefix = `event-${randomBytes(3).toString("hex")}-`;
  #count = 0;

  next(count: number): string[] {
    return Array.from({ length: count }, () => this.#prefix + String(this.#count++).padStart(6, "0"));
  }

  numbersIn(output: string | readonly string[]): number[] {
    const found = [output]
      .flat()
      .join("\n")
      .matchAll(new RegExp(`${this.#prefix}(\\d{6})`, "g"));
    return Array.from(found, (match) => Number(match[1]));
  }

  missingFrom(output: string | readonly string[]): number[] {
    const found = new Set(this.numbersIn(output));
    return Array.from({ length: this.#count }, (_, number) => number).filter((number) => !found.has(number));
  }

  /** Throws unless `output` holds every event so far: once and in order, unless `allowed` says otherwise. */
  verify(output: string | readonly string[], allowed: Expectation = {}): void {
    const numbers = this.numbersIn(output);
    this.#refuse(this.missingFrom(output), "lost");
    const seen = new Set<number>();
    const repeated = numbers.filter((number) => seen.has(number) || !seen.add(number));
    if (!allowed.repeats) this.#refuse([...new Set(repeated)], "repeated");
    const misplaced = [...seen].filter((number, place) => number !== place);
    if (!allowed.reordering) this.#refuse(misplaced, "out of order");
  }

  #refuse(numbers: readonly number[], fate: string): void {
    if (numbers.length === 0) return;
    const listed = numbers.slice(0, MOST_LISTED).join(", ") + (numbers.length > MOST_LISTED ? ", …" : "");
    throw new Error(`${numbers.length} of ${this.#count} events were ${fate} (${listed})`);
  }
}
