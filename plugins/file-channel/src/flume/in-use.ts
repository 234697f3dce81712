// Flume's lock on `in_use.lock` cannot be tested: right after taking it, Flume opens and closes that file again, and the
// kernel frees the lock. It does keep the file open while it runs, and deletes it at a clean stop.

import { readdir, readlink, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { unlessMissing } from "@millrace/core";
import type { LogFile } from "./log-file.ts";

const LOCK = "in_use.lock";
/** A Flume with events writes at least this often: a sink that fails takes them again within five seconds. */
const QUIET_MS = 10_000;

/** Throws if a Flume has these logs open, or may have, as another user or in another container. */
export async function refuseIfInUse(logs: readonly LogFile[]): Promise<void> {
  const locks = new Map<string, string>();
  for (const directory of new Set(logs.map((log) => log.directory))) {
    const id = await idOf(join(directory, LOCK));
    if (id) locks.set(id, directory);
  }
  if (locks.size === 0) return;
  for await (const id of openLocks()) {
    if (locks.has(id))
      throw new Error(
        `Flume is still running in ${locks.get(id)}; stop it, and its events will be taken over`,
      );
  }
  const fresh = logs.find(({ modifiedMs }) => Math.abs(Date.now() - modifiedMs) < QUIET_MS);
  if (!fresh) return;
  throw new Error(
    `Flume may still be running in ${fresh.directory}; its events will be taken over once its logs have been unchanged for ${QUIET_MS / 1000} s`,
  );
}

/** The files of that name that any process we may look into has open. Only Linux tells. */
async function* openLocks(): AsyncGenerator<string> {
  const list = (path: string) => readdir(path).catch(() => []);
  for (const process of (await list("/proc")).filter((name) => /^\d+$/.test(name))) {
    const links = (await list(`/proc/${process}/fd`)).map(
      (descriptor) => `/proc/${process}/fd/${descriptor}`,
    );
    const targets = await Promise.all(links.map((link) => readlink(link).catch(() => "")));
    for (const link of links.filter((_, index) => basename(targets[index]!) === LOCK))
      yield (await idOf(link).catch(() => undefined)) ?? "";
  }
}

async function idOf(path: string): Promise<string | undefined> {
  const stats = await unlessMissing(stat(path, { bigint: true }));
  return stats && `${stats.dev}:${stats.ino}`;
}
