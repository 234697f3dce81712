import { existsSync, statSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { describeError, errorCode, expandPath, sleep } from "@millrace/core";
import {
  blockOf,
  findByName,
  joinSql,
  quoteName,
  quoteTable,
  readingsOf,
  renderSql,
  selectNames,
  rawSql,
  sql,
  type Activity,
  type Cell,
  type ColumnInfo,
  type Connection,
  type ConnectOptions,
  type RowBlock,
  type SharedSnapshot,
  type SnapshotOptions,
  type Sql,
  type SqlType,
  type Table,
  type WriteTarget,
} from "@millrace/sql-connector";
import Database from "libsql";
import { cellOf, columnOf, RawText, storedOf, TYPE_NAMES, type Fetched } from "./values.ts";

const BLOCK_ROWS = 1000;
const BLOCK_BYTES = 1024 * 1024;
const LOCK_WAIT_MS = 30_000;
const LOCK_POLL_MS = 5;
const KEPT_STATEMENTS = 64;

export class SqliteConnection implements Connection {
  readonly #path: string;
  readonly #database: Database.Database;
  /** Those that return no rows, by their text. */
  readonly #statements = new Map<string, Database.Statement>();
  #isUtf8 = false;

  static async open({ url, create }: ConnectOptions): Promise<SqliteConnection> {
    const written = url.replace(/^jdbc:sqlite:(file:)?/i, "").replace(/\?.*/s, "");
    if (written === "" || written === ":memory:") throw new Error("give a file, as in jdbc:sqlite:shop.db");
    // An absolute path also keeps the library from taking it for a server's address.
    const path = expandPath(written);
    if (!create && !existsSync(path)) throw new Error(`there is no SQLite database at ${path}`);
    let connection: SqliteConnection | undefined;
    try {
      const isNew = !statSync(path, { throwIfNoEntry: false })?.size;
      connection = new SqliteConnection(path);
      await connection.#exec("PRAGMA synchronous = FULL");
      if (isNew && create) await connection.#exec("PRAGMA journal_mode = WAL");
      connection.#isUtf8 = (await selectNames(connection, sql`PRAGMA encoding`))[0] === "UTF-8";
      return connection;
    } catch (error) {
      await connection?.close();
      throw new Error(`cannot open the SQLite database ${path}: ${describeError(error)}`);
    }
  }

  private constructor(path: string) {
    this.#path = path;
    this.#database = new Database(path).defaultSafeIntegers(true);
  }

  get isOpen(): boolean {
    return this.#database.open;
  }

  quote(name: string): Sql {
    // SQLite reads an unknown name between double quotes as a string.
    return quoteName(name, "`");
  }

  limit(query: Sql, rows: number, skipped = 0): Sql {
    return sql`${query} LIMIT ${rows} OFFSET ${skipped}`;
  }

  typeName(type: SqlType): string {
    return TYPE_NAMES[type];
  }

  async *run(statement: Sql): AsyncGenerator<RowBlock, number, void> {
    const prepared = await this.#whenUnlocked(() => this.#prepare(statement));
    if (!prepared.reader)
      return this.#whenUnlocked(() => prepared.run(statement.values.map(storedOf)).changes);

    let iterator: Iterator<Fetched[]>;
    let rows = await this.#whenUnlocked(() => {
      iterator = this.#iterate(statement, prepared);
      return take(iterator);
    });
    const columns = prepared.columns().map(({ name, type }, at) =>
      columnOf(
        name,
        type,
        rows.map((row) => row[at]!),
      ),
    );
    let count = 0;
    try {
      do {
        const cells: Cell[] = [];
        for (const row of rows) columns.forEach(({ type }, at) => cells.push(cellOf(row[at]!, type)));
        count += rows.length;
        yield blockOf(columns, cells);
        rows = await this.#whenUnlocked(() => take(iterator));
        if (rows.length > 0) await nextTurn();
      } while (rows.length > 0);
      return count;
    } finally {
      // The library cannot end a statement early, and one that is left open keeps its lock.
      if (rows.length > 0) await this.close();
    }
  }

  async describe(query: Sql): Promise<readonly ColumnInfo[]> {
    let columns: readonly ColumnInfo[] = [];
    const declared = (await this.#whenUnlocked(() => this.#prepare(query))).columns();
    const rows = declared.every(({ type }) => type) ? 0 : BLOCK_ROWS;
    for await (const block of this.run(sql`SELECT * FROM (${query}\n) LIMIT ${rows}`))
      columns = block.columns;
    return columns;
  }

  async write(
    { table, columns, mode, keys = [] }: WriteTarget,
    blocks: AsyncIterable<RowBlock> | Iterable<RowBlock>,
  ): Promise<number> {
    const target = quoteTable(this, table);
    const names = columns.map(({ name }) => this.quote(name));
    const marks = columns.map((_, at) => rawSql(`?${at + 1}`));
    const pairs = names.map((name, at) => sql`${name} = ${marks[at]!}`);
    const isKey = (_: Sql, at: number) => keys.includes(columns[at]!.name);
    const changes = pairs.filter((pair, at) => !isKey(pair, at) || keys.length === columns.length);
    const insert = this.#prepare(sql`INSERT INTO ${target} (${joinSql(names)}) VALUES (${joinSql(marks)})`);
    const update =
      mode !== "insert" &&
      this.#prepare(
        sql`UPDATE ${target} SET ${joinSql(changes)} WHERE ${joinSql(pairs.filter(isKey), " AND ")}`,
      );
    let count = 0;
    for await (const { rows, cells } of blocks) {
      this.#checkOpen();
      for (let row = 0, cell = 0; row < rows; row++) {
        const values = columns.map(({ type }) => {
          if (type === "binary") return cells.get(cell++) ?? null;
          const text = cells.text(cell++);
          return text === undefined ? null : storedOf({ type, text });
        });
        const updated = update ? update.run(values).changes : 0;
        count += updated > 0 || mode === "update" ? updated : insert.run(values).changes;
      }
    }
    return count;
  }

  begin(): Promise<void> {
    return this.#exec("BEGIN IMMEDIATE");
  }

  commit(): Promise<void> {
    return this.#exec("COMMIT");
  }

  async rollback(): Promise<void> {
    this.#checkOpen();
    if (this.#database.inTransaction) await this.#exec("ROLLBACK");
  }

  /** While one connection holds the write lock nothing commits, so all that start to read meanwhile see the same. */
  async beginSnapshot({ share }: SnapshotOptions): Promise<SharedSnapshot | undefined> {
    const [mode] = await selectNames(this, sql`PRAGMA journal_mode`);
    // In the other modes a reader's own lock keeps writers from committing.
    const guard = share && mode === "wal" ? new SqliteConnection(this.#path) : undefined;
    const release = async () => guard?.close();
    try {
      await guard?.begin();
    } catch (error) {
      await release();
      if (!/^SQLITE_(READONLY|BUSY)/.test(errorCode(error) ?? "")) throw error;
      share = false;
    }
    await this.joinSnapshot();
    return share ? { token: this.#path, canJoinLater: false, release } : undefined;
  }

  async joinSnapshot(): Promise<void> {
    await this.#exec("BEGIN");
    await selectNames(this, sql`SELECT count(*) FROM sqlite_schema`);
  }

  /** All that can be known of a writer is that it holds the one write lock. */
  async activity(): Promise<Activity> {
    const [now] = await selectNames(this, sql`SELECT datetime('now')`);
    const transactions = [];
    try {
      this.#database.exec("BEGIN IMMEDIATE; ROLLBACK");
    } catch (error) {
      if (isBusy(error)) transactions.push({ id: "writer", started: undefined, hasWritten: true });
    }
    return { now: { utc: now!, local: now! }, transactions };
  }

  listDatabases(): Promise<string[]> {
    return selectNames(this, sql`SELECT name FROM pragma_database_list`);
  }

  listTables(): Promise<string[]> {
    return selectNames(
      this,
      sql`SELECT name FROM pragma_table_list WHERE type IN ('table', 'virtual') AND name NOT GLOB 'sqlite_*' ORDER BY 1`,
    );
  }

  async findTable(name: string): Promise<Table | undefined> {
    const all = (await selectNames(this, sql`SELECT name FROM pragma_table_list`)).map((each) => ({
      name: each,
    }));
    const table = readingsOf(name)
      .filter(({ schema = "main" }) => schema === "main")
      .map((reading) => findByName(all, reading.name))
      .find(Boolean);
    if (!table) return undefined;
    const columns = await this.describe(sql`SELECT * FROM ${quoteTable(this, table)}`);
    const key = sql`SELECT name FROM pragma_table_info(${table.name}) WHERE pk > 0 ORDER BY pk`;
    return { ...table, columns, primaryKey: await selectNames(this, key) };
  }

  async close(): Promise<void> {
    if (!this.isOpen) return;
    // The library keeps the file open until its statements are collected, so its locks are given up here.
    await this.rollback().catch(() => {});
    this.#statements.clear();
    this.#database.close();
  }

  #prepare(statement: Sql): Database.Statement {
    const text = renderSql(statement, () => "?");
    const prepared = this.#statements.get(text) ?? this.#database.prepare(checkedSingle(text));
    if (this.#statements.size >= KEPT_STATEMENTS) this.#statements.clear();
    if (!prepared.reader) this.#statements.set(text, prepared);
    return prepared;
  }

  /** The library cuts text at a zero byte, and aborts the process on text that is not UTF-8, so it gets bytes. */
  #iterate(query: Sql, prepared: Database.Statement): Iterator<Fetched[]> {
    const iterate = (statement: Database.Statement) =>
      statement.raw(true).iterate(query.values.map(storedOf)) as IterableIterator<Fetched[]>;
    const text = renderSql(query, () => "?").replace(/[\s;]+$/, "");
    const isQuery = /^\s*(select|values|with)\b(?!.*\breturning\b)/is.test(bareOf(text));
    if (!this.#isUtf8 || !isQuery) return iterate(prepared);
    const columns = prepared.columns().map(({ type }, at) => ({ name: `c${at}`, isTyped: Boolean(type) }));
    // With no declared type, text must still be told from a blob, which therefore comes as hexadecimal.
    const values = columns.map(
      ({ name, isTyped }) =>
        `CASE typeof(${name}) WHEN 'text' THEN CAST(${name} AS BLOB)
         ${isTyped ? "" : `WHEN 'blob' THEN hex(${name})`} ELSE ${name} END`,
    );
    const names = columns.map(({ name }) => name);
    const rows = iterate(
      this.#database.prepare(
        `WITH millrace_rows(${names.join()}) AS (${text}\n) SELECT ${values.join()} FROM millrace_rows`,
      ),
    );
    const untyped = columns.flatMap(({ isTyped }, at) => (isTyped ? [] : at));
    return untyped.length > 0 ? withClassesRestored(rows, untyped) : rows;
  }

  async #exec(text: string): Promise<void> {
    await this.#whenUnlocked(() => this.#database.exec(text));
  }

  /** SQLite's own wait for a lock would stop the event loop, on which the lock's holder may depend. */
  async #whenUnlocked<T>(attempt: () => T): Promise<T> {
    for (const deadline = Date.now() + LOCK_WAIT_MS; ; await sleep(LOCK_POLL_MS)) {
      this.#checkOpen();
      try {
        return attempt();
      } catch (error) {
        if (!isBusy(error) || Date.now() > deadline) throw error;
      }
    }
  }

  #checkOpen(): void {
    if (!this.isOpen) throw new Error("the connection is closed");
  }
}

