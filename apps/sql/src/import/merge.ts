import type { Codec } from "@millrace/core";
import { crc32 } from "node:zlib";
import type { RowBlock } from "@millrace/sql-connector";
import type { Field } from "../formats/fields.ts";
import { extensionOf, type Layout } from "../formats/layout.ts";
import { readFile } from "../formats/read-file.ts";
import { writeFile } from "../formats/write-file.ts";
import type { Session } from "../session.ts";
import { KeySet } from "./key-set.ts";
import { isHidden, partName } from "./staging.ts";
import type { Target } from "./target.ts";

/** With more new rows than this, their keys are taken a share at a time, and the old rows are read once for each. */
const KEYS_IN_MEMORY = 1_000_000;

export interface Merge {
  readonly session: Session;
  readonly layout: Layout;
  readonly codec: Codec | undefined;
  readonly keys: readonly Field[];
  readonly target: Target;
  /** Holds the new rows' files. */
  readonly folder: string;
  readonly rows: number;
}

/** Adds to the new files, as `part-r-*`, those of the target's rows whose key is in none of them. */
export async function mergeOldRows({
  session,
  layout,
  codec,
  keys,
  target,
  folder,
  rows,
}: Merge): Promise<void> {
  const { files } = target;
  const columns = keys.map((key) => layout.fields.indexOf(key));
  const passes = Math.ceil(rows / KEYS_IN_MEMORY);
  const pathsIn = async (path: string) => {
    const entries = (await files.list(path)).filter(({ name }) => !isHidden(name));
    const inner = entries.find(({ isDirectory }) => isDirectory);
    if (inner)
      throw new Error(`--merge-key cannot merge ${target.url}, which holds the folder ${inner.name}`);
    return entries.map(({ name }) => `${path}/${name}`).sort();
  };
  const [oldPaths, newPaths] = [await pathsIn(target.path), await pathsIn(folder)];

  // New keys are read back from their files, so that both sides are spelt alike.
  async function* rowsOf(paths: readonly string[], pass: number, keep: (key: string) => boolean) {
    for (const path of paths) {
      for await (const block of readFile({ files, path }, layout, session.context)) {
        yield filter(block, (firstCell) => {
          const key = keyOf(block, firstCell, columns);
          return (passes === 1 || crc32(key) % passes === pass) && keep(key);
        });
      }
    }
  }
  const replaced = new KeySet(rows / Math.max(1, passes));
  const note = (key: string) => {
    replaced.add(key);
    return false;
  };
  for (let pass = 0; pass < passes; pass++) {
    replaced.clear();
    for await (const _ of rowsOf(newPaths, pass, note));
    const path = `${folder}/${partName("r", pass, extensionOf(layout, codec))}`;
    await writeFile(
      { files, path },
      layout,
      codec,
      rowsOf(oldPaths, pass, (key) => !replaced.has(key)),
    );
  }
}

function keyOf({ cells }: RowBlock, firstCell: number, columns: readonly number[]): string {
  const texts = columns.map((column) => {
    const cell = firstCell + column;
    if (!cells.has(cell)) throw new Error("--merge-key: a row's key is NULL");
    return cells.data.toString("latin1", cells.starts[cell], cells.ends[cell]);
  });
  return texts.length === 1 ? texts[0]! : JSON.stringify(texts);
}

function filter({ columns, rows, cells }: RowBlock, keep: (firstCell: number) => boolean): RowBlock {
  const kept: number[] = [];
  for (let row = 0, cell = 0; row < rows; row++, cell += columns.length)
    if (keep(cell)) for (let column = 0; column < columns.length; column++) kept.push(cell + column);
  return { columns, rows: kept.length / columns.length, cells: cells.select(kept) };
}
