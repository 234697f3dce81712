import { JavaDateFormat, type JavaZone } from "@millrace/core";

/** Milliseconds since 1970, or undefined if the text does not fit. */
export type TimeReader = (text: string) => number | undefined;

/** How many places each unit's decimal point moves to the right to give milliseconds. */
const UNITS = new Map([
  ["seconds", 3],
  ["millis", 0],
  ["micros", -3],
  ["nanos", -6],
]);
const NUMBER = /^(\d+)(?:\.(\d+))?(?:[eE]([+-]?\d+))?$/;
/** From September 2001 to the year 2286, a time in milliseconds has this many digits. */
const USUAL_DIGITS = 13;
const MOST_DIGITS = 15;

const ISO_PATTERNS = ["'T'", " "]
  .flatMap((gap) => [":ss.SSSSSSSSS", ":ss", ":ss,SSSSSSSSS", ""].map((seconds) => `${gap}HH:mm${seconds}`))
  .flatMap((time) => [`${time}Z`, time])
  .concat("")
  .map((time) => `yyyy-MM-dd${time}`);

/** Throws if `format` is neither a known word nor a usable pattern. */
export function timeReader(format: string, zone?: JavaZone): TimeReader {
  const word = format.toLowerCase();
  if (UNITS.has(word)) return (text) => epochMillis(text, UNITS.get(word));
  if (word === "iso") return isoReader(zone);
  if (word === "auto") {
    const iso = isoReader(zone);
    return (text) => (text[4] === "-" ? iso(text) : epochMillis(text));
  }
  if (!/yy|YY/.test(format)) {
    throw new Error(`must be auto, iso, ${[...UNITS.keys()].join(", ")}, or a date pattern that has a year`);
  }
  const pattern = new JavaDateFormat(format, { dialect: "joda", zone });
  return (text) => pattern.parse(text);
}

/** Moves the point in the text, since a float would round nanoseconds. Without `shift`, the size tells the unit. */
function epochMillis(text: string, shift?: number): number | undefined {
  const match = NUMBER.exec(text);
  if (!match) return undefined;
  const wholeDigits = match[1]!.length + Number(match[3] ?? 0);
  const length = shift === undefined ? USUAL_DIGITS : wholeDigits + shift;
  if (length > MOST_DIGITS || length - wholeDigits > 3 || length - wholeDigits < -6) return undefined;
  if ((length - wholeDigits) % 3 !== 0) return undefined;
  return Number((match[1]! + (match[2] ?? "")).padEnd(length, "0").slice(0, Math.max(0, length)));
}

function isoReader(zone: JavaZone | undefined): TimeReader {
  const formats = ISO_PATTERNS.map((pattern) => new JavaDateFormat(pattern, { dialect: "joda", zone }));
  let latest = formats[0]!;
  return (text) => {
    if (text[4] !== "-") return undefined;
    const instant = latest.parse(text);
    if (instant !== undefined) return instant;
    latest = formats.find((format) => format.parse(text) !== undefined) ?? latest;
    return latest.parse(text);
  };
}
