// Writes a parsed pattern as JavaScript. Beyond syntax, the engines part ways in four places:
// - JavaScript clears a loop's groups on every round; Java keeps what an earlier round captured.
// - JavaScript rejects an empty round and tries for a longer one; Java takes it and leaves the loop.
// - JavaScript reads a look-behind from right to left.
// - In JavaScript a reference to an unset group matches the empty string; in Java it fails.
// Where no rewriting makes up for that, the groups affected are marked as inexact. If whether the
// pattern matches at all is affected, it is refused.
import { isWithin, setSource } from "./char-set.ts";
import { patternError } from "./scanner.ts";
import {
  canBeEmpty,
  children,
  contains,
  hasFixedWidth,
  isDeterministic,
  type Node,
  type NodeOf,
  prefersEmpty,
} from "./tree.ts";
import { boundarySource } from "./word-boundary.ts";

export interface Translation {
  /** For the `u` flag, without `i`, `m` or `s`. */
  readonly source: string;
  /** The pattern began with `\G`, for which the `y` flag stands in. */
  readonly sticky: boolean;
  readonly groupIndex: readonly number[];
  /** Why a group, by Java's number, may capture other text than in Java. Under 0: why any of them may. */
  readonly inexact: ReadonlyMap<number, SyntaxError>;
}

const CASELESS = "\0-@[-`{-\x7f";
const NEVER = "[]";

function isLoop(node: Node): node is NodeOf<"repeat"> {
  return node.kind === "repeat" && node.max > 1;
}

/** Whether a match of `node` can leave its children out. */
function isOptional(node: Node): boolean {
  if (node.kind === "repeat") return node.min === 0;
  return node.kind === "choice" || (node.kind === "look" && node.negated);
}

function isAtomic(node: Node): boolean {
  return node.kind === "atomic" || (node.kind === "repeat" && node.mode === "possessive");
}

function isCondition({ kind }: Node): boolean {
  return kind === "anchor" || kind === "boundary" || kind === "look" || kind === "reference";
}

/** Whether the node at the end of `path` is read from right to left. */
function isReadBackwards(path: readonly Node[]): boolean {
  return path.findLast((node) => node.kind === "look")?.behind ?? false;
}

class Translator {
  sticky = false;
  readonly groupIndex = [0];
  readonly inexact = new Map<number, SyntaxError>();
  readonly #pattern: string;
  readonly #root: Node;
  /** From the root to the node being written. */
  readonly #path: Node[] = [];
  /** The path to each group that is already written. */
  readonly #groupPaths = new Map<number, Node[]>();
  #captures = 0;

  constructor(pattern: string, root: Node) {
    this.#pattern = pattern;
    this.#root = root;
  }

  write(node: Node, previous?: Node, next?: Node): string {
    if (node.kind === "boundary") return boundarySource(node, previous, next);
    this.#path.push(node);
    const source = this.#source(node);
    this.#path.pop();
    return source;
  }

