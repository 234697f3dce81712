import { execute, sql, type Connection, type RowBlock, type WriteTarget } from "@millrace/sql-connector";
import type { Piece } from "./input.ts";

const STANDARD_SAVEPOINT = { set: sql`SAVEPOINT millrace`, undo: sql`ROLLBACK TO SAVEPOINT millrace` };

/**
 * A bulk load does not say which record it refused. This writes the rows again a block at a time, within a transaction
 * that the caller rolls back, and halves the block that fails. Undefined if no one row is to blame.
 */
export async function findRefusedRow(
  connection: Connection,
  target: WriteTarget,
  pieces: AsyncIterable<Piece>,
): Promise<Error | undefined> {
  const { set, undo } = connection.savepoint ?? STANDARD_SAVEPOINT;
  const failureOf = async (block: RowBlock): Promise<unknown> => {
    await execute(connection, set);
    try {
      await connection.write(target, [block]);
      return undefined;
    } catch (error) {
      await execute(connection, undo);
      return error;
    }
  };
  for await (const { block, placeOf } of pieces) {
    if (!(await failureOf(block))) continue;
    if (await failureOf(slice(block, 0, 0))) return undefined;
    let [low, high] = [0, block.rows];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (await failureOf(slice(block, low, middle))) high = middle;
      else low = middle;
    }
    const cause = await failureOf(slice(block, low, high));
    return cause ? new Error(placeOf(low), { cause }) : undefined;
  }
  return undefined;
}

function slice({ columns, cells }: RowBlock, start: number, end: number): RowBlock {
  return { columns, rows: end - start, cells: cells.slice(start * columns.length, end * columns.length) };
}
