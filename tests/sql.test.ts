import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { execute, rawSql } from "../packages/sql/dist/index.js";
import { SqliteConnection } from "../plugins/sqlite/dist/connection.js";
import { SQL_BINARY, sqlWorkspace } from "./sql-binary.ts";

const LOGIN = ["--connect", "jdbc:sqlite:shop.db"];
const ORDERS = ["--table", "orders", "--target-dir", "out"];
const ONE_PART = [...ORDERS, "-m", "1"];

/** A workspace with a SQLite database, on which `sql` runs statements. */
async function shop(...statements) {
  const space = sqlWorkspace(LOGIN);
  async function sql(...texts) {
    const connection = await SqliteConnection.open({
      url: `jdbc:sqlite:${space.at("shop.db")}`,
      create: true,
    });
    for (const text of texts) await execute(connection, rawSql(text));
    await connection.close();
  }
  await sql(...statements);
  return { ...space, sql };
}

const orders = (...rows) => [
  "CREATE TABLE orders (id INTEGER PRIMARY KEY, note TEXT)",
  `INSERT INTO orders VALUES ${rows.map((row) => `(${row})`).join(", ")}`,
];
const hiddenIn = (folder) => readdirSync(folder).filter((name) => name.startsWith(".millrace"));

test("the manual's first example prints what it says", async () => {
  const manual = readFileSync(join(import.meta.dirname, "../docs/sql.md"), "utf8");
  const [[, script], [, printed]] = manual.matchAll(/```\w+\n(.*?)```/gs);
  const { at } = sqlWorkspace();
  const define = `sqoop() { "${process.execPath}" "${SQL_BINARY}" "$@"; }`;
  const options = { cwd: at(), env: { PATH: process.env.PATH, HOME: at() }, encoding: "utf8", stdio: "pipe" };
  expect(execFileSync("sh", ["-ec", `${define}\n${script}`], options)).toBe(printed);
});

test("NULL, nothing, the word null and \\N stay apart, and the user's own delimiters warn when they cannot", async () => {
  const { sqoop, lines } = await shop(...orders("1, NULL", "2, ''", "3, 'null'", "4, '\\N'"));
  await sqoop("import", ONE_PART);
  expect(lines()).toEqual([["1,null", "2,", '3,"null"', "4,\\N"]]);
  const tabs = ["--fields-terminated-by", "\\t", "--null-string", "\\\\N", "--delete-target-dir"];
  expect((await sqoop("import", [...ONE_PART, ...tabs])).stderr).toMatch(/WARN a value of note .* NULL/);
  expect(lines()).toEqual([["1\t\\N", "2\t", "3\tnull", "4\t\\N"]]);
});

test("a value that would break its row fails, names the flag, and leaves the old output", async () => {
  const { sqoop, failure, at, lines } = await shop(...orders("1, 'fine'", "2, 'a' || char(10, 1) || 'b'"));
  const hive = [...ORDERS, "--fields-terminated-by", "\\001", "--delete-target-dir"];
  await sqoop("import", [...hive, "--hive-drop-import-delims", "-m", "1"]);
  expect(await failure("import", hive)).toMatch(/note holds a line end.*--hive-drop-import-delims/);
  expect(lines()).toEqual([["1\u0001fine", "2\u0001ab"]]);
  expect(hiddenIn(at())).toEqual([]);
});

test("text that holds a zero byte or is not UTF-8 keeps its bytes", async () => {
  const { sqoop, at } = await shop(...orders("1, CAST(x'61ff0062' AS TEXT)"));
  await sqoop("import", ONE_PART);
  expect(readFileSync(at("out/part-m-00000"), "latin1")).toBe("1,a\xff\0b\n");
});

test("so does text in an expression, where a blob stays a blob", async () => {
  const { sqoop, at } = await shop(...orders("1, CAST(x'61ff0062' AS TEXT)"));
  const query = `-- any query
    WITH o AS (SELECT * FROM orders) SELECT note || 'c', CAST(note AS BLOB), id + 1, '' FROM o WHERE $CONDITIONS`;
  await sqoop("import", ["--query", query, "--target-dir", "out", "-m", "1"]);
  expect(readFileSync(at("out/part-m-00000"), "latin1")).toBe("a\xff\0bc,61 ff 00 62,2,\n");
});

