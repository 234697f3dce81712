import { definerOf, type Context } from "@millrace/core";
import type { ColumnInfo, RowBlock, SqlType } from "./rows.ts";
import type { Sql } from "./statement.ts";

/** One kind of database. Its type name, or an alias, is the scheme of its JDBC URLs: `jdbc:SCHEME:...`. */
export interface Connector {
  /** No error of a connector's may hold the password or the URL, which can hold it too. */
  connect(options: ConnectOptions): Promise<Connection>;
}

export interface ConnectOptions {
  readonly url: string;
  /** These two come before any that the URL gives. */
  readonly user?: string | undefined;
  readonly password?: string | undefined;
  /** JDBC properties, beside those of the URL. */
  readonly properties?: Readonly<Record<string, string>> | undefined;
  /** An embedded database that does not exist is created. Otherwise that is an error. */
  readonly create?: boolean | undefined;
}

/** One session, which does one thing at a time. Outside a transaction each statement commits by itself. */
export interface Connection {
  /** False once it is closed or lost. If it is still true after an error, the statement was at fault. */
  readonly isOpen: boolean;

  /** One identifier, exactly as it is spelt. */
  quote(name: string): Sql;
  /** A `SELECT` that ends in its `ORDER BY`, cut to `rows` rows after the first `skipped`. */
  limit(query: Sql, rows: number, skipped?: number): Sql;
  /** For `CREATE TABLE`. Text and binary have no length limit, a decimal is (38, 10), times keep microseconds. */
  typeName(type: SqlType): string;

  /**
   * Runs one statement, and returns how many rows it changed or found. If it has a result, even an empty one, at
   * least one block is yielded. Rows are fetched no faster than they are taken. Leaving early may close the connection.
   */
  run(statement: Sql): AsyncGenerator<RowBlock, number, void>;
  /** The columns that `run` would give for a `SELECT`. */
  describe(query: Sql): Promise<readonly ColumnInfo[]>;
  /**
   * Writes rows by the database's fastest way, within the caller's transaction, and resolves to the number of rows
   * inserted or updated. Of two rows with one key, the later wins. After a failure the caller rolls back. The error may
   * have a `row`: which row of the latest block was refused.
   */
  write(target: WriteTarget, blocks: AsyncIterable<RowBlock> | Iterable<RowBlock>): Promise<number>;

  /** Starts a transaction that will write. */
  begin(): Promise<void>;
  /** Resolves once the transaction is durable. */
  commit(): Promise<void>;
  /** Also ends a snapshot. It does nothing outside a transaction. */
  rollback(): Promise<void>;
  /** How to mark a point in a transaction and go back to the latest, if not with `SAVEPOINT` and `ROLLBACK TO`. */
  readonly savepoint?: { readonly set: Sql; readonly undo: Sql };

  /**
   * Starts a transaction whose reads all see the database as it is now, as far as the database allows. With `share`,
   * it resolves to what lets other connections see the same, or to undefined if they cannot.
   */
  beginSnapshot(options: SnapshotOptions): Promise<SharedSnapshot | undefined>;
  /** Starts a transaction that sees what the one which gave `token` sees. It may be called in another thread. */
  joinSnapshot(token: string): Promise<void>;
  /** What an incremental read needs in order to miss no late commit. Call it outside a transaction. */
  activity(table?: TableName): Promise<Activity>;

  listDatabases(): Promise<string[]>;
  /** The tables, without views, of `schema` or of the session's own. */
  listTables(schema?: string): Promise<string[]>;
  /**
   * Finds a table or view by a name as a user writes it: `name` or `schema.name`, in any letter case if no table has
   * exactly that spelling. Undefined if there is none.
   */
  findTable(name: string, schema?: string): Promise<Table | undefined>;

  /** Rolls back what is open, and fails a pending call. It never rejects, and may be called twice. */
  close(): Promise<void>;
}

export interface TableName {
  readonly schema?: string | undefined;
  readonly name: string;
}

export interface Table extends TableName {
  readonly columns: readonly ColumnInfo[];
  /** In the key's order. Empty if there is none. */
  readonly primaryKey: readonly string[];
  /** What is written to it stays, even if the transaction fails. */
  readonly cannotRollBack?: boolean | undefined;
}

export interface WriteTarget {
  readonly table: TableName;
  /** Some of the table's, in the order of the blocks' cells. */
  readonly columns: readonly ColumnInfo[];
  /** `update` passes over a row whose key matches nothing, and `upsert` inserts it. */
  readonly mode: "insert" | "update" | "upsert";
  /** For `update` and `upsert`: the names of those of `columns` that identify a row. */
  readonly keys?: readonly string[] | undefined;
}

export interface SnapshotOptions {
  readonly share: boolean;
  /** The one table that will be read, if that is known. */
  readonly table?: TableName | undefined;
}

export interface SharedSnapshot {
  readonly token: string;
  /** The token stays good after `release`, while its transaction lasts, so a lost connection can be replaced. */
  readonly canJoinLater: boolean;
  /** Call it as soon as the others have joined, or failed to: until then, writers may be kept waiting. */
  release(): Promise<void>;
}

/** One instant by the database's clock, as `YYYY-MM-DD HH:MM:SS[.fraction]`. */
export interface Moment {
  readonly utc: string;
  /** In the zone that the database gives its sessions, and so that of a zoneless column's default. */
  readonly local: string;
}

export interface Activity {
  readonly now: Moment;
  /** Those of other sessions that may yet commit a change. Undefined if the database does not tell. */
  readonly transactions: readonly OpenTransaction[] | undefined;
}

export interface OpenTransaction {
  readonly id: string;
  /** Undefined if this user may not know. */
  readonly started: Moment | undefined;
  /** It has written to the table that was asked about, or may have. */
  readonly hasWritten: boolean;
}

declare module "@millrace/core" {
  interface Kinds {
    connector: { instance: Connector; context: Context };
  }
}

export const defineConnector: ReturnType<typeof definerOf<"connector">> = definerOf("connector");
