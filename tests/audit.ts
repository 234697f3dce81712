/** Counts how the lines that arrived differ from those sent, which must all differ. Order is not judged. */
export function auditLines(sent, arrived) {
  const missing = new Set(String(sent).split("\n"));
  const known = new Set(missing);
  const counts = { repeated: 0, torn: 0 };
  for (const line of String(arrived).split("\n"))
    if (!missing.delete(line)) counts[known.has(line) ? "repeated" : "torn"]++;
  return { lost: missing.size, ...counts };
}

/** As `auditLines`, for lines that start with a rising number. `misplaced` counts the steps back among first arrivals. */
export function auditOrder(sent, arrived) {
  if (Buffer.from(arrived).equals(sent)) return { lost: 0, repeated: 0, torn: 0, misplaced: 0 };
  const known = new Set(String(sent).split("\n"));
  const numbers = String(arrived)
    .split("\n")
    .filter((line) => known.delete(line))
    .map((line) => parseInt(line));
  return {
    ...auditLines(sent, arrived),
    misplaced: numbers.filter((number, at) => number < numbers[at - 1]).length,
  };
}
