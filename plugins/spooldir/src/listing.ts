import { existsSync, opendirSync, statSync, watch, type FSWatcher } from "node:fs";
import { basename, join } from "node:path";
import { describeError, errorCode, type Logger } from "@millrace/core";
import { trackerDirectoryOf, type Config } from "./config.ts";
import { idOf } from "./spool-file.ts";

/** A directory that changed this recently may change again and keep its timestamp. */
const TIMESTAMP_GRAIN_MS = 2000;

interface Folder {
  readonly id: string;
  watcher: FSWatcher | undefined;
  /** Its change time at the last listing, if that can be relied on. */
  listedAtMs: number | undefined;
  children: string[];
  fault?: string;
}

/** Finds the paths that may be files to take: at once by file events, and by a sweep where those are lost. */
export class Listing {
  readonly #config: Config;
  readonly #trackerDirectory: string;
  readonly #log: Logger;
  readonly #onEvent: () => void;
  readonly #folders = new Map<string, Folder>();
  readonly #garbled = new Set<string>();
  #touched = new Map<string, boolean>();

  constructor(config: Config, log: Logger, onEvent: () => void) {
    this.#config = config;
    this.#trackerDirectory = trackerDirectoryOf(config);
    this.#log = log;
    this.#onEvent = onEvent;
  }

  get hasTouched(): boolean {
    return this.#touched.size > 0;
  }

  /** The paths that events named, each with whether it was only ever renamed. */
  takeTouched(): Map<string, boolean> {
    const touched = this.#touched;
    this.#touched = new Map();
    return touched;
  }

  /** Whether a path that was saved under an earlier config, or in another place, is still ours. */
  takesPath(path: string): boolean {
    return path.startsWith(join(this.#config.spoolDir, "/")) && this.#takesFile(basename(path));
  }

  #takesFile(name: string): boolean {
    const { fileSuffix, includePattern } = this.#config;
    return !name.endsWith(fileSuffix) && !this.#skips(name) && (includePattern?.matches(name) ?? true);
  }

  /** Calls `visit` for the files of each directory that has changed since the last sweep. */
  sweep(visit: (path: string) => void): void {
    const reached = new Set([this.#config.spoolDir]);
    for (const directory of reached) for (const child of this.#list(directory, visit)) reached.add(child);
    for (const directory of this.#folders.keys()) if (!reached.has(directory)) this.#drop(directory);
  }

  close(): void {
    for (const directory of this.#folders.keys()) this.#drop(directory);
  }

  #skips(name: string): boolean {
    return name.startsWith(".") || (this.#config.ignorePattern?.matches(name) ?? false);
  }

  /** Returns the subdirectories to search. A fault in the spool directory itself is thrown. */
  #list(directory: string, visit: (path: string) => void): readonly string[] {
    const isRoot = directory === this.#config.spoolDir;
    let folder = this.#folders.get(directory);
    try {
      const stats = statSync(directory);
      const [id, ctimeMs] = [idOf(stats), stats.ctimeMs];
      if (folder && folder.id !== id) {
        if (isRoot) throw new Error(`${directory} was replaced by another directory`);
        this.#drop(directory);
      }
      if (folder?.id !== id) {
        folder = { id, watcher: undefined, listedAtMs: undefined, children: [] };
        this.#folders.set(directory, folder);
      }
      folder.watcher ??= this.#watch(directory, folder);
      if (folder.listedAtMs === ctimeMs) return folder.children;
      const isSteady = Math.abs(Date.now() - ctimeMs) > TIMESTAMP_GRAIN_MS;
      folder.children = this.#read(directory, visit);
      folder.listedAtMs = isSteady ? ctimeMs : undefined;
      return folder.children;
    } catch (error) {
      if (isRoot) throw error;
      const fault = `cannot list ${directory}: ${describeError(error)}`;
      if (folder && folder.fault !== fault && errorCode(error) !== "ENOENT")
        this.#log.error((folder.fault = fault));
      return [];
    }
  }

  #read(directory: string, visit: (path: string) => void): string[] {
    const children: string[] = [];
    const entries = opendirSync(directory, { bufferSize: 256 });
    try {
      for (let entry; (entry = entries.readSync());) {
        if (!entry.isDirectory()) {
          if (!this.#takesFile(entry.name)) continue;
          const path = join(directory, entry.name);
          if (entry.name.includes("\ufffd") && !existsSync(path)) this.#reportGarbled(path);
          else visit(path);
        } else if (this.#config.recursiveDirectorySearch && !this.#skips(entry.name)) {
          children.push(join(directory, entry.name));
        }
      }
    } finally {
      entries.closeSync();
    }
    return children.filter((child) => child !== this.#trackerDirectory);
  }

  #reportGarbled(path: string): void {
    if (!this.#garbled.has(path)) this.#log.error(`${path} is not read, as its name is not UTF-8; rename it`);
    this.#garbled.add(path);
  }

  #watch(directory: string, folder: Folder): FSWatcher | undefined {
    const unwatch = () => {
      folder.watcher?.close();
      folder.watcher = undefined;
    };
    try {
      return watch(directory, (event, name) => {
        // The directory's own removal or renaming is reported under its own name.
        if (event === "rename" && name === basename(directory)) unwatch();
        if (!name || !this.#takesFile(name)) return;
        const path = join(directory, name);
        this.#touched.set(path, event === "rename" && this.#touched.get(path) !== false);
        this.#onEvent();
      }).on("error", unwatch);
    } catch {
      // Sweeps find files without it, and the next one tries again.
      return undefined;
    }
  }

  #drop(directory: string): void {
    this.#folders.get(directory)?.watcher?.close();
    this.#folders.delete(directory);
  }
}
