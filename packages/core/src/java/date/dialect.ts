import { NAMES, type Reading, type Step } from "./reading.ts";

/** A run of one pattern letter. */
export interface Field {
  readonly letter: string;
  readonly count: number;
  /** The letters that come straight after it, if any do. */
  readonly next: string | undefined;
}

/** What one Java library makes of a pattern. */
export interface Dialect {
  /** Undefined for a letter that cannot be parsed. */
  field(field: Field): Step | undefined;
  literal(text: string): Step;
  /** The year of a text that gives none, for a pattern with these letters. */
  defaultYear(letters: string): number;
  /** The instant of a text whose steps have all succeeded, if it has one. */
  instant(reading: Reading): number | undefined;
}

interface NumberField {
  readonly min: number;
  readonly max: number;
  store(reading: Reading, value: number): unknown;
}

/** The numbers that both libraries write with the same letter. */
export const NUMBERS: Partial<Record<string, NumberField>> = {
  M: { min: 1, max: 12, store: (reading, value) => (reading.month = value) },
  d: { min: 1, max: 31, store: (reading, value) => (reading.day = value) },
  D: { min: 1, max: 366, store: (reading, value) => (reading.dayOfYear = value) },
  H: { min: 0, max: 23, store: (reading, value) => (reading.hour = value) },
  k: { min: 1, max: 24, store: (reading, value) => (reading.hour = value === 24 ? 0 : value) },
  K: { min: 0, max: 11, store: (reading, value) => (reading.hourOfHalfDay = value) },
  h: { min: 1, max: 12, store: (reading, value) => (reading.hourOfHalfDay = value === 12 ? 0 : value) },
  m: { min: 0, max: 59, store: (reading, value) => (reading.minute = value) },
  s: { min: 0, max: 59, store: (reading, value) => (reading.second = value) },
};

/** The fields that both libraries write as words. The date decides the weekday, which is only passed over. */
export function wordField({ letter, count }: Field): Step | undefined {
  if (letter === "M" && count >= 3) return (reading) => (reading.month = reading.name(NAMES.month) + 1) > 0;
  if (letter === "a") return (reading) => (reading.halfDay = reading.name(NAMES.halfDay)) >= 0;
  if (letter === "E") return (reading) => reading.name(NAMES.weekday) >= 0;
  if (letter === "G") return (reading) => reading.name(NAMES.era) >= 0;
  return undefined;
}
