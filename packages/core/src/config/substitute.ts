import type { Problems } from "./problems.ts";
import type { Property } from "./properties.ts";
import { SECRET_NAME } from "./secrets.ts";

export interface Variables {
  readonly env?: Readonly<Record<string, string | undefined>>;
  /** From `-Dname=value`. */
  readonly system?: ReadonlyMap<string, string>;
}

const LONGEST_VALUE = 1024 * 1024;
const DEEPEST_NESTING = 32;

/**
 * Replaces `${env:X}`, `${sys:x}` and `${other.key}`, each with an optional `:-fallback`, then trims values and
 * drops the empty ones. As in Flume, `$${` is a literal `${`, a reference that cannot be resolved stays as
 * written, and a bare `${X}` reads the environment only under Flume's EnvVarResolverProperties.
 */
export function substitute(
  properties: ReadonlyMap<string, Property>,
  { env = {}, system = new Map() }: Variables,
  problems: Problems,
  secrets = new Set<string>(),
): Property[] {
  const bareReadsEnv = system.get("propertiesImplementation")?.endsWith("EnvVarResolverProperties");
  const fromEnv = (name: string) => (Object.hasOwn(env, name) ? env[name] : undefined);
  const values = new Map<string, string | undefined>();

  function valueOf(key: string, depth: number): string | undefined {
    const property = properties.get(key);
    if (property && !values.has(key)) {
      // A key that refers to itself finds nothing.
      values.set(key, undefined);
      values.set(key, expand(property.value, property, depth));
    }
    return values.get(key);
  }

  function lookUp(name: string, depth: number): string | undefined {
    const prefix = name.slice(0, 4).toLowerCase();
    if (prefix === "env:") return fromEnv(name.slice(4));
    if (prefix === "sys:") return system.get(name.slice(4));
    return (bareReadsEnv ? fromEnv(name) : undefined) ?? valueOf(name, depth + 1);
  }

  function expand(text: string, property: Property, depth: number): string {
    let result = "";
    let at = 0;
    for (let start, end; (start = text.indexOf("${", at)) >= 0 && (end = closingBrace(text, start)) >= 0;) {
      if (depth > DEEPEST_NESTING || result.length > LONGEST_VALUE) {
        problems.error(property, `${property.key} has references nested too deeply, or grows past 1 MiB`);
        return "";
      }
      const isEscaped = start > at && text[start - 1] === "$";
      result += text.slice(at, isEscaped ? start - 1 : start);
      if (isEscaped) {
        [result, at] = [`${result}\${`, start + 2];
        continue;
      }
      const [name = "", ...fallback] = expand(text.slice(start + 2, end), property, depth + 1).split(":-");
      const found = lookUp(name, depth);
      if (found && SECRET_NAME.test(name)) secrets.add(found.trim());
      result += found ?? (fallback.length > 0 ? fallback.join(":-") : text.slice(start, end + 1));
      at = end + 1;
    }
    return result + text.slice(at);
  }

  return Array.from(properties.values(), (property) => ({
    ...property,
    value: valueOf(property.key, 0)!.trim(),
  })).filter(({ value }) => value !== "");
}

function closingBrace(text: string, start: number): number {
  for (let at = start, open = 0; at < text.length; at++) {
    if (text.startsWith("${", at)) open++;
    else if (text[at] === "}" && --open === 0) return at;
  }
  return -1;
}
