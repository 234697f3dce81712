import { basename, dirname } from "node:path";
import { describeError, errorCode, type Logger } from "@millrace/core";
import type { FileGroup } from "./config.ts";
import { DirectoryPattern, isDirectory, type Directories } from "./directory-pattern.ts";
import { pathsIn } from "./sighting.ts";

/** Which files a source is to follow. */
export class FileGroups {
  readonly #patterns: ReadonlyMap<string, DirectoryPattern>;
  readonly #groups: readonly FileGroup[];
  readonly #isOwnFile: (path: string) => boolean;
  readonly #log: Logger;
  readonly #unlistable = new Set<string>();

  /** `isOwnFile` keeps the source from following its own state. */
  constructor(groups: readonly FileGroup[], isOwnFile: (path: string) => boolean, log: Logger) {
    this.#patterns = new Map(groups.map(({ directory }) => [directory, new DirectoryPattern(directory)]));
    this.#groups = groups;
    this.#isOwnFile = isOwnFile;
    this.#log = log;
  }

  /** The directories that match a group now, and all that were visited to find them. */
  findDirectories(): Directories {
    const found = [...this.#patterns].map(([text, pattern]) => {
      const directories = pattern.expand();
      if (directories.matching.length > 0) this.#unlistable.delete(`${text}/`);
      else this.#reportOnce(`${text}/`, `waiting for a directory that matches ${text}`);
      return directories;
    });
    const all = (key: keyof Directories) => [...new Set(found.flatMap((directories) => directories[key]))];
    return { matching: all("matching"), visited: all("visited") };
  }

  /** Whether something that has appeared at this path may bring more directories into a group. */
  mayAddDirectories(path: string): boolean {
    return [...this.#patterns.values()].some((pattern) => pattern.isGlob) && isDirectory(path);
  }

  /** The first group that a path belongs to. */
  groupOf(path: string): FileGroup | undefined {
    if (this.#isOwnFile(path)) return undefined;
    const [directory, name] = [dirname(path), basename(path)];
    return this.#groups.find(
      (group) => this.#patterns.get(group.directory)!.matches(directory) && group.name.matches(name),
    );
  }

  /** The paths in a directory. One that cannot be listed is reported once, and counts as empty. */
  list(directory: string): string[] {
    try {
      const paths = pathsIn(directory);
      this.#unlistable.delete(directory);
      return paths;
    } catch (error) {
      const isExpected = this.#patterns.has(directory) || errorCode(error) !== "ENOENT";
      if (isExpected)
        this.#reportOnce(directory, `waiting for the directory ${directory}: ${describeError(error)}`);
      return [];
    }
  }

  #reportOnce(key: string, message: string): void {
    if (!this.#unlistable.has(key)) this.#log.warn(message);
    this.#unlistable.add(key);
  }
}

/** Names a group by what it matches. */
export function patternOf({ directory, name }: FileGroup): string {
  return `${directory}/${name.pattern}`;
}
