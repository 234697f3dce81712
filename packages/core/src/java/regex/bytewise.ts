import { complement, isWithin, type CharSet } from "./char-set.ts";
import { edgeSets, type Node } from "./tree.ts";

const isAscii = (set: CharSet) => isWithin(set, "\0-\x7f");

/**
 * Whether a search finds the same in UTF-8 bytes, read as one character each, as in their text. It does if the
 * pattern names only ASCII, apart from runs such as `[^,]*` that take all other characters and cannot end inside one.
 * `next` is what follows the node, where that is known.
 */
export function isBytewise(node: Node, next: Node | "end" | undefined): boolean {
  switch (node.kind) {
    case "set":
      return isAscii(node.set);
    case "anchor":
      return node.source === "^";
    case "sequence":
      return node.items.every((item, index) => isBytewise(item, node.items[index + 1] ?? next));
    case "choice":
      return node.items.every((item) => isBytewise(item, next));
    case "group":
      return isBytewise(node.body, next);
    case "repeat": {
      const { body, min, max, mode } = node;
      if (isBytewise(body, undefined)) return true;
      if (body.kind !== "set" || !isAscii(complement(body.set)) || min > 1 || max < Infinity) return false;
      return next === "end" ? mode !== "lazy" : (edgeSets(next, 0)?.every(isAscii) ?? false);
    }
    default:
      return false;
  }
}