function* withClassesRestored(rows: Iterable<Fetched[]>, columns: readonly number[]): Iterator<Fetched[]> {
  for (const row of rows) {
    for (const at of columns) {
      const value = row[at];
      if (typeof value === "string") row[at] = Buffer.from(value, "hex");
      else if (value instanceof Uint8Array) row[at] = new RawText(value);
    }
    yield row;
  }
}

/** Without its strings, quoted names and comments. */
function bareOf(text: string): string {
  return text.replace(/'[^']*'|"[^"]*"|`[^`]*`|\[[^\]]*\]|--.*|\/\*[^]*?\*\//g, " ");
}

/** SQLite would run the first of several statements, and pass over the rest. */
function checkedSingle(text: string): string {
  const bare = bareOf(text);
  const isTrigger = /^\s*create\s+(temp\w*\s+)?trigger/i.test(bare);
  if (!isTrigger && /;\s*[^\s;]/.test(bare)) throw new Error("SQLite takes one statement at a time");
  return text;
}

function isBusy(error: unknown): boolean {
  return errorCode(error)?.startsWith("SQLITE_BUSY") ?? false;
}

function take(iterator: Iterator<Fetched[]>): Fetched[][] {
  const rows: Fetched[][] = [];
  for (let bytes = 0; rows.length < BLOCK_ROWS && bytes < BLOCK_BYTES;) {
    const step = iterator.next();
    if (step.done) break;
    rows.push(step.value);
    for (const value of step.value) bytes += (value as Partial<string> | null)?.length ?? 0;
  }
  return rows;
}
