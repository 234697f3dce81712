import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { readdir, readFile, realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { makeDirectory, replaceFile, unlessMissing } from "@millrace/core";

const OWNER_FILE = "config.json";

/** The config of the agent whose state a directory holds. */
interface Owner {
  /** Absolute, or a URL. */
  readonly path: string;
  readonly realPath: string;
  readonly digest: string;
}

export interface AgentState {
  readonly directory: string;
  /** For a new directory: the state of other agents with the same name, and their configs. */
  readonly namesakes: readonly { directory: string; path: string }[];
  /** Creates the directory if need be, and notes the config as it is now. */
  record(content: Uint8Array): Promise<void>;
}

/** The directory that holds every agent's state, given `--state-dir`. */
export function stateRootOf(given: string | undefined): string {
  return resolve(given || join(process.env["XDG_STATE_HOME"] || join(homedir(), ".local/state"), "millrace"));
}

/**
 * An agent is known by its name and its first config, so two that are both `a1` share nothing. A config is the
 * same one if it has the same path, is the same file by another path, or has moved unchanged.
 */
export async function findState(
  root: string | undefined,
  name: string,
  path: string,
  content?: Uint8Array,
): Promise<AgentState> {
  const base = stateRootOf(root);
  const realPath = await realpath(path).catch(() => path);
  const prefix = `${encodeURIComponent(name)}-`;
  const known: (Owner & { directory: string })[] = [];
  for (const entry of (await unlessMissing(readdir(base))) ?? []) {
    const isNamesake = entry.startsWith(prefix) && /^[0-9a-f]{8}$/.test(entry.slice(prefix.length));
    const text = isNamesake && (await readFile(join(base, entry, OWNER_FILE), "utf8").catch(() => undefined));
    if (text) known.push({ ...(JSON.parse(text) as Owner), directory: join(base, entry) });
  }

  const hasMovedHere = (owner: Owner) =>
    content && owner.digest === digestOf(content) && owner.path.startsWith("/") && !existsSync(owner.path);
  const own =
    known.find((owner) => owner.path === path) ??
    known.find((owner) => owner.realPath === realPath) ??
    known.find(hasMovedHere);
  let directory = own?.directory;
  // The usual name may have gone with a config that moved away.
  for (let salt = ""; !directory; salt += "+") {
    const candidate = join(base, prefix + digestOf(path + salt).slice(0, 8));
    if (!known.some((owner) => owner.directory === candidate)) directory = candidate;
  }
  const ownerFile = join(directory, OWNER_FILE);
  return {
    directory,
    namesakes: own ? [] : known,
    async record(latest) {
      const text = JSON.stringify({ path, realPath, digest: digestOf(latest) } satisfies Owner);
      await makeDirectory(directory);
      if (text !== (await unlessMissing(readFile(ownerFile, "utf8")))) await replaceFile(ownerFile, text);
    },
  };
}

function digestOf(content: Uint8Array | string): string {
  return createHash("sha256").update(content).digest("hex");
}
