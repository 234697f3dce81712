import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { describeError } from "@millrace/core";
import { checkRules, type CheckOptions, type Sandbox, type Trial } from "@millrace/testkit";
import type { Connection, ConnectOptions, Table, WriteTarget } from "./connector.ts";
import { execute, inTransaction, quoteTable, selectRows, selectTexts } from "./queries.ts";
import { blockOf, type Cell, type SqlType } from "./rows.ts";
import { joinSql, rawSql, sql, type Sql } from "./statement.ts";

export interface ConnectorCheck extends CheckOptions {
  /** A database in which the check may create and drop tables. */
  readonly database: (sandbox: Sandbox) => ConnectOptions;
  /** Values to try in place of the usual ones, for a type that this database holds less of, or lacks. */
  readonly samples?: Partial<Record<SqlType, readonly Cell[]>>;
}

const AWKWARD = `it's "a" \\N,\t?$1\r\n\u0001 é 😀`;

/** Each comes back as it is written here, but for a boolean's spelling and a float's exponent. */
const SAMPLES: Record<SqlType, readonly Cell[]> = {
  boolean: ["1", "0"],
  int: ["-2147483648", "2147483647"],
  long: ["-9223372036854775808", "9007199254740993", "9223372036854775807"],
  decimal: ["-1234567890123456789012345678.0123456789", "0.0000000001"],
  float: ["1.5", "-0.25"],
  double: ["0.30000000000000004", "1e+300"],
  date: ["1969-12-31", "2024-02-29"],
  time: ["23:59:59.999999"],
  timestamp: ["2024-03-10 02:30:00.123456", "1901-01-01 00:00:00.000001"],
  timestamptz: ["2024-03-31 01:30:00.123456"],
  text: ["", "null", "\\N", AWKWARD],
  binary: [Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)), Buffer.alloc(0)],
};

/** A table of an `id` and a value, whose names need quoting, and a way to open more connections. */
interface Scene {
  readonly connection: Connection;
  readonly table: Table;
  readonly name: Sql;
  readonly id: Sql;
  readonly value: Sql;
  open(this: void): Promise<Connection>;
  write(this: void, cells: readonly Cell[], mode?: WriteTarget["mode"]): Promise<number>;
  contents(this: void, through?: Connection): Promise<Cell[]>;
}

/** Resolves to the rules that a connector keeps, or throws a `ConformanceError` that names those it breaks. */
export function checkConnector(options: ConnectorCheck): Promise<string[]> {
  const rule = (type: SqlType, attempt: (scene: Scene) => Promise<void>) => (trial: Trial<"connector">) =>
    inScene(trial, options.database(trial.sandbox), type, attempt);
  const samples = Object.entries({ ...SAMPLES, ...options.samples }) as [SqlType, readonly Cell[]][];

  return checkRules("connector", options, {
    ...Object.fromEntries(
      samples.map(([type, values]) => [
        `keeps ${type} values exactly, written in bulk or bound`,
        values.length > 0 && rule(type, (scene) => keepsValues(scene, type, values)),
      ]),
    ),
    "finds and lists tables": rule("text", async ({ connection, table }) => {
      assert.deepEqual(table.primaryKey, ["id"]);
      assert.equal((await connection.findTable(table.name.toUpperCase()))?.name, table.name);
      assert.equal(await connection.findTable("millrace_no_such_table"), undefined);
      assert.ok((await connection.listTables()).includes(table.name), "listTables lacks the table");
    }),
    "gives the columns of an empty result": rule("text", async ({ connection, name }) => {
      const query = sql`SELECT * FROM ${name}`;
      const seen = [];
      for await (const { columns } of connection.run(query)) seen.push(columns);
      assert.deepEqual(seen[0], await connection.describe(query));
    }),
    "streams many rows in order, and cuts a result": rule("text", async (scene) => {
      const { connection, name, id } = scene;
      const cells = Array.from({ length: 5000 }, (_, row) => [String(row), "x".repeat(row % 300)]).flat();
      assert.equal(await scene.write(cells), 5000);
      assert.deepEqual(await scene.contents(), cells);
      const query = connection.limit(sql`SELECT ${id} FROM ${name} ORDER BY ${id}`, 2, 10);
      assert.deepEqual(await selectTexts(connection, query), [["10"], ["11"]]);
    }),
    "updates and upserts, the later row winning": rule("text", async ({ write, contents }) => {
      await write(["1", "a", "2", "b"]);
      assert.equal(await write(["2", "B", "3", "C"], "update"), 1);
      await write(["1", "x", "4", "y", "1", null, "4", "D"], "upsert");
      assert.deepEqual(await contents(), ["1", null, "2", "B", "4", "D"]);
    }),
    "keeps nothing of a failed transaction, and stays usable": rule("text", async (scene) => {
      const { connection, name } = scene;
      await assert.rejects(scene.write(["1", "a", "2", "b", "1", "again"]));
      await assert.rejects(execute(connection, sql`SELECT nonsense FROM ${name}`));
      await connection.begin();
      assert.equal(await execute(connection, sql`INSERT INTO ${name} VALUES (${7}, ${"a"})`), 1);
      await connection.rollback();
      assert.deepEqual(await scene.contents(), []);
    }),
    "shows those that join a snapshot the same rows": rule("text", async (scene) => {
      await scene.write(["1", "a"]);
      const [leader, follower] = [await scene.open(), await scene.open()];
      const snapshot = await leader.beginSnapshot({ share: true, table: scene.table });
      if (!snapshot) return;
      if (!snapshot.canJoinLater) await follower.joinSnapshot(snapshot.token);
      await snapshot.release();
      await scene.write(["2", "b"]);
      if (snapshot.canJoinLater) await follower.joinSnapshot(snapshot.token);
      for (const reader of [leader, follower]) assert.deepEqual(await scene.contents(reader), ["1", "a"]);
    }),
    "tells the time, and of a writer if it tells of any": rule("text", async ({ connection, ...scene }) => {
      const writer = await scene.open();
      await writer.begin();
      await execute(writer, sql`INSERT INTO ${scene.name} VALUES (${1}, ${"a"})`);
      const { now, transactions } = await connection.activity(scene.table);
      assert.ok(Math.abs(Date.parse(`${now.utc}Z`) - Date.now()) < 600_000, `${now.utc} is not now in UTC`);
      assert.ok(transactions?.some(({ hasWritten }) => hasWritten) ?? true, "the writer is not listed");
    }),
    "closes twice, and then refuses work": rule("text", async ({ open, contents }) => {
      const connection = await open();
      await connection.close();
      await connection.close();
      assert.equal(connection.isOpen, false);
      await assert.rejects(contents(connection));
    }),
  });
}

