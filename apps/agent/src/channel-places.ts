// Works out from names alone which channels lie in or below the directories that a user gave.

import { readdir, readFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { errorCode } from "@millrace/core";

/** From the root of all state down to a memory channel's saved events. */
const DEEPEST = 3;
const SEGMENT = /^millrace-([0-9a-f]{16})-\d{16}\.seg$/;

export interface OwnPlace {
  readonly directories: string[];
  readonly ledgerDirectories: string[];
  readonly isVolatile: boolean;
}

export interface FlumePlace {
  readonly dataDirs: string[];
  readonly checkpointDir: string;
  readonly backupCheckpointDir: string | undefined;
}

interface Listing {
  readonly path: string;
  readonly names: readonly string[];
}

const holds = (pattern: RegExp) => (listing: Listing) => listing.names.some((name) => pattern.test(name));
const hasLog = holds(/^millrace(\.lock|-[0-9a-f]{16}-\d{16}\.seg)$/);
const hasLedger = holds(/^millrace-ledger\.[01]$/);
const hasFlumeLogs = holds(/^log-\d+$/);
const hasFlumeCheckpoint = holds(/^checkpoint\.meta$/);
const isBackup = holds(/^backupComplete$/);
const pathOf = ({ path }: Listing) => path;

export async function findPlaces(given: readonly string[]): Promise<{ own: OwnPlace[]; flume?: FlumePlace }> {
  const roots = given.map((path) => resolve(path));
  const inside = await listAll(roots, DEEPEST);
  // A ledger or checkpoint is mostly beside its data, and tells by itself whether it belongs to it.
  const beside = await listAll(roots.map(dirname), 1).catch(() => []);
  const near = [...inside, ...beside.filter(({ path }) => !inside.some((listing) => listing.path === path))];

  const own: OwnPlace[] = await recordedPlaces(inside);
  const groups = new Map<string, string[]>();
  for (const { path, names } of inside.filter(hasLog)) {
    if (own.some(({ directories }) => directories.includes(path))) continue;
    const set = await readJson<string[]>(path, names, "millrace-directories.json");
    const id = names.map((name) => SEGMENT.exec(name)?.[1]).find(Boolean);
    // A list that does not name its own place was copied there, and still tells which directories go together.
    const key = set?.length ? String(set) : (id ?? path);
    groups.set(key, set?.includes(path) ? set : [...(groups.get(key) ?? []), path]);
  }
  for (const directories of groups.values()) {
    const ledgers = near.filter(hasLedger);
    // An empty log has no id, so only a ledger that can be no other's is taken for its own.
    const within = ledgers.filter(({ path }) => directories.includes(path));
    const named = groups.size === 1 ? inside.filter(hasLedger) : [];
    const ledgerDirectories = [within, named, ledgers].find(({ length }) => length > 0)?.map(pathOf) ?? [];
    own.push({ directories, ledgerDirectories, isVolatile: isSaved(directories) });
  }

  const dataDirs = inside.filter(hasFlumeLogs).map(pathOf);
  if (dataDirs.length === 0) return { own };
  const checkpoints = near.filter(hasFlumeCheckpoint);
  const checkpointDir = checkpoints.find((listing) => !isBackup(listing))?.path ?? dataDirs[0]!;
  return { own, flume: { dataDirs, checkpointDir, backupCheckpointDir: checkpoints.find(isBackup)?.path } };
}

/** A channel's state directory lists where its config has had it keep events. A copy's own folders are found by name. */
async function recordedPlaces(listings: readonly Listing[]): Promise<OwnPlace[]> {
  const places: OwnPlace[] = [];
  for (const { path, names } of listings) {
    if (!basename(path).startsWith("channel-")) continue;
    const listed = await readJson<{ directories: string[]; ledgerDirectory: string }[]>(
      path,
      names,
      "places.json",
    );
    for (const { directories, ledgerDirectory } of listed ?? []) {
      const parent = dirname(directories[0]!);
      if (parent !== path && basename(parent) === basename(path)) continue;
      places.push({ directories, ledgerDirectories: [ledgerDirectory], isVolatile: isSaved(directories) });
    }
  }
  return places;
}

function isSaved([directory]: readonly string[]): boolean {
  return basename(directory!) === "saved";
}

async function readJson<T>(
  directory: string,
  names: readonly string[],
  name: string,
): Promise<T | undefined> {
  if (!names.includes(name)) return undefined;
  try {
    return JSON.parse(await readFile(join(directory, name), "utf8")) as T;
  } catch (cause) {
    throw new Error(`cannot read ${join(directory, name)}`, { cause });
  }
}

async function listAll(roots: readonly string[], depth: number): Promise<Listing[]> {
  const listings = new Map<string, Listing>();
  async function visit(path: string, left: number): Promise<void> {
    const entries = await readdir(path, { withFileTypes: true }).catch((error: unknown) => {
      if (left === depth) throw new Error(`cannot read the directory ${path}`, { cause: errorCode(error) });
      if (errorCode(error) === "EACCES" && depth === DEEPEST)
        console.error(`millrace: may not look in ${path}`);
      return [];
    });
    listings.set(path, { path, names: entries.map(({ name }) => name) });
    const folders = entries.filter(
      (entry) => left > 0 && entry.isDirectory() && entry.name !== "dead-letters",
    );
    for (const { name } of folders) await visit(join(path, name), left - 1);
  }
  for (const root of roots) await visit(root, depth);
  return [...listings.values()];
}
