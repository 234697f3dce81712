import type { JavaZone } from "@millrace/core";

const MINUTE = 60_000;
const MOST_REMEMBERED = 16_384;

/** Of the instants that `inYear` gives for last year, this year and the next, the nearest to `now`, or NaN. */
export function inNearestYear(now: number, inYear: (year: number) => number): number {
  const year = new Date(now).getUTCFullYear();
  const instants = [year - 1, year, year + 1].map(inYear).filter((instant) => !Number.isNaN(instant));
  return instants.sort((a, b) => Math.abs(a - now) - Math.abs(b - now))[0] ?? NaN;
}

/** Turns what a sender's clock showed into milliseconds since 1970, remembering its answers. */
export class Calendar {
  /** When the messages were received. */
  now = 0;
  readonly #zone: JavaZone;
  readonly #instants = new Map<number, number>();
  #lastKey = -1;
  #lastInstant = NaN;

  constructor(zone: JavaZone) {
    this.#zone = zone;
  }

  setClock(now: number): void {
    const isSameMinute = Math.floor(now / MINUTE) === Math.floor(this.now / MINUTE);
    this.now = now;
    // The year of a stamp that has none, and the meaning of an hour that comes twice, depend on the clock.
    if (isSameMinute && this.#instants.size < MOST_REMEMBERED) return;
    this.#instants.clear();
    this.#lastKey = -1;
  }

  /** When a minute began, or NaN if there is no such minute. Months start at 1, and the year 0 is the nearest. */
  minuteStart(
    year: number,
    month: number,
    day: number,
    hour: number,
    minute: number,
    isUtc: boolean,
  ): number {
    if (month < 1 || month > 12 || day < 1 || day > 31 || hour > 23 || minute > 59) return NaN;
    // Zones change only on the quarter hour.
    const quarter = (minute / 15) | 0;
    const key = ((((year * 13 + month) * 32 + day) * 24 + hour) * 4 + quarter) * 2 + (isUtc ? 1 : 0);
    if (key !== this.#lastKey) {
      let instant = this.#instants.get(key);
      if (instant === undefined)
        this.#instants.set(key, (instant = this.#compute(year, month, day, 60 * hour + 15 * quarter, isUtc)));
      this.#lastKey = key;
      this.#lastInstant = instant;
    }
    return this.#lastInstant + (minute - 15 * quarter) * MINUTE;
  }

  #compute(year: number, month: number, day: number, minutes: number, isUtc: boolean): number {
    if (year === 0) return inNearestYear(this.now, (near) => this.#compute(near, month, day, minutes, isUtc));
    const local = Date.UTC(year, month - 1, day, 0, minutes);
    if (new Date(local).getUTCDate() !== day) return NaN;
    if (isUtc) return local;
    const earlier = this.#zone.instantOf(local, "earlier");
    const later = this.#zone.instantOf(local, "later");
    // Of an hour that comes twice, take the pass whose quarter of an hour is nearer.
    return this.now < (earlier + later + 15 * MINUTE) / 2 ? earlier : later;
  }
}
