import { resolve } from "node:path";
import { z } from "@millrace/core";

export interface Position {
  /** In decimal. */
  readonly inode: string;
  readonly position: number;
  readonly path: string;
}

/** Reads Flume's position file. Throws an error that names `path` and what is wrong with it. */
export function parsePositions(content: Uint8Array, path: string): Position[] {
  const text = new TextDecoder().decode(content);
  if (text.trim() === "") return [];
  try {
    const entry = z.object({ inode: z.number(), pos: z.int().min(0), file: z.string() });
    const entries = z.array(entry).safeParse(JSON.parse(text));
    if (!entries.success) throw new Error(z.prettifyError(entries.error).replace(/\s+/g, " "));
    return entries.data.map(({ inode, pos, file }) => ({
      inode: String(inode),
      position: pos,
      path: resolve(file),
    }));
  } catch (cause) {
    throw new Error(
      `${path} is not a position file; mend it, or remove it to read every file from its start`,
      { cause },
    );
  }
}

/** Writes what Flume's JSON library would. */
export function formatPositions(positions: readonly Position[]): string {
  const quote = (text: string) =>
    JSON.stringify(text).replace(
      /[=&<>'\u2028\u2029]/g,
      (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
  const entries = positions.map(
    ({ inode, position, path }) => `{"inode":${inode},"pos":${position},"file":${quote(path)}}`,
  );
  return `[${entries.join(",")}]`;
}

/** Looks a position up as Flume does, by inode and path together. */
export function positionFinder(
  positions: readonly Position[],
): (inode: string, path: string) => number | undefined {
  // JSON.parse rounds an inode past 2^53, so the one that is asked for is rounded too.
  const keyOf = (inode: string, path: string) => `${Number(inode)} ${path}`;
  const known = new Map(positions.map(({ inode, path, position }) => [keyOf(inode, path), position]));
  return (inode, path) => known.get(keyOf(inode, path));
}
