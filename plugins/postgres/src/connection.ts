import { Condition, errorCode } from "@millrace/core";
import {
  blockOf,
  isTyped,
  quoteName,
  rawSql,
  renderSql,
  selectNames,
  sql,
  type ColumnInfo,
  type Connection,
  type RowBlock,
  type SharedSnapshot,
  type SnapshotOptions,
  type Sql,
  type SqlType,
  type TableName,
  type Value,
  type WriteTarget,
} from "@millrace/sql-connector";
import pg from "pg";
import { findTable, listTables, readActivity, SNAPSHOT_READER } from "./catalogue.ts";
import { columnOf, TYPE_NAMES } from "./columns.ts";
import { RowTap } from "./row-tap.ts";
import { writeRows } from "./write.ts";
import { lacksZone, UTC_MARK } from "./zones.ts";

/** These make the server's text the contract's, whatever its own settings are. */
const SETTINGS = `SET client_encoding = 'UTF8'; SET DateStyle = 'ISO';
  SET extra_float_digits = 3; SET bytea_output = 'hex'; SET IntervalStyle = 'postgres';
  SELECT set_config('synchronous_commit', 'local', false) WHERE current_setting('synchronous_commit') = 'off'`;
const BEGIN_SNAPSHOT = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";
/** The connection that shares a snapshot is idle for as long as the others read. */
const SNAPSHOT_SETTINGS = `SET LOCAL application_name = '${SNAPSHOT_READER}';
  SET LOCAL idle_in_transaction_session_timeout = 0`;

export class PostgresConnection implements Connection {
  readonly #client: pg.Client;
  readonly #tap: RowTap;
  #isOpen = true;

  static async over(client: pg.Client): Promise<PostgresConnection> {
    const connection = new PostgresConnection(client);
    try {
      await client.query(SETTINGS);
    } catch (error) {
      await connection.close();
      throw error;
    }
    return connection;
  }

  private constructor(client: pg.Client) {
    this.#client = client;
    this.#tap = new RowTap(client.connection.stream);
    const lose = () => (this.#isOpen = false);
    client.on("error", lose).on("end", lose);
    client.connection.on("errorMessage", (error: unknown) => {
      // A connection exception, or a shutdown: the socket closes a moment later.
      if (/^(080|57P0)/.test(errorCode(error) ?? "")) lose();
    });
  }

  get isOpen(): boolean {
    return this.#isOpen;
  }

  quote(name: string): Sql {
    return quoteName(name);
  }

  limit(query: Sql, rows: number, skipped = 0): Sql {
    return sql`${query} LIMIT ${rows} OFFSET ${skipped}`;
  }

  typeName(type: SqlType): string {
    return TYPE_NAMES[type];
  }

  async *run(statement: Sql): AsyncGenerator<RowBlock, number, void> {
    const { connection } = this.#client;
    const blocks: RowBlock[] = [];
    const changed = new Condition();
    let isDone = false;
    const receive = (block: RowBlock) => {
      if (blocks.push(block) > 1) connection.stream.pause();
      changed.notify();
    };
    const onColumns = ({ fields }: { fields: pg.FieldDef[] }) => {
      const columns = fields.map(columnOf);
      this.#tap.receiver = { columns, receive };
      receive(blockOf(columns, []));
    };
    connection.on("rowDescription", onColumns);
    const text = renderSql(statement, (index) => `$${index + 1}`);
    const result = this.#client.query(text, statement.values.map(parameterOf));
    const finish = () => {
      isDone = true;
      changed.notify();
    };
    result.then(finish, finish);
    try {
      for (;;) {
        while (blocks.length > 0) yield blocks.shift()!;
        connection.stream.resume();
        // A text of several statements has a result for each.
        if (isDone) return [await result].flat().reduce((sum, { rowCount }) => sum + (rowCount ?? 0), 0);
        await changed.until(() => isDone || blocks.length > 0);
      }
    } finally {
      connection.off("rowDescription", onColumns);
      this.#tap.receiver = undefined;
      if (isDone) connection.stream.resume();
      else await this.close();
    }
  }

  async describe(query: Sql): Promise<readonly ColumnInfo[]> {
    let columns: readonly ColumnInfo[] = [];
    for await (const block of this.run(sql`SELECT * FROM (${query}\n) q LIMIT 0`)) columns = block.columns;
    return columns;
  }

  write(target: WriteTarget, blocks: AsyncIterable<RowBlock> | Iterable<RowBlock>): Promise<number> {
    return writeRows(this, this.#client, target, blocks);
  }

  async begin(): Promise<void> {
    await this.#client.query("BEGIN");
  }

  async commit(): Promise<void> {
    const { command } = await this.#client.query("COMMIT");
    if (command !== "COMMIT")
      throw new Error("the transaction was rolled back, since a statement in it failed");
  }

  async rollback(): Promise<void> {
    await this.#client.query("ROLLBACK");
  }

  async beginSnapshot({ share }: SnapshotOptions): Promise<SharedSnapshot | undefined> {
    await this.#client.query(`${BEGIN_SNAPSHOT}; ${SNAPSHOT_SETTINGS}`);
    // The first query fixes the snapshot.
    const [token] = await selectNames(this, rawSql(share ? "SELECT pg_export_snapshot()" : "SELECT 1"));
    return share ? { token: token!, canJoinLater: true, release: async () => {} } : undefined;
  }

  async joinSnapshot(token: string): Promise<void> {
    const snapshot = `SET TRANSACTION SNAPSHOT ${pg.escapeLiteral(token)}`;
    await this.#client.query(`${BEGIN_SNAPSHOT}; ${snapshot}; ${SNAPSHOT_SETTINGS}`);
  }

  activity(table?: TableName) {
    return readActivity(this, table);
  }

  listDatabases(): Promise<string[]> {
    return selectNames(this, sql`SELECT datname FROM pg_database ORDER BY 1`);
  }

  listTables(schema?: string) {
    return listTables(this, schema);
  }

  findTable(name: string, schema?: string) {
    return findTable(this, name, schema);
  }

  async close(): Promise<void> {
    this.#isOpen = false;
    this.#client.connection.stream.resume();
    await this.#client.end().catch(() => {});
  }
}

/** Text of no stated type takes the type of what it is compared with. */
function parameterOf(value: Value): string | Uint8Array | null {
  if (isTyped(value)) {
    const bytes = value.type === "timestamptz" && Buffer.from(value.text);
    return bytes && lacksZone(bytes, 0, bytes.length) ? value.text + UTC_MARK : value.text;
  }
  return typeof value === "object" ? value : String(value);
}