async function keepsValues(scene: Scene, type: SqlType, values: readonly Cell[]): Promise<void> {
  const { connection, name, id, value } = scene;
  const all = [...values, null];
  await scene.write(all.flatMap((cell, row) => [String(row), cell]));
  for (const [row, cell] of all.entries()) {
    const bound = typeof cell === "string" ? { type, text: cell } : cell;
    await execute(connection, sql`INSERT INTO ${name} VALUES (${all.length + row}, ${bound})`);
  }
  const rows = await selectRows(connection, sql`SELECT ${value} FROM ${name} ORDER BY ${id}`);
  const plain = (cell: Cell | undefined) => {
    if (typeof cell !== "string") return cell;
    if (type === "boolean") return cell.replace("t", "1").replace("f", "0");
    return type === "float" || type === "double" ? Number(cell) : cell;
  };
  assert.deepEqual(rows.flat().map(plain), [...all, ...all].map(plain));
}

async function inScene(
  trial: Trial<"connector">,
  database: ConnectOptions,
  type: SqlType,
  attempt: (scene: Scene) => Promise<void>,
): Promise<void> {
  const connector = trial.component.create(trial.context);
  const others: Connection[] = [];
  const connection = await connector.connect(database);
  const tableName = `Check ${randomBytes(4).toString("hex")}`;
  const [name, id, value] = [connection.quote(tableName), connection.quote("id"), connection.quote("a'; b")];
  try {
    const columns = [
      sql`${id} ${rawSql(connection.typeName("long"))} NOT NULL PRIMARY KEY`,
      sql`${value} ${rawSql(connection.typeName(type))}`,
    ];
    await execute(connection, sql`CREATE TABLE ${name} (${joinSql(columns)})`);
    const table = await connection.findTable(tableName);
    assert.ok(table, "findTable does not find a new table");
    await attempt({
      connection,
      table,
      name: quoteTable(connection, table),
      id,
      value,
      open: async () => others[others.push(await connector.connect(database)) - 1]!,
      write: (cells, mode = "insert") =>
        inTransaction(connection, () =>
          connection.write({ table, columns: table.columns, mode, keys: ["id"] }, [
            blockOf(table.columns, cells),
          ]),
        ),
      contents: async (through = connection) =>
        (await selectRows(through, sql`SELECT * FROM ${name} ORDER BY ${id}`)).flat(),
    });
  } finally {
    for (const other of others) await other.close();
    await execute(connection, sql`DROP TABLE ${name}`).catch((error: unknown) =>
      trial.fault(`its table could not be dropped: ${describeError(error)}`),
    );
    await connection.close();
  }
}
