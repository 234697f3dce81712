import { stopComponent } from "@millrace/core";
import {
  findByName,
  joinSql,
  quoteTable,
  rawSql,
  selectTexts,
  sql,
  type ColumnInfo,
  type Connection,
  type Sql,
  type Table,
} from "@millrace/sql-connector";
import type { Config } from "./config.ts";

const LAST_VALUE = /'\$@\$'|\$@\$/;

/** The table or query that a source reads, in the order of its check column. `last` is the last value read, if any. */
export class Rows {
  readonly connection: Connection;
  readonly table: Table | undefined;
  readonly check: ColumnInfo;
  /** No two rows have one value. */
  readonly isUnique: boolean;
  readonly #config: Config;
  readonly #name: Sql;

  static async find(connection: Connection, config: Config): Promise<Rows> {
    const { query, table: name, checkColumn } = config;
    const table = query === undefined ? await connection.findTable(name!) : undefined;
    if (query === undefined && !table) throw new Error(`there is no table ${name}`);
    const columns = table?.columns ?? (await connection.describe(queryAt(query!, sql`NULL`)));
    const wanted = checkColumn ?? (table ? table.primaryKey[0] : columns[0]!.name);
    if (wanted === undefined)
      throw stopComponent(`${name} has no primary key; set checkColumn to a rising number or time`);
    const check = findByName(columns, wanted);
    if (!check)
      throw stopComponent(
        `checkColumn: there is no column ${wanted}, only ${columns.map((each) => each.name).join(", ")}`,
      );
    return new Rows(connection, config, table, check);
  }

  private constructor(connection: Connection, config: Config, table: Table | undefined, check: ColumnInfo) {
    this.connection = connection;
    this.table = table;
    this.check = check;
    this.isUnique = table?.primaryKey.length === 1 && table.primaryKey[0] === check.name;
    this.#config = config;
    this.#name = connection.quote(check.name);
    if (!this.isTimed && !["int", "long", "decimal"].includes(check.type))
      throw stopComponent(`${check.name} is ${check.type}; set checkColumn to a rising number or time`);
    const start = startOf(config);
    if (start !== undefined && !(this.isTimed ? /^\d{4}-\d\d-\d\d/ : /^-?\d+(\.\d+)?$/).test(start))
      throw stopComponent(`startAfter must be a ${check.type}, as ${check.name} is`);
  }

  get isTimed(): boolean {
    return this.check.type === "date" || this.check.type.startsWith("timestamp");
  }

  /** The greatest value above `last`, and below `before` if that is given. */
  greatest(last: string | undefined, before?: string): Promise<string | undefined> {
    return this.#value(sql`SELECT MAX(${this.#name}) ${this.#where(last, { ">": last, "<": before })}`);
  }

  /** That of the last of `count` rows above `last`. Undefined if there are fewer up to `bound`. */
  nth(last: string | undefined, count: number, bound: string): Promise<string | undefined> {
    const values = sql`SELECT ${this.#name} ${this.#where(last, { ">": last, "<=": bound })} ORDER BY 1`;
    return this.#value(this.connection.limit(values, 1, count - 1));
  }

  async hasNulls(last: string | undefined): Promise<boolean> {
    const query = sql`SELECT 1 AS n FROM ${this.#from(last)} WHERE ${this.#name} IS NULL ORDER BY 1`;
    return (await this.#value(this.connection.limit(query, 1))) !== undefined;
  }

  /** The rows up to `upper`, each after its check value. */
  select(last: string | undefined, includesLast: boolean, upper: string): Sql {
    const { columns } = this.#config;
    const list = !this.table ? sql`q.*` : columns === "*" ? sql`${this.#from(last)}.*` : rawSql(columns);
    const where = this.#where(last, { [includesLast ? ">=" : ">"]: last, "<=": upper });
    return sql`SELECT ${this.#name} AS millrace_check, ${list} ${where} ORDER BY 1`;
  }

  #from(last: string | undefined): Sql {
    if (this.table) return quoteTable(this.connection, this.table);
    const lowest = this.isTimed ? "1000-01-01" : "0";
    return sql`(${queryAt(this.#config.query!, sql`${{ type: this.check.type, text: last ?? lowest }}`)}\n) q`;
  }

  #where(last: string | undefined, bounds: Record<string, string | undefined>): Sql {
    const conditions = Object.entries(bounds).flatMap(([operator, text]) =>
      text === undefined ? [] : [sql`${this.#name} ${rawSql(operator)} ${{ type: this.check.type, text }}`],
    );
    return sql`FROM ${this.#from(last)} WHERE ${joinSql([sql`1 = 1`, ...conditions], " AND ")}`;
  }

  async #value(query: Sql): Promise<string | undefined> {
    return (await selectTexts(this.connection, query))[0]?.[0] ?? undefined;
  }
}

export function startOf({ startAfter }: Config): string | undefined {
  return startAfter === "0" ? undefined : startAfter;
}

function queryAt(query: string, last: Sql): Sql {
  const texts = query.replace(/[\s;]+$/, "").split(LAST_VALUE);
  return sql(texts, ...texts.slice(1).map(() => last));
}
