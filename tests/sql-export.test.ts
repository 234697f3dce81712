import { mkdirSync } from "node:fs";
import { expect, test } from "vitest";
import { execute, rawSql, selectRows } from "../packages/sql/dist/index.js";
import sqlite from "../plugins/sqlite/dist/index.js";
import { sqlWorkspace } from "./sql-binary.ts";

const COLUMNS =
  "(id INTEGER PRIMARY KEY, name TEXT, price DECIMAL TEXT(38, 10), at TIMESTAMP, paid BOOLEAN, raw BLOB)";

async function shop(...statements) {
  const space = sqlWorkspace(["--connect", "jdbc:sqlite:shop.db"]);
  const connection = await sqlite.components[0]
    .create()
    .connect({ url: `jdbc:sqlite:${space.at("shop.db")}`, create: true });
  for (const statement of statements) await execute(connection, rawSql(statement));
  return { ...space, rows: (table) => selectRows(connection, rawSql(`SELECT * FROM ${table} ORDER BY 1`)) };
}

test.each(["--as-textfile -z", "--as-sequencefile", "--as-avrodatafile", "--as-parquetfile"])(
  "exports what import %s wrote",
  async (flags) => {
    const { sqoop, rows } = await shop(
      `CREATE TABLE a ${COLUMNS}`,
      `CREATE TABLE b ${COLUMNS}`,
      `INSERT INTO a VALUES (9007199254740993, 'a,"b"' || char(10) || 'é', '1234567890123456789012345678.0123456789', '2024-03-10 02:30:00.123456', 1, x'00ff'),
      (2, 'null', NULL, NULL, 0, NULL), (3, '', NULL, NULL, NULL, NULL), (4, NULL, NULL, NULL, NULL, NULL)`,
    );
    await sqoop("import", ["--table", "a", "--target-dir", "out", "-m", "1", ...flags.split(" ")]);
    expect((await sqoop("export", ["--table", "b", "--export-dir", "out"])).stderr).toContain(
      "Exported 4 records.",
    );
    expect(await rows("b")).toEqual(await rows("a"));
  },
);

test("updates some columns, and inserts only with allowinsert", async () => {
  const { sqoop, rows, write } = await shop(
    "CREATE TABLE t (id INTEGER PRIMARY KEY, a TEXT, b TEXT)",
    "INSERT INTO t VALUES (1, 'a', 'b')",
  );
  write("rows", "B|1\nnew|2\n");
  const flags =
    "--table t --export-dir rows --columns b,id --update-key id --input-fields-terminated-by |".split(" ");
  expect((await sqoop("export", flags)).stderr).toContain("1 rows were updated from 2 records");
  expect(await rows("t")).toEqual([["1", "a", "B"]]);
  await sqoop("export", [...flags, "--update-mode", "allowinsert"]);
  expect(await rows("t")).toEqual([
    ["1", "a", "B"],
    ["2", null, "new"],
  ]);
});

test.each([
  ["a key that an earlier file has", "1,again,2024-01-01", /part-1: line 4: .*UNIQUE/],
  ["too few fields", "9,x", /part-1: line 4 has 2 fields/],
  [
    "a date that could be read two ways",
    "9,x,01/02/24",
    /part-1: line 4: the value of day is not written as YYYY-MM-DD/,
  ],
  ["a fraction in an integer", "1.234,x,null", /line 4: the value of id is not a whole number/],
  ["another separator", "9;x;null", /line 4 has 1 fields.*--input-fields-terminated-by ';'/],
  ["a heading", "id,name,day", /part-1: line 4: it holds the columns' names/],
  ["Latin-1", Buffer.from("9,é,2024-01-01", "latin1"), /part-1: line 4: the value of name is not UTF-8/],
])("names the line of %s, and exports nothing", async (_, line, message) => {
  const { at, failure, rows, write } = await shop(
    "CREATE TABLE t (id INTEGER PRIMARY KEY, name TEXT, day DATE)",
  );
  mkdirSync(at("in"));
  write("in/part-0", "1,a,2024-01-01\n");
  write(
    "in/part-1",
    Buffer.concat(['2,"two\nlines","null"\n \n', line, "\n3,c,null\n"].map((part) => Buffer.from(part))),
  );
  expect(await failure("export", ["--table", "t", "--export-dir", "in"])).toMatch(message);
  expect(await rows("t")).toEqual([]);
});

test("goes through an empty staging table, from the folders that a wildcard matches", async () => {
  const { at, sqoop, failure, rows, write } = await shop(
    "CREATE TABLE t (id INTEGER)",
    "CREATE TABLE s (id INTEGER)",
    "INSERT INTO s VALUES (9)",
  );
  for (const folder of ["dt=1", "dt=2/hour=0", "other"]) mkdirSync(at(folder), { recursive: true });
  for (const [index, file] of ["dt=1/a", "dt=2/hour=0/a", "dt=1/_SUCCESS", "other/a"].entries())
    write(file, `${index}\n`);
  const flags = ["--table", "t", "--export-dir", "dt=*", "--staging-table", "s"];
  expect(await failure("export", flags)).toContain("add --clear-staging-table");
  await sqoop("export", [...flags, "--clear-staging-table"]);
  expect([await rows("t"), await rows("s")]).toEqual([[["0"], ["1"]], []]);
});
