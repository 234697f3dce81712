import { setImmediate as nextTurn } from "node:timers/promises";
import { errorCode } from "@millrace/core";
import {
  blockOf,
  columnsOf,
  fetchFirst,
  findByName,
  quoteName,
  quoteTable,
  rawSql,
  readingsOf,
  renderSql,
  rowsOf,
  selectNames,
  sql,
  writeByStatements,
  type Activity,
  type Cell,
  type Connection,
  type ConnectOptions,
  type RowBlock,
  type Sql,
  type SqlType,
  type Table,
  type TableName,
  type WriteTarget,
} from "@millrace/sql-connector";
import { connectionStringOf } from "./connection-string.ts";
import { CONNECTION, environment, NO_DATA, STATEMENT, textIn, wide, type Handle } from "./library.ts";
import { bindValue, describeColumn, LONG_BINARY, readCell } from "./values.ts";

const [AUTOCOMMIT, LOGIN_TIMEOUT, LOGIN_SECONDS] = [102, 103, 30];
const [DATABASE_NAME, DBMS_NAME, QUOTE] = [16, 17, 29];
const [COMMIT, ROLLBACK, CLOSE_CURSOR, RESET_PARAMETERS] = [0, 1, 0, 3];
const BLOCK_CELLS = 8192;
const BLOCK_BYTES = 1024 * 1024;
const KEPT_STATEMENTS = 8;
const QUARTER_HOUR_MS = 900_000;

const TYPE_NAMES = {
  boolean: "BOOLEAN",
  int: "INTEGER",
  long: "BIGINT",
  decimal: "DECIMAL(38, 10)",
  float: "REAL",
  double: "DOUBLE PRECISION",
  date: "DATE",
  time: "TIME",
  timestamp: "TIMESTAMP",
  timestamptz: "TIMESTAMP",
  text: "VARCHAR(16000)",
};

export class OdbcConnection implements Connection {
  readonly #handle: Handle;
  /** Prepared, by their text. */
  readonly #statements = new Map<string, Handle>();
  readonly #product: string;
  readonly #quote: string;
  #binaryType = "BLOB";
  #isOpen = true;
  #isInTransaction = false;
  /** The call that another thread is making. No handle may be freed meanwhile. */
  #pending: { readonly handle: Handle; readonly result: Promise<number> } | undefined;
  #closed: Promise<void> | undefined;

  static async open(options: ConnectOptions): Promise<OdbcConnection> {
    const text = connectionStringOf(options);
    const handle = (await environment()).allocate(CONNECTION);
    try {
      handle.call("SetConnectAttrW", LOGIN_TIMEOUT, LOGIN_SECONDS, 0);
      await handle.wait("DriverConnectW", null, ...wide(text), null, 0, null, 0);
    } catch (cause) {
      handle.call("FreeHandle");
      throw new Error("cannot connect through ODBC", { cause });
    }
    const connection = new OdbcConnection(handle);
    const types = await connection.#catalogue("GetTypeInfoW", LONG_BINARY).catch(() => []);
    connection.#binaryType = types[0]?.[0] ?? connection.#binaryType;
    return connection;
  }

  private constructor(handle: Handle) {
    this.#handle = handle;
    this.#product = this.#info(DBMS_NAME);
    this.#quote = this.#info(QUOTE).trim() || '"';
  }

  get isOpen(): boolean {
    return this.#isOpen;
  }

