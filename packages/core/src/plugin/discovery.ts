import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expandPath } from "../config/field.ts";
import { API_VERSION } from "./define.ts";

/** A plugin that is known by its manifest, and is imported only when a config names one of its types. */
export interface PluginPackage {
  readonly name: string;
  /** A single file has none. */
  readonly version: string | undefined;
  readonly place: string;
  readonly apiVersion: unknown;
  /** Type names and aliases, by kind. */
  readonly provides: Readonly<Record<string, readonly string[]>>;
  load(): Promise<unknown>;
}

interface Manifest {
  name?: string;
  version?: string;
  main?: string;
  exports?: unknown;
  millrace?: { apiVersion?: unknown; provides?: Record<string, unknown> };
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

export function isPath(type: string): boolean {
  return /^(\.{1,2}(\/|$)|~?\/)/.test(type);
}

/** The package folder or the single module at `path`, which if relative starts beside `configFile`. */
export function pluginAt(path: string, configFile?: string): PluginPackage {
  const isRelative = path.startsWith(".");
  if (isRelative && /^https?:\/\//.test(configFile ?? "")) {
    throw new Error(`a config from a URL has no folder for ${path} to start from; give an absolute path`);
  }
  const place = isRelative ? resolve(dirname(configFile ?? "."), path) : expandPath(path);
  const stats = statSync(place, { throwIfNoEntry: false });
  if (!stats) throw new Error(`there is no plugin at ${place}`);
  if (stats.isFile()) {
    const load = async () => import(pathToFileURL(place).href);
    return { name: place, version: undefined, place, apiVersion: API_VERSION, provides: {}, load };
  }
  const plugin = readPluginPackage(place);
  if (!plugin)
    throw new Error(
      `${place} is not a plugin: it needs a package.json that is valid JSON and has a "millrace" field`,
    );
  return plugin;
}

function packagesIn(folder: string): string[] {
  const names = attempt(() => readdirSync(folder)) ?? [];
  return names
    .filter((name) => !name.startsWith("."))
    .flatMap((name) => (name.startsWith("@") ? packagesIn(join(folder, name)) : [join(folder, name)]));
}

function readPluginPackage(place: string): PluginPackage | undefined {
  const text = attempt(() => readFileSync(join(place, "package.json"), "utf8"));
  // Most packages are not plugins, and need not be parsed. Like npm and Node, allow a byte-order mark.
  if (!text?.includes('"millrace"')) return undefined;
  const manifest = attempt(() => JSON.parse(text.trimStart()) as Manifest);
  if (!manifest?.millrace) return undefined;
  const entry = entryOf(manifest.exports) ?? manifest.main ?? "index.js";
  return {
    name: manifest.name ?? place,
    version: manifest.version,
    place,
    apiVersion: manifest.millrace.apiVersion,
    provides: Object.fromEntries(
      // One package's slip here must not break the search for every other type.
      Object.entries(manifest.millrace.provides ?? {}).map(([kind, names]) => [
        kind,
        [names].flat().map(String),
      ]),
    ),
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
