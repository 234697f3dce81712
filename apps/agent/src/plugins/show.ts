import { API_VERSION, type Definition, type Kind, type Registry } from "@millrace/core";
import { coreVersion, findInstalledPlugins } from "../plugin-folders.ts";
import { adviceFor } from "./catalogue.ts";
import { keyTable } from "./key-table.ts";

const MAIN_KINDS = ["source", "channel", "sink", "interceptor"];

export interface ShowFlags {
  readonly pluginsPath?: string;
  readonly kind?: string;
}

/** Reads manifests only, so it runs no plugin's code. */
export async function listPlugins({ pluginsPath }: ShowFlags): Promise<void> {
  const registry = findInstalledPlugins(pluginsPath);
  const core = ["@millrace/core", coreVersion(), "built in"];
  const installed = registry.packages.flatMap(({ name, version = "", place, apiVersion, provides }) =>
    Object.entries(provides).flatMap(([kind, names]) => {
      const note = apiVersion === API_VERSION ? "" : " (for another plugin API)";
      return withoutClassNames(names).map((type) => [type, kind, name, version + note, place]);
    }),
  );
  const builtIn = (await registry.builtIn()).map(({ type, kind }) => [type, kind, ...core]);

  const kinds = await kindsOf(registry);
  const rows = [...installed, ...builtIn].sort(
    (a, b) => kinds.indexOf(a[1]!) - kinds.indexOf(b[1]!) || a[0]!.localeCompare(b[0]!, "en"),
  );
  rows.unshift(["TYPE", "KIND", "PACKAGE", "VERSION", "PLACE"]);
  const widths = rows[0]!.map((_, column) => Math.max(...rows.map((row) => row[column]!.length)));
  for (const row of rows)
    console.log(
      row
        .map((cell, column) => cell.padEnd(widths[column]!))
        .join("  ")
        .trimEnd(),
    );
}

export async function printDocs(type: string, { pluginsPath, kind }: ShowFlags): Promise<void> {
  const registry = findInstalledPlugins(pluginsPath);
  const kinds = kind === undefined ? await kindsOf(registry) : [kind.replace(/[ -]/g, "_")];
  const definitions = (await definitionsOf(type, kinds, registry)).filter((each) =>
    kinds.includes(each.kind),
  );
  if (definitions.length === 0) {
    const advice = kinds.map((each) => adviceFor(each, type)).find(Boolean);
    throw new Error(
      `no ${kind ? `${kind} ` : ""}type "${type}" is installed; ${advice ?? "millrace plugins list shows those that are"}`,
    );
  }
  console.log(definitions.map(keyTable).join("\n\n"));
}

async function definitionsOf(
  type: string,
  kinds: string[],
  registry: Registry,
): Promise<readonly Definition[]> {
  const found: Definition[] = [];
  for (const kind of kinds as Kind[]) {
    const isListed = (await registry.typeNames(kind)).some(
      (name) => name.toLowerCase() === type.toLowerCase(),
    );
    if (isListed) found.push((await registry.find(kind, type))!);
  }
  return found.length > 0 ? found : ((await registry.componentsOf(type)) ?? []);
}

async function kindsOf(registry: Registry): Promise<string[]> {
  const others = [
    ...(await registry.builtIn()).map(({ kind }) => kind),
    ...registry.packages.flatMap(({ provides }) => Object.keys(provides)),
  ];
  return [...new Set([...MAIN_KINDS, ...others.sort()])];
}

/** Class names stay only where a package gives no others. */
function withoutClassNames(names: readonly string[]): readonly string[] {
  const short = names.filter((name) => !name.includes("."));
  return short.length > 0 ? short : names;
}
