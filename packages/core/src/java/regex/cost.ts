import { intersection, isWithin, type CharSet } from "./char-set.ts";
import { contains, edgeSets, isDeterministic, type Node, type NodeOf } from "./tree.ts";

/** A count above this is as good as endless. */
const TOO_MANY = 1e12;
/** Nested repeats could make the count itself slow. */
const MOST_VISITS = 20_000;

/** An upper bound on the steps that a backtracking engine takes to find every match in a text of this length. */
export function mostSteps(root: Node, length: number): number {
  let visits = 0;

  /** The steps of `node`, if each try at what follows takes `rest`. That starts with `next`, where it is known. */
  function steps(node: Node, rest: number, next?: Node): number {
    if (++visits > MOST_VISITS) return Infinity;
    switch (node.kind) {
      case "sequence":
        return node.items.reduceRight(
          (after, item, i) => steps(item, after, node.items[i + 1] ?? next),
          rest + 1,
        );
      case "choice":
        return node.items.reduce((sum, item) => sum + steps(item, rest, next), 0);
      case "group":
        return steps(node.body, rest + 1, next);
      case "look":
        return node.behind && !isDeterministic(node.body) ? Infinity : steps(node.body, 1) + rest;
      case "atomic":
        return steps(node.body, 1) + length + rest;
      case "boundary":
      case "reference":
        return 2 * length + rest;
      case "lineBreak":
        return 2 * (rest + 1);
      case "repeat":
        return repeatSteps(node, rest, next);
      default:
        return rest + 1;
    }
  }

  function repeatSteps({ body, min, max }: NodeOf<"repeat">, rest: number, next: Node | undefined): number {
    const rounds = Math.min(max, min + length);
    const following = edgeSets(next, 0);
    // As in `\d+,`: giving characters back never helps, so what follows gets past its start only once.
    if (body.kind === "set" && following?.every((set) => areDisjoint(set, body.set))) {
      return (rounds + 1) * (2 + following.length) + rest;
    }
    if (isDeterministic(body) && !contains(body, ({ kind }) => kind === "lineBreak")) {
      return (rounds + 1) * steps(body, 1) + (rounds - min + 1) * rest;
    }
    let total = rest + 1;
    for (let done = 0; done < rounds && total < TOO_MANY; done++) total = steps(body, total) + rest;
    return total < TOO_MANY ? total : Infinity;
  }

  const [first] = root.kind === "sequence" ? root.items : [];
  const isAnchored = first?.kind === "anchor" && first.source === "^";
  return isAnchored ? length + steps(root, 1) : (length + 1) * steps(root, 1);
}

function areDisjoint(a: CharSet, b: CharSet): boolean {
  return isWithin(intersection(a, b), "");
}
