import { field, JavaZone, type z } from "@millrace/core";

export const UNIT_MS = { second: 1000, minute: 60_000, hour: 3_600_000 };
const DAY_MS = 86_400_000;
const WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");
const MONTHS = "January February March April May June July August September October November December".split(
  " ",
);

export interface Rounding {
  readonly unit: keyof typeof UNIT_MS;
  /** From 1 to 60, or for hours to 24. */
  readonly value: number;
}

export interface Moment {
  readonly instant: number;
  /** Its UTC fields show the zone's clocks. */
  readonly clock: Date;
}

const pad = (value: number, width = 2) => String(value).padStart(width, "0");
const weekday = ({ clock }: Moment) => WEEKDAYS[clock.getUTCDay()]!;
const month = ({ clock }: Moment) => MONTHS[clock.getUTCMonth()]!;
const joined = (letters: string, separator: string) => (moment: Moment) =>
  Array.from(letters, (letter) => TIME_ESCAPES[letter]!(moment)).join(separator);

/** By letter. Names are English whatever the locale. */
export const TIME_ESCAPES: Readonly<Record<string, (moment: Moment) => string>> = {
  a: (moment) => weekday(moment).slice(0, 3),
  A: weekday,
  b: (moment) => month(moment).slice(0, 3),
  B: month,
  c: (moment) =>
    [joined("abe", " "), joined("HMS", ":"), joined("Y", "")].map((part) => part(moment)).join(" "),
  d: ({ clock }) => pad(clock.getUTCDate()),
  D: joined("mdy", "/"),
  e: ({ clock }) => String(clock.getUTCDate()),
  H: ({ clock }) => pad(clock.getUTCHours()),
  I: ({ clock }) => pad(clock.getUTCHours() % 12 || 12),
  j: ({ clock }) => pad((clock.getTime() - new Date(clock).setUTCMonth(0, 1)) / DAY_MS + 1, 3),
  k: ({ clock }) => String(clock.getUTCHours()),
  l: ({ clock }) => String(clock.getUTCHours() % 12 || 12),
  m: ({ clock }) => pad(clock.getUTCMonth() + 1),
  M: ({ clock }) => pad(clock.getUTCMinutes()),
  n: ({ clock }) => String(clock.getUTCMonth() + 1),
  p: ({ clock }) => (clock.getUTCHours() < 12 ? "AM" : "PM"),
  s: ({ instant }) => String(Math.trunc(instant / 1000)),
  S: ({ clock }) => pad(clock.getUTCSeconds()),
  y: ({ clock }) => pad(clock.getUTCFullYear() % 100),
  Y: ({ clock }) => pad(clock.getUTCFullYear(), 4),
  z: ({ clock, instant }) => {
    const minutes = Math.trunc((clock.getTime() - instant) / UNIT_MS.minute);
    return `${minutes < 0 ? "-" : "+"}${pad(Math.trunc(Math.abs(minutes) / 60))}${pad(Math.abs(minutes) % 60)}`;
  },
};

/** The letters that can differ within a minute. */
export const SHOWS_SECONDS = /[csS]/;

/** Rounds down on the zone's clocks, within the minute, hour or day. */
export function momentOf(instant: number, zone: JavaZone, rounding: Rounding | undefined): Moment {
  if (rounding) {
    const local = instant + zone.offsetAt(instant);
    const span = rounding.unit === "hour" ? DAY_MS : 60 * UNIT_MS[rounding.unit];
    const intoSpan = local - Math.floor(local / span) * span;
    instant = zone.instantOf(local - (intoSpan % (rounding.value * UNIT_MS[rounding.unit])), "later");
  }
  return { instant, clock: new Date(instant + zone.offsetAt(instant)) };
}

/** A key that names a zone. It refuses the spellings that Flume silently takes for GMT, since either reading would surprise. */
export function timeZoneField(): z.ZodType<JavaZone, string> {
  return field.parsed({ syntax: "word", shape: "time zone" }, (id) => {
    if (/^(UTC?|GMT)([+-]0+(:00)?)?$/i.test(id)) return new JavaZone("UTC");
    const zone = new JavaZone(id);
    const offset = /^(?:UTC?)?([+-].*)/.exec(id)?.[1];
    if (offset) throw new Error(`Flume reads this as GMT; write GMT${offset}, or GMT to keep what Flume did`);
    if (!id.startsWith("GMT") && id !== "Z" && isMiscased(id))
      throw new Error("Flume reads this as GMT; mind the letter case, or write GMT to keep what Flume did");
    return zone;
  });
}

function isMiscased(timeZone: string): boolean {
  const known = new Intl.DateTimeFormat("en-US", { timeZone }).resolvedOptions().timeZone;
  return (
    /(^|\/)[a-z]/.test(timeZone) || (known !== timeZone && known.toLowerCase() === timeZone.toLowerCase())
  );
}
