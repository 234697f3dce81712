import { Condition } from "@millrace/core";
import {
  blockOf,
  columnsOf,
  execute,
  fetchFirst,
  findByName,
  quoteName,
  quoteTable,
  rawSql,
  readingsOf,
  renderSql,
  selectNames,
  selectTexts,
  sql,
  writeByStatements,
  type Activity,
  type Cell,
  type ColumnInfo,
  type Connection,
  type ConnectOptions,
  type RowBlock,
  type Sql,
  type SqlType,
  type Table,
  type WriteTarget,
} from "@millrace/sql-connector";
import tedious from "tedious";
import { readNumbersExactly } from "./exact-numbers.ts";
import { settingsOf } from "./settings.ts";
import { cellOf, columnOf, parameterOf, TYPE_NAMES, type Metadata } from "./values.ts";

const BLOCK_CELLS = 8192;
const BLOCK_BYTES = 1024 * 1024;
/** The server takes 2,100 parameters, and 1,000 rows in a `VALUES`. */
const [MOST_PARAMETERS, MOST_ROWS] = [2000, 1000];

export class SqlServerConnection implements Connection {
  readonly savepoint = { set: sql`SAVE TRANSACTION millrace`, undo: sql`ROLLBACK TRANSACTION millrace` };
  readonly #client: tedious.Connection;
  readonly #changed = new Condition();
  #loss: Error | undefined;

  static async open(options: ConnectOptions): Promise<SqlServerConnection> {
    readNumbersExactly();
    const settings = settingsOf(options);
    const client = new tedious.Connection(settings);
    const connection = new SqlServerConnection(client);
    const cause = await new Promise<Error | undefined>((resolve) => client.connect(resolve));
    if (!cause) return connection;
    await connection.close();
    throw new Error(`cannot connect to SQL Server at ${settings.server}`, { cause });
  }

