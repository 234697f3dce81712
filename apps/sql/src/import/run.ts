import { maskUrl, renderSql, sql, type Connection, type Sql } from "@millrace/sql-connector";
import type { Arguments } from "../cli/arguments.ts";
import { log, withProgress } from "../cli/log.ts";
import type { JobState } from "../cli/tool.ts";
import { columnNamed } from "../formats/fields.ts";
import { codecOf, extensionOf, layoutOf, type Layout } from "../formats/layout.ts";
import type { Session } from "../session.ts";
import type { CopiedPart } from "./copier.ts";
import { incrementalModeOf, MAX_PARTS, partsOf, threadsOf } from "./flags.ts";
import { hiveScriptOf, loadIntoHive } from "./hive.ts";
import { findAppended, findModified, type Increment } from "./increment.ts";
import { Lanes } from "./lanes.ts";
import { mergeOldRows } from "./merge.ts";
import { blaming, openSource, type Key, type Source } from "./source.ts";
import { countRows, planSplits } from "./splits.ts";
import { partName, Staging } from "./staging.ts";
import { findTarget, modeFor, type Target } from "./target.ts";

/** The flags that make a command the same one. */
const IDENTIFYING_FLAGS = ["schema", "table", "query", "where", "incremental", "check-column"];
/** A thread would otherwise idle while the database works. */
const LANES_PER_THREAD = 2;

interface Import {
  readonly args: Arguments;
  readonly session: Session;
  readonly connection: Connection;
  readonly source: Source;
  readonly layout: Layout;
  readonly target: Target;
  readonly staging: Staging;
}

export async function runImport(args: Arguments, session: Session, job?: JobState): Promise<void> {
  const target = await findTarget(args, session);
  const identity = [
    job?.id,
    maskUrl(args.required("connect")),
    ...IDENTIFYING_FLAGS.map((flag) => args.text(flag)),
  ];
  const staging = new Staging(target, JSON.stringify(identity));
  try {
    const from = await staging.recover(args.text("last-value")?.trim() || undefined);
    const connection = await session.connect();
    const source = await openSource(connection, args);
    const layout = layoutOf(args, source.columns);
    const hiveScript = args.has("hive-import") && hiveScriptOf(args, layout, target.url);
    const lastValue = await importRows({ args, session, connection, source, layout, target, staging }, from);
    if (lastValue !== undefined)
      await (job ? job.saveLastValue(lastValue) : reportLastValue(args, lastValue));
    await staging.finish();
    if (hiveScript) await loadIntoHive(args, hiveScript, target);
  } finally {
    await session.disconnect();
    await staging.discard().catch(() => log.warn(`a hidden folder of this run is left by ${target.url}`));
  }
}

/** Publishes the rows that follow `from`, or all of them, and resolves to the next last value. */
async function importRows(run: Import, from: string | undefined): Promise<string | undefined> {
  const { args, session, layout, target, staging } = run;
  const started = performance.now();
  const mode = await modeFor(args, target);
  const mergeKey = incrementalModeOf(args) === "lastmodified" ? args.list("merge-key") : undefined;
  const mergeFields = mergeKey?.map((name) => columnNamed(layout.fields, name, "merge-key"));
  const codec = await codecOf(layout, session.context);
  if (mergeKey && args.has("append")) log.warn("with --append, --merge-key has no effect, as in Sqoop");
  warnOfMicroseconds(layout);
  const splitKey = await findSplitKey(run);
  const increment = args.has("incremental")
    ? await findIncrement(run, from, Boolean(mergeKey) && !args.has("append"))
    : undefined;
  if (args.has("incremental") && !increment) return noNewRows(from);

  const folder = await staging.begin(mode);
  const folderUrl = await target.files.url(folder);
  const urlOf = (part: number) => `${folderUrl}/${partName("m", part, extensionOf(layout, codec))}`;
  const parts = await copyParts(run, splitKey, increment?.conditions ?? [], urlOf);
  const [rows, bytes] = [sum(parts.map((part) => part.rows)), sum(parts.map((part) => part.bytes))];
  if (increment && rows === 0 && (mode !== "create" || from !== undefined)) return noNewRows(from);
  if (mergeFields && mode === "replace")
    await mergeOldRows({ session, layout, codec, keys: mergeFields, target, folder, rows });
  await staging.publish(increment && { from, to: increment.lastValue });

  for (const column of new Set(parts.flatMap((part) => part.nullLookalikes)))
    log.warn(
      `a value of ${column} is the text that stands for NULL, and will be read as NULL; choose another with --null-string or --null-non-string`,
    );
  log.info(
    `Transferred ${bytes} bytes to ${target.url} in ${((performance.now() - started) / 1000).toFixed(2)} seconds.`,
  );
  log.info(`Retrieved ${rows} records.`);
  return increment?.lastValue;
}

/** Undefined if there will be one part. */
async function findSplitKey({ args, source }: Import): Promise<Key | undefined> {
  if (partsOf(args) === 1 && !args.has("split-limit")) return undefined;
  const written = args.text("split-by") || source.table?.primaryKey[0];
  if (written !== undefined) return source.key(written, "split-by");
  if (args.has("autoreset-to-one-mapper") || partsOf(args) === 1) return undefined;
  throw new Error(
    `${source.table?.name} has no primary key; add --split-by COLUMN, -m 1 or --autoreset-to-one-mapper`,
  );
}

