import { contains, isDeterministic, type Node } from "./tree.ts";

/** A count above this is as good as endless. */
const TOO_MANY = 1e12;
/** Nested repeats could make the count itself slow. */
const MOST_VISITS = 100_000;

/** An upper bound on the steps that a backtracking engine takes to find every match in a text of this length. */
export function mostSteps(root: Node, length: number): number {
  let visits = 0;
  /** The steps of `node`, if each try at what follows it takes `rest`. */
  const steps = (node: Node, rest: number): number => {
    if (++visits > MOST_VISITS) return Infinity;
    switch (node.kind) {
      case "sequence":
        return node.items.reduceRight((after, item) => steps(item, after), rest + 1);
      case "choice":
        return node.items.reduce((sum, item) => sum + steps(item, rest), 0);
      case "group":
        return steps(node.body, rest + 1);
      case "look":
      case "atomic":
        return steps(node.body, 1) + length + rest;
      case "boundary":
      case "reference":
        return 2 * length + rest;
      case "lineBreak":
        return 2 * (rest + 1);
      case "repeat": {
        const rounds = Math.min(node.max, node.min + length);
        if (isDeterministic(node.body) && !contains(node.body, ({ kind }) => kind === "lineBreak")) {
          return (rounds + 1) * steps(node.body, 1) + (rounds - node.min + 1) * rest;
        }
        let total = rest + 1;
        for (let done = 0; done < rounds && total < TOO_MANY; done++) total = steps(node.body, total) + rest;
        return total < TOO_MANY ? total : Infinity;
      }
      default:
        return rest + 1;
    }
  };
  const [first] = root.kind === "sequence" ? root.items : [];
  const isAnchored = first?.kind === "anchor" && first.source === "^";
  return isAnchored ? length + steps(root, 1) : (length + 1) * steps(root, 1);
}
