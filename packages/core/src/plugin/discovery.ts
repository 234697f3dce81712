import { readdirSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { PluginPackage } from "./registry.ts";

interface Manifest {
  name?: string;
  version?: string;
  main?: string;
  exports?: unknown;
  millrace?: { apiVersion?: unknown; provides?: Record<string, string[]> };
}

/**
 * Lists the plugin packages that stand directly in these folders, or under a scope there. No code is run.
 * Of two packages with one name, the one in the earlier folder hides the other, as it does for Node.
 */
export function discoverPlugins(folders: readonly string[]): PluginPackage[] {
  const found = new Map<string, PluginPackage>();
  for (const place of folders.flatMap(packagesIn)) {
    const plugin = readPluginPackage(place);
    if (plugin && !found.has(plugin.name)) found.set(plugin.name, plugin);
  }
  return [...found.values()];
}

/** The `node_modules` folders from which code in `directory` can import, nearest first. */
export function moduleFolders(directory: string): string[] {
  const parent = dirname(directory);
  return [join(directory, "node_modules"), ...(parent === directory ? [] : moduleFolders(parent))];
}

function packagesIn(folder: string): string[] {
  const names = attempt(() => readdirSync(folder)) ?? [];
  return names
    .filter((name) => !name.startsWith("."))
    .flatMap((name) => (name.startsWith("@") ? packagesIn(join(folder, name)) : [join(folder, name)]));
}

function readPluginPackage(place: string): PluginPackage | undefined {
  const manifest = attempt(() => JSON.parse(readFileSync(join(place, "package.json"), "utf8")) as Manifest);
  if (!manifest?.millrace) return undefined;
  const entry = entryOf(manifest.exports) ?? manifest.main ?? "index.js";
  return {
    name: manifest.name ?? place,
    version: manifest.version ?? "0.0.0",
    place,
    apiVersion: manifest.millrace.apiVersion,
    provides: manifest.millrace.provides ?? {},
    load: async () => import(pathToFileURL(join(realpathSync(place), entry)).href),
  };
}

/** Node 20 has no stable way to resolve an import-only package from another folder. */
function entryOf(exports: unknown): string | undefined {
  if (typeof exports === "string") return exports;
  return Object.entries(exports ?? {})
    .filter(([condition]) => [".", "node", "import", "default"].includes(condition))
    .map(([, target]) => entryOf(target))
    .find((entry) => entry !== undefined);
}

/** A folder that is missing or closed to us, or that holds something else, is not a plugin. */
function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