  #source(node: Exclude<Node, { kind: "boundary" }>): string {
    switch (node.kind) {
      case "set":
        return setSource(node.set);
      case "anchor":
        return node.source;
      case "lineBreak":
        return "(?:\\r\\n|[\\n-\\r\\x85\\u2028\\u2029])";
      case "lastMatch":
        return this.#lastMatch(node.at);
      case "reference":
        return this.#reference(node);
      case "sequence":
        return node.items.map((item, i) => this.write(item, node.items[i - 1], node.items[i + 1])).join("");
      case "choice":
        return node.items.map((item) => this.write(item)).join("|");
      case "group":
        return node.number ? this.#capture(node.number, node.body) : `(?:${this.write(node.body)})`;
      case "atomic":
        return this.#atomic(node.at, () => this.write(node.body));
      case "look":
        return `(?${node.behind ? "<" : ""}${node.negated ? "!" : "="}${this.write(node.body)})`;
      case "repeat":
        return node.mode === "possessive"
          ? this.#atomic(node.at, () => this.#repeat(node))
          : this.#repeat(node);
    }
  }

  #unsupported(at: number, what: string, advice = ""): SyntaxError {
    return patternError(this.#pattern, at, `${what} is not supported${advice && ` (${advice})`}`);
  }

  #lastMatch(at: number): string {
    const leads = this.#path.slice(0, -1).every((node, i) => {
      return (node.kind === "sequence" || node.kind === "group") && children(node)[0] === this.#path[i + 1];
    });
    if (!leads) throw this.#unsupported(at, "\\G anywhere but in front of the whole pattern");
    this.sticky = true;
    return "";
  }

  /** A look-ahead is never re-entered, so capturing in one and then consuming the capture is atomic. */
  #atomic(at: number, body: () => string): string {
    if (isReadBackwards(this.#path))
      throw this.#unsupported(at, "Atomic or possessive matching in a look-behind");
    const index = ++this.#captures;
    return `(?:(?=(${body()}))\\${index})`;
  }

  #capture(number: number, body: Node): string {
    this.groupIndex[number] = ++this.#captures;
    const source = `(${this.write(body)})`;
    const path = [...this.#path];
    this.#groupPaths.set(number, path);
    for (const [depth, node] of path.entries()) {
      const problem = this.#captureProblem(node, path.slice(depth + 1));
      if (problem)
        this.inexact.set(
          number,
          this.#unsupported(problem.at, `Reading group ${number}, ${problem.why},`, problem.advice),
        );
    }
    return source;
  }

  /** How `outer` keeps the group at the end of `inner` from capturing what it does in Java. */
  #captureProblem(outer: Node, inner: Node[]): { at: number; why: string; advice: string } | undefined {
    if (outer.kind === "look" && outer.behind) {
      if (!contains(outer.body, (node) => isLoop(node) || !hasFixedWidth(node))) return undefined;
      return {
        at: outer.at,
        why: "in a look-behind that repeats or varies in length",
        advice: "move it out",
      };
    }
    if (!isLoop(outer)) return undefined;
    const advice = "capture the whole repeat instead";
    if (canBeEmpty(outer.body) && (outer.max > outer.min || !isDeterministic(outer.body))) {
      return { at: outer.at, why: "in a repeat whose rounds can be empty", advice };
    }
    if (inner.some(isOptional)) return { at: outer.at, why: "which a round of this repeat can skip", advice };
    return undefined;
  }

  #repeat(node: NodeOf<"repeat">): string {
    const { body, min, max, mode, at } = node;
    const atomicRounds =
      mode === "possessive"
        ? max > 1 && !hasFixedWidth(body)
        : (max > 1 || body.kind !== "group") &&
          isDeterministic(body) &&
          contains(body, (n) => n.kind === "lineBreak");
    const round = atomicRounds ? this.#atomic(at, () => this.write(body)) : this.write(body);
    if (min === 0 && max === 1 && canBeEmpty(body))
      return mode === "lazy" ? `(?:|${round})` : `(?:${round}|)`;
    if (max > 1 && !atomicRounds && prefersEmpty(body)) this.#emptyRoundFirst(node);
    if (min > 1 && !atomicRounds && canBeEmpty(body) && !hasFixedWidth(body) && contains(body, isCondition)) {
      throw this.#unsupported(
        at,
        "A minimum above 1 for a part that is empty in some places",
        "write it out",
      );
    }
    const atom = body.kind === "set" || body.kind === "group" ? round : `(?:${round})`;
    return `${atom}{${min},${max === Infinity ? "" : max}}${mode === "lazy" ? "?" : ""}`;
  }

  #emptyRoundFirst({ min, at }: NodeOf<"repeat">): void {
    const error = this.#unsupported(
      at,
      "Repeating a part that tries the empty string first",
      "make it match at least one character",
    );
    const decidesMatch =
      min > 1 || this.#path.some(isAtomic) || contains(this.#root, (node) => node.kind === "reference");
    if (decidesMatch) throw error;
    this.inexact.set(0, error);
  }

  #reference({ group, ignoreCase, at }: NodeOf<"reference">): string {
    const path = this.#groupPaths.get(group);
    if (!path) {
      const isTarget = (node: Node) => node.kind === "group" && node.number === group;
      if (!this.#path.some((node) => isLoop(node) && contains(node, isTarget))) return NEVER;
      throw this.#unsupported(at, "A back-reference to the previous round of a repeat");
    }
    const target = path.at(-1)!;
    const hasCase = (node: Node) =>
      node.kind === "reference" || (node.kind === "set" && !isWithin(node.set, CASELESS));
    if (ignoreCase && contains(target, hasCase)) {
      throw this.#unsupported(
        at,
        "A back-reference that ignores case",
        `write (?-i:\\${group}) to compare exactly`,
      );
    }
    const problem = this.inexact.get(group);
    if (problem) throw problem;
    const source = `\\${this.groupIndex[group]}`;
    const fork = path.findIndex((node, depth) => node !== this.#path[depth]);
    if (path[fork - 1]?.kind === "choice") return NEVER;
    if (!path.slice(fork).some(isOptional)) return `(?:${source})`;
    if (canBeEmpty(target))
      throw this.#unsupported(at, "A back-reference to a group that can be both unset and empty");
    // Only an empty capture, which here means an unset one, matches at the end of the text.
    return `(?:(?=${source})(?![^]*$${source})${source})`;
  }
}

export function translate(pattern: string, root: Node): Translation {
  const translator = new Translator(pattern, root);
  const written = translator.write(root);
  // The engine also tries between the halves of a surrogate pair, where conditions alone can succeed.
  const source = canBeEmpty(root) && contains(root, isCondition) ? `(?:${written})(?<=^|[^])` : written;
  const { sticky, groupIndex, inexact } = translator;
  return { source, sticky, groupIndex, inexact };
}
