import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { makeDirectory, replaceFile } from "@millrace/core";

/** Names the config of the agent whose state a directory holds. */
const OWNER_FILE = "config-path";

/** An agent is known by its name and its first config's path, so two that are both `a1` share nothing. */
export function stateDirectoryFor(root: string | undefined, name: string, configPath: string): string {
  const base = root ?? join(process.env["XDG_STATE_HOME"] || join(homedir(), ".local/state"), "millrace");
  const digest = createHash("sha256").update(configPath).digest("hex").slice(0, 8);
  return resolve(base, `${encodeURIComponent(name)}-${digest}`);
}

/**
 * Creates the directory if it is new. In that case, returns the directories of agents with the same name whose
 * configs are gone: the config has probably been moved, and has left its state behind.
 */
export async function claimStateDirectory(directory: string, configPath: string): Promise<string[]> {
  if (existsSync(join(directory, OWNER_FILE))) return [];
  await makeDirectory(directory);
  await replaceFile(join(directory, OWNER_FILE), configPath);

  const agentOf = (entry: string) => entry.replace(/-[0-9a-f]{8}$/, "");
  const orphans: string[] = [];
  for (const entry of await readdir(dirname(directory))) {
    if (agentOf(entry) !== agentOf(basename(directory))) continue;
    const sibling = join(dirname(directory), entry);
    const owner = await readFile(join(sibling, OWNER_FILE), "utf8").catch(() => undefined);
    if (owner?.startsWith("/") && !existsSync(owner)) orphans.push(sibling);
  }
  return orphans;
}
