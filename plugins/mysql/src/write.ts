import { Column } from "@millrace/core";
import {
  execute,
  joinSql,
  quoteTable,
  rawSql,
  rowsOf,
  selectNames,
  sql,
  type ColumnInfo,
  type Connection,
  type RowBlock,
  type Sql,
  type Value,
  type WriteTarget,
} from "@millrace/sql-connector";
import { bitColumns, uniqueKeys } from "./catalogue.ts";
import { JDBC_TINYINT } from "./columns.ts";
import type { Link } from "./link.ts";
import { loadTextOf } from "./load-text.ts";

type Blocks = AsyncIterable<RowBlock> | Iterable<RowBlock>;

const INSERT_CELLS = 8192;
const INSERT_BYTES = 512 * 1024;
const STAGED = rawSql("millrace_staged");

export async function writeRows(
  connection: Connection,
  link: Link,
  target: WriteTarget,
  blocks: Blocks,
): Promise<number> {
  const { table, columns, mode, keys = [] } = target;
  const writer = new Writer(connection, link, columns, await bitColumns(connection, table));
  const name = quoteTable(connection, table);
  if (mode === "insert") {
    const [mayLoad] = await selectNames(connection, sql`SELECT @@local_infile`);
    return mayLoad === "1" ? writer.load(name, blocks) : writer.insert(name, blocks);
  }
  const names = columns.map((column) => column.name);
  const others = names.filter((each) => !keys.includes(each));
  const changed = others.length > 0 ? others : keys;
  const onDuplicate = sql`ON DUPLICATE KEY UPDATE ${writer.list(changed, (each) => sql`${each} = VALUES(${each})`)}`;
  // As with Sqoop, the table's own unique key decides. Scripts rely on that, and name only a part of it.
  const indexes = mode === "upsert" ? [...(await uniqueKeys(connection, table)).values()] : [];
  if (indexes.some((index) => index.every((each) => names.includes(each))))
    return writer.insert(name, blocks, onDuplicate);

  const run = (statement: Sql) => execute(connection, statement);
  const matches = writer.list(keys, (key) => sql`t.${key} = s.${key}`, " AND ");
  await run(sql`DROP TEMPORARY TABLE IF EXISTS ${STAGED}`);
  await run(sql`CREATE TEMPORARY TABLE ${STAGED} (UNIQUE (${writer.list(keys)}))
                SELECT ${writer.list(names)} FROM ${name} LIMIT 0`);
  await writer.insert(STAGED, blocks, onDuplicate);
  let count = await run(sql`UPDATE ${name} t JOIN ${STAGED} s ON ${matches}
                            SET ${writer.list(changed, (each) => sql`t.${each} = s.${each}`)}`);
  if (mode === "upsert") {
    count += await run(sql`INSERT INTO ${name} (${writer.list(names)}) SELECT s.* FROM ${STAGED} s
                           LEFT JOIN ${name} t ON ${matches} WHERE t.${connection.quote(keys[0]!)} IS NULL`);
  }
  await run(sql`DROP TEMPORARY TABLE ${STAGED}`);
  return count;
}

/** The two ways to send rows. Each resolves to their number. */
class Writer {
  readonly #connection: Connection;
  readonly #link: Link;
  readonly #columns: readonly ColumnInfo[];
  readonly #bits: readonly string[];

  constructor(connection: Connection, link: Link, columns: readonly ColumnInfo[], bits: readonly string[]) {
    this.#connection = connection;
    this.#link = link;
    this.#columns = columns;
    this.#bits = bits;
  }

