/** The nearest-rank percentile; NaN for no values. */
export function percentile(values: number[], rank: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * rank) / 100) - 1] ?? NaN;
}

/** Leaves out values that could not be measured (NaN). */
export function median(values: number[]): number {
  const sorted = values.filter(Number.isFinite).sort((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}
