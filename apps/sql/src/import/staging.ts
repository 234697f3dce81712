// An import writes its files in a hidden folder, beside its target or, to append, within it:
//
//   .millrace-IMPORT-HOST-PID-TIME/new/           the files
//   .millrace-IMPORT-HOST-PID-TIME/old/           the folder that they replace, once they do
//   .millrace-IMPORT-HOST-PID-TIME/journal.json   the renames that publish them, and the last value before and after
//
// The journal is written before the first rename and deleted after the new last value is saved. IMPORT stands for the
// command, so its next run finds what a killed one left, and finishes it or undoes it.

import { createHash } from "node:crypto";
import { hostname } from "node:os";
import { posix } from "node:path";
import { text } from "node:stream/consumers";
import { errorCode, unlessMissing } from "@millrace/core";
import type { FileSystem } from "@millrace/files";
import { log } from "../cli/log.ts";
import type { Place } from "../session.ts";

export const SUCCESS = "_SUCCESS";
const JOURNAL_VERSION = 1;

/** What becomes of the files that the target has. */
export type Mode = "create" | "replace" | "append";

/** Its paths are relative to the staging folder. */
interface Journal {
  readonly version: number;
  readonly mode: Mode;
  readonly moves: readonly (readonly [from: string, to: string])[];
  /** In an object store, what is deleted before the last move. */
  readonly stale: readonly string[];
  readonly increment: { readonly from: string | undefined; readonly to: string } | undefined;
}

export function partName(kind: "m" | "r", number: number, extension: string): string {
  return `part-${kind}-${String(number).padStart(5, "0")}${extension}`;
}

export function isHidden(name: string): boolean {
  return /^[._]/.test(name);
}

export class Staging {
  readonly #files: FileSystem;
  readonly #target: string;
  readonly #prefix: string;
  /** Of this run, and of those that it finished. */
  readonly #published: string[] = [];
  #folder: string | undefined;
  #mode: Mode = "create";

  /** `identity` tells this command from any other, and is the same each time that it runs. */
  constructor({ files, path }: Place, identity: string) {
    this.#files = files;
    this.#target = path;
    this.#prefix = `.millrace-${digest(`${identity}\0${path}`)}-`;
  }

