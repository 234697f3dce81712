import { COLON, DOT, HYPHEN, isDigit, PLUS, SPACE, ZERO } from "./bytes.ts";
import type { Calendar } from "./calendar.ts";

const LETTER_T = 0x54;
const LETTER_Z = 0x5a;
const CLOCK_BYTES = "hh:mm:ss".length;
const ISO_DATE_BYTES = "yyyy-mm-ddT".length;
const OFFSET_BYTES = "+hh:mm".length;
const MONTHS = new Map(
  ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"].map((name, index) => [
    Buffer.from(name).readUIntBE(0, 3),
    index + 1,
  ]),
);

/** Reads the time stamp of a message. Its fields describe the last one read. */
export class Stamp {
  /** Milliseconds since 1970. NaN for the nil stamp `-` and for an impossible date. */
  time = NaN;
  /** It was an ISO stamp with no offset. */
  isZoneless = false;
  readonly #calendar: Calendar;
  #monthName = 0;
  #month = 0;

  constructor(calendar: Calendar) {
    this.#calendar = calendar;
  }

  /** Returns where the stamp at `at` ends, or -1 if there is none before `end`. */
  read(data: Buffer, at: number, end: number): number {
    this.time = NaN;
    this.isZoneless = false;
    if (at >= end) return -1;
    const first = data[at]!;
    if (first === HYPHEN) return at + 1;
    return isDigit(first) ? this.#readIso(data, at, end) : this.#readBsd(data, at, end);
  }

  /** `Jun  5 01:02:03`, of RFC 3164. */
  #readBsd(data: Buffer, at: number, end: number): number {
    if (at + "Jun 5 ".length + CLOCK_BYTES > end || data[at + 3] !== SPACE) return -1;
    const name = (data[at]! << 16) | (data[at + 1]! << 8) | data[at + 2]!;
    if (name !== this.#monthName) {
      this.#monthName = name;
      this.#month = MONTHS.get(name) ?? 0;
    }
    at += data[at + 4] === SPACE ? 5 : 4;
    if (this.#month === 0 || !isDigit(data[at]!)) return -1;
    let day = data[at++]! - ZERO;
    if (isDigit(data[at]!)) day = 10 * day + data[at++]! - ZERO;
    if (data[at++] !== SPACE || at + CLOCK_BYTES > end) return -1;
    return this.#readClock(data, at, 0, this.#month, day, false) ? at + CLOCK_BYTES : -1;
  }

  /** `2024-03-09T08:07:06.5+05:30`, of RFC 5424. */
  #readIso(data: Buffer, start: number, end: number): number {
    const clockAt = start + ISO_DATE_BYTES;
    let at = clockAt + CLOCK_BYTES;
    if (at > end || data[start + 4] !== HYPHEN || data[start + 7] !== HYPHEN || data[start + 10] !== LETTER_T)
      return -1;
    const century = pairAt(data, start);
    const year = pairAt(data, start + 2);
    const month = pairAt(data, start + 5);
    const day = pairAt(data, start + 8);
    if (century < 1 || (year | month | day) < 0) return -1;

    let shift = 0;
    if (at + 1 < end && data[at] === DOT && isDigit(data[at + 1]!)) {
      for (let place = 100; ++at < end && isDigit(data[at]!); place = (place / 10) | 0)
        shift += place * (data[at]! - ZERO);
    }
    const sign = at < end ? data[at] : SPACE;
    if (sign === LETTER_Z) {
      at++;
    } else if (sign === PLUS || sign === HYPHEN) {
      if (at + OFFSET_BYTES > end || data[at + 3] !== COLON) return -1;
      const hours = pairAt(data, at + 1);
      const minutes = pairAt(data, at + 4);
      if ((hours | minutes) < 0) return -1;
      shift += (sign === PLUS ? -60_000 : 60_000) * (60 * hours + minutes);
      at += OFFSET_BYTES;
    } else {
      this.isZoneless = true;
    }
    if (!this.#readClock(data, clockAt, 100 * century + year, month, day, !this.isZoneless)) return -1;
    this.time += shift;
    return at;
  }

  #readClock(data: Buffer, at: number, year: number, month: number, day: number, isUtc: boolean): boolean {
    const hour = pairAt(data, at);
    const minute = pairAt(data, at + 3);
    const second = pairAt(data, at + 6);
    if ((hour | minute | second) < 0 || data[at + 2] !== COLON || data[at + 5] !== COLON) return false;
    if (second <= 60)
      this.time = this.#calendar.minuteStart(year, month, day, hour, minute, isUtc) + 1000 * second;
    return true;
  }
}

/** The value of two digits, or -1. */
function pairAt(data: Buffer, at: number): number {
  const tens = data[at]!;
  const units = data[at + 1]!;
  return isDigit(tens) && isDigit(units) ? 10 * (tens - ZERO) + units - ZERO : -1;
}
