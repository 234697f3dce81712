import { readdirSync, statSync, type Dirent } from "node:fs";
import { join } from "node:path";

export interface Directories {
  readonly matching: readonly string[];
  /** Those, and the ones in which a matching directory may appear. */
  readonly visited: readonly string[];
}

/**
 * The directory part of a file group. `*` stands for any part of one name, and `**` for any number of directories.
 * As in a shell, neither matches a leading dot, and `**` follows no links. Everything else is literal.
 */
export class DirectoryPattern {
  /** Flume takes every directory literally, so one that exists under that very name is no glob. */
  readonly isGlob: boolean;
  readonly #text: string;
  readonly #segments: readonly string[];
  readonly #whole: RegExp;

  /** `text` is an absolute path. */
  constructor(text: string) {
    this.isGlob = text.includes("*") && !isDirectory(text);
    this.#text = text;
    this.#segments = text
      .split("/")
      .filter((name, at, all) => name !== "" && !(name === "**" && all[at - 1] === "**"));
    const parts = this.#segments.map((name) => (name === "**" ? "(?:/[^./][^/]*)*" : `/${sourceOf(name)}`));
    this.#whole = new RegExp(`^${parts.join("")}$`);
  }

  matches(directory: string): boolean {
    return this.isGlob ? this.#whole.test(directory === "/" ? "" : directory) : directory === this.#text;
  }

  expand(): Directories {
    if (!this.isGlob) return { matching: [this.#text], visited: [this.#text] };
    const first = this.#segments.findIndex((name) => name.includes("*"));
    let matching = [join("/", ...this.#segments.slice(0, first))].filter(isDirectory);
    let visited = matching;
    for (const name of this.#segments.slice(first)) {
      matching = [
        ...new Set(matching.flatMap((parent) => (name === "**" ? treeOf(parent) : childrenOf(parent, name)))),
      ];
      visited = visited.concat(matching);
    }
    return { matching, visited };
  }
}

export function isDirectory(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
  } catch {
    return false;
  }
}

function sourceOf(name: string): string {
  const source = name.replace(/[.+?^${}()|[\]\\]/g, "\\$&").replace(/\*+/g, "[^/]*");
  return name.startsWith("*") ? `(?!\\.)${source}` : source;
}

function childrenOf(parent: string, name: string): string[] {
  if (!name.includes("*")) return [join(parent, name)].filter(isDirectory);
  const pattern = new RegExp(`^${sourceOf(name)}$`);
  return entriesOf(parent)
    .filter((entry) => !entry.isFile() && pattern.test(entry.name))
    .map((entry) => join(parent, entry.name))
    .filter(isDirectory);
}

function treeOf(root: string): string[] {
  const children = entriesOf(root).filter((entry) => entry.isDirectory() && !entry.name.startsWith("."));
  return [root, ...children.flatMap(({ name }) => treeOf(join(root, name)))];
}

/** A matching directory that cannot be listed is reported when its files are looked for. */
function entriesOf(directory: string): Dirent[] {
  try {
    return readdirSync(directory, { withFileTypes: true });
  } catch {
    return [];
  }
}
