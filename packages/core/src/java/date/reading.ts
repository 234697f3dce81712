import { DAY, HOUR, MINUTE, type JavaZone } from "./zone.ts";

const MONTHS = "january february march april may june july august september october november december";
const WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday";

/** The ways to write each value of a field, in lower case and the longest first. */
export type Names = readonly (readonly string[])[];

const longAndShort = (names: string): Names => names.split(" ").map((name) => [name, name.slice(0, 3)]);

export const NAMES = {
  month: longAndShort(MONTHS),
  weekday: longAndShort(WEEKDAYS),
  halfDay: [["am"], ["pm"]],
  era: [["ad"]],
} satisfies Record<string, Names>;

/** Reads one field or literal, and says whether it was there. */
export type Step = (reading: Reading) => boolean;

/** A text being parsed, and what it has said so far. */
export class Reading {
  readonly text: string;
  at = 0;
  year: number;
  month = 1;
  day = 1;
  dayOfYear: number | undefined;
  hour: number | undefined;
  hourOfHalfDay = 0;
  halfDay = 0;
  minute = 0;
  second = 0;
  millisecond = 0;
  offset: number | undefined;
  zone: JavaZone;

  constructor(text: string, year: number, zone: JavaZone) {
    this.text = text;
    this.year = year;
    this.zone = zone;
  }

  /** Reads up to `most` digits. NaN if there are none. */
  digits(most: number): number {
    const { text, at: start } = this;
    const end = Math.min(text.length, start + most);
    let value = 0;
    let at = start;
    for (; at < end; at++) {
      const digit = text.charCodeAt(at) - 0x30;
      if (digit < 0 || digit > 9) break;
      value = value * 10 + digit;
    }
    this.at = at;
    return at === start ? NaN : value;
  }

  /** Reads one of the names, in any letter case, and returns its index or -1. */
  name(names: Names): number {
    for (let index = 0; index < names.length; index++) {
      for (const name of names[index]!) if (this.#word(name)) return index;
    }
    return -1;
  }

  /** Reads what a sticky regex matches. */
  match(regex: RegExp): RegExpExecArray | null {
    regex.lastIndex = this.at;
    const match = regex.exec(this.text);
    if (match) this.at = regex.lastIndex;
    return match;
  }

  /** Reads an offset from UTC with a regex whose groups are the sign, hours, minutes and seconds. */
  readOffset(regex: RegExp): boolean {
    const match = this.match(regex);
    if (!match) return false;
    const size = Number(match[2] ?? 0) * HOUR + Number(match[3] ?? 0) * MINUTE + Number(match[4] ?? 0) * 1000;
    this.offset = match[1] === "-" ? -size : size;
    return true;
  }

  /** The date and time as if in UTC. A field that is out of range carries over into the next. */
  get local(): number {
    const midnight =
      this.dayOfYear === undefined
        ? midnightOf(this.year, this.month, this.day)
        : midnightOf(this.year, 1, this.dayOfYear);
    const hour = this.hour ?? this.hourOfHalfDay + 12 * this.halfDay;
    return midnight + hour * HOUR + this.minute * MINUTE + this.second * 1000 + this.millisecond;
  }

  /** Whether the month, or the year, has that many days. */
  get dayExists(): boolean {
    const { year, month, day, dayOfYear } = this;
    if (dayOfYear === 366) return midnightOf(year, 1, 366) < midnightOf(year + 1, 1, 1);
    return day <= 28 || midnightOf(year, month, day) < midnightOf(year, month + 1, 1);
  }

  #word(word: string): boolean {
    for (let index = 0; index < word.length; index++) {
      if ((this.text.charCodeAt(this.at + index) | 0x20) !== word.charCodeAt(index)) return false;
    }
    this.at += word.length;
    return true;
  }
}

function midnightOf(year: number, month: number, day: number): number {
  // Date.UTC takes the years 0 to 99 for 1900 to 1999; the calendar repeats every 400 years.
  return Date.UTC(year + 400, month - 1, day) - 146_097 * DAY;
}

/** The year that ends in these two digits, among the 80 years before this one and the 20 from it on. */
export function fullYear(twoDigits: number): number {
  const first = new Date().getUTCFullYear() - 80;
  return first + ((twoDigits - (first % 100) + 100) % 100);
}
