import { createHash } from "node:crypto";
import type { RowBlock } from "@millrace/sql-connector";

/** Past this many rows of one value, they are not remembered, and that value is not read again. */
export const MOST_TIES = 10_000;

/**
 * Tells the rows of the last value that were read before from those that are new, by digests of their contents. It is
 * given the blocks of one query, whose first column is the check value.
 */
export class Ties {
  readonly #known = new Map<string, number>();
  readonly #last: string | undefined;
  #value: string | undefined;
  #digests: string[] = [];

  constructor(last: string | undefined, known: readonly string[]) {
    this.#last = plain(last);
    for (const digest of known) this.#known.set(digest, (this.#known.get(digest) ?? 0) + 1);
  }

  /** Those of the rows with the greatest value so far. Null if they are too many. */
  get digests(): readonly string[] | null {
    return this.#digests.length > MOST_TIES ? null : this.#digests;
  }

  /** The rows that were not read before. */
  newRows(block: RowBlock): number[] {
    const valueAt = (row: number) => plain(block.cells.text(row * block.columns.length));
    const fresh = [];
    let row = 0;
    for (; row < block.rows && this.#known.size > 0 && valueAt(row) === this.#last; row++) {
      const digest = digestOf(block, row);
      const count = this.#known.get(digest) ?? 0;
      if (count > 0) this.#known.set(digest, count - 1);
      else fresh.push(row);
    }
    for (; row < block.rows; row++) fresh.push(row);

    const value = valueAt(block.rows - 1);
    if (value !== this.#value) [this.#value, this.#digests] = [value, []];
    for (row = block.rows - 1; row >= 0 && this.digests && valueAt(row) === value; row--)
      this.#digests.push(digestOf(block, row));
    return fresh;
  }
}

/** 1.50 and 1.5 are one value. */
function plain(value: string | undefined): string | undefined {
  return value?.includes(".") ? value.replace(/\.?0*$/, "") : value;
}

function digestOf({ columns, cells }: RowBlock, row: number): string {
  const hash = createHash("sha256");
  for (let cell = row * columns.length; cell < (row + 1) * columns.length; cell++) {
    const value = cells.get(cell);
    hash.update(`${value?.length}:`).update(value ?? "");
  }
  return hash.digest("base64url").slice(0, 12);
}
