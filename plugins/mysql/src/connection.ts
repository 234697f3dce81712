import { errorCode } from "@millrace/core";
import {
  columnsOf,
  parseServerUrl,
  quoteName,
  quoteTable,
  rawSql,
  selectNames,
  sql,
  type Connection,
  type ConnectOptions,
  type RowBlock,
  type ServerUrl,
  type SharedSnapshot,
  type SnapshotOptions,
  type Sql,
  type SqlType,
  type WriteTarget,
} from "@millrace/sql-connector";
import { readActivity } from "./activity.ts";
import { findTable, listTables } from "./catalogue.ts";
import { TYPE_NAMES } from "./columns.ts";
import { Link } from "./link.ts";
import { logIn } from "./log-in.ts";
import { writeRows } from "./write.ts";

/** A value that does not fit is an error, and a slow reader or writer keeps its connection. */
const SETTINGS = `SET NAMES utf8mb4, autocommit = 1, sql_notes = 0,
  sql_mode = CONCAT_WS(',', NULLIF(@@sql_mode, ''), 'STRICT_ALL_TABLES'),
  net_write_timeout = 86400, net_read_timeout = 3600`;
/** New writers queue behind a lock that waits, so it does not wait long. */
const LOCK_WAIT_SECONDS = 2;
const LOCK_REFUSALS =
  /DENIED|LOCK_WAIT_TIMEOUT|LOCK_DEADLOCK|VIEW_INVALID|NOT_SUPPORTED|TOO_MANY|LIMIT_REACHED|CON_COUNT/;

export class MysqlConnection implements Connection {
  readonly #server: ServerUrl;
  readonly #link: Link;

  static async open(options: ConnectOptions): Promise<MysqlConnection> {
    const server = parseServerUrl(options);
    return new MysqlConnection(server, await openLink(server));
  }

  private constructor(server: ServerUrl, link: Link) {
    this.#server = server;
    this.#link = link;
  }

  get isOpen(): boolean {
    return this.#link.isOpen;
  }

  quote(name: string): Sql {
    return quoteName(name, "`");
  }

  limit(query: Sql, rows: number, skipped = 0): Sql {
    return sql`${query} ${rawSql(`LIMIT ${rows} OFFSET ${skipped}`)}`;
  }

  typeName(type: SqlType): string {
    return TYPE_NAMES[type];
  }

  run(statement: Sql) {
    return this.#link.run(statement);
  }

  describe(query: Sql) {
    return columnsOf(this, sql`SELECT * FROM (${query}\n) q LIMIT 0`);
  }

  write(target: WriteTarget, blocks: AsyncIterable<RowBlock> | Iterable<RowBlock>): Promise<number> {
    return writeRows(this, this.#link, target, blocks);
  }

  async begin(): Promise<void> {
    await this.#link.command("BEGIN");
  }

  async commit(): Promise<void> {
    await this.#link.command("COMMIT");
  }

  async rollback(): Promise<void> {
    await this.#link.command("ROLLBACK");
  }

  /** A snapshot cannot be handed on, but all that are taken while writers are locked out see the same. */
  async beginSnapshot({ share, table }: SnapshotOptions): Promise<SharedSnapshot | undefined> {
    const scope = this.#server.properties.get("snapshotlock") ?? "table";
    if (!["table", "global", "none"].includes(scope))
      throw new Error("snapshotLock must be table, global or none");
    const tableLock = table && `LOCK TABLES ${quoteTable(this, table).texts[0]} READ`;
    const lock = scope === "global" ? "FLUSH TABLES WITH READ LOCK" : scope === "table" && tableLock;
    const guard = share && lock ? await this.#holdLock(lock) : undefined;
    try {
      await this.joinSnapshot();
    } catch (error) {
      await guard?.close();
      throw error;
    }
    return guard && { token: "", canJoinLater: false, release: () => guard.close() };
  }

  async joinSnapshot(): Promise<void> {
    await this.#link.command("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
    await this.#link.command("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY");
  }

  activity() {
    return readActivity(this);
  }

  listDatabases(): Promise<string[]> {
    return selectNames(this, sql`SELECT schema_name FROM information_schema.schemata ORDER BY 1`);
  }

  listTables(schema?: string) {
    return listTables(this, schema);
  }

  findTable(name: string, schema?: string) {
    return findTable(this, name, schema);
  }

  close(): Promise<void> {
    return this.#link.close();
  }

  /** On a connection of its own, since starting a transaction gives up table locks. Undefined if it is refused. */
  async #holdLock(statement: string): Promise<Link | undefined> {
    let guard: Link | undefined;
    try {
      guard = await openLink(this.#server);
      await guard.command(`SET lock_wait_timeout = ${LOCK_WAIT_SECONDS}`);
      await guard.command(statement);
      return guard;
    } catch (error) {
      await guard?.close();
      if (LOCK_REFUSALS.test(errorCode(guard ? error : (error as Error).cause) ?? "")) return undefined;
      throw error;
    }
  }
}

async function openLink(server: ServerUrl): Promise<Link> {
  const mapping = {
    offsetMinutes: 0,
    tinyInt1IsBoolean: /^true$/i.test(server.properties.get("tinyint1isbit") ?? ""),
    zeroDateIsNull: /^convert_?to_?null$/i.test(server.properties.get("zerodatetimebehavior") ?? ""),
  };
  const link = new Link(await logIn(server), mapping);
  try {
    await link.command(SETTINGS);
    const variables = server.properties.get("sessionvariables");
    if (variables) await link.command(`SET ${variables}`);
    // A fixed offset keeps NOW() and CURDATE() the server's own, and has no hour that comes twice.
    const [offset] = await link.command<[number | string][]>(
      "SELECT TIMESTAMPDIFF(MINUTE, UTC_TIMESTAMP(), NOW())",
    );
    mapping.offsetMinutes = Number(offset![0]);
    const clock = new Date(Math.abs(mapping.offsetMinutes) * 60_000).toISOString().slice(11, 16);
    await link.command(`SET time_zone = '${mapping.offsetMinutes < 0 ? "-" : "+"}${clock}'`);
    return link;
  } catch (error) {
    await link.close();
    throw error;
  }
}
