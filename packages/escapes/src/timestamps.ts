import type { Column } from "@millrace/core";

const [PLUS, MINUS, ZERO] = [0x2b, 0x2d, 0x30];
/** From the year 1 to the last that a Date can show in any zone. */
const [FIRST, LAST] = [-62_135_510_400_000, 8.6e15];

/** The milliseconds that a row spells as Java's `Long.valueOf` reads them, or NaN. It makes no string. */
export function timestampAt({ data, starts, ends }: Column, row: number): number {
  let at = starts[row]!;
  const end = ends[row]!;
  const sign = data[at];
  if (sign === PLUS || sign === MINUS) at++;
  if (at >= end) return NaN;
  let value = 0;
  for (; at < end; at++) {
    const digit = data[at]! - ZERO;
    if (digit < 0 || digit > 9) return NaN;
    value = value * 10 + digit;
  }
  if (sign === MINUS) value = -value;
  return value >= FIRST && value <= LAST ? value : NaN;
}
