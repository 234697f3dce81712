// Dates and times as counts from 1970, by the Gregorian calendar and as if in UTC, so no zone has any part in them.

import { unfitValue, type Field } from "./fields.ts";

const [DASH, POINT, ZERO, COLON, BLANK, LETTER_T, LETTER_Z] = [0x2d, 0x2e, 0x30, 0x3a, 0x20, 0x54, 0x5a];
export const DAY_SECONDS = 86_400;
const MONTH_DAYS = [0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const DATE_LENGTH = "YYYY-MM-DD".length;
const TIME_LENGTH = "HH:MM:SS".length;
/** Far enough below zero that any sum with it is too. */
const NOT_DIGITS = -100_000;
/** Microseconds of up to so many seconds are exact in a double. */
const EXACT_SECONDS = 9e9;

/** The latest value that `readTime` read. One object serves all, since there are millions. */
const time = { seconds: 0, nanos: 0 };

export function readTime(field: Field, data: Buffer, start: number, end: number): Readonly<typeof time> {
  let at = start;
  time.seconds = time.nanos = 0;
  if (field.type !== "time") {
    const year = 100 * twoDigits(data, at) + twoDigits(data, at + 2);
    const [month, day] = [twoDigits(data, at + 5), twoDigits(data, at + 8)];
    const isLeapDay = month === 2 && day === 29 && year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
    const isDate = year >= 0 && day >= 1 && (day <= MONTH_DAYS[month]! || isLeapDay);
    if (!isDate || data[at + 4] !== DASH || data[at + 7] !== DASH) throw unfitValue(field);
    time.seconds = daysOf(year, month, day) * DAY_SECONDS;
    at += DATE_LENGTH;
    if (at === end) return time;
    if (data[at] !== BLANK && data[at] !== LETTER_T) throw unfitValue(field);
    at++;
  }
  const [hour, minute, second] = [twoDigits(data, at), twoDigits(data, at + 3), twoDigits(data, at + 6)];
  const isTime = hour >>> 0 <= 24 && minute >>> 0 < 60 && second >>> 0 < 60;
  if (!isTime || data[at + 2] !== COLON || data[at + 5] !== COLON) throw unfitValue(field);
  time.seconds += hour * 3600 + minute * 60 + second;
  at += TIME_LENGTH;
  if (at < end && data[at] === POINT) {
    let [nanos, unit] = [0, 1_000_000_000];
    for (at++; at < end && unit > 1 && (data[at]! - ZERO) >>> 0 <= 9; at++) {
      unit = (unit / 10) | 0;
      nanos += unit * (data[at]! - ZERO);
    }
    time.nanos = nanos;
  }
  if (at !== end && !(at + 1 === end && data[at] === LETTER_Z)) throw unfitValue(field);
  return time;
}

/** The count that a field stored as `days`, `millis` or `micros` holds. */
export function readTicks(field: Field, data: Buffer, start: number, end: number): number | bigint {
  const { seconds, nanos } = readTime(field, data, start, end);
  const { storage } = field;
  const isExact =
    storage === "days"
      ? seconds % DAY_SECONDS === 0 && nanos === 0
      : nanos % (storage === "millis" ? 1e6 : 1e3) === 0;
  if (!isExact && !field.mayLoseDigits) throw unfitValue(field, `is finer than ${storage}`);
  if (storage === "days") return Math.floor(seconds / DAY_SECONDS);
  if (storage === "millis") return seconds * 1e3 + ((nanos / 1e6) | 0);
  const micros = (nanos / 1e3) | 0;
  return Math.abs(seconds) < EXACT_SECONDS
    ? seconds * 1e6 + micros
    : BigInt(seconds) * 1_000_000n + BigInt(micros);
}

function twoDigits(data: Buffer, at: number): number {
  const [tens, ones] = [data[at]! - ZERO, data[at + 1]! - ZERO];
  return tens >= 0 && tens <= 9 && ones >= 0 && ones <= 9 ? 10 * tens + ones : NOT_DIGITS;
}

/** With years that start in March, a leap day is a year's last. 400 more years keep the divisions positive. */
function daysOf(year: number, month: number, day: number): number {
  const years = year + (month > 2 ? 400 : 399);
  const inYear = (((153 * (month > 2 ? month - 3 : month + 9) + 2) / 5) | 0) + day;
  return 365 * years + (years >> 2) - ((years / 100) | 0) + ((years / 400) | 0) + inYear - 865_566;
}