  /** Deals with what killed runs left. Resolves to the last value to go on from, which theirs may have moved on. */
  async recover(lastValue: string | undefined): Promise<string | undefined> {
    const increments = new Map<string | undefined, string>();
    for (const parent of [posix.dirname(this.#target), this.#target]) {
      const entries = await this.#files.list(parent).catch(() => []);
      for (const { name } of entries.filter((entry) => entry.name.startsWith(this.#prefix))) {
        const folder = posix.join(parent, name);
        const [host, pid] = name.slice(this.#prefix.length).split("-");
        const isLocal = host === digest(hostname());
        if (isLocal && isRunning(Number(pid))) continue;
        const journal = await this.#readJournal(folder);
        if (journal?.increment || (journal && this.#files.isObjectStore)) {
          log.warn("finishing an earlier run, which was stopped while it published its files");
          await this.#apply(folder, journal);
          if (journal.increment) increments.set(journal.increment.from, journal.increment.to);
          this.#published.push(folder);
        } else if (journal || isLocal) {
          const isComplete = journal?.mode !== "append" && !(await this.#files.status(`${folder}/new`));
          if (journal && !isComplete) await this.#undo(folder, journal);
          await this.#remove(folder);
        }
      }
    }
    for (let next; (next = increments.get(lastValue)) !== undefined; lastValue = next)
      increments.delete(lastValue);
    return lastValue;
  }

  /** Resolves to the path of the folder for the new files. */
  async begin(mode: Mode): Promise<string> {
    this.#mode = mode;
    const parent = mode === "append" ? this.#target : posix.dirname(this.#target);
    const run = `${digest(hostname())}-${process.pid}-${Date.now().toString(36)}`;
    this.#folder = posix.join(parent, this.#prefix + run);
    if (!this.#files.isObjectStore) await this.#files.makeDirectory(`${this.#folder}/new`);
    return `${this.#folder}/new`;
  }

  /** Puts the new files in place. Call `finish` once the new last value is safe. */
  async publish(increment: Journal["increment"]): Promise<void> {
    const folder = this.#folder!;
    await this.#write(`${folder}/new/${SUCCESS}`, []);
    const journal = { version: JOURNAL_VERSION, mode: this.#mode, increment, ...(await this.#plan(folder)) };
    await this.#write(`${folder}/journal.json`, [Buffer.from(`${JSON.stringify(journal)}\n`)]);
    // From here on, only undoing the moves makes the folder safe to delete.
    this.#folder = undefined;
    try {
      await this.#apply(folder, journal);
    } catch (error) {
      if (this.#files.isObjectStore) throw error;
      await this.#undo(folder, journal);
      this.#folder = folder;
      throw error;
    }
    this.#published.push(folder);
  }

  async finish(): Promise<void> {
    for (const folder of this.#published.splice(0)) await this.#remove(folder);
  }

  /** Deletes files that were not published. */
  async discard(): Promise<void> {
    if (this.#folder) await this.#remove(this.#folder);
  }

  async #plan(folder: string): Promise<Pick<Journal, "moves" | "stale">> {
    const target = this.#mode === "append" ? ".." : `../${posix.basename(this.#target)}`;
    if (this.#mode !== "append" && !this.#files.isObjectStore)
      return {
        moves: [...(this.#mode === "replace" ? [[target, "old"] as const] : []), ["new", target]],
        stale: [],
      };
    const namesIn = async (path: string) =>
      ((await unlessMissing(this.#files.list(path))) ?? []).map(({ name }) => name);
    const old = await namesIn(this.#target);
    const parts = (await namesIn(`${folder}/new`)).filter((name) => name !== SUCCESS).sort();
    let number = old.reduce(
      (next, name) => Math.max(next, 1 + Number(/^part\D*(\d{5,})/.exec(name)?.[1] ?? -1)),
      0,
    );
    const names = parts.map((name) =>
      this.#mode === "append" ? partName("m", number++, name.replace(/^part-m-\d+/, "")) : name,
    );
    const moves = parts.map((name, at) => [`new/${name}`, `${target}/${names[at]}`] as const);
    if (this.#files.isObjectStore || !old.includes(SUCCESS))
      moves.push([`new/${SUCCESS}`, `${target}/${SUCCESS}`]);
    const stale =
      this.#mode === "replace" ? old.filter((name) => name !== SUCCESS && !names.includes(name)) : [];
    return { moves, stale: stale.map((name) => `${target}/${name}`) };
  }

  /** It may be repeated. */
  async #apply(folder: string, { moves, stale }: Journal): Promise<void> {
    const files = this.#files;
    const at = (path: string) => posix.join(folder, path);
    if (files.isObjectStore) {
      // Nothing can be renamed, so readers have only the marker to go by.
      const marker = moves.at(-1)!;
      await files.delete(at(marker[1]));
      for (const move of moves) {
        if (move === marker) for (const path of stale) await files.delete(at(path), { recursive: true });
        await this.#write(at(move[1]), files.read(at(move[0])));
      }
      return;
    }
    for (const [from, to] of moves) {
      const isDone = to === "old" ? await files.status(at(to)) : !(await files.status(at(from)));
      if (!isDone && (await files.status(at(from)))) await files.rename(at(from), at(to));
    }
  }

  async #undo(folder: string, { moves }: Journal): Promise<void> {
    const files = this.#files;
    if (files.isObjectStore) return;
    for (const move of moves.toReversed()) {
      const [from, to] = move.map((path) => posix.join(folder, path)) as [string, string];
      if (!(await files.status(from)) && (await files.status(to))) await files.rename(to, from);
    }
  }

  async #readJournal(folder: string): Promise<Journal | undefined> {
    const path = `${folder}/journal.json`;
    const written = (await unlessMissing(text(this.#files.read(path)))) ?? "";
    // One that lacks its line's end was cut short, and never acted on.
    if (!written.endsWith("\n")) return undefined;
    const journal = JSON.parse(written) as Journal;
    if (journal.version !== JOURNAL_VERSION)
      throw new Error(`${path} is of a later release: upgrade Millrace`);
    return journal;
  }

  async #write(path: string, chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>): Promise<void> {
    const file = await this.#files.create(path, { overwrite: true });
    try {
      for await (const chunk of chunks) await file.write([chunk]);
      await file.close();
    } catch (error) {
      await file.abort();
      throw error;
    }
  }

  /** The journal goes first, so that none outlives the files that it names. */
  async #remove(folder: string): Promise<void> {
    await this.#files.delete(`${folder}/journal.json`);
    await this.#files.delete(folder, { recursive: true });
  }
}

function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 12);
}

/** In a container every run may have the same id, so our own is never another's. */
function isRunning(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}
