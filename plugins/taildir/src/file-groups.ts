import { basename, dirname } from "node:path";
import { describeError, type Logger } from "@millrace/core";
import type { FileGroup } from "./config.ts";
import { pathsIn } from "./sighting.ts";

/** Which files a source is to follow. */
export class FileGroups {
  readonly directories: readonly string[];
  readonly #groups: readonly FileGroup[];
  readonly #isOwnFile: (path: string) => boolean;
  readonly #log: Logger;
  readonly #unlistable = new Set<string>();

  /** `isOwnFile` keeps the source from following its own state. */
  constructor(groups: readonly FileGroup[], isOwnFile: (path: string) => boolean, log: Logger) {
    this.directories = [...new Set(groups.map(({ directory }) => directory))];
    this.#groups = groups;
    this.#isOwnFile = isOwnFile;
    this.#log = log;
  }

  /** The first group that a path belongs to. */
  groupOf(path: string): FileGroup | undefined {
    if (this.#isOwnFile(path)) return undefined;
    const [directory, name] = [dirname(path), basename(path)];
    return this.#groups.find((group) => group.directory === directory && group.name.matches(name));
  }

  /** The paths in a directory. One that cannot be listed is reported once, and counts as empty. */
  list(directory: string): string[] {
    try {
      const paths = pathsIn(directory);
      this.#unlistable.delete(directory);
      return paths;
    } catch (error) {
      if (!this.#unlistable.has(directory))
        this.#log.warn(`waiting for the directory ${directory}: ${describeError(error)}`);
      this.#unlistable.add(directory);
      return [];
    }
  }
}

/** Names a group by what it matches. */
export function patternOf({ directory, name }: FileGroup): string {
  return `${directory}/${name.pattern}`;
}