async function findIncrement(
  run: Import,
  lastValue: string | undefined,
  merges: boolean,
): Promise<Increment | undefined> {
  const { args, connection, source } = run;
  const key = await source.key(args.required("check-column"), "check-column");
  const form = /^(date|time)/.test(key.column.type) ? /^\d+[-:]\d\d?[-:]\d/ : /^[+-]?[\d.]+(e[+-]?\d+)?$/i;
  // To a database that takes any value, a mistyped one would mean all rows or none.
  if (lastValue !== undefined && key.column.type !== "text" && !form.test(lastValue) && lastValue !== "0")
    throw new Error(`--last-value must be a ${key.column.type}, as ${key.column.name} is`);
  if (!source.table && (await blaming("query", countRows(connection, source.count([sql`1 = 0`])))) > 0)
    throw new Error(
      "--query has rows that escape $CONDITIONS, which each import would repeat; put any OR before it in brackets",
    );
  // Scripts start from 0 whatever the column holds.
  const isStart = lastValue === "0" && !form.test(lastValue);
  const find = incrementalModeOf(args) === "append" ? findAppended : findModified;
  return find({ connection, source, key, lastValue: isStart ? undefined : lastValue, merges });
}

/** Copies the rows from one snapshot, and checks their number. */
async function copyParts(
  { args, session, connection, source, layout }: Import,
  key: Key | undefined,
  conditions: readonly Sql[],
  urlOf: (part: number) => string,
): Promise<CopiedPart[]> {
  const threads = threadsOf(args);
  // Parquet keeps a thread busy, and a row group in memory for each lane.
  const most = layout.format === "parquet" ? threads : LANES_PER_THREAD * threads;
  const laneCount = key ? Math.min(partsOf(args), most) : 1;
  const lanes = new Lanes(session, connection, laneCount, threads);

  async function copy(): Promise<CopiedPart[]> {
    await lanes.connect();
    const snapshot = await connection.beginSnapshot({ share: laneCount > 1, table: source.table });
    await lanes.join(snapshot).finally(() => snapshot?.release());
    if (!snapshot && laneCount > 1)
      log.warn(
        "the connections cannot share a snapshot, so a row that changes meanwhile may be missed or repeated; -m 1 avoids that",
      );

    const flag = args.has("last-value") ? "last-value" : source.table ? "table" : "query";
    const rows = args.has("no-validate")
      ? undefined
      : await blaming(flag, countRows(connection, source.count(conditions)));
    const needed = Math.ceil((rows ?? 0) / (args.count("split-limit") ?? Infinity));
    const request = { source, conditions, rows, boundaryQuery: args.text("boundary-query") };
    const count = Math.min(MAX_PARTS, Math.max(partsOf(args), needed));
    const splits = key && count > 1 ? await planSplits(connection, { ...request, key, parts: count }) : [[]];
    const progress = new Float64Array(new SharedArrayBuffer(8 * splits.length));
    const parts = splits.map((split, at) => {
      const query = source.select([...conditions, ...split]);
      log.debug(renderSql(query, (_, value) => JSON.stringify(value)));
      return { query, layout, url: urlOf(at), progress: progress.subarray(at, at + 1) };
    });
    const copied = await withProgress({ total: rows, read: () => sum(progress) }, () => lanes.copy(parts));

    for (const [part, { retries }] of copied.entries())
      for (const reason of retries) log.warn(`part ${part} was read again: ${reason}`);
    const read = sum(copied.map((part) => part.rows));
    if (rows !== undefined && read !== rows) {
      const hint = source.table ? "the table changed meanwhile" : "put any OR before $CONDITIONS in brackets";
      throw new Error(
        `${read} rows were read where ${rows} were counted, so none is kept; ${hint}, or add --no-validate`,
      );
    }
    return copied;
  }
  return session.interruptibly(() => lanes.close(), copy).finally(() => lanes.close());
}

function warnOfMicroseconds({ format, fields }: Layout): void {
  const names = fields.filter(({ storage }) => storage === "micros").map(({ name }) => name);
  if (names.length > 0 && (format === "avro" || format === "parquet"))
    log.info(
      `Times in ${names.join(", ")} are microseconds. For Sqoop's milliseconds, add --millisecond-times.`,
    );
}

function noNewRows(lastValue: string | undefined): string | undefined {
  log.info("No new rows detected since last import.");
  return lastValue;
}

/** Laid out as Sqoop does, since scripts look for it. */
async function reportLastValue(args: Arguments, lastValue: string): Promise<void> {
  log.info("Incremental import complete! To go on from here next time, give these arguments:");
  log.info(` --incremental ${incrementalModeOf(args)}`);
  log.info(`  --check-column ${args.text("check-column")}`);
  log.info(`  --last-value ${lastValue}`);
}

function sum(numbers: Iterable<number>): number {
  let total = 0;
  for (const number of numbers) total += number;
  return total;
}
