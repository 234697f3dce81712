import { execute, joinSql, quoteTable, selectNames, sql, type Connection } from "@millrace/sql-connector";
import type { Arguments } from "../cli/arguments.ts";
import { log, withProgress } from "../cli/log.ts";
import { delimitersOf } from "../formats/delimiters.ts";
import { fieldsOf } from "../formats/fields.ts";
import type { Session } from "../session.ts";
import { findFiles, readPieces, type Piece } from "./input.ts";
import { findRefusedRow } from "./refused-row.ts";
import { findTarget, type Target } from "./target.ts";

interface Export {
  readonly args: Arguments;
  readonly connection: Connection;
  readonly target: Target;
  readonly staging: Target | undefined;
  /** Reads the files from their start. */
  read(this: void): AsyncIterable<Piece>;
}

interface Counts {
  readonly read: number;
  readonly written: number;
}

/** All rows go in one transaction, so the table gets all of them or none, however the command ends. */
export async function runExport(args: Arguments, session: Session): Promise<void> {
  const started = performance.now();
  const [places, connection] = await Promise.all([
    findFiles(session, args.required("export-dir")),
    session.connect(),
  ]);
  const target = await findTarget(connection, args, "table");
  const names = target.columns.map(({ name }) => name);
  const staging = args.has("staging-table")
    ? await findTarget(connection, args, "staging-table", names)
    : undefined;
  if (staging?.table.name === target.table.name && staging.table.schema === target.table.schema)
    throw new Error("--staging-table must not be the table itself");
  const layout = { fields: fieldsOf(target.columns, args), delimiters: delimitersOf(args, "input") };
  const run = { args, connection, target, staging, read: () => readPieces(session, places, layout) };

  if (places.length === 0) log.warn("--export-dir holds no files");
  if (target.table.cannotRollBack) {
    log.warn(`${target.table.name} has no transactions, so rows stay in it if the export fails`);
    for await (const _ of run.read());
  }
  const { read, written } = await session.interruptibly(
    () => session.disconnect(),
    () => exportRows(run),
  );
  if (target.mode === "update" && written < read)
    log.warn(
      `${written} rows were updated from ${read} records; --update-mode allowinsert adds those that match none`,
    );
  if (target.mode === "insert" && written !== read)
    log.warn(
      `the database counted ${written} new rows for ${read} records; does a trigger or a rule divert some?`,
    );
  log.info(
    `Transferred ${places.length} files in ${((performance.now() - started) / 1000).toFixed(2)} seconds.`,
  );
  log.info(`Exported ${read} records.`);
}

async function exportRows(run: Export): Promise<Counts> {
  const { connection, target, staging } = run;
  let counts: Counts;
  await begin(run);
  try {
    counts = await writeAll(run);
    if (staging) {
      const names = joinSql(target.columns.map(({ name }) => connection.quote(name)));
      const [from, to] = [quoteTable(connection, staging.table), quoteTable(connection, target.table)];
      await execute(connection, sql`INSERT INTO ${to} (${names}) SELECT ${names} FROM ${from}`);
      await execute(connection, sql`DELETE FROM ${from}`);
    }
  } catch (cause) {
    await connection.rollback().catch(() => {});
    throw new Error(
      target.table.cannotRollBack ? "some rows may have been exported" : "nothing was exported",
      { cause },
    );
  }
  try {
    await connection.commit();
  } catch (cause) {
    const outcome = connection.isOpen
      ? "nothing was exported"
      : "the commit got no answer, so the table has all rows or none";
    throw new Error(outcome, { cause });
  }
  return counts;
}

async function begin({ args, connection, staging }: Export): Promise<void> {
  await connection.begin();
  if (!staging) return;
  const table = quoteTable(connection, staging.table);
  if (args.has("clear-staging-table")) await execute(connection, sql`DELETE FROM ${table}`);
  const [rows] = await selectNames(connection, sql`SELECT COUNT(*) FROM ${table}`);
  if (Number(rows) > 0)
    throw new Error(`--staging-table has ${rows} rows; add --clear-staging-table to delete them`);
}

async function writeAll(run: Export): Promise<Counts> {
  const { connection } = run;
  const target = run.staging ?? run.target;
  let read = 0;
  let unreadable: unknown;
  let latest: Piece | undefined;
  async function* blocks() {
    try {
      for await (latest of run.read()) {
        read += latest.block.rows;
        yield latest.block;
      }
    } catch (error) {
      // Ending the rows, not failing them, gives the same message whatever the driver makes of an error.
      unreadable = error;
    }
  }
  let written: number;
  try {
    written = await withProgress({ total: undefined, read: () => read }, () =>
      connection.write(target, blocks()),
    );
  } catch (error) {
    const { row } = error as { row?: number };
    if (row !== undefined && latest && connection.isOpen)
      throw new Error(latest.placeOf(row), { cause: error });
    if (!connection.isOpen || target.table.cannotRollBack || read === 0) throw error;
    log.info("The database refused the rows. Looking for the record at fault...");
    const search = async () => {
      await connection.rollback();
      await begin(run);
      return findRefusedRow(connection, target, run.read());
    };
    throw (await search().catch(() => undefined)) ?? error;
  }
  if (unreadable) throw unreadable;
  return { read, written };
}