test("times that are stored as numbers are refused as a check column, and the way out works", async () => {
  const { sqoop, failure, lines } = await shop(
    "CREATE TABLE orders (id INTEGER, changed TIMESTAMP)",
    "INSERT INTO orders VALUES (1, 1700000000), (2, 1700000001)",
  );
  const log = await failure("import", [
    ...ONE_PART,
    "--incremental",
    "lastmodified",
    "--check-column",
    "changed",
  ]);
  const [, column] = /holds numbers.*--check-column "(.*)"/.exec(log);
  await sqoop("import", [
    ...ONE_PART,
    "--incremental",
    "append",
    "--check-column",
    column,
    "--last-value",
    "1700000000",
  ]);
  expect(lines()).toEqual([["2,1700000001"]]);
});

test("an existing folder is refused, or added to with the next numbers", async () => {
  const { sqoop, failure, at } = await shop(...orders("1, 'a'", "2, 'b'"));
  await sqoop("import", ONE_PART);
  expect(await failure("import", ONE_PART)).toMatch(/already exists; add --append or --delete-target-dir/);
  await sqoop("import", [...ONE_PART, "--append", "-z", "--columns", "NOTE, id", "--where", "id > 1 -- new"]);
  expect(readdirSync(at("out")).sort()).toEqual(["_SUCCESS", "part-m-00000", "part-m-00001.gz"]);
  expect(String(gunzipSync(readFileSync(at("out/part-m-00001.gz"))))).toBe("b,2\n");
  expect(await failure("import", ["--table", "orders", "--target-dir", ".", "--delete-target-dir"])).toMatch(
    /will not be replaced/,
  );
});

test("a query is split where $CONDITIONS stands, and one whose parts overlap is not published", async () => {
  const { sqoop, failure, lines, at } = await shop(...orders("1, 'a'", "2, 'b'", "3, 'c'", "4, 'd'"));
  const query = (where, folder) => [
    "-e",
    `SELECT o.id, upper(note) FROM orders o WHERE ${where};`,
    "--split-by",
    "o.id",
    "-m2",
    "--target-dir",
    folder,
  ];
  await sqoop("import", query("$CONDITIONS", "out"));
  expect(lines()).toEqual([
    ["1,A", "2,B"],
    ["3,C", "4,D"],
  ]);
  expect(await failure("import", query("id = 1 OR id > 0 AND $CONDITIONS", "twice"))).toMatch(
    /6 rows were read where 4 were counted/,
  );
  expect(existsSync(at("twice"))).toBe(false);
});

test("an incremental query is refused if an OR would bring some rows every time", async () => {
  const { sqoop, failure, lines } = await shop(...orders("1, 'a'", "2, 'b'"));
  const flags = (where) => [
    ..."--target-dir out -m 1 --incremental append --check-column id --last-value 1 --query".split(" "),
    `SELECT * FROM orders WHERE ${where} AND $CONDITIONS`,
  ];
  expect(await failure("import", flags("note = 'a' OR note = 'b'"))).toContain("in brackets");
  await sqoop("import", flags("(note = 'a' OR note = 'b')"));
  expect(lines()).toEqual([["2,b"]]);
});

test("import-all-tables goes on past a table that fails, and the other tools show what is there", async () => {
  const { sqoop, failure, lines, at } = await shop(
    ...orders("1, 'a'"),
    "CREATE TABLE keyless (a)",
    "CREATE TABLE left_out (a)",
    `CREATE TABLE "../it's" (id INTEGER PRIMARY KEY)`,
  );
  const log = await failure("import-all-tables", [
    "--warehouse-dir",
    "all",
    "--exclude-tables",
    "LEFT_OUT",
    "-m",
    "2",
  ]);
  expect(log).toMatch(/keyless has no primary key.*\n(.*\n)*.*1 of 3 tables failed: keyless/);
  expect(readdirSync(at("all")).sort()).toEqual(["..%2Fit's", "orders"]);
  expect(lines("all/orders")).toEqual([["1,a"]]);
  expect((await sqoop("list-tables")).stdout).toBe("../it's\nkeyless\nleft_out\norders\n");
  expect((await sqoop("eval", ["-e", "SELECT id, NULL AS n FROM orders"])).stdout).toBe(
    ["---------------", "| id | n      | ", "---------------", "| 1  | (null) | ", "---------------\n"].join(
      "\n",
    ),
  );
});