  quote(name: string): Sql {
    return quoteName(name, this.#quote);
  }

  limit(query: Sql, rows: number, skipped = 0): Sql {
    if (!/netezza|sqlite|mysql|mariadb/i.test(this.#product)) return fetchFirst(query, rows, skipped);
    return sql`${query} ${rawSql(`LIMIT ${rows} OFFSET ${skipped}`)}`;
  }

  typeName(type: SqlType): string {
    return type === "binary" ? this.#binaryType : TYPE_NAMES[type];
  }

  async *run(statement: Sql): AsyncGenerator<RowBlock, number, void> {
    const text = renderSql(statement, () => "?");
    const handle = this.#statements.get(text) ?? (await this.#prepare(text));
    this.#checkOpen();
    this.#statements.delete(text);
    const bound: unknown[] = [];
    let isReusable = false;
    try {
      statement.values.forEach((value, at) => bound.push(bindValue(handle, at + 1, value)));
      // An update that matches no row gives no data.
      if ((await this.#wait(handle, "Execute")) === NO_DATA) return 0;
      const rows = yield* this.#results(handle);
      if (rows !== undefined) return rows;
      const changed = new BigInt64Array(1);
      handle.call("RowCount", changed);
      isReusable = statement.values.length > 0 && this.#statements.size < KEPT_STATEMENTS;
      return Math.max(0, Number(changed[0]));
    } finally {
      if (!this.#closed && isReusable) {
        for (const option of [CLOSE_CURSOR, RESET_PARAMETERS]) handle.call("FreeStmt", option);
        this.#statements.set(text, handle);
      } else if (!this.#closed) {
        handle.call("FreeHandle");
      }
      bound.length = 0;
    }
  }

  describe(query: Sql) {
    return columnsOf(this, sql`SELECT * FROM (${query}\n) q WHERE 1 = 0`);
  }

  write(target: WriteTarget, blocks: AsyncIterable<RowBlock> | Iterable<RowBlock>): Promise<number> {
    return writeByStatements(this, target, blocks, { binaryNull: "NULL" });
  }

  async begin(): Promise<void> {
    await this.#wait(this.#handle, "SetConnectAttrW", AUTOCOMMIT, 0, 0);
    this.#isInTransaction = true;
  }

  commit(): Promise<void> {
    return this.#end(COMMIT);
  }

  rollback(): Promise<void> {
    return this.#end(ROLLBACK);
  }

  /** ODBC has no snapshots, and its stricter levels would lock writers out of DB2. */
  async beginSnapshot(): Promise<undefined> {
    await this.begin();
  }

  joinSnapshot(): Promise<void> {
    return this.begin();
  }

  /** No standard function gives UTC, so the server's offset is found from this machine's clock. */
  async activity(): Promise<Activity> {
    const query = this.#product.startsWith("DB2")
      ? sql`VALUES CURRENT_TIMESTAMP`
      : sql`SELECT CURRENT_TIMESTAMP`;
    const local = (await selectNames(this, query))[0]!;
    const time = Date.parse(`${local}Z`);
    const offset = Math.round((time - Date.now()) / QUARTER_HOUR_MS) * QUARTER_HOUR_MS;
    return {
      now: { utc: new Date(time - offset).toISOString().replace("T", " ").slice(0, -1), local },
      transactions: undefined,
    };
  }

  async listDatabases(): Promise<string[]> {
    const rows = await this.#catalogue("TablesW", ...wide("%"), ...wide(""), ...wide(""), ...wide(""));
    const names = [...new Set(rows.flatMap(([name]) => name || []))];
    return names.length > 0 ? names : [this.#info(DATABASE_NAME)];
  }

  async listTables(schema?: string): Promise<string[]> {
    return (await this.#tables(schema, "TABLE")).map(({ name }) => name);
  }

  async findTable(name: string, schema?: string): Promise<Table | undefined> {
    for (const reading of readingsOf(name, schema)) {
      const table = findByName(await this.#tables(reading.schema, undefined), reading.name);
      if (!table) continue;
      const columns = await this.describe(sql`SELECT * FROM ${quoteTable(this, table)}`);
      const key = await this.#catalogue(
        "PrimaryKeysW",
        ...wide(undefined),
        ...wide(table.schema),
        ...wide(table.name),
      );
      return {
        ...table,
        columns,
        primaryKey: key.sort((a, b) => Number(a[4]) - Number(b[4])).map((row) => row[3]!),
      };
    }
    return undefined;
  }

  close(): Promise<void> {
    this.#isOpen = false;
    this.#closed ??= (async () => {
      const { handle, result } = this.#pending ?? {};
      if (handle && handle !== this.#handle) await handle.wait("Cancel").catch(() => {});
      await result?.catch(() => {});
      await this.#handle.wait("EndTran", ROLLBACK).catch(() => {});
      // This frees its statements too.
      await this.#handle.wait("Disconnect");
      this.#handle.call("FreeHandle");
    })().catch(() => {});
    return this.#closed;
  }

  /** Those of `schema`, or else of the session's own where the database can name that. */
  async #tables(written: string | undefined, types: string | undefined): Promise<TableName[]> {
    const rows = await this.#catalogue(
      "TablesW",
      ...wide(undefined),
      ...wide("%"),
      ...wide("%"),
      ...wide(types),
    );
    const all = rows.map(([, schema, name]) => ({ schema: schema || undefined, name: name! }));
    const schemas = [...new Set(all.flatMap(({ schema }) => schema ?? []))].map((name) => ({ name }));
    const wanted = written ?? (schemas.length > 1 ? await this.#ownSchema() : undefined);
    if (wanted === undefined) return all;
    const found = findByName(schemas, wanted);
    return all.filter(({ schema }) => found && schema === found.name);
  }

  async #ownSchema(): Promise<string> {
    const query = this.#product.startsWith("DB2") ? sql`VALUES CURRENT SCHEMA` : sql`SELECT CURRENT_SCHEMA`;
    try {
      return (await selectNames(this, query))[0]!.trimEnd();
    } catch (cause) {
      throw new Error("the session's schema is unknown; name one, as with --schema", { cause });
    }
  }

  async #catalogue(...call: Parameters<Handle["wait"]>): Promise<(string | undefined)[][]> {
    this.#checkOpen();
    const handle = this.#handle.allocate(STATEMENT);
    try {
      await this.#wait(handle, ...call);
      const blocks = [];
      for await (const block of this.#results(handle)) blocks.push(rowsOf(block));
      return blocks.flat().map((row) => row.map((cell) => cell?.toString()));
    } finally {
      if (!this.#closed) handle.call("FreeHandle");
    }
  }

  async #prepare(text: string): Promise<Handle> {
    this.#checkOpen();
    const handle = this.#handle.allocate(STATEMENT);
    try {
      await this.#wait(handle, "PrepareW", ...wide(text));
      return handle;
    } catch (error) {
      if (!this.#closed) handle.call("FreeHandle");
      throw error;
    }
  }

  /** Returns the number of rows, or undefined if there is no result. */
  async *#results(handle: Handle): AsyncGenerator<RowBlock, number | undefined, void> {
    const width = new Int16Array(1);
    handle.call("NumResultCols", width);
    if (width[0] === 0) return undefined;
    const columns = Array.from({ length: width[0]! }, (_, at) => describeColumn(handle, at + 1));
    // The first row may be long in coming. The others are mostly in the driver's buffer.
    let hasRow = (await this.#wait(handle, "Fetch")) !== NO_DATA;
    for (let rows = 0; ; await nextTurn()) {
      this.#checkOpen();
      const cells: Cell[] = [];
      try {
        for (let bytes = 0; hasRow && cells.length < BLOCK_CELLS && bytes < BLOCK_BYTES; rows++) {
          for (const [at, { type }] of columns.entries()) {
            const cell = readCell(handle, at + 1, type);
            bytes += cell?.length ?? 0;
            cells.push(cell);
          }
          hasRow = handle.call("Fetch") !== NO_DATA;
        }
      } catch (error) {
        throw this.#noted(error);
      }
      yield blockOf(columns, cells);
      if (!hasRow) return rows;
    }
  }

  async #end(outcome: number): Promise<void> {
    this.#checkOpen();
    if (!this.#isInTransaction) return;
    await this.#wait(this.#handle, "EndTran", outcome);
    this.#isInTransaction = false;
    await this.#wait(this.#handle, "SetConnectAttrW", AUTOCOMMIT, 1, 0);
  }

  async #wait(handle: Handle, ...call: Parameters<Handle["wait"]>): Promise<number> {
    this.#checkOpen();
    this.#pending = { handle, result: handle.wait(...call) };
    try {
      const result = await this.#pending.result;
      this.#checkOpen();
      return result;
    } catch (error) {
      throw this.#noted(error);
    } finally {
      this.#pending = undefined;
    }
  }

  /** These classes of SQLSTATE mean that the connection is lost. */
  #noted(error: unknown): unknown {
    if (/^(08|57P0|40003)/.test(errorCode(error) ?? "")) this.#isOpen = false;
    return error;
  }

  #info(kind: number): string {
    const text = Buffer.alloc(1024);
    this.#handle.call("GetInfoW", kind, text, text.length, new Int16Array(1));
    return textIn(text);
  }

  #checkOpen(): void {
    if (!this.#isOpen) throw new Error("the connection is closed");
  }
}
