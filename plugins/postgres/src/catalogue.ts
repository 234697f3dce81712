import {
  findByName,
  quoteTable,
  readingsOf,
  selectNames,
  selectTexts,
  sql,
  type Activity,
  type Connection,
  type Moment,
  type Sql,
  type Table,
  type TableName,
} from "@millrace/sql-connector";

const RELATIONS = sql`pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace`;

export function listTables(connection: Connection, schema: string | undefined): Promise<string[]> {
  // A partition's rows are its parent's too.
  return selectNames(
    connection,
    sql`SELECT relname FROM ${RELATIONS} WHERE nspname = coalesce(${schema ?? null}, current_schema())
        AND relkind IN ('r', 'p') AND NOT relispartition ORDER BY 1`,
  );
}

export async function findTable(
  connection: Connection,
  name: string,
  schema?: string,
): Promise<Table | undefined> {
  for (const reading of readingsOf(name, schema)) {
    const isNamed = (column: Sql, written: string) =>
      sql`lower(${column}) IN (lower(${written}), lower(trim('"' FROM ${written})))`;
    const inSchema =
      reading.schema === undefined ? sql`pg_table_is_visible(c.oid)` : isNamed(sql`nspname`, reading.schema);
    const rows = await selectTexts(
      connection,
      sql`SELECT nspname, relname, c.oid FROM ${RELATIONS}
          WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND ${inSchema} AND ${isNamed(sql`relname`, reading.name)}
          ORDER BY nspname = ${reading.schema ?? null} DESC`,
    );
    const found = findByName(
      rows.map(([schema, name, oid]) => ({ schema: schema!, name: name!, oid: oid! })),
      reading.name,
    );
    if (!found) continue;
    const { oid, ...table } = found;
    const columns = await connection.describe(sql`SELECT * FROM ${quoteTable(connection, table)}`);
    const primaryKey = await selectNames(
      connection,
      sql`SELECT attname FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND attnum = ANY (conkey)
          WHERE conrelid = ${oid} AND contype = 'p' ORDER BY array_position(conkey, attnum)`,
    );
    return { ...table, columns, primaryKey };
  }
  return undefined;
}

/** Every user sees every lock, but a transaction's start only if it is of their role or they may read all statistics. */
export async function readActivity(connection: Connection, table: TableName | undefined): Promise<Activity> {
  const moment = (time: Sql) => sql`${time}, ${time}::timestamp`;
  const momentOf = ([utc, local]: (string | null)[]): Moment | undefined =>
    utc && local ? { utc, local } : undefined;
  // A standby has only what it has replayed, and none of its primary's locks.
  const clock = sql`coalesce(CASE WHEN pg_is_in_recovery() THEN pg_last_xact_replay_timestamp() END, now())`;
  const [isStandby, ...time] = (
    await selectTexts(connection, sql`SELECT pg_is_in_recovery(), ${moment(clock)}`)
  )[0]!;
  const now = momentOf(time)!;
  if (isStandby === "t") return { now, transactions: undefined };
  // The writers of a view or a partitioned table may lock other tables than that.
  const plainTable = sql`(SELECT c.oid FROM ${RELATIONS}
    WHERE nspname = ${table?.schema ?? null} AND relname = ${table?.name ?? null} AND relkind = 'r' AND NOT relhassubclass)`;
  // A writer may draw its id some time before it inserts the row, from any sequence but another table's own.
  const isIdSource = sql`EXISTS (SELECT FROM pg_class WHERE oid = relation AND relkind = 'S')
    AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = relation
                    AND deptype IN ('a', 'i') AND refobjid <> ${plainTable})`;
  const rows = await selectTexts(
    connection,
    sql`SELECT virtualtransaction,
               bool_or(mode = 'RowExclusiveLock' AND (relation = coalesce(${plainTable}, relation) OR ${isIdSource})),
               ${moment(sql`min(xact_start)`)}
        FROM pg_locks l LEFT JOIN pg_stat_activity a USING (pid)
        WHERE pid IS DISTINCT FROM pg_backend_pid() AND coalesce(backend_type, '') <> 'autovacuum worker'
          AND coalesce(a.datid, l.database) = (SELECT oid FROM pg_database WHERE datname = current_database())
          AND application_name IS DISTINCT FROM ${SNAPSHOT_READER}
        GROUP BY 1`,
  );
  return {
    now,
    transactions: rows.map(([id, hasWritten, ...started]) => ({
      id: id!,
      hasWritten: hasWritten === "t",
      started: momentOf(started),
    })),
  };
}

/** What our own read-only transactions call themselves, so that one import does not hold back another. */
export const SNAPSHOT_READER = "millrace (reading)";