  private constructor(client: tedious.Connection) {
    this.#client = client;
    client.on("error", (error) => this.#lose(error));
    client.on("end", () => this.#lose(new Error("the server closed the connection")));
  }

  get isOpen(): boolean {
    return !this.#loss;
  }

  quote(name: string): Sql {
    return quoteName(name, "[", "]");
  }

  limit(query: Sql, rows: number, skipped?: number): Sql {
    return fetchFirst(query, rows, skipped);
  }

  typeName(type: SqlType): string {
    return TYPE_NAMES[type];
  }

  async *run(statement: Sql): AsyncGenerator<RowBlock, number, void> {
    if (this.#loss) throw this.#loss;
    const parameters = statement.values.map(parameterOf);
    const text = renderSql(statement, (at) =>
      parameters[at]!.cast ? `CAST(@p${at} AS ${parameters[at]!.cast})` : `@p${at}`,
    );
    const blocks: RowBlock[] = [];
    let columns: ColumnInfo[] | undefined;
    let [cells, bytes] = [[] as Cell[], 0];
    let outcome: { error: Error | null | undefined; rows: number } | undefined;
    const flush = () => {
      if (columns) blocks.push(blockOf(columns, cells));
      [cells, bytes] = [[], 0];
      this.#changed.notify();
    };
    const request = new tedious.Request(text, (error, rows = 0) => {
      outcome = { error: error instanceof AggregateError ? (error.errors[0] as Error) : error, rows };
      flush();
    });
    request.on("columnMetadata", (metadata) => {
      flush();
      columns = (metadata as Metadata[]).map(columnOf);
    });
    request.on("row", (row: { value: unknown }[]) => {
      row.forEach(({ value }, at) => {
        const cell = cellOf(value, columns![at]!);
        bytes += cell?.length ?? 0;
        cells.push(cell);
      });
      if (cells.length < BLOCK_CELLS && bytes < BLOCK_BYTES) return;
      request.pause();
      flush();
    });
    parameters.forEach(({ value }, at) =>
      request.addParameter(
        `p${at}`,
        Buffer.isBuffer(value) ? tedious.TYPES.VarBinary : tedious.TYPES.NVarChar,
        value,
      ),
    );
    // Parameters need a procedure's call, within which a transaction cannot begin or end.
    if (parameters.length > 0) this.#client.execSql(request);
    else this.#client.execSqlBatch(request);
    try {
      while (blocks.length > 0 || (!outcome && this.isOpen)) {
        request.resume();
        await this.#changed.until(() => blocks.length > 0 || outcome !== undefined || !this.isOpen);
        while (blocks.length > 0) yield blocks.shift()!;
      }
      const error = outcome ? outcome.error : this.#loss;
      if (error) throw error;
      return outcome!.rows;
    } finally {
      if (!outcome) await this.close();
    }
  }

  describe(query: Sql) {
    return columnsOf(this, sql`SELECT TOP 0 * FROM (${query}\n) q`);
  }

  write(target: WriteTarget, blocks: AsyncIterable<RowBlock> | Iterable<RowBlock>): Promise<number> {
    const rowsPerInsert = Math.max(
      1,
      Math.min(MOST_ROWS, Math.floor(MOST_PARAMETERS / target.columns.length)),
    );
    return writeByStatements(this, target, blocks, { rowsPerInsert, binaryNull: "NULL" });
  }

  async begin(): Promise<void> {
    await execute(this, sql`BEGIN TRANSACTION`);
  }

  async commit(): Promise<void> {
    await execute(this, sql`COMMIT TRANSACTION`);
  }

  async rollback(): Promise<void> {
    await execute(
      this,
      sql`IF @@TRANCOUNT > 0 ROLLBACK TRANSACTION; SET TRANSACTION ISOLATION LEVEL READ COMMITTED`,
    );
  }

  /** A snapshot is one connection's own, and only where the database allows them. */
  async beginSnapshot(): Promise<undefined> {
    const allows = sql`EXISTS (SELECT 1 FROM sys.databases WHERE database_id = DB_ID() AND snapshot_isolation_state = 1)`;
    await execute(this, sql`IF ${allows} SET TRANSACTION ISOLATION LEVEL SNAPSHOT; BEGIN TRANSACTION`);
  }

  joinSnapshot(): Promise<void> {
    return this.beginSnapshot();
  }

  async activity(): Promise<Activity> {
    const mayList = sql`HAS_PERMS_BY_NAME(NULL, NULL, 'VIEW SERVER STATE')`;
    const [utc, local, isAllowed] = (
      await selectTexts(this, sql`SELECT SYSUTCDATETIME(), SYSDATETIME(), ${mayList}`)
    )[0]!;
    const now = { utc: utc!, local: local! };
    if (isAllowed !== "1") return { now, transactions: undefined };
    // A statement that commits by itself has no session's transaction, but has one in the database.
    const rows = await selectTexts(
      this,
      sql`SELECT a.transaction_id, DATEADD(minute, -DATEPART(tzoffset, SYSDATETIMEOFFSET()), transaction_begin_time),
                 transaction_begin_time, database_transaction_begin_time
          FROM sys.dm_tran_active_transactions a JOIN sys.dm_tran_database_transactions d ON d.transaction_id = a.transaction_id
          WHERE database_id = DB_ID() AND transaction_type IN (1, 4)`,
    );
    const transactions = rows.map(([id, utc, local, firstWrite]) => ({
      id: id!,
      started: { utc: utc!, local: local! },
      hasWritten: firstWrite !== null,
    }));
    return { now, transactions };
  }

  listDatabases(): Promise<string[]> {
    return selectNames(this, sql`SELECT name FROM sys.databases ORDER BY 1`);
  }

  listTables(schema?: string): Promise<string[]> {
    return selectNames(
      this,
      sql`SELECT name FROM sys.tables WHERE schema_id = SCHEMA_ID(${schema ?? rawSql("")}) ORDER BY 1`,
    );
  }

  async findTable(name: string, schema?: string): Promise<Table | undefined> {
    for (const reading of readingsOf(name, schema)) {
      const written = reading.schema?.replace(/^["[](.*)["\]]$/s, "$1");
      const rows = await selectTexts(
        this,
        sql`SELECT SCHEMA_NAME(schema_id), name, object_id FROM sys.objects WHERE type IN ('U', 'V')
            AND ${written === undefined ? sql`object_id = OBJECT_ID(QUOTENAME(name))` : sql`schema_id = SCHEMA_ID(${written})`}`,
      );
      const found = findByName(
        rows.map(([schema, name, id]) => ({ schema: schema!, name: name!, id: Number(id) })),
        reading.name,
      );
      if (!found) continue;
      const { id, ...table } = found;
      const primaryKey = await selectNames(
        this,
        sql`SELECT COL_NAME(c.object_id, column_id) FROM sys.indexes i
            JOIN sys.index_columns c ON c.object_id = i.object_id AND c.index_id = i.index_id
            WHERE i.object_id = ${id} AND is_primary_key = 1 AND key_ordinal > 0 ORDER BY key_ordinal`,
      );
      return {
        ...table,
        primaryKey,
        columns: await this.describe(sql`SELECT * FROM ${quoteTable(this, table)}`),
      };
    }
    return undefined;
  }

  async close(): Promise<void> {
    this.#lose(new Error("the connection is closed"));
    this.#client.close();
  }

  #lose(error: Error): void {
    this.#loss ??= error;
    this.#changed.notify();
  }
}
