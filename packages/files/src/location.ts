import type { Context } from "@millrace/core";
import type { FileSystem } from "./file-system.ts";
import { LocalFileSystem } from "./local-file-system.ts";

/** A path as Hadoop reads one: nothing in it is percent-encoded, and `?` and `#` are plain characters. */
export interface Location {
  /** In lower case. Without one, the path is on Hadoop's default file system. */
  readonly scheme?: string | undefined;
  readonly authority?: string | undefined;
  readonly path: string;
}

export function parseLocation(text: string): Location {
  const [, written, authority, path] = /^(?:([a-z][a-z\d+.-]*):(?=\/))?(?:\/\/([^/]*))?(.*)$/is.exec(text)!;
  const scheme = written?.toLowerCase();
  if (scheme === "file" && authority && authority !== "localhost")
    throw new Error(`a local path takes three slashes, as in file:///${authority}${path}`);
  if (!scheme && !path) throw new Error("the path is empty");
  return { scheme, authority: (scheme !== "file" && authority) || undefined, path: path || "/" };
}

/**
 * The file system of a location: the local disk for `file:` alone, `hdfs` for a path with no scheme, and otherwise the
 * plugin whose type is the scheme. `keys` are that plugin's own; it passes over those it does not know.
 */
export async function openFileSystem(
  context: Pick<Context, "resolve">,
  { scheme, authority }: Omit<Location, "path">,
  keys: Readonly<Record<string, string | undefined>> = {},
): Promise<FileSystem> {
  if (scheme === "file") return new LocalFileSystem();
  const given = Object.entries({ ...keys, scheme, authority }).filter(
    (entry): entry is [string, string] => entry[1] !== undefined,
  );
  return context.resolve("file_system", scheme ?? "hdfs", Object.fromEntries(given));
}