test("a job remembers its last value and no password", async () => {
  const { sqoop, failure, sql, lines, at } = await shop(...orders("1, 'a'", "2, 'b'"));
  const command = ["--", "import", ...LOGIN, ...ONE_PART, "--incremental", "append", "--check-column", "id"];
  const created = await sqoop("job", ["--create", "daily", ...command, "--password", "hunter22"]);
  await sqoop("job", ["--exec", "daily"], { input: "hunter22\n" });
  await sql("INSERT INTO orders VALUES (3, 'c')");
  await sqoop("job", ["--exec", "daily", "--", "--password", "hunter22"]);
  expect(lines()).toEqual([["1,a", "2,b"], ["3,c"]]);
  const shown = await sqoop("job", ["--show", "daily"]);
  expect(shown.stdout).toContain("\nincremental.last.value = 3\n");
  const stored = readFileSync(at(".local/state/millrace/sql-jobs/daily.json"), "utf8");
  expect(stored + shown.stdout + created.stderr).not.toContain("hunter22");
  const inUrl = [
    "--create",
    "leaky",
    "--",
    "eval",
    "-e",
    "SELECT 1",
    "--connect",
    "jdbc:x://h/d?password=hunter22",
  ];
  expect(await failure("job", inUrl)).toBe(
    "ERROR a job stores no password: take it out of --connect, and add --password-file\n",
  );
});

test("a job that was saved in format 1 runs, and one of a later format is left alone", async () => {
  const { sqoop, failure, lines, at, write } = await shop(
    ...orders("1, 'a'", "2, 'b'", "3, 'c' || char(10)"),
  );
  cpSync(join(import.meta.dirname, "fixtures/sql-jobs-1"), at("jobs"), { recursive: true });
  write("jobs/later.json", '{"version": 2}');
  await sqoop("job", ["--job-dir", "jobs", "--exec", "new orders"]);
  expect(lines()).toEqual([["3,c"]]);
  expect(await failure("job", ["--job-dir", "jobs", "--exec", "later"])).toMatch(/format 2.*upgrade/);
  await sqoop("job", ["--job-dir", "jobs", "--delete", "later"]);
  expect((await sqoop("job", ["--job-dir", "jobs", "--list"])).stdout).toBe(
    "Available jobs:\n  new orders\n",
  );
});

test("a job that is killed between publishing and saving its last value neither repeats nor skips", async () => {
  const { sqoop, run, sql, lines, at, write } = await shop(...orders("1, 'a'", "2, 'b'"));
  const killer = write(
    "kill.cjs",
    `const files = require("node:fs/promises"), { rename } = files;
     files.rename = (from, to) => (to.endsWith("daily.json") ? process.kill(process.pid, "SIGKILL") : rename(from, to));
     require("node:module").syncBuiltinESMExports();`,
  );
  await sqoop("job", [
    "--create",
    "daily",
    "--",
    "import",
    ...LOGIN,
    ...ONE_PART,
    "--incremental",
    "append",
    "--check-column",
    "id",
  ]);
  expect((await run(["job", "--exec", "daily"], { env: { NODE_OPTIONS: `-r ${killer}` } })).code).toBe(
    "SIGKILL",
  );
  expect(lines()).toEqual([["1,a", "2,b"]]);
  await sql("INSERT INTO orders VALUES (3, 'c')");
  await sqoop("job", ["--exec", "daily"]);
  expect(lines()).toEqual([["1,a", "2,b"], ["3,c"]]);
  expect([...hiddenIn(at()), ...hiddenIn(at("out"))]).toEqual([]);
});

