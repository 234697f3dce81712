import {
  findByName,
  joinSql,
  quoteTable,
  rawSql,
  sql,
  type ColumnInfo,
  type Connection,
  type Sql,
  type Table,
} from "@millrace/sql-connector";
import type { Arguments } from "../cli/arguments.ts";
import { columnNamed } from "../formats/fields.ts";

/** A column or an expression by which rows are divided. */
export interface Key {
  readonly column: ColumnInfo;
  /** How a condition names it. */
  readonly inCondition: Sql;
  /** It is the table's whole primary key. */
  readonly isUnique: boolean;
  /** A table of its values, as the one column `k`, for the rows that meet the conditions. It follows a `FROM`. */
  values(this: void, conditions: readonly Sql[]): Sql;
}

/** The rows that an import reads: those of a table, or of the user's own query. */
export interface Source {
  readonly table: Table | undefined;
  readonly columns: readonly ColumnInfo[];
  select(conditions: readonly Sql[]): Sql;
  count(conditions: readonly Sql[]): Sql;
  /** `written` is the value of `flag`. */
  key(written: string, flag: string): Promise<Key>;
}

export function openSource(connection: Connection, args: Arguments): Promise<Source> {
  const where = args.text("where")?.trim() ? [rawSql(`${args.text("where")}\n`)] : [];
  return args.has("query") ? querySource(connection, args, where) : tableSource(connection, args, where);
}

async function tableSource(connection: Connection, args: Arguments, where: Sql[]): Promise<Source> {
  const name = args.required("table");
  const table = await connection.findTable(name, args.text("schema"));
  if (!table) throw new Error(`--table: there is no table ${name}; list-tables shows those that there are`);
  const columns =
    args.list("columns")?.map((each) => columnNamed(table.columns, each, "columns")) ?? table.columns;
  if (columns.length === 0) throw new Error("--columns is empty");
  const from = (conditions: readonly Sql[]) =>
    sql`FROM ${quoteTable(connection, table)} WHERE ${allOf([...where, ...conditions])}`;
  const names = joinSql(columns.map((column) => connection.quote(column.name)));
  if (where.length > 0) await blaming("where", connection.describe(sql`SELECT ${names} ${from([])}`));
  return {
    table,
    columns,
    select: (conditions) => sql`SELECT ${names} ${from(conditions)}`,
    count: (conditions) => sql`SELECT COUNT(*) ${from(conditions)}`,
    async key(written, flag) {
      const named = findByName(table.columns, written);
      const inCondition = named ? connection.quote(named.name) : rawSql(`(${written})`);
      const select = (conditions: readonly Sql[]) => sql`SELECT ${inCondition} AS k ${from(conditions)}`;
      return {
        column: named ?? (await blaming(flag, connection.describe(select([]))))[0]!,
        inCondition,
        isUnique: table.primaryKey.length === 1 && table.primaryKey[0] === named?.name,
        values: (conditions) => sql`(${select(conditions)})`,
      };
    },
  };
}

async function querySource(connection: Connection, args: Arguments, where: Sql[]): Promise<Source> {
  // The line's end closes a last comment.
  const texts = `${args.required("query").replace(/[\s;]+$/, "")}\n`.split("$CONDITIONS");
  const select = (conditions: readonly Sql[]) =>
    sql(texts, ...texts.slice(1).map(() => sql`(${allOf([...where, ...conditions])})`));
  const columns = await blaming("query", connection.describe(select([])));
  return {
    table: undefined,
    columns,
    select,
    count: (conditions) => sql`SELECT COUNT(*) FROM (${select(conditions)}) counted`,
    async key(written, flag) {
      // Within the query it may need its table's name. Outside, it has none.
      const named = findByName(columns, written);
      const column = named ?? findByName(columns, written.replace(/^.*\./, ""));
      const inCondition = named ? connection.quote(named.name) : rawSql(written);
      if (!column && flag === "split-by" && args.has("boundary-query")) {
        const [bound] = await blaming(
          "boundary-query",
          connection.describe(rawSql(args.required("boundary-query"))),
        );
        return { column: bound!, inCondition, isUnique: false, values: () => rawSql("") };
      }
      const { name } = column ?? columnNamed(columns, written, flag);
      return {
        column: column!,
        inCondition,
        isUnique: false,
        values: (conditions) =>
          sql`(SELECT ${connection.quote(name)} AS k FROM (${select(conditions)}) found)`,
      };
    },
  };
}

function allOf(conditions: readonly Sql[]): Sql {
  const enclosed = conditions.map((condition) => sql`(${condition})`);
  return enclosed.length > 0 ? joinSql(enclosed, " AND ") : sql`1 = 1`;
}

/** Puts a flag's name before the error of the work that its value caused. */
export function blaming<T>(flag: string, work: Promise<T>): Promise<T> {
  return work.catch((cause: unknown) => {
    throw new Error(`--${flag}`, { cause });
  });
}
