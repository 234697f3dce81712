// Reads the text of a cell where it lies. A whole number is a `number` while that is exact, and otherwise a `bigint`.

import { withoutExponent } from "@millrace/sql-connector";
import { unfitValue, type Field } from "./fields.ts";

const [MINUS, POINT, ZERO] = [0x2d, 0x2e, 0x30];
/** So many digits always fit a double exactly. */
const EXACT_DIGITS = 15;
const POWERS_OF_TEN = Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));
const FLOAT = /^[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|Infinity)$|^NaN$/i;
const BOOLEANS = new Map([
  ["t", 1],
  ["true", 1],
  ["1", 1],
  ["f", 0],
  ["false", 0],
  ["0", 0],
]);

export function readBoolean(field: Field, data: Buffer, start: number, end: number): number {
  if (end - start === 1) {
    const letter = data[start];
    if (letter === 0x74 || letter === 0x31) return 1;
    if (letter === 0x66 || letter === ZERO) return 0;
  }
  const text = data.toString("latin1", start, end).toLowerCase();
  const value =
    BOOLEANS.get(text) ?? (field.mayLoseDigits && FLOAT.test(text) ? +(Number(text) !== 0) : undefined);
  if (value === undefined) throw unfitValue(field);
  return value;
}

export function readInt(field: Field, data: Buffer, start: number, end: number): number {
  const value = readLong(field, data, start, end);
  if (typeof value !== "number" || value !== (value | 0)) throw unfitValue(field, "does not fit 32 bits");
  return value;
}

export function readLong(field: Field, data: Buffer, start: number, end: number): number | bigint {
  const first = data[start] === MINUS ? start + 1 : start;
  let value = 0;
  let at = first;
  for (; at < end; at++) {
    const digit = data[at]! - ZERO;
    if (digit >>> 0 > 9) break;
    value = value * 10 + digit;
  }
  if (at === end && at > first && at - first <= EXACT_DIGITS) return first > start ? 0 - value : value;
  if (field.mayLoseDigits && end - start === 1) return readBoolean(field, data, start, end);
  const text = data.toString("latin1", start, end);
  const whole = at === end && at > first ? BigInt(text) : unscaledOf(field, text, 0);
  if (BigInt.asIntN(64, whole) !== whole) throw unfitValue(field, "does not fit 64 bits");
  return at - first <= EXACT_DIGITS && Number.isSafeInteger(Number(whole)) ? Number(whole) : whole;
}

export function readDouble(field: Field, data: Buffer, start: number, end: number): number {
  const first = data[start] === MINUS ? start + 1 : start;
  if (end > first && end - first <= EXACT_DIGITS) {
    let [digits, point, at] = [0, -1, first];
    for (; at < end; at++) {
      const digit = data[at]! - ZERO;
      if (digit >>> 0 <= 9) digits = digits * 10 + digit;
      else if (data[at] === POINT && point < 0 && at > first) point = at;
      else break;
    }
    // Both numbers are exact, so their quotient is correctly rounded.
    if (at === end)
      return (first > start ? -digits : digits) / POWERS_OF_TEN[point < 0 ? 0 : end - point - 1]!;
  }
  const text = data.toString("latin1", start, end);
  const value = Number(text);
  if (!value && !FLOAT.test(text)) throw unfitValue(field);
  return value;
}

/** A decimal as a whole number and its count of fraction digits. */
export function splitDecimal(field: Field, text: string): [unscaled: bigint, scale: number] {
  const [, sign, whole, fraction = ""] =
    /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?$/.exec(withoutExponent(text)) ?? [];
  if (whole === undefined) throw unfitValue(field);
  return [BigInt(sign + whole + fraction), fraction.length];
}

/** A decimal times ten to the power of `scale`. */
export function unscaledOf(field: Field, text: string, scale: number): bigint {
  const [unscaled, digits] = splitDecimal(field, text);
  if (digits === scale) return unscaled;
  if (digits < scale) return unscaled * 10n ** BigInt(scale - digits);
  const divisor = 10n ** BigInt(digits - scale);
  if (!field.mayLoseDigits && unscaled % divisor !== 0n)
    throw unfitValue(field, `has more than ${scale} fraction digits`);
  return unscaled / divisor;
}

/** The unscaled value of a field that is stored as a `decimal`. */
export function readDecimal(field: Field, data: Buffer, start: number, end: number): bigint {
  const { precision = 0, scale = 0 } = field;
  const unscaled = unscaledOf(field, data.toString("latin1", start, end), scale);
  if (end - start + scale > precision && (unscaled < 0n ? -unscaled : unscaled) >= 10n ** BigInt(precision))
    throw unfitValue(field, `has more than ${precision} digits`);
  return unscaled;
}

/** The upper 32 bits of a 64-bit integer, with its sign. */
export function highBits(value: number | bigint): number {
  return typeof value === "number" ? Math.floor(value / 2 ** 32) | 0 : Number(value >> 32n);
}

export function lowBits(value: number | bigint): number {
  return typeof value === "number" ? value | 0 : Number(BigInt.asIntN(32, value));
}
