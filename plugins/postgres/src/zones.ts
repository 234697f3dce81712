// A session keeps the server's own zone, so that `now()` and `current_date` in a user's SQL mean what they do in any
// other client. Instants are turned into UTC, and marked as UTC, here.

const [PLUS, MINUS, ZERO] = [0x2b, 0x2d, 0x30];
const [DATE_LENGTH, TIME_AT, TIMESTAMP_LENGTH] = [10, 11, 19];
const DAY_SECONDS = 86_400;

export const UTC_MARK = "+00";

/** Rewrites `YYYY-MM-DD HH:MM:SS[.f]+HH[:MM[:SS]]` in UTC where it lies, and returns its new end. Other text stays. */
export function toUtc(data: Buffer, start: number, end: number): number {
  if (data[start + 4] !== MINUS || !isDigit(data[end - 1]!)) return end;
  const sign = zoneAt(data, start + TIMESTAMP_LENGTH, end);
  const offset = secondsAt(data, sign + 1, end);
  if (offset === 0) return sign;
  const local = secondsAt(data, start + TIME_AT, start + TIMESTAMP_LENGTH);
  let seconds = data[sign] === PLUS ? local - offset : local + offset;
  if (seconds < 0 || seconds >= DAY_SECONDS) {
    const date = neighbour(data.toString("latin1", start, start + DATE_LENGTH), Math.sign(seconds));
    if (!date) return end;
    data.write(date, start, "latin1");
    seconds -= Math.sign(seconds) * DAY_SECONDS;
  }
  for (let at = start + TIMESTAMP_LENGTH - 2; at >= start + TIME_AT; at -= 3, seconds = (seconds / 60) | 0) {
    data[at] = ZERO + (((seconds % 60) / 10) | 0);
    data[at + 1] = ZERO + (seconds % 10);
  }
  return sign;
}

/** Whether the server would take this text for a time in its own zone. */
export function lacksZone(data: Buffer, start: number, end: number): boolean {
  return end > start && isDigit(data[end - 1]!) && zoneAt(data, start + DATE_LENGTH, end) >= end;
}

function zoneAt(data: Buffer, at: number, end: number): number {
  while (at < end && data[at] !== PLUS && data[at] !== MINUS) at++;
  return at;
}

function secondsAt(data: Buffer, at: number, end: number): number {
  let seconds = 0;
  for (let unit = 3600; at < end; at += 3, unit /= 60)
    seconds += unit * (10 * (data[at]! - ZERO) + data[at + 1]! - ZERO);
  return seconds;
}

function isDigit(byte: number): boolean {
  return (byte - ZERO) >>> 0 <= 9;
}

/** Undefined outside the years 1 to 9999. */
function neighbour(date: string, days: number): string | undefined {
  const next = new Date(Date.parse(date) + days * DAY_SECONDS * 1000).toISOString();
  return /^(?!0000)\d{4}-/.test(next) ? next.slice(0, DATE_LENGTH) : undefined;
}
