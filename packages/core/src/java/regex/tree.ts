// A parsed pattern, with its flags already applied, and what can be told from its shape.
import type { CharSet } from "./char-set.ts";

/** `at` is where a node stands in the pattern, for errors. */
export type Node =
  | { kind: "set"; set: CharSet }
  | { kind: "anchor"; source: string }
  | { kind: "lineBreak" }
  | { kind: "boundary"; negated: boolean; unicode: boolean }
  | { kind: "lastMatch"; at: number }
  | { kind: "reference"; group: number; ignoreCase: boolean; at: number }
  | { kind: "sequence"; items: Node[] }
  | { kind: "choice"; items: Node[] }
  | { kind: "group"; body: Node; number?: number }
  | { kind: "atomic"; body: Node; at: number }
  | { kind: "look"; body: Node; behind: boolean; negated: boolean; at: number }
  | { kind: "repeat"; body: Node; min: number; max: number; mode: Mode; at: number };

export type Mode = "greedy" | "lazy" | "possessive";
export type NodeOf<Kind extends Node["kind"]> = Extract<Node, { kind: Kind }>;

export function children(node: Node): readonly Node[] {
  if ("items" in node) return node.items;
  return "body" in node ? [node.body] : [];
}

export function contains(node: Node, test: (node: Node) => boolean): boolean {
  return test(node) || children(node).some((child) => contains(child, test));
}

/** The fewest (`min`) or the most (`max`) characters that a node can consume. */
export function width(node: Node, bound: "min" | "max"): number {
  const widths = node.kind === "look" ? [] : children(node).map((child) => width(child, bound));
  switch (node.kind) {
    case "set":
      return 1;
    case "lineBreak":
      return bound === "min" ? 1 : 2;
    case "reference":
      return bound === "min" ? 0 : Infinity;
    case "choice":
      return widths.reduce((a, b) => Math[bound](a, b));
    case "repeat":
      return node[bound] && widths[0] ? node[bound] * widths[0] : 0;
    default:
      return widths.reduce((a, b) => a + b, 0);
  }
}

export function canBeEmpty(node: Node): boolean {
  return width(node, "min") === 0;
}

export function hasFixedWidth(node: Node): boolean {
  return width(node, "min") === width(node, "max");
}

/** Whether a node may offer an empty match before a longer one, as `|a` and `a*?` do. */
export function prefersEmpty(node: Node): boolean {
  if (!canBeEmpty(node) || hasFixedWidth(node) || node.kind === "atomic") return false;
  if (node.kind === "repeat" && node.mode !== "greedy") return node.mode === "lazy";
  if (node.kind === "choice") {
    const firstEmpty = node.items.findIndex(canBeEmpty);
    if (node.items.slice(firstEmpty + 1).some((item) => width(item, "max") > 0)) return true;
  }
  return children(node).some(prefersEmpty);
}

/** No alternatives and no open counts. Java never backtracks into one round of such a loop body. */
export function isDeterministic(node: Node): boolean {
  if (node.kind === "choice" || (node.kind === "repeat" && node.min !== node.max)) return false;
  return node.kind === "look" || children(node).every(isDeterministic);
}

/** The set that the first (0) or last (-1) character of every match comes from, where that is plain. */
export function edgeSets(node: Node | undefined, edge: 0 | -1): CharSet[] | undefined {
  if (!node || canBeEmpty(node)) return undefined;
  if (node.kind === "set") return [node.set];
  if (node.kind !== "choice") return edgeSets(children(node).at(edge), edge);
  const sets = node.items.map((item) => edgeSets(item, edge));
  return sets.every((set) => set !== undefined) ? sets.flat() : undefined;
}

/** Drops a `.*` or the like from both ends. That changes where a search matches, but not whether it does. */
export function withoutPadding(node: Node): Node {
  if (node.kind === "choice") return { ...node, items: node.items.map(withoutPadding) };
  if (node.kind !== "sequence") return node;
  const isNeeded = (item: Node) =>
    !(item.kind === "repeat" && item.min === 0 && item.mode !== "possessive" && item.body.kind === "set");
  const { items } = node;
  return { ...node, items: items.slice(items.findIndex(isNeeded), items.findLastIndex(isNeeded) + 1) };
}

/** The groups that follow one another from the start of every match, each with the fixed width that comes before it. */
export function leadingGroups(root: Node): { number: number; gap: number }[] {
  const groups: { number: number; gap: number }[] = [];
  let gap = 0;
  for (const item of root.kind === "sequence" ? root.items : [root]) {
    if (item.kind === "group" && item.number) {
      groups.push({ number: item.number, gap });
      gap = 0;
    } else if (hasFixedWidth(item)) {
      gap += width(item, "min");
    } else {
      break;
    }
  }
  return groups;
}
