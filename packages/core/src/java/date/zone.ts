export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const REMEMBERED_OFFSETS = 4096;
const FIXED = /^(?:Z|UTC?|GMT|(?:UTC?|GMT)?([+-])([01]?\d|2[0-3])(?::?([0-5]\d))?)$/;

/** A time zone, named as Java names them. */
export class JavaZone {
  readonly #lookUp: (instant: number) => number;
  readonly #fixed: number | undefined;
  readonly #offsets = new Map<number, number>();

  /**
   * Takes `Europe/Paris`, `UTC`, `GMT+8`, `+05:30` or a short id such as `CTT`; without one, the process's zone.
   * Throws for an unknown id, which Java would take for GMT.
   */
  constructor(id?: string) {
    const fixed = id === undefined ? null : FIXED.exec(id);
    if (fixed) {
      const [, sign, hours = 0, minutes = 0] = fixed;
      this.#fixed = (sign === "-" ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
    }
    this.#lookUp = id === undefined || fixed ? processOffset : regionOffset(id);
  }

  /** Milliseconds to add to an instant to get the time on this zone's clocks. */
  offsetAt(instant: number): number {
    if (this.#fixed !== undefined) return this.#fixed;
    const day = Math.floor(instant / DAY) * (DAY / MINUTE);
    const offset = this.#offsetAtMinute(day);
    const isSteady = offset === this.#offsetAtMinute(day + DAY / MINUTE);
    return isSteady ? offset : this.#offsetAtMinute(Math.floor(instant / MINUTE));
  }

  /**
   * The instant at which this zone's clocks show `local`. `repeated` chooses among the two of an hour that
   * comes twice. A time that the clocks skipped is read as if they had not yet changed.
   */
  instantOf(local: number, repeated: "earlier" | "later"): number {
    const before = this.offsetAt(local - DAY);
    const after = this.offsetAt(local + DAY);
    if (before === after || this.offsetAt(local - after) !== after) return local - before;
    return local - (repeated === "earlier" && this.offsetAt(local - before) === before ? before : after);
  }

  #offsetAtMinute(minute: number): number {
    let offset = this.#offsets.get(minute);
    if (offset === undefined) {
      if (this.#offsets.size === REMEMBERED_OFFSETS) this.#offsets.clear();
      this.#offsets.set(minute, (offset = this.#lookUp(minute * MINUTE)));
    }
    return offset;
  }
}

function processOffset(instant: number): number {
  return Math.round(-new Date(instant).getTimezoneOffset() * MINUTE);
}

function regionOffset(timeZone: string): (instant: number) => number {
  let format: Intl.DateTimeFormat;
  try {
    format = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
  } catch {
    throw new RangeError(`${timeZone} is not a time zone; write one such as Europe/Paris, UTC or GMT+08:00`);
  }
  return (instant) => {
    const [, sign, hours = 0, minutes = 0, seconds = 0] =
      /GMT([+-])(\d+):(\d+)(?::(\d+))?/.exec(format.format(instant)) ?? [];
    return (
      (sign === "-" ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE + Number(seconds) * 1000)
    );
  };
}
