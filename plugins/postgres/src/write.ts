import { pipeline } from "node:stream/promises";
import {
  execute,
  joinSql,
  quoteTable,
  sql,
  type Connection,
  type RowBlock,
  type Sql,
  type WriteTarget,
} from "@millrace/sql-connector";
import type pg from "pg";
import { from as copyFrom } from "pg-copy-streams";
import { copyTextOf } from "./copy-text.ts";

/** Inserts by `COPY`. Rows to update are copied to a temporary table, and applied from there all at once. */
export async function writeRows(
  connection: Connection,
  client: pg.Client,
  { table, columns, mode, keys = [] }: WriteTarget,
  blocks: AsyncIterable<RowBlock> | Iterable<RowBlock>,
): Promise<number> {
  const list = (names: readonly string[], each = (name: Sql) => name, separator?: string) =>
    joinSql(
      names.map((name) => each(connection.quote(name))),
      separator,
    );
  const names = columns.map(({ name }) => name);
  const target = quoteTable(connection, table);
  const copyTo = async (destination: Sql) => {
    const stream = client.query(copyFrom(sql`COPY ${destination} (${list(names)}) FROM STDIN`.texts[0]!));
    await pipeline(async function* () {
      for await (const block of blocks) yield copyTextOf(block, columns);
    }, stream);
    return stream.rowCount;
  };
  if (mode === "insert") return copyTo(target);

  const run = (statement: Sql) => execute(connection, statement);
  const staged = sql`pg_temp.millrace_staged`;
  await run(sql`CREATE TABLE ${staged} AS SELECT ${list(names)} FROM ${target} WITH NO DATA`);
  await run(sql`ALTER TABLE ${staged} ADD millrace_order bigserial`);
  await copyTo(staged);
  await run(sql`ANALYZE ${staged}`);
  // A NULL key matches nothing, so each row that has one stands alone.
  const alone = sql`CASE WHEN ${list(keys, (key) => sql`${key} IS NULL`, " OR ")} THEN millrace_order END`;
  const identity = sql`${list(keys)}, ${alone}`;
  const latest = sql`(SELECT DISTINCT ON (${identity}) * FROM ${staged} ORDER BY ${identity}, millrace_order DESC) s`;
  const matches = list(keys, (key) => sql`t.${key} = s.${key}`, " AND ");
  const others = names.filter((name) => !keys.includes(name));
  const changes = list(others.length > 0 ? others : keys, (name) => sql`${name} = s.${name}`);
  let count = await run(sql`UPDATE ${target} t SET ${changes} FROM ${latest} WHERE ${matches}`);
  if (mode === "upsert") {
    count += await run(sql`
      INSERT INTO ${target} (${list(names)}) OVERRIDING SYSTEM VALUE SELECT ${list(names)} FROM ${latest}
      WHERE NOT EXISTS (SELECT FROM ${target} t WHERE ${matches})`);
  }
  await run(sql`DROP TABLE ${staged}`);
  return count;
}
