import { join } from "node:path";
import { Binder } from "../config/binder.ts";
import { Problems } from "../config/problems.ts";
import { Section } from "../config/section.ts";
import { TypeFinder } from "../config/type-finder.ts";
import type { Context, Logger } from "../plugin/context.ts";
import type { ConfiguredKind, Kind, Kinds } from "../plugin/define.ts";
import type { Registry } from "../plugin/registry.ts";

export interface ContextParts extends Pick<Context, "name" | "stateDirectory" | "count"> {
  readonly log: Logger;
  readonly registry: Registry;
}

export function createContext({ registry, ...parts }: ContextParts): Context {
  const context: Context = {
    ...parts,
    create: (component) => component.create(context),
    resolve: async (kind, type, keys = {}) =>
      (await configure(registry, kind, { ...keys, type })).create(context as Kinds[typeof kind]["context"]),
  };
  return context;
}

/** Checks keys, `type` among them, against a component's schema. Throws an error that lists what is wrong. */
export async function configure<K extends Kind>(
  registry: Registry,
  kind: K,
  keys: Readonly<Record<string, string>>,
): Promise<ConfiguredKind<K>> {
  const problems = new Problems();
  const place = { file: kind };
  const properties = Object.entries(keys).map(([key, value]) => ({
    ...place,
    key,
    value,
    written: value.replace(/[\\#]/g, "\\$&"),
  }));
  const component = await new Binder(new TypeFinder(registry, problems), problems).component(
    kind,
    Section.of(properties, place, problems),
  );
  if (component && !problems.hasErrors) return component;
  throw new Error(
    problems
      .list()
      .map(({ message }) => message)
      .join("; "),
  );
}

/** A component's place under its agent's state directory. No name can lead outside it. */
export function stateDirectoryOf(agentDirectory: string, kind: string, name: string): string {
  return join(agentDirectory, `${kind}-${encodeURIComponent(name)}`);
}
