// The text of cells, from the values that binary files hold.

import type { SqlType } from "@millrace/sql-connector";

export type Unit = "days" | "millis" | "micros" | "nanos";

const NANOS_PER: Record<Unit, bigint> = {
  days: 86_400n * 10n ** 9n,
  millis: 10n ** 6n,
  micros: 1000n,
  nanos: 1n,
};
const SECOND = 10n ** 9n;

/** A count from 1970 in UTC, as a date, a time of day or otherwise a timestamp. */
export function timeText(ticks: bigint, unit: Unit, type: SqlType): string {
  const all = ticks * NANOS_PER[unit];
  const nanos = ((all % SECOND) + SECOND) % SECOND;
  const iso = new Date(Number((all - nanos) / SECOND) * 1000).toISOString();
  const [date, time] = [iso.slice(0, -14), iso.slice(-13, -5)];
  // Sqoop counted a date from midnight in its own zone, which in UTC may be on the day before.
  if (type === "date" && unit === "millis" && all % NANOS_PER.days !== 0n)
    throw new Error(
      "a date is not at midnight in UTC, so its day is in doubt; did Sqoop write it in another zone? Import it again",
    );
  if (type === "date") return date;
  const fraction = nanos === 0n ? "" : `.${String(nanos).padStart(9, "0").replace(/0+$/, "")}`;
  if (type !== "time") return `${date} ${time}${fraction}`;
  return all === NANOS_PER.days ? "24:00:00" : time + fraction;
}
