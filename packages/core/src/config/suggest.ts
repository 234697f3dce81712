const LONGEST_NAME = 200;

/** `; did you mean X?` for the candidate that a mistyped name is nearest to, or nothing if none is near. */
export function didYouMean(typed: string, candidates: Iterable<string>): string {
  let nearest: string | undefined;
  let least = typed.length > LONGEST_NAME ? 0 : Math.min(4, Math.max(2, Math.floor(typed.length / 3) + 1));
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - typed.length) >= least) continue;
    const distance = editDistance(typed.toLowerCase(), candidate.toLowerCase());
    if (distance < least) [nearest, least] = [candidate, distance];
  }
  return nearest === undefined ? "" : `; did you mean ${nearest}?`;
}

/** Insertions, deletions, replacements and swaps of neighbours each count one. */
function editDistance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, column) => column)];
  for (let i = 1; i <= a.length; i++) {
    const above = rows[i - 1]!;
    const row = (rows[i] = [i]);
    for (let j = 1; j <= b.length; j++) {
      const isSwap = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const replace = above[j - 1]! + (a[i - 1] === b[j - 1] ? 0 : 1);
      row[j] = Math.min(
        above[j]! + 1,
        row[j - 1]! + 1,
        replace,
        isSwap ? rows[i - 2]![j - 2]! + 1 : Infinity,
      );
    }
  }
  return rows[a.length]![b.length]!;
}
