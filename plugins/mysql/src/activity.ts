import { randomUUID } from "node:crypto";
import { errorCode, sleep } from "@millrace/core";
import { rawSql, selectTexts, sql, type Activity, type Connection, type Sql } from "@millrace/sql-connector";

/** InnoDB renews its list of transactions only once nobody has read it for 100 ms. */
const RENEWAL_MS = 110;
const ATTEMPTS = 20;

const moment = (utc: Sql) => sql`${utc}, CONVERT_TZ(${utc}, '+00:00', @@global.time_zone)`;

/** The list takes the PROCESS privilege, and does not say which tables a transaction has written to. */
export async function readActivity(connection: Connection): Promise<Activity> {
  const [utc, local] = (await selectTexts(connection, sql`SELECT ${moment(sql`UTC_TIMESTAMP(6)`)}`))[0]!;
  const now = { utc: utc!, local: local! };
  // Puts this session on the list, where its own query shows whether the list is new.
  await connection.joinSnapshot("");
  try {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const transactions = await listTransactions(connection);
      if (transactions) return { now, transactions };
      await sleep(RENEWAL_MS * (1 + Math.random()));
    }
    return { now, transactions: [{ id: "unlisted", started: undefined, hasWritten: true }] };
  } catch (error) {
    if (errorCode(error)?.includes("ACCESS_DENIED")) return { now, transactions: undefined };
    throw error;
  } finally {
    if (connection.isOpen) await connection.rollback();
  }
}

/** Undefined if the list is an old one. */
async function listTransactions(connection: Connection): Promise<Activity["transactions"]> {
  // A statement takes its time a little before its transaction is listed.
  const started = sql`CONVERT_TZ(trx_started, 'SYSTEM', '+00:00') - INTERVAL 1 SECOND`;
  const rows = await selectTexts(
    connection,
    sql`SELECT trx_query LIKE ${rawSql(`'%${randomUUID()}%'`)}, trx_is_read_only, trx_mysql_thread_id,
               trx_rows_modified + trx_lock_structs > 0, ${moment(started)}
        FROM information_schema.innodb_trx`,
  );
  if (!rows.some(([isThisQuery]) => isThisQuery === "1")) return undefined;
  return rows
    .filter(([, isReadOnly]) => isReadOnly === "0")
    .map(([, , thread, hasWritten, utc, local]) => ({
      id: `${thread} ${utc}`,
      started: { utc: utc!, local: local! },
      hasWritten: hasWritten === "1",
    }));
}
