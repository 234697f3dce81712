import { watch, type FSWatcher } from "node:fs";
import { basename, join } from "node:path";

/** Collects the paths that file events name. It is only a hint: events may be lost, or not exist at all. */
export class DirectoryWatch {
  readonly #watchers = new Map<string, FSWatcher>();
  readonly #onEvent: () => void;
  #touched = new Set<string>();

  constructor(onEvent: () => void) {
    this.#onEvent = onEvent;
  }

  get hasTouched(): boolean {
    return this.#touched.size > 0;
  }

  takeTouched(): Set<string> {
    const touched = this.#touched;
    this.#touched = new Set();
    return touched;
  }

  /** Watches these directories, as far as they can be, and no others. */
  cover(directories: readonly string[]): void {
    const wanted = new Set(directories);
    for (const directory of this.#watchers.keys()) if (!wanted.has(directory)) this.#drop(directory);
    for (const directory of directories.filter((candidate) => !this.#watchers.has(candidate))) {
      try {
        const watcher = watch(directory, (event, name) => {
          // The directory's own removal or renaming is reported under its own name.
          if (event === "rename" && name === basename(directory)) this.#drop(directory);
          if (name) this.#touched.add(join(directory, name));
          this.#onEvent();
        });
        this.#watchers.set(
          directory,
          watcher.on("error", () => this.#drop(directory)),
        );
      } catch {
        // The sweep finds changes without it, and the next call tries again.
      }
    }
  }

  close(): void {
    for (const directory of this.#watchers.keys()) this.#drop(directory);
  }

  #drop(directory: string): void {
    this.#watchers.get(directory)?.close();
    this.#watchers.delete(directory);
  }
}
