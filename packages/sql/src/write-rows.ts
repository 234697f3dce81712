import type { Connection, WriteTarget } from "./connector.ts";
import { execute, quoteTable } from "./queries.ts";
import { rowsOf, type RowBlock } from "./rows.ts";
import { joinSql, rawSql, sql, type Sql, type Value } from "./statement.ts";

export interface StatementStyle {
  /** How many rows one `INSERT` may list. By default, one. */
  readonly rowsPerInsert?: number;
  /** Stands for NULL in a binary column, where that of `null` would be taken for text. */
  readonly binaryNull?: string;
}

/** For connectors: `Connection.write` in standard SQL, for a database with no faster way. */
export async function writeByStatements(
  connection: Pick<Connection, "run" | "quote">,
  { table, columns, mode, keys = [] }: WriteTarget,
  blocks: AsyncIterable<RowBlock> | Iterable<RowBlock>,
  { rowsPerInsert = 1, binaryNull }: StatementStyle = {},
): Promise<number> {
  const target = quoteTable(connection, table);
  const names = columns.map(({ name }) => connection.quote(name));
  const isKey = (_: Sql, at: number) => keys.includes(columns[at]!.name);
  const insert = (rows: readonly (Sql | Value)[][]) => {
    const tuples = rows.map((row) => sql`(${joinSql(row)})`);
    return execute(connection, sql`INSERT INTO ${target} (${joinSql(names)}) VALUES ${joinSql(tuples)}`);
  };
  const update = async (row: (Sql | Value)[]) => {
    const pairs = names.map((name, at) => sql`${name} = ${row[at] ?? null}`);
    const changes = pairs.filter((pair, at) => !isKey(pair, at) || keys.length === columns.length);
    const matches = joinSql(pairs.filter(isKey), " AND ");
    const updated = await execute(connection, sql`UPDATE ${target} SET ${joinSql(changes)} WHERE ${matches}`);
    return updated > 0 || mode === "update" ? updated : insert([row]);
  };
  let count = 0;
  for await (const block of blocks) {
    const rows = rowsOf({ ...block, columns }).map((row) =>
      columns.map(({ type }, at): Sql | Value => {
        const cell = row[at] ?? null;
        if (cell === null && type === "binary" && binaryNull) return rawSql(binaryNull);
        return typeof cell === "string" ? { type, text: cell } : cell;
      }),
    );
    const step = mode === "insert" ? rowsPerInsert : 1;
    for (let row = 0; row < rows.length; row += step) {
      try {
        count += await (mode === "insert" ? insert(rows.slice(row, row + step)) : update(rows[row]!));
      } catch (error) {
        throw step === 1 ? Object.assign(error as Error, { row }) : error;
      }
    }
  }
  return count;
}

/** For connectors: `Connection.limit` in standard SQL. */
export function fetchFirst(query: Sql, rows: number, skipped = 0): Sql {
  return sql`${query} ${rawSql(`OFFSET ${skipped} ROWS FETCH NEXT ${rows} ROWS ONLY`)}`;
}

/** For connectors: 1 or 0 for the ways in which files write a boolean, and any other text as it is. */
export function bitOf(text: string): string {
  return text.replace(/^\s*(t|true|y|yes|on)\s*$/i, "1").replace(/^\s*(f|false|n|no|off)\s*$/i, "0");
}
