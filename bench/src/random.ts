/** Returns a whole number from 0 up to, but not including, `bound`. */
export type Random = (bound: number) => number;

/** A 32-bit linear congruential generator, read from its high bits. */
export function seededRandom(seed: number): Random {
  let state = seed;
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}
