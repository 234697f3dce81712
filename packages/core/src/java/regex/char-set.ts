// Set operations are worked out here rather than left to the `v` flag, which Node 20 gets wrong:
// there /^(?:[^a]b)+$/v does not match "xb".

/** Inclusive code points. */
export type Range = readonly [first: number, last: number];

/** The union of sorted, disjoint ranges and of JavaScript property escapes such as `\p{L}`. */
interface Listed {
  readonly ranges: readonly Range[];
  readonly properties: readonly string[];
}

/** A set of code points. What no single class can list is held as an expression that matches one of them. */
export type CharSet = Listed | { readonly source: string };

const LAST_CODE_POINT = 0x10ffff;

export function fromRanges(unsorted: readonly Range[], properties: readonly string[] = []): CharSet {
  const ranges: [number, number][] = [];
  for (const [first, last] of unsorted.toSorted((a, b) => a[0] - b[0])) {
    const previous = ranges.at(-1);
    if (previous && first <= previous[1] + 1) previous[1] = Math.max(previous[1], last);
    else ranges.push([first, last]);
  }
  return { ranges, properties };
}

/** Reads a list such as `a-z_\p{Nd}`, of characters in the Basic Multilingual Plane. */
export function charSet(list: string): CharSet {
  const ranges: Range[] = [];
  const properties: string[] = [];
  for (const [item, first, last] of list.matchAll(/\\[pP]\{.+?\}|(.)(?:-(.))?/gs)) {
    if (first === undefined) properties.push(item);
    else ranges.push([first.charCodeAt(0), (last ?? first).charCodeAt(0)]);
  }
  return fromRanges(ranges, properties);
}

/** The set's ranges, if it consists of nothing else. */
function plainRanges(set: CharSet): readonly Range[] | undefined {
  return "ranges" in set && set.properties.length === 0 ? set.ranges : undefined;
}

function gaps(ranges: readonly Range[]): Range[] {
  const result: Range[] = [];
  let next = 0;
  for (const [first, last] of ranges) {
    if (first > next) result.push([next, first - 1]);
    next = last + 1;
  }
  if (next <= LAST_CODE_POINT) result.push([next, LAST_CODE_POINT]);
  return result;
}

export function union(sets: readonly CharSet[]): CharSet {
  if (sets.every((set) => "ranges" in set)) {
    return fromRanges(
      sets.flatMap((set) => set.ranges),
      sets.flatMap((set) => set.properties),
    );
  }
  // The look-ahead keeps overlapping members from being tried one after another on backtracking.
  return sets.length === 1 ? sets[0]! : { source: `(?:(?=${sets.map(setSource).join("|")})[^])` };
}

export function complement(set: CharSet): CharSet {
  if ("source" in set) return { source: `(?:(?!${set.source})[^])` };
  return set.properties.length > 0 ? { source: `[^${members(set)}]` } : fromRanges(gaps(set.ranges));
}

export function intersection(a: CharSet, b: CharSet): CharSet {
  if (plainRanges(a) && plainRanges(b)) return complement(union([complement(a), complement(b)]));
  return { source: `(?:(?=${setSource(a)})${setSource(b)})` };
}

/** True only when `set` is known to lie inside `list`. */
export function isWithin(set: CharSet, list: string): boolean {
  return plainRanges(intersection(set, complement(charSet(list))))?.length === 0;
}

function escaped(code: number): string {
  const char = String.fromCodePoint(code);
  return /[\w ]/.test(char) ? char : `\\u{${code.toString(16)}}`;
}

function members({ ranges, properties }: Listed): string {
  const spans = ranges.map(([first, last]) => escaped(first) + (last > first ? `-${escaped(last)}` : ""));
  return spans.join("") + properties.join("");
}

/** One atom of a `u` expression that matches a code point of the set. */
export function setSource(set: CharSet): string {
  if ("source" in set) return set.source;
  const only = plainRanges(set)?.length === 1 ? set.ranges[0] : undefined;
  return only && only[0] === only[1] ? escaped(only[0]) : `[${members(set)}]`;
}
