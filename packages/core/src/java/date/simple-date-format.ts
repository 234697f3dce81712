import { NUMBERS, wordField, type Dialect, type Field } from "./dialect.ts";
import { fullYear, type Reading, type Step } from "./reading.ts";
import { HOUR } from "./zone.ts";

const ISO_OFFSETS = [
  /Z|([+-])([01]\d|2[0-3])/y,
  /Z|([+-])([01]\d|2[0-3])([0-5]\d)/y,
  /Z|([+-])([01]\d|2[0-3]):([0-5]\d)/y,
];
const RFC_822_OFFSET = /([+-])([01]\d|2[0-3])([0-5]\d)/y;
const GMT_OFFSET = /GMT(?:([+-])([01]?\d|2[0-3]):([0-5]\d)|(?![+-]))/iy;
const ZONE_NAME = /[A-Z]{3,4}/iy;

/** Hours from UTC. Of several, the one that the format's own zone keeps wins, or else the first. */
// prettier-ignore
const ZONE_NAMES: Partial<Record<string, readonly number[]>> = {
  UTC: [0], WET: [0], WEST: [1], BST: [1], CET: [1], CEST: [2], EET: [2], EEST: [3], MSK: [3], SAST: [2],
  IST: [2, 5.5, 1], HKT: [8], SGT: [8], JST: [9], KST: [9], AWST: [8], AEST: [10], AEDT: [11], NZST: [12],
  NZDT: [13], BRT: [-3], EST: [-5], EDT: [-4], CST: [-6, 8], CDT: [-5], MST: [-7], MDT: [-6], PST: [-8],
  PDT: [-7], AKST: [-9], AKDT: [-8], HST: [-10],
};

/** `java.text.SimpleDateFormat`, lenient as by default: fields carry over, and text may follow the date. */
export const simpleDateFormat: Dialect = {
  field(given) {
    const field = given.letter === "L" ? { ...given, letter: "M" } : given;
    const step = wordField(field) ?? zone(field) ?? number(field);
    if (!step) return undefined;
    return (reading) => {
      const start = reading.at;
      while (reading.text[reading.at] === " " || reading.text[reading.at] === "\t") reading.at++;
      return step(reading, reading.at - start);
    };
  },

  literal: (text) => (reading) => reading.text.startsWith(text, (reading.at += text.length) - text.length),

  defaultYear: () => 1970,

  instant({ local, offset, zone: own }) {
    return offset === undefined ? own.instantOf(local, "later") : local - offset;
  },
};

/** The blanks that were skipped count towards the width of a number that another field abuts. */
function number({ letter, count, next }: Field): ((reading: Reading, blanks: number) => boolean) | undefined {
  const field = NUMBERS[letter];
  if (!field && !"ySu".includes(letter)) return undefined;
  const isAbutted = next !== undefined && /^(?:[yYdhHmsSDFwWkKu]|[ML]{1,2}$)/.test(next);
  return (reading, blanks) => {
    const { at } = reading;
    if (isAbutted && at - blanks + count > reading.text.length) return false;
    const value = reading.digits(isAbutted ? count - blanks : Infinity);
    if (field) field.store(reading, value);
    else if (letter === "S") reading.millisecond = value;
    else if (letter === "y") reading.year = count <= 2 && reading.at - at === 2 ? fullYear(value) : value;
    return value >= 0;
  };
}

function zone({ letter, count }: Field): Step | undefined {
  const iso = letter === "X" ? ISO_OFFSETS[count - 1] : undefined;
  if (iso) return (reading) => reading.readOffset(iso);
  if (letter !== "z" && letter !== "Z") return undefined;
  return (reading) =>
    reading.readOffset(RFC_822_OFFSET) || reading.readOffset(GMT_OFFSET) || zoneName(reading);
}

function zoneName(reading: Reading): boolean {
  const hours = ZONE_NAMES[reading.match(ZONE_NAME)?.[0].toUpperCase() ?? ""];
  if (!hours) return false;
  const own = reading.zone.offsetAt(Date.now()) / HOUR;
  reading.offset = (hours.includes(own) ? own : hours[0]!) * HOUR;
  return true;
}
