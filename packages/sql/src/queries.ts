import type { Connection, TableName } from "./connector.ts";
import { rowsOf, type ColumnInfo } from "./rows.ts";
import { joinSql, type Sql } from "./statement.ts";

type Runner = Pick<Connection, "run">;

/** Resolves to the number of rows that a statement changed. */
export async function execute(connection: Runner, statement: Sql): Promise<number> {
  const blocks = connection.run(statement);
  for (;;) {
    const step = await blocks.next();
    if (step.done) return step.value;
  }
}

/** All rows of a small result, as text, with bytes for binary columns. */
export async function selectRows(connection: Runner, query: Sql): Promise<(string | Buffer | null)[][]> {
  const rows = [];
  for await (const block of connection.run(query)) rows.push(rowsOf(block));
  return rows.flat();
}

/** The same, all as text. */
export async function selectTexts(connection: Runner, query: Sql): Promise<(string | null)[][]> {
  return (await selectRows(connection, query)).map((row) => row.map((cell) => cell?.toString() ?? null));
}

/** The first column of a result that holds no NULL. */
export async function selectNames(connection: Runner, query: Sql): Promise<string[]> {
  return (await selectTexts(connection, query)).map(([name]) => name!);
}

/** The columns of a small result. */
export async function columnsOf(connection: Runner, query: Sql): Promise<readonly ColumnInfo[]> {
  let columns: readonly ColumnInfo[] = [];
  for await (const block of connection.run(query)) columns = block.columns;
  return columns;
}

/** Commits what `work` does, or rolls it back if it fails. */
export async function inTransaction<T>(connection: Connection, work: () => Promise<T>): Promise<T> {
  await connection.begin();
  try {
    const result = await work();
    await connection.commit();
    return result;
  } catch (error) {
    await connection.rollback().catch(() => connection.close());
    throw error;
  }
}

export function quoteTable(connection: Pick<Connection, "quote">, { schema, name }: TableName): Sql {
  const parts = schema === undefined ? [name] : [schema, name];
  return joinSql(
    parts.map((part) => connection.quote(part)),
    ".",
  );
}

/** The item with exactly this name, else the only one that has it in another letter case or within quotes. */
export function findByName<T extends { readonly name: string }>(
  items: readonly T[],
  written: string,
): T | undefined {
  const bare = written.replace(/^["`[](.*)["`\]]$/s, "$1");
  const exact = items.find(({ name }) => name === written) ?? items.find(({ name }) => name === bare);
  if (exact) return exact;
  const near = items.filter(({ name }) => name.toLowerCase() === bare.toLowerCase());
  if (near.length > 1) throw new Error(`${written} could be ${near.map(({ name }) => name).join(" or ")}`);
  return near[0];
}

/** For connectors: the ways to read a table's name as a user wrote it, the most literal first. */
export function readingsOf(name: string, schema?: string): TableName[] {
  const [, before, after] = /^("[^"]+"|[^.]+)\.(.+)$/s.exec(name) ?? [];
  return [{ schema, name }, ...(after === undefined ? [] : [{ schema: before, name: after }])];
}
