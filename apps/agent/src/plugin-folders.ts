import { constants, existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join, resolve, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { discoverPlugins, moduleFolders, Registry, type Kind, type PluginPackage } from "@millrace/core";
import { adviceFor } from "./plugins/catalogue.ts";

const AGENT = resolve(import.meta.dirname, "..");

/** Where `millrace plugins add` installs by default. It never depends on the working directory. */
export function defaultPluginFolder(): string {
  const data = process.env["XDG_DATA_HOME"] ?? "";
  return resolve(sep, isAbsolute(data) ? data : join(homedir(), ".local/share"), "millrace/plugins");
}

/** The `node_modules` folders at and above `agent`, less any that another user could have put there, as in `/tmp`. */
export function foldersBeside(agent: string): string[] {
  return moduleFolders(agent).filter((folder) => {
    const parent = dirname(folder);
    const isOwn = parent === agent || agent.startsWith(folder + sep);
    return isOwn || (statSync(parent).mode & constants.S_IWOTH) === 0;
  });
}

/**
 * The plugins on `pluginsPath`, in this checkout if the agent runs from one, in the default plugin folder, and
 * installed beside the agent, in that order. `onMissing` hears of each type that a config names in vain.
 */
export function findInstalledPlugins(
  pluginsPath = "",
  onMissing?: (kind: Kind, type: string) => void,
): Registry {
  const checkout = resolve(AGENT, "../..");
  const isCheckout =
    AGENT === join(checkout, "apps/agent") && existsSync(join(checkout, "pnpm-workspace.yaml"));
  const given = pluginsPath
    .split(delimiter)
    .filter(Boolean)
    .map((folder) => resolve(folder));
  const folders = [
    ...given.flatMap((folder) => [folder, join(folder, "node_modules")]),
    ...(isCheckout ? [join(checkout, "plugins")] : []),
    join(defaultPluginFolder(), "node_modules"),
    ...foldersBeside(AGENT),
  ];
  return new Registry({
    packages: () => discoverPlugins(folders),
    beforeLoad: provideCore,
    advise(kind, type) {
      onMissing?.(kind, type);
      return adviceFor(kind, type, given[0]);
    },
  });
}

/** Imports the libraries that only `command` needs, from beside the agent or from the default plugin folder. */
export async function importOptional(command: string, names: readonly string[]): Promise<unknown[]> {
  const folders = [...foldersBeside(AGENT), join(defaultPluginFolder(), "node_modules")];
  const placeOf = (name: string) =>
    folders.map((folder) => join(folder, name)).find((place) => existsSync(place));
  const missing = names.filter((name) => !placeOf(name));
  if (missing.length > 0) {
    throw new Error(
      `${command} is not installed; install it with: millrace plugins add ${missing.join(" ")}\n` +
        "If Millrace came from tarballs, add --from DIR, unless you gave it before.",
    );
  }
  return Promise.all(
    names.map(async (name): Promise<unknown> => {
      const place = placeOf(name)!;
      await provideCore({ place });
      return import(pathToFileURL(createRequire(join(place, "package.json")).resolve(name)).href);
    }),
  );
}

export function coreVersion(): string {
  const manifest = readFileSync(join(coreSeenFrom(AGENT)!, "package.json"), "utf8");
  return (JSON.parse(manifest) as { version: string }).version;
}

/** The real path of the core that code at `place` would import. */
function coreSeenFrom(place: string): string | undefined {
  const core = moduleFolders(realpathSync(place))
    .map((folder) => join(folder, "@millrace/core"))
    .find((candidate) => existsSync(candidate));
  return core && realpathSync(core);
}

async function provideCore({ place }: Pick<PluginPackage, "place">): Promise<void> {
  if (coreSeenFrom(place) !== coreSeenFrom(AGENT)) await import("./plugins/share-core.ts");
}
