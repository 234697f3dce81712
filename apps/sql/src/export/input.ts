import { posix } from "node:path";
import type { FileSystem } from "@millrace/files";
import type { RowBlock } from "@millrace/sql-connector";
import type { Layout } from "../formats/layout.ts";
import { readFile } from "../formats/read-file.ts";
import type { TextBlock } from "../formats/text-decoder.ts";
import { isHidden } from "../import/staging.ts";
import type { Place, Session } from "../session.ts";
import { findUnfitCell } from "./unfit-cell.ts";

/** Some rows of a file. */
export interface Piece {
  readonly block: RowBlock;
  /** The file and the line of one of them, or its number in a file that has no lines. */
  placeOf(this: void, row: number): string;
}

export async function findFiles(session: Session, written: string): Promise<Place[]> {
  try {
    const { files, path } = await session.locate(written);
    const roots = await matching(files, path);
    if (roots.length === 0) throw new Error(`there is nothing at ${await files.url(path)}`);
    const paths = [];
    for (const root of roots)
      paths.push((await files.status(root))!.isDirectory ? await below(files, root) : [root]);
    return paths.flat().map((each) => ({ files, path: each }));
  } catch (cause) {
    throw new Error("--export-dir", { cause });
  }
}

/** The rows of all files, in order. It throws at a record that cannot be read, or whose value could be misread. */
export async function* readPieces(
  session: Session,
  places: readonly Place[],
  layout: Pick<Layout, "fields" | "delimiters">,
): AsyncGenerator<Piece> {
  for (const place of places) {
    let records = 0;
    for await (const block of readFile(place, layout, session.context)) {
      const { lines } = block as Partial<TextBlock>;
      const first = records + 1;
      const placeOf = (row: number) =>
        `${place.path}: ${lines ? `line ${lines[row]}` : `record ${first + row}`}`;
      const unfit = findUnfitCell(block);
      if (unfit) throw new Error(`${placeOf(unfit.row)}: ${unfit.problem}`);
      records += block.rows;
      yield { block, placeOf };
    }
  }
}

/** The path itself if it exists, and otherwise those that its wildcards match. */
async function matching(files: FileSystem, path: string): Promise<string[]> {
  if (await files.status(path)) return [path];
  if (!/[*?]/.test(path)) return [];
  const source = posix
    .basename(path)
    .replace(/[^\w*?]/g, "\\$&")
    .replaceAll("?", ".")
    .replace(/\*+/g, ".*");
  const pattern = new RegExp(`^${source}$`, "s");
  const found = [];
  for (const folder of await matching(files, posix.dirname(path))) {
    if (!(await files.status(folder))?.isDirectory) continue;
    for (const { name } of await visibleIn(files, folder))
      if (pattern.test(name)) found.push(posix.join(folder, name));
  }
  return found;
}

async function below(files: FileSystem, folder: string): Promise<string[]> {
  const paths = [];
  for (const { name, isDirectory } of await visibleIn(files, folder)) {
    const path = posix.join(folder, name);
    paths.push(isDirectory ? await below(files, path) : [path]);
  }
  return paths.flat();
}

async function visibleIn(files: FileSystem, folder: string) {
  return (await files.list(folder))
    .filter(({ name }) => !isHidden(name))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}
