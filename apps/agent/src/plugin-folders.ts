import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { discoverPlugins, moduleFolders, Registry } from "@millrace/core";

/** The plugins on `pluginsPath`, in this checkout if the agent runs from one, and installed beside the agent. */
export function findInstalledPlugins(pluginsPath = ""): Registry {
  const agent = resolve(import.meta.dirname, "..");
  const checkout = resolve(agent, "../..");
  const isCheckout =
    agent === join(checkout, "apps/agent") && existsSync(join(checkout, "pnpm-workspace.yaml"));
  const folders = [
    ...pluginsPath
      .split(delimiter)
      .filter(Boolean)
      .map((folder) => resolve(folder)),
    ...(isCheckout ? [join(checkout, "plugins")] : []),
    ...moduleFolders(agent),
  ];
  return new Registry({ packages: discoverPlugins(folders) });
}
