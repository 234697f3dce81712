/** A place in a JSON document that is wanted, or that leads to one. */
export class PathNode {
  readonly edges: { readonly key: string; readonly bytes: Buffer; readonly node: PathNode }[] = [];
  /** Where the value lies in the document last scanned. `start` is -1 if it had none. */
  start = -1;
  end = 0;

  child(key: string): PathNode | undefined {
    return this.edges.find((edge) => edge.key === key)?.node;
  }

  /** Returns the node at a path below this one. A key with dots in it, as `log.level`, also leads there. */
  add(path: readonly string[]): PathNode {
    const chain: PathNode[] = [this];
    path.forEach((key, depth) => {
      const node = chain[depth]!.child(key) ?? new PathNode();
      chain.forEach((ancestor, from) => {
        const joined = path.slice(from, depth + 1).join(".");
        if (!ancestor.child(joined)) ancestor.edges.push({ key: joined, bytes: Buffer.from(joined), node });
      });
      chain.push(node);
    });
    return chain.at(-1)!;
  }

  /** Forgets the values at and below this node. */
  clear(): void {
    this.start = -1;
    for (const { node } of this.edges) node.clear();
  }
}

/** Splits `user.roles[0].name` into keys and indexes. `$.` may come first. */
export function parsePath(text: string): string[] {
  const path = text
    .replace(/^\$(?=[.[])/, "")
    .replaceAll(/\[(\d+)\]/g, ".$1")
    .replace(/^\./, "")
    .split(".");
  if (path.some((key) => key === "" || /[[\]]/.test(key))) {
    throw new Error("must be a path such as user.id or items[0].name");
  }
  return path;
}
