// Rows are divided at some values of a key. The first and last parts are open-ended and NULL has a part of its own, so
// every row is in exactly one part whatever those values are. They only decide how even the parts are.

import { describeError } from "@millrace/core";
import {
  joinSql,
  rawSql,
  selectRows,
  selectTexts,
  sql,
  withoutExponent,
  type Connection,
  type Sql,
  type SqlType,
} from "@millrace/sql-connector";
import { log } from "../cli/log.ts";
import { blaming, type Key, type Source } from "./source.ts";

export interface SplitRequest {
  readonly source: Source;
  readonly key: Key;
  readonly conditions: readonly Sql[];
  readonly parts: number;
  /** If they were counted. */
  readonly rows: number | undefined;
  readonly boundaryQuery: string | undefined;
}

const MAX_UNORDERED_BOUNDS = 64;
const INTEGER = /^-?\d+$/;

/** The conditions of each part. */
export async function planSplits(connection: Connection, request: SplitRequest): Promise<Sql[][]> {
  const { source, key, conditions } = request;
  const { inCondition: name, column } = key;
  const bounds = (await findBounds(connection, request)).map((cell) =>
    typeof cell === "string" ? { type: column.type, text: cell } : cell,
  );
  if (bounds.length === 0) return [[]];
  // MySQL sorts an ENUM by its numbers but compares it as text, so there a part must exclude all earlier ones.
  const earlier = column.type === "text" && bounds.length <= MAX_UNORDERED_BOUNDS ? bounds.length : 1;
  const parts = [...bounds, undefined].map((upper, at) => [
    ...bounds.slice(Math.max(0, at - earlier), at).map((lower) => sql`${name} >= ${lower}`),
    ...(upper ? [sql`${name} < ${upper}`] : []),
  ]);
  const isNull = sql`${name} IS NULL`;
  const nulls = await blaming("split-by", countRows(connection, source.count([...conditions, isNull])));
  return nulls > 0 ? [...parts, [isNull]] : parts;
}

export async function countRows(connection: Connection, query: Sql): Promise<number> {
  return Number((await selectTexts(connection, query))[0]![0]);
}

async function findBounds(connection: Connection, request: SplitRequest): Promise<(string | Buffer)[]> {
  const { key, conditions, parts, rows, boundaryQuery } = request;
  const { type } = key.column;
  if (rows === 0) return [];
  if (boundaryQuery !== undefined) {
    const [range = []] = await blaming("boundary-query", selectTexts(connection, rawSql(boundaryQuery)));
    if (range.length !== 2)
      throw new Error("--boundary-query must give two values: the least and the greatest");
    const bounds = evenSteps(type, range[0] ?? null, range[1] ?? null, parts);
    if (bounds) return bounds;
    if (!request.source.table && !request.source.columns.includes(key.column)) return [];
  }
  const values = key.values(conditions);
  const findRange = async () =>
    (await selectTexts(connection, sql`SELECT MIN(k), MAX(k) FROM ${values} v`))[0] as [
      string | null,
      string | null,
    ];
  if (key.isUnique && (type === "int" || type === "long" || type === "decimal")) {
    // Ids with few gaps need no sorting.
    const [min, max] = await findRange();
    const isDense = rows === undefined || Number(max) - Number(min) < 1.25 * rows;
    if (isDense && INTEGER.test(`${min}`) && INTEGER.test(`${max}`)) return evenSteps(type, min, max, parts)!;
  }
  try {
    return await quantiles(connection, values, parts, rows);
  } catch (error) {
    // An old server has no window functions.
    const range = await findRange().catch(() => blaming("split-by", Promise.reject(error as Error)));
    log.warn(`the parts may be uneven, since the rows could not be ranked: ${describeError(error)}`);
    return evenSteps(type, ...range, parts) ?? [];
  }
}

/** Values at even ranks, in the database's own order. */
async function quantiles(connection: Connection, values: Sql, parts: number, rows: number | undefined) {
  rows ??= await countRows(connection, sql`SELECT COUNT(k) FROM ${values} v`);
  const ranks = Array.from({ length: parts - 1 }, (_, part) => 1 + Math.floor(((part + 1) * rows) / parts));
  const wanted = joinSql(
    [...new Set([0, ...ranks.filter((rank) => rank > 1)])].map((rank) => rawSql(String(rank))),
  );
  const ranked = sql`SELECT k, ROW_NUMBER() OVER (ORDER BY k) AS n FROM ${values} v WHERE k IS NOT NULL`;
  const found = await selectRows(
    connection,
    sql`SELECT k FROM (${ranked}) ranked WHERE n IN (${wanted}) ORDER BY n`,
  );
  const bounds = found.map(([value]) => value!);
  return bounds.filter((bound, at) => bound !== bounds[at - 1]);
}

/** Undefined for values that have no arithmetic. */
export function evenSteps(
  type: SqlType,
  min: string | null,
  max: string | null,
  parts: number,
): string[] | undefined {
  if (min === null || max === null) return [];
  const isNumeric = ["int", "long", "decimal", "float", "double"].includes(type);
  if (isNumeric && INTEGER.test(min) && INTEGER.test(max))
    return integerSteps(BigInt(min), BigInt(max), parts).map(String);
  const isDated = type === "date" || type.startsWith("timestamp");
  if (!isNumeric && !isDated) return undefined;
  const [low, high] = [min, max].map((text) => (isDated ? Date.parse(`${text}Z`) : Number(text))) as [
    number,
    number,
  ];
  if (!Number.isFinite(high - low)) return undefined;
  const steps = Array.from(
    { length: high > low ? parts - 1 : 0 },
    (_, part) => low + ((high - low) / parts) * (part + 1),
  );
  const textOf = (step: number) => {
    if (isDated)
      return new Date(step)
        .toISOString()
        .replace("T", " ")
        .slice(0, type === "date" ? 10 : 19);
    return withoutExponent(String(type === "int" || type === "long" ? Math.round(step) : step));
  };
  return [...new Set(steps.map(textOf))];
}

/** Sqoop's own points, so that each part holds the rows that it did. */
function integerSteps(min: bigint, max: bigint, parts: number): bigint[] {
  const [step, longer] = [(max - min) / BigInt(parts), (max - min) % BigInt(parts)];
  const points = Array.from({ length: max > min ? parts - 1 : 0 }, (_, at) => {
    const part = BigInt(at + 1);
    return min + part * step + (part < longer ? part : longer);
  });
  return [...new Set(points)];
}
