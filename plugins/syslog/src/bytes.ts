export const LF = 0x0a;
export const CR = 0x0d;
export const SPACE = 0x20;
export const PLUS = 0x2b;
export const HYPHEN = 0x2d;
export const DOT = 0x2e;
export const ZERO = 0x30;
export const COLON = 0x3a;
export const LESS_THAN = 0x3c;
export const GREATER_THAN = 0x3e;

export function isDigit(byte: number): boolean {
  return (byte - ZERO) >>> 0 < 10;
}

/** Copies a few bytes, for which a loop beats the call into memcpy. Returns where they end in `target`. */
export function copyShort(
  source: Uint8Array,
  start: number,
  end: number,
  target: Uint8Array,
  at: number,
): number {
  while (start < end) target[at++] = source[start++]!;
  return at;
}

/** Whether the bytes at two places are the same. `size` is at least 4. */
export function isSame(words: DataView, first: number, second: number, size: number): boolean {
  const last = size - 4;
  for (let at = 0; at < last; at += 4)
    if (words.getInt32(first + at, true) !== words.getInt32(second + at, true)) return false;
  return words.getInt32(first + last, true) === words.getInt32(second + last, true);
}
