// An incremental import reads from the last value up to a bound, which becomes the next last value. A row that commits
// later with a value below that bound would never be read, so the bound stays below all that is still being written.
// It is chosen before the snapshot is taken.

import { sleep } from "@millrace/core";
import {
  quoteTable,
  selectTexts,
  sql,
  type Connection,
  type Moment,
  type OpenTransaction,
  type Sql,
} from "@millrace/sql-connector";
import { log } from "../cli/log.ts";
import { blaming, type Key, type Source } from "./source.ts";

/** How long the transactions that are open at the start get to end. */
const SETTLE_MS = 3000;
const POLL_MS = 50;
const UTC_MARK = "+00:00";
const [DATE_LENGTH, SECOND_LENGTH] = ["YYYY-MM-DD".length, "YYYY-MM-DD HH:MM:SS".length];

export interface Increment {
  readonly conditions: readonly Sql[];
  readonly lastValue: string;
}

export interface IncrementRequest {
  readonly connection: Connection;
  readonly source: Source;
  readonly key: Key;
  readonly lastValue: string | undefined;
  readonly merges: boolean;
}

/** Rows above the last value, up to the greatest that is safe. Undefined if there are none. */
export async function findAppended(request: IncrementRequest): Promise<Increment | undefined> {
  const { connection, key, lastValue } = request;
  const { inCondition: name, column } = key;
  if (column.type === "text" || column.type === "binary" || column.type === "boolean")
    throw new Error(`--check-column ${column.name} is ${column.type}, and must be a number or a time`);
  if (column.type === "date" || column.type.startsWith("timestamp")) await checkHoldsTimes(request);
  const after = lastValue === undefined ? [] : [sql`${name} > ${lastValueOf(key, lastValue)}`];
  const greatest = async (...conditions: Sql[]) => {
    const query = sql`SELECT MAX(k) FROM ${key.values([...after, ...conditions])} v`;
    return (
      (await blaming(after[0] ? "last-value" : "check-column", selectTexts(connection, query)))[0]![0] ??
      undefined
    );
  };
  let upper = await greatest();
  if (upper === undefined) return undefined;
  if (column.type.startsWith("timestamp")) {
    const { now, horizon } = await findHorizon(request);
    if (horizon === undefined) return undefined;
    // A time in the future was not taken from the database's clock.
    if (upper <= now || horizon < now) upper = await greatest(sql`${name} < ${valueOf(key, horizon)}`);
  } else {
    const { open } = await settle(request, ({ hasWritten }) => hasWritten);
    if (open.some(({ hasWritten }) => hasWritten)) {
      log.warn(
        "a transaction is still writing to the table; rows that it could precede are left for the next import",
      );
      upper = await beforeFirstGap(request, upper);
    }
  }
  if (upper === undefined) return undefined;
  return { conditions: [...after, sql`${name} <= ${valueOf(key, upper)}`], lastValue: withZone(key, upper) };
}

/** Rows changed from the last value until now, or until the oldest open transaction began. */
export async function findModified(request: IncrementRequest): Promise<Increment | undefined> {
  const { key, lastValue, merges } = request;
  const { inCondition: name, column } = key;
  if (column.type !== "date" && !column.type.startsWith("timestamp"))
    throw new Error(
      `--check-column ${column.name} is ${column.type}, and lastmodified needs a date or a timestamp`,
    );
  await checkHoldsTimes(request);
  const { horizon } = await findHorizon(request);
  if (horizon === undefined) return undefined;
  const since = lastValue === undefined ? [] : [sql`${name} >= ${lastValueOf(key, lastValue)}`];
  const bound = valueOf(key, horizon);
  // Today is not over. A merge can take its rows now and again next time, and an append must wait.
  const until = merges && column.type === "date" ? sql`${name} <= ${bound}` : sql`${name} < ${bound}`;
  // As in Sqoop a row with no time is never a change, but the first import must not lose it.
  return {
    conditions: since[0] ? [...since, until] : [sql`${until} OR ${name} IS NULL`],
    lastValue: withZone(key, horizon),
  };
}

function valueOf({ column: { type } }: Key, text: string) {
  // Sqoop's own last values end in .0, which a database that compares text would count.
  return { type, text: type.startsWith("timestamp") ? text.replace(/\.0$/, "") : text };
}

