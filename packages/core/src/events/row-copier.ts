import type { Column } from "./column.ts";

/**
 * Copies a column's rows, each once and in order, into a new buffer with other bytes between them. Rows that lie
 * close together are first copied as one to the far end of that buffer, since moving bytes within a buffer costs a
 * third as much for each row.
 */
export class RowCopier {
  readonly output: Buffer;
  readonly #column: Column;
  /** What to add to a place in the column's data to find it in `output`. */
  readonly #shift: number | undefined;

  /** No more than `extraBytes` may be written beside the rows. */
  constructor(column: Column, extraBytes: number) {
    const span = column.closeSpan();
    this.#column = column;
    this.output = Buffer.allocUnsafe(extraBytes + (span?.length ?? column.bytes));
    if (span) this.output.set(span, extraBytes);
    this.#shift = span ? extraBytes - (column.starts[0] ?? 0) : undefined;
  }

  /** Returns where the row ends in `output`. */
  copy(row: number, at: number): number {
    const shift = this.#shift;
    if (shift === undefined) return this.#column.copy(row, this.output, at);
    const start = this.#column.starts[row]!;
    const end = this.#column.ends[row]!;
    this.output.copyWithin(at, start + shift, end + shift);
    return at + end - start;
  }
}

/** The rows one after another. They are copied only if they do not already lie so. */
export function packed(column: Column): Buffer {
  const span = column.closeSpan();
  if (span?.length === column.bytes) return span;
  const copier = new RowCopier(column, 0);
  for (let row = 0, at = 0; row < column.length; row++) at = copier.copy(row, at);
  return copier.output.subarray(0, column.bytes);
}
