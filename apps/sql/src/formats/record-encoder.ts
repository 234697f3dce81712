import { Column } from "@millrace/core";
import type { RowBlock } from "@millrace/sql-connector";

/** The most that a value takes beyond the size of its text. */
const CELL_OVERHEAD = 16;

/** Turns each row into a binary record. A subclass says how a cell is written, and returns where it ends. */
export abstract class RecordEncoder {
  protected out = Buffer.alloc(0);
  protected view = new DataView(this.out.buffer);

  protected abstract putRow(cells: Column, firstCell: number, to: number): number;

  /** `extra` is what a row may need for values that are longer than their text. */
  encode({ rows, cells, columns }: RowBlock, extra = 0): Column {
    const size = cells.bytes + CELL_OVERHEAD * cells.length + extra * rows;
    if (size > this.out.length) {
      this.out = Buffer.allocUnsafeSlow(Math.ceil(1.25 * size));
      this.view = new DataView(this.out.buffer);
    }
    const offsets = new Uint32Array(rows + 1);
    for (let row = 0; row < rows; row++)
      offsets[row + 1] = this.putRow(cells, row * columns.length, offsets[row]!);
    if (offsets[rows]! > this.out.length) throw new Error("a number is too long for its column");
    return new Column(
      Buffer.from(this.out.subarray(0, offsets[rows])),
      offsets.subarray(0, rows),
      offsets.subarray(1),
    );
  }
}
