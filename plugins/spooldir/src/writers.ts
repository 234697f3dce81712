import { lstatSync, readdirSync, readlinkSync } from "node:fs";
import { setImmediate as yieldToEventLoop } from "node:timers/promises";

/** A look at every process is dear, so one serves all the files that were already quiet when it was taken. */
const FRESH_MS = 1000;
/** On a busy machine looks are spaced further, so that they take at most this share of the time. */
const LOOK_SHARE = 0.1;
const OPEN_FOR_WRITING = 0o200;

/** Tells a stalled writer from a finished one, for the processes that Linux's /proc lets the agent see. */
export class Writers {
  /** The links in /proc to each open file, by its path. */
  #links = new Map<string, string[]>();
  /** When the last look began. A file that was opened since then may be missing from it. */
  #lookedAt = -Infinity;
  #staleAt = -Infinity;

  /** Whether a process has the file open for writing. `modifiedMs` is the file's last change. */
  async hold(descriptor: number, modifiedMs: number): Promise<boolean> {
    const path = ifVisible(() => readlinkSync(`/proc/self/fd/${descriptor}`));
    if (path === undefined) return false;
    const now = Date.now();
    if (now > this.#staleAt || (modifiedMs >= this.#lookedAt && modifiedMs <= now)) await this.#look();
    const writes = (link: string) => readlinkSync(link) === path && lstatSync(link).mode & OPEN_FOR_WRITING;
    return this.#links.get(path)?.some((link) => ifVisible(() => writes(link))) ?? false;
  }

  async #look(): Promise<void> {
    const began = Date.now();
    this.#links = new Map();
    for (const pid of readdirSync("/proc").filter((name) => /^\d+$/.test(name))) {
      for (const descriptor of ifVisible(() => readdirSync(`/proc/${pid}/fd`)) ?? []) {
        const link = `/proc/${pid}/fd/${descriptor}`;
        const path = ifVisible(() => readlinkSync(link));
        if (!path?.startsWith("/")) continue;
        if (!this.#links.has(path)) this.#links.set(path, []);
        this.#links.get(path)!.push(link);
      }
      await yieldToEventLoop();
    }
    const now = Date.now();
    this.#lookedAt = began;
    this.#staleAt = now + Math.max(FRESH_MS, (now - began) / LOOK_SHARE);
  }
}

/** A process may end at any moment, or be another user's. */
function ifVisible<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}