/** As in Sqoop, and in any SQL, an instant that names no zone is in the database's. */
function lastValueOf(key: Key, text: string) {
  const [, time, zone] = /^(.*:\d\d(?:\.\d+)?) ?(Z|[+-][\d:]+)$/i.exec(text) ?? [];
  if (zone === undefined) {
    const value = valueOf(key, text);
    return value.type === "timestamptz" ? { ...value, type: "timestamp" as const } : value;
  }
  if (key.column.type !== "timestamptz") return valueOf(key, text);
  if (/[1-9]/.test(zone))
    throw new Error(`--last-value must be in the database's zone, or in UTC and end in ${UTC_MARK}`);
  return valueOf(key, time!);
}

function withZone({ column: { type } }: Key, text: string): string {
  return type === "timestamptz" ? text + UTC_MARK : text;
}

/** SQLite may keep a time as a number, which is less than any text and so would never be new. */
async function checkHoldsTimes({ connection, key }: IncrementRequest): Promise<void> {
  // A database that declares a precision keeps to its types.
  if (key.column.scale !== undefined) return;
  const query = sql`SELECT MIN(k) FROM ${key.values([])} v`;
  const least = (await blaming("check-column", selectTexts(connection, query)))[0]![0];
  if (least && Number.isFinite(Number(least)))
    throw new Error(
      `--check-column ${key.column.name} holds numbers, not times; convert them, as with --check-column "CAST(${key.column.name} AS INTEGER)" and --incremental append`,
    );
}

/** The time before which no row can still appear, in the key's own zone and precision. */
async function findHorizon(request: IncrementRequest): Promise<{ now: string; horizon: string | undefined }> {
  const { type, scale = 0 } = request.key.column;
  const length = type === "date" ? DATE_LENGTH : SECOND_LENGTH + (scale > 0 ? 1 + scale : 0);
  const timeOf = ({ utc, local }: Moment) => (type === "timestamptz" ? utc : local).slice(0, length);
  // Lets the present second end, or the rows that were just written in it would have to wait for the next import.
  if (length === SECOND_LENGTH) await sleep(1000);
  const { now, open } = await settle(request, ({ started }) => !started);
  const hidden = open.filter(({ started }) => !started);
  if (hidden.some(({ hasWritten }) => hasWritten)) {
    log.warn(
      "a transaction of unknown age is still writing to the table, so its rows are left for the next import",
    );
    return { now: timeOf(now), horizon: undefined };
  }
  if (hidden.length > 0)
    log.warn(
      "this user may not see when other transactions began; a row that one writes later may be missed",
    );
  const [horizon] = [now, ...open.flatMap(({ started }) => started ?? [])].map(timeOf).sort();
  if (horizon !== timeOf(now))
    log.info(`A transaction has been open since ${horizon}; later rows must wait.`);
  return { now: timeOf(now), horizon };
}

/** Waits a little for the transactions that matter. `open` holds those that were open at `now` and still are. */
async function settle({ connection, source }: IncrementRequest, matters: (each: OpenTransaction) => boolean) {
  const { now, transactions } = await connection.activity(source.table);
  if (!transactions)
    log.warn("this database does not list its open transactions; a row that commits late may be missed");
  let open = transactions ?? [];
  for (const deadline = Date.now() + SETTLE_MS; open.some(matters) && Date.now() < deadline;) {
    await sleep(POLL_MS);
    const ids = new Set((await connection.activity(source.table)).transactions?.map(({ id }) => id));
    open = open.filter(({ id }) => ids.has(id));
  }
  return { now, open };
}

/** An open transaction can hold only an id that is missing, so an unbroken run of them is safe. */
async function beforeFirstGap({ connection, source, key, lastValue }: IncrementRequest, upper: string) {
  const { inCondition: id, column } = key;
  if (!source.table || !key.isUnique || (column.type !== "int" && column.type !== "long")) return undefined;
  const table = quoteTable(connection, source.table);
  const rows = lastValue === undefined ? sql`1 = 1` : sql`a.${id} > ${valueOf(key, lastValue)}`;
  const least = async (condition: Sql) =>
    (
      await selectTexts(connection, sql`SELECT MIN(a.${id}) FROM ${table} a WHERE ${rows} AND ${condition}`)
    )[0]![0];
  const first = await least(sql`1 = 1`);
  if (!first || BigInt(first) > BigInt(lastValue ?? 0) + 1n) return undefined;
  const hasNext = sql`EXISTS (SELECT 1 FROM ${table} b WHERE b.${id} = a.${id} + 1)`;
  return (await least(sql`a.${id} < ${valueOf(key, upper)} AND NOT ${hasNext}`)) ?? upper;
}
