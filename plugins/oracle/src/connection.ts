import { describeError } from "@millrace/core";
import {
  blockOf,
  execute,
  fetchFirst,
  findByName,
  joinSql,
  quoteName,
  quoteTable,
  readingsOf,
  renderSql,
  rowsOf,
  selectNames,
  selectTexts,
  sql,
  writeByStatements,
  type Activity,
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
import oracledb from "oracledb";
import { settingsOf } from "./settings.ts";
import {
  cellOf,
  columnOf,
  conversionOf,
  fetchTypeHandler,
  parameterOf,
  TYPE_NAMES,
  withTimesAsText,
  type Metadata,
} from "./values.ts";

const BLOCK_ROWS = 1000;
/** No such table or view, an undeclared package, and too few privileges. */
const NOT_GRANTED = /ORA-00942|ORA-00904|PLS-00201|ORA-01031/;
const OWN_SCHEMA = sql`SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA')`;

export class OracleConnection implements Connection {
  readonly #client: oracledb.Connection;
  #state: "autocommit" | "transaction" | "flashback" = "autocommit";
  #closed: Promise<void> | undefined;

  static async open(options: ConnectOptions): Promise<OracleConnection> {
    const client = await oracledb.getConnection(settingsOf(options)).catch((cause: unknown) => {
      throw new Error("cannot connect to Oracle", { cause });
    });
    const connection = new OracleConnection(client);
    try {
      await client.execute("ALTER SESSION SET NLS_NUMERIC_CHARACTERS = '.,'");
      return connection;
    } catch (error) {
      await connection.close();
      throw error;
    }
  }

  private constructor(client: oracledb.Connection) {
    this.#client = client;
  }

  get isOpen(): boolean {
    return !this.#closed && this.#client.isHealthy();
  }

  quote(name: string): Sql {
    if (name.includes('"')) throw new Error("a name in Oracle cannot hold a double quote");
    return quoteName(name);
  }

  limit(query: Sql, rows: number, skipped?: number): Sql {
    return fetchFirst(query, rows, skipped);
  }

  typeName(type: SqlType): string {
    return TYPE_NAMES[type];
  }

  async *run(statement: Sql): AsyncGenerator<RowBlock, number, void> {
    const { text, values } = render(statement);
    // Merely parsing a statement that defines something would run it.
    if (!/^(\s|\(|--.*\n|\/\*[^]*?\*\/)*(select|with)\b/i.test(text))
      return (
        (await this.#client.execute(text, values, { autoCommit: this.#state === "autocommit" }))
          .rowsAffected ?? 0
      );
    const metadata = await this.#metadataOf(text);
    const columns = metadata.map(columnOf);
    const options = {
      resultSet: true,
      fetchArraySize: BLOCK_ROWS,
      outFormat: oracledb.OUT_FORMAT_ARRAY,
      fetchTypeHandler,
    };
    const { resultSet } = await this.#client.execute<unknown[]>(
      withTimesAsText(text, metadata),
      values,
      options,
    );
    try {
      for (let count = 0; ;) {
        const rows = await resultSet!.getRows(BLOCK_ROWS);
        yield blockOf(
          columns,
          rows.flatMap((row) => columns.map((column, at) => cellOf(row[at], column))),
        );
        count += rows.length;
        if (rows.length < BLOCK_ROWS) return count;
      }
    } finally {
      await resultSet!.close().catch(() => {});
    }
  }

  async describe(query: Sql) {
    return (await this.#metadataOf(`SELECT * FROM (${render(query).text}\n)`)).map(columnOf);
  }

  async write(target: WriteTarget, blocks: AsyncIterable<RowBlock> | Iterable<RowBlock>): Promise<number> {
    if (target.mode !== "insert") return writeByStatements(this, target, blocks, { binaryNull: "NULL" });
    const { table, columns } = target;
    const into = sql`INSERT INTO ${quoteTable(this, table)} (${joinSql(columns.map(({ name }) => this.quote(name)))})`;
    const text = `${into.texts[0]} VALUES (${columns.map(({ type }, at) => conversionOf(type, `:${at + 1}`)).join(", ")})`;
    let count = 0;
    for await (const block of blocks) {
      if (block.rows === 0) continue;
      const rows = rowsOf({ ...block, columns }).map((row) =>
        row.map(
          (cell, at) =>
            parameterOf(typeof cell === "string" ? { type: columns[at]!.type, text: cell } : cell).value,
        ),
      );
      const bindDefs = columns.map(({ type }, at) => ({
        type: type === "binary" ? oracledb.DB_TYPE_RAW : oracledb.DB_TYPE_VARCHAR,
        maxSize: rows.reduce((most, row) => Math.max(most, Buffer.byteLength(row[at] ?? "")), 1),
      }));
      count += (await this.#client.executeMany(text, rows, { bindDefs })).rowsAffected ?? 0;
    }
    return count;
  }

  async begin(): Promise<void> {
    this.#state = "transaction";
  }

  async commit(): Promise<void> {
    await this.#client.commit();
    this.#state = "autocommit";
  }

  async rollback(): Promise<void> {
    await this.#client.rollback();
    if (this.#state === "flashback") await this.#client.execute("BEGIN DBMS_FLASHBACK.DISABLE; END;");
    this.#state = "autocommit";
  }

  /** Any session that may use flashback can read as of one change number. */
  async beginSnapshot({ share }: SnapshotOptions): Promise<SharedSnapshot | undefined> {
    const [token] =
      (share &&
        (await ifGranted(
          selectNames(this, sql`SELECT DBMS_FLASHBACK.GET_SYSTEM_CHANGE_NUMBER FROM dual`),
        ))) ||
      [];
    if (token !== undefined) {
      await this.joinSnapshot(token);
      return { token, canJoinLater: true, release: async () => {} };
    }
    await this.begin();
    await execute(this, sql`SET TRANSACTION READ ONLY`);
    return undefined;
  }

  async joinSnapshot(token: string): Promise<void> {
    await this.begin();
    await execute(this, sql`BEGIN DBMS_FLASHBACK.ENABLE_AT_SYSTEM_CHANGE_NUMBER(${BigInt(token)}); END;`);
    this.#state = "flashback";
  }

  /** A transaction begins with its first write. */
  async activity(): Promise<Activity> {
    const [utc, local] = (
      await selectTexts(this, sql`SELECT SYSTIMESTAMP a, CAST(SYSTIMESTAMP AS TIMESTAMP) b FROM dual`)
    )[0]!;
    const started = sql`CAST(start_date - 1 / 86400 AS TIMESTAMP)`;
    const rows = await ifGranted(
      selectTexts(
        this,
        sql`SELECT RAWTOHEX(xid) a, FROM_TZ(${started}, TO_CHAR(SYSTIMESTAMP, 'TZH:TZM')) b, ${started} c FROM gv$transaction`,
      ),
    );
    return {
      now: { utc: utc!, local: local! },
      transactions: rows?.map(([id, utc, local]) => ({
        id: id!,
        started: { utc: utc!, local: local! },
        hasWritten: true,
      })),
    };
  }

  /** As for Sqoop, these are its schemas. */
  listDatabases(): Promise<string[]> {
    return selectNames(this, sql`SELECT username FROM all_users ORDER BY 1`);
  }

  listTables(schema?: string): Promise<string[]> {
    return selectNames(
      this,
      sql`SELECT table_name FROM all_tables WHERE ${isNamed(sql`owner`, schema)} AND dropped = 'NO' ORDER BY 1`,
    );
  }

  async findTable(name: string, schema?: string): Promise<Table | undefined> {
    for (const reading of readingsOf(name, schema)) {
      const rows = await selectTexts(
        this,
        sql`SELECT DISTINCT owner, object_name FROM all_objects WHERE object_type IN ('TABLE', 'VIEW', 'SYNONYM')
            AND ${isNamed(sql`owner`, reading.schema)} AND ${isNamed(sql`object_name`, reading.name)}`,
      );
      const table = findByName(
        rows.map(([schema, name]) => ({ schema: schema!, name: name! })),
        reading.name,
      );
      if (!table) continue;
      const primaryKey = await selectNames(
        this,
        sql`SELECT c.column_name FROM all_constraints k
            JOIN all_cons_columns c ON c.owner = k.owner AND c.constraint_name = k.constraint_name
            WHERE k.constraint_type = 'P' AND k.owner = ${table.schema} AND k.table_name = ${table.name} ORDER BY c.position`,
      );
      return {
        ...table,
        primaryKey,
        columns: await this.describe(sql`SELECT * FROM ${quoteTable(this, table)}`),
      };
    }
    return undefined;
  }

  close(): Promise<void> {
    // The driver rolls back, after the call under way has been broken off.
    this.#closed ??= this.#client
      .break()
      .catch(() => {})
      .then(() => this.#client.close())
      .catch(() => {});
    return this.#closed;
  }

  async #metadataOf(query: string): Promise<Metadata[]> {
    return ((await this.#client.getStatementInfo(query)).metaData ?? []) as Metadata[];
  }
}

function render(statement: Sql) {
  const parameters = statement.values.map(parameterOf);
  return {
    text: renderSql(statement, (at) => conversionOf(parameters[at]!.type, `:${at + 1}`)),
    values: parameters.map(({ value }) => value),
  };
}

function isNamed(column: Sql, written: string | undefined): Sql {
  return written === undefined
    ? sql`${column} = ${OWN_SCHEMA}`
    : sql`UPPER(${column}) = UPPER(${written.replace(/^"(.*)"$/s, "$1")})`;
}

function ifGranted<T>(work: Promise<T>): Promise<T | undefined> {
  return work.catch((error: unknown) => {
    if (NOT_GRANTED.test(describeError(error))) return undefined;
    throw error;
  });
}
