import { NUMBERS, wordField, type Dialect, type Field } from "./dialect.ts";
import { fullYear, type Reading, type Step } from "./reading.ts";
import { JavaZone } from "./zone.ts";

const OFFSET = /[Zz]|([+-])([01]\d|2[0-3])(?::?([0-5]\d)(?::?([0-5]\d))?)?/y;
const ZONE_NAME = /UTC?|GMT|[ECMP][SD]T/y;
const ZONE_ID = /[A-Za-z][\w+-]*(?:\/[\w+-]+)*/y;
const NUMERIC = /^(?:[CxyYdhHmsSeDwkK]|MM?$)/;
const US_ZONES: Partial<Record<string, string>> = {
  E: "America/New_York",
  C: "America/Chicago",
  M: "America/Denver",
  P: "America/Los_Angeles",
};

/** Joda-Time's `DateTimeFormat`: the whole text must fit, and every field must be in range. */
export const joda: Dialect = {
  field(field) {
    const { letter, count } = field;
    if (letter === "y" || letter === "Y") return year(field);
    if (letter === "S") return fraction(count);
    if (letter === "Z")
      return count < 3 ? (reading) => reading.readOffset(OFFSET) : zone(ZONE_ID, (id) => id);
    if (letter === "z") return count < 4 ? zone(ZONE_NAME, (name) => US_ZONES[name[0]!] ?? name) : undefined;
    return wordField(field) ?? number(field);
  },

  literal: (text) => (reading) => {
    const { at } = reading;
    reading.at += text.length;
    return (
      reading.text.startsWith(text, at) ||
      reading.text.slice(at, reading.at).toLowerCase() === text.toLowerCase()
    );
  },

  defaultYear: (letters) => (/[MdD]/.test(letters) ? 2000 : 1970),

  instant(reading) {
    if (reading.at < reading.text.length || !reading.dayExists) return undefined;
    const { local, offset } = reading;
    return offset === undefined ? reading.zone.instantOf(local, "earlier") : local - offset;
  },
};

function number({ letter, count }: Field): Step | undefined {
  const field = NUMBERS[letter];
  if (!field) return undefined;
  const width = Math.max(count, String(field.max).length);
  return (reading) => {
    const value = reading.digits(width);
    field.store(reading, value);
    return value >= field.min && value <= field.max;
  };
}

function year({ count, next = "" }: Field): Step {
  const abuts = NUMERIC.test(next);
  return (reading) => {
    const { at } = reading;
    const value = reading.digits(abuts ? count : 9);
    reading.year = count === 2 && reading.at - at === 2 ? fullYear(value) : value;
    return value >= 0;
  };
}

function fraction(count: number): Step {
  return (reading) => {
    const { at } = reading;
    reading.millisecond = reading.digits(Math.min(count, 3)) * 10 ** (3 - (reading.at - at));
    if (count > 3) reading.digits(count - 3);
    return reading.at > at;
  };
}

function zone(written: RegExp, idOf: (text: string) => string): Step {
  const zones = new Map<string, JavaZone>();
  return (reading: Reading) => {
    const text = reading.match(written)?.[0];
    if (text === undefined) return false;
    const key = text.toUpperCase();
    try {
      if (!zones.has(key)) zones.set(key, new JavaZone(idOf(text)));
    } catch {
      return false;
    }
    reading.zone = zones.get(key)!;
    return true;
  };
}
