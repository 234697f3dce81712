import {
  findByName,
  quoteTable,
  readingsOf,
  selectNames,
  selectTexts,
  sql,
  type Connection,
  type Sql,
  type Table,
  type TableName,
} from "@millrace/sql-connector";

export async function listTables(connection: Connection, schema: string | undefined): Promise<string[]> {
  return selectNames(
    connection,
    sql`SELECT table_name FROM information_schema.tables WHERE table_schema = ${await schemaOf(connection, schema)}
        AND table_type IN ('BASE TABLE', 'SYSTEM VERSIONED') ORDER BY 1`,
  );
}

export async function findTable(
  connection: Connection,
  name: string,
  schema?: string,
): Promise<Table | undefined> {
  const readings = readingsOf(name, schema);
  const own = await schemaOf(connection, schema ?? readings[1]?.schema, schema === undefined);
  for (const reading of readings) {
    const database = reading.schema?.replace(/^`(.*)`$/s, "$1") ?? own;
    const names = await selectNames(
      connection,
      sql`SELECT table_name FROM information_schema.tables WHERE table_schema = ${database}`,
    );
    const found = findByName(
      names.map((each) => ({ schema: database, name: each })),
      reading.name,
    );
    if (!found) continue;
    const [transactions] = await selectNames(
      connection,
      sql`SELECT e.transactions FROM information_schema.tables JOIN information_schema.engines e USING (engine)
          WHERE ${isOf(found)}`,
    );
    return {
      ...found,
      columns: await connection.describe(sql`SELECT * FROM ${quoteTable(connection, found)}`),
      primaryKey: (await uniqueKeys(connection, found)).get("PRIMARY") ?? [],
      cannotRollBack: transactions === "NO",
    };
  }
  return undefined;
}

/** The columns of each unique index, by its name. */
export async function uniqueKeys(connection: Connection, table: TableName): Promise<Map<string, string[]>> {
  const keys = new Map<string, string[]>();
  const query = sql`SELECT index_name, column_name FROM information_schema.statistics
                    WHERE ${isOf(table)} AND non_unique = 0 ORDER BY seq_in_index`;
  for (const [index, column] of await selectTexts(connection, query))
    keys.set(index!, [...(keys.get(index!) ?? []), column!]);
  return keys;
}

export function bitColumns(connection: Connection, table: TableName): Promise<string[]> {
  return selectNames(
    connection,
    sql`SELECT column_name FROM information_schema.columns WHERE ${isOf(table)} AND data_type = 'bit'`,
  );
}

function isOf({ schema, name }: TableName): Sql {
  return sql`table_schema = ${schema ?? sql`DATABASE()`} AND table_name = ${name}`;
}

/** The `given` database or the session's, whichever comes first and is there. */
async function schemaOf(
  connection: Connection,
  given: string | undefined,
  prefersOwn = false,
): Promise<string> {
  const [own] = await selectNames(connection, sql`SELECT DATABASE()`);
  const schema = prefersOwn ? (own ?? given) : (given ?? own);
  if (!schema) throw new Error("the URL names no database, as in jdbc:mysql://HOST/DATABASE");
  return schema;
}