test("--merge-key replaces the rows that have changed", async () => {
  const { sqoop, sql, lines } = await shop(
    "CREATE TABLE orders (id INTEGER PRIMARY KEY, note TEXT, changed TIMESTAMP)",
    "INSERT INTO orders VALUES (1, 'a,\"b\"', '2020-01-01 00:00:00'), (2, 'old', '2020-01-01 00:00:00')",
  );
  await sqoop("import", ONE_PART);
  await sql("REPLACE INTO orders VALUES (2, 'new', '2021-01-01 00:00:00'), (3, NULL, '2021-01-01 00:00:00')");
  const since = [
    "--incremental",
    "lastmodified",
    "--check-column",
    "changed",
    "--lastvalue",
    "2021-01-01 00:00:00.0",
  ];
  const { stderr } = await sqoop("import", [...ONE_PART, ...since, "--merge-key", "id"]);
  expect(lines().flat().sort()).toEqual([
    '1,"a,""b""",2020-01-01 00:00:00.0',
    "2,new,2021-01-01 00:00:00.0",
    "3,null,2021-01-01 00:00:00.0",
  ]);
  expect(stderr).toMatch(/ {2}--last-value 2\d{3}-\d\d-\d\d \d\d:\d\d:\d\d\n/);
});

test("--hive-import runs its statements with hive, or says where they are", async () => {
  const { sqoop, failure, at, write } = await shop(
    "CREATE TABLE orders (id INTEGER, amount DECIMAL(12, 2), note TEXT)",
    "INSERT INTO orders VALUES (1, 2.5, NULL)",
  );
  const hive = [
    ...ONE_PART,
    "--hive-import",
    "--hive-table",
    "dw.orders",
    "--hive-overwrite",
    "--delete-target-dir",
  ];
  const partition = ["--hive-partition-key", "day", "--hive-partition-value", "it's"];
  const log = await failure("import", [...hive, ...partition], { env: { PATH: at() } });
  expect(readFileSync(at("out/part-m-00000"), "utf8")).toBe("1\u00012.5\u0001\\N\n");
  expect(readFileSync(/statements that load them in (.*)/.exec(log)[1], "utf8")).toBe(
    "CREATE TABLE IF NOT EXISTS `dw`.`orders` (`id` BIGINT, `amount` DECIMAL(12,2), `note` STRING) " +
      "PARTITIONED BY (`day` STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\001' " +
      "LINES TERMINATED BY '\\012' STORED AS TEXTFILE;\n" +
      `LOAD DATA INPATH 'file://${at("out")}' OVERWRITE INTO TABLE \`dw\`.\`orders\` PARTITION (\`day\`='it\\047s');\n`,
  );
  mkdirSync(at("bin"));
  chmodSync(write("bin/hive", '#!/bin/sh\ncp "$2" ran.hql && mv out/part-* .\n'), 0o755);
  await sqoop("import", hive, { env: { HIVE_HOME: at() } });
  expect(readFileSync(at("ran.hql"), "utf8")).toContain("LOAD DATA");
  expect(existsSync(at("out"))).toBe(false);
});

test("codegen writes a module that compiles and reads an import", async () => {
  const { sqoop, at } = await shop(
    `CREATE TABLE orders (id INTEGER, "a note" TEXT, paid BOOLEAN, scan BLOB)`,
    `INSERT INTO orders VALUES (9007199254740993, 'a,"b"' || char(10), 1, x'0aff'), (2, 'null', NULL, NULL)`,
  );
  await sqoop("import", [...ONE_PART, "-z"]);
  await sqoop("codegen", ["--table", "orders", "--outdir", "src"]);
  const modules = join(import.meta.dirname, "../node_modules");
  const options = [
    "--strict",
    "--target",
    "es2023",
    "--module",
    "preserve",
    "--types",
    "node",
    "--skipLibCheck",
  ];
  execFileSync(
    join(modules, ".bin/tsc"),
    [...options, "--typeRoots", join(modules, "@types"), "src/orders.ts"],
    { cwd: at() },
  );
  const rows = [];
  for await (const row of (await import(at("src/orders.js"))).readRows(at("out"))) rows.push(row);
  expect(rows).toEqual([
    { id: 9007199254740993n, "a note": 'a,"b"\n', paid: true, scan: Buffer.of(10, 255) },
    { id: 2n, "a note": "null", paid: null, scan: null },
  ]);
});
