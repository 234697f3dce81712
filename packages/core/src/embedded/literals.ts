import type { z } from "zod";
import { metaOf, type Nesting } from "../config/field.ts";
import type { Kind } from "../plugin/define.ts";
import type { Registry } from "../plugin/registry.ts";

type Part = Readonly<Record<string, unknown>>;

/** What the agent itself nests in a component, beside what the component's schema does. */
const NESTINGS: Partial<Record<Kind | "agent" | "group", Record<string, Nested>>> = {
  agent: {
    sources: { kind: "source", style: "list" },
    channels: { kind: "channel", style: "list" },
    sinks: { kind: "sink", style: "list" },
    sinkgroups: { kind: "group", style: "list" },
  },
  source: {
    interceptors: { kind: "interceptor", style: "list" },
    selector: { kind: "selector", style: "typed", defaultType: "replicating" },
  },
  group: { processor: { kind: "sink_processor", style: "typed" } },
};

interface Nested extends Omit<Nesting, "kind"> {
  readonly kind: Kind | "agent" | "group";
}

/** The keys and values that a config file would have for an agent that is given as an object. */
export async function literalsOf(
  name: string,
  agent: Part,
  registry: Registry,
): Promise<Map<string, string>> {
  const literals = new Map<string, string>();

  async function add(path: string, value: unknown, nested: Nested | undefined): Promise<void> {
    if (value === undefined) return;
    if (!nested) return void literals.set(path, textOf(value, path));
    if (typeof value !== "object" || value === null || Array.isArray(value))
      throw new Error(`${path} must be an object`);
    const { kind, style, defaultType } = nested;
    const entries = Object.entries(value).filter(([, member]) => member !== undefined);
    if (style === "list") {
      if (entries.length > 0) literals.set(path, entries.map(([key]) => checkName(key, path)).join(" "));
      for (const [key, member] of entries) await add(`${path}.${key}`, member, { ...nested, style: "typed" });
      return;
    }
    const isComponent = kind !== "agent" && kind !== "group";
    const definition = isComponent
      ? await registry.find(kind, String((value as { type?: string }).type ?? defaultType))
      : undefined;
    const shape = new Map<string, z.ZodType>(Object.entries(definition?.config.shape ?? {}));
    for (const [key, member] of entries) {
      // The loader says what is wrong with an unknown type, whose other keys mean nothing.
      if (isComponent && !definition && !["type", "channel", "channels"].includes(key)) continue;
      const schema = shape.get(key);
      const inner = schema ? metaOf(schema).nested : NESTINGS[kind]?.[key];
      await add(key === "type" && style === "inline" ? path : `${path}.${key}`, member, inner);
    }
  }

  await add(name, agent, { kind: "agent", style: "typed" });
  return literals;
}

function textOf(value: unknown, path: string): string {
  if (Array.isArray(value)) return value.map((item) => checkItem(textOf(item, path), path)).join(" ");
  if (typeof value === "string" || typeof value === "number" || typeof value === "boolean")
    return String(value);
  throw new Error(`${path} must be text, a number, a boolean or an array of those`);
}

function checkItem(item: string, path: string): string {
  if (/[\s,]/.test(item))
    throw new Error(`an item of ${path} holds a blank or a comma, which would split it`);
  return item;
}

function checkName(name: string, path: string): string {
  if (!/^[^\s,.]+$/.test(name))
    throw new Error(`"${name}" in ${path} must be a name with no blank, comma or dot`);
  return name;
}