  list(names: readonly string[], each = (name: Sql) => name, separator?: string): Sql {
    return joinSql(
      names.map((name) => each(this.#connection.quote(name))),
      separator,
    );
  }

  async load(table: Sql, blocks: Blocks): Promise<number> {
    const columns = this.#columns;
    const conversions: Sql[] = [];
    const inputs = columns.map((column, at) => {
      const [name, variable] = [this.#connection.quote(column.name), rawSql(`@millrace_${at}`)];
      const value = column.type === "binary" ? sql`UNHEX(${variable})` : this.#conversion(column, variable);
      if (!value) return name;
      conversions.push(sql`${name} = ${value}`);
      return variable;
    });
    const statement = sql`LOAD DATA LOCAL INFILE 'rows' INTO TABLE ${table} CHARACTER SET utf8mb4
      FIELDS TERMINATED BY X'09' ESCAPED BY X'5c' LINES TERMINATED BY X'0a' (${joinSql(inputs)})
      ${conversions.length > 0 ? sql`SET ${joinSql(conversions)}` : sql``}`;
    let sent = 0;
    async function* chunks() {
      for await (const block of blocks) {
        sent += block.rows;
        yield loadTextOf(withDigitsForWords(block, columns), columns);
      }
    }
    const { affectedRows, warningStatus } = await this.#link.load(statement.texts[0]!, chunks());
    // A local load skips a duplicate and bends a bad value, whatever the session's mode, and only warns.
    if (warningStatus > 0 || affectedRows !== sent) {
      const [warning] = await this.#link.command<string[][]>("SHOW WARNINGS LIMIT 1");
      throw new Error(
        warning?.[2] ?? `the server took ${affectedRows} of ${sent} rows, with ${warningStatus} warnings`,
      );
    }
    return sent;
  }

  async insert(table: Sql, blocks: Blocks, ending: Sql = sql``): Promise<number> {
    const columns = this.#columns;
    const start = sql`INSERT INTO ${table} (${this.list(columns.map(({ name }) => name))}) VALUES`;
    let sent = 0;
    for await (const block of blocks) {
      const rows = rowsOf({ ...withDigitsForWords(block, columns), columns });
      const most = Math.min(
        INSERT_CELLS / columns.length,
        (INSERT_BYTES * rows.length) / (block.cells.bytes + 1),
      );
      for (let at = 0; at < rows.length;) {
        // Powers of two keep the statements to prepare few.
        const count = 2 ** Math.floor(Math.log2(Math.max(1, Math.min(most, rows.length - at))));
        const tuples = rows.slice(at, (at += count)).map((row) => {
          const values = row.map((cell, column) => this.#conversion(columns[column]!, cell) ?? cell);
          return sql`(${joinSql(values)})`;
        });
        await execute(this.#connection, sql`${start} ${joinSql(tuples)} ${ending}`);
      }
      sent += rows.length;
    }
    return sent;
  }

  /** For a column that does not take its cell's text as it is. */
  #conversion({ name, type }: ColumnInfo, cell: Sql | Value): Sql | undefined {
    if (this.#bits.includes(name)) return sql`CAST(${cell} AS UNSIGNED)`;
    if (type !== "timestamptz") return undefined;
    return sql`IF(${cell} LIKE '0000-00-00%', ${cell}, CONVERT_TZ(${cell}, '+00:00', @@session.time_zone))`;
  }
}

/** MySQL's booleans are numbers, but Sqoop's files have `true` and `false` for a TINYINT(1). */
function withDigitsForWords(block: RowBlock, columns: readonly ColumnInfo[]): RowBlock {
  const { cells } = block;
  let copy: Column | undefined;
  columns.forEach(({ type, jdbcType }, column) => {
    if (type !== "boolean" && jdbcType !== JDBC_TINYINT) return;
    for (let cell = column; cell < cells.length; cell += columns.length) {
      if (cells.data[cells.starts[cell]!]! <= 0x39) continue;
      const word = cells.text(cell)?.toLowerCase();
      if (word !== "t" && word !== "true" && word !== "f" && word !== "false") continue;
      copy ??= new Column(Buffer.from(cells.data), cells.starts, cells.ends.slice());
      copy.data[copy.starts[cell]!] = word.startsWith("t") ? 0x31 : 0x30;
      copy.ends[cell] = copy.starts[cell]! + 1;
    }
  });
  return copy ? { ...block, cells: copy } : block;
}
