import { posix } from "node:path";
import type { NodeTree } from "@millrace/core";
import type { CheckOptions } from "./options.ts";
import { checkRules } from "./rules.ts";
import type { Trial } from "./trial.ts";

export interface NodeTreeCheck extends CheckOptions {
  /** A node that is there, and its content. */
  readonly node: { readonly path: string; readonly text: string };
}

/** Resolves to the rules that a node tree keeps, or throws a `ConformanceError` that names those it breaks. */
export function checkNodeTree(options: NodeTreeCheck): Promise<string[]> {
  const { path, text } = options.node;
  const rule = (use: (tree: NodeTree) => Promise<void>) => async (trial: Trial<"node_tree">) => {
    const tree = trial.component.create(trial.context);
    await trial.step("a call", () => use(tree)).finally(() => trial.step("close", () => tree.close()));
  };

  return checkRules("node_tree", options, {
    "closes before any use, and twice": rule((tree) => tree.close()),
    "lists and reads a node": rule(async (tree) => {
      if (!(await tree.list(posix.dirname(path)))?.includes(posix.basename(path)))
        throw new Error(`it does not list ${path}`);
      if (!Buffer.from(text).equals((await tree.read(path)) ?? Buffer.of(0)))
        throw new Error(`it read other bytes from ${path}`);
    }),
    "gives nothing for a node that is not there": rule(async (tree) => {
      const missing = `${path}-missing`;
      if ((await tree.list(missing)) ?? (await tree.read(missing)))
        throw new Error(`it gave something for ${missing}`);
    }),
  });
}
