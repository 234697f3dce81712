/** Counts how the lines that arrived differ from those sent, which must all differ. Order is not judged. */
export function auditLines(sent, arrived) {
  const missing = new Set(String(sent).split("\n"));
  const known = new Set(missing);
  const counts = { repeated: 0, torn: 0 };
  for (const line of String(arrived).split("\n"))
    if (!missing.delete(line)) counts[known.has(line) ? "repeated" : "torn"]++;
  return { lost: missing.size, ...counts };
}
