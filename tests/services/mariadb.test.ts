import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { checkConnector } from "../../packages/sql/dist/check.js";
import { execute, rawSql, selectTexts } from "../../packages/sql/dist/index.js";
import plugin from "../../plugins/mysql/dist/index.js";
import { sqlWorkspace } from "../sql-binary.ts";
import { startMariadb } from "./mariadb/service.js";

let server;
beforeAll(async () => {
  server = await startMariadb({
    "default-time-zone": "+05:30",
    "sql-mode": "NO_BACKSLASH_ESCAPES",
    "innodb-flush-log-at-trx-commit": 0,
  });
});
afterAll(() => server?.stop());

const workspace = () =>
  sqlWorkspace(["--connect", server.url, "--username", server.user, "--password", server.password]);

async function connect(more = {}) {
  const connection = await plugin.components[0].create().connect({ ...server, ...more });
  onTestFinished(() => connection.close());
  return connection;
}

describe.each([1, 0])("with local_infile = %i", (setting) => {
  beforeAll(() => void server.query(`SET GLOBAL local_infile = ${setting}`));

  test("the mysql connector keeps a connector's contract", async () => {
    const rules = await checkConnector({ plugin, type: "mysql", database: () => server });
    expect(rules).toContain("leaves no handle open");
  });

  test("MySQL's own types go to a file and back exactly", async () => {
    const { sqoop, lines } = workspace();
    server.query(`CREATE OR REPLACE TABLE odd (id BIGINT UNSIGNED PRIMARY KEY, flag TINYINT(1), day DATE, at DATETIME(6),
        amount DECIMAL(38, 8), ratio FLOAT, span TIME(3), one BIT(1), many BIT(12), y YEAR, raw VARBINARY(4), name VARCHAR(9) CHARSET latin1);
      INSERT INTO odd VALUES
        (18446744073709551614, 7, '0000-00-00', '2024-03-10 02:30:00.000001', 123456789012345678901234567890.12345678, 16777216, '-838:59:58.5', 1, 4095, 2024, X'00ff5c09', 'é'),
        (18446744073709551615, -1, '2024-02-00', NULL, -0.5, 1.2345678, '00:00:00', 0, 0, NULL, '', 'null');
      CREATE OR REPLACE TABLE odd_copy LIKE odd`);
    await sqoop("import", ["--table", "odd", "--target-dir", "out", "-m", "2"], {
      env: { TZ: "America/New_York" },
    });
    const [first] = lines().flat();
    expect(first).toMatch(
      /^18446744073709551614,7,0000-00-00,2024-03-10 02:30:00.000001,123456789012345678901234567890.12345678,1.6777216E7,/,
    );
    await sqoop("export", ["--table", "odd_copy", "--export-dir", "out"]);
    const sums = server
      .query("CHECKSUM TABLE odd, odd_copy")
      .split("\n")
      .map((line) => line.split("\t")[1]);
    expect(sums[1]).toBe(sums[0]);
  });

  test("an export with a value that MySQL would cut names its line and leaves nothing", async () => {
    const { failure, write } = workspace();
    server.query("CREATE OR REPLACE TABLE short (id INT PRIMARY KEY, name VARCHAR(3), flag TINYINT(1))");
    write("rows.csv", '1,"a\nb",true\n2,ok,false\n3,too long,1\n4,ok,0\n');
    expect(await failure("export", ["--table", "short", "--export-dir", "rows.csv"])).toMatch(
      /rows.csv: line 4: .*'name'/,
    );
    expect(server.query("SELECT COUNT(*) FROM short")).toBe("0");
  });
});

test("an upsert goes by the table's unique key, or by the update key if there is none", async () => {
  const { sqoop, write } = workspace();
  server.query(`CREATE TABLE keyed (a INT, b INT, n INT, UNIQUE (a, b)); CREATE TABLE unkeyed (a INT, b INT, n INT);
    INSERT INTO keyed VALUES (1, 1, 0), (1, 2, 0); INSERT INTO unkeyed VALUES (1, 1, 0)`);
  write("rows", "1\t2\t5\n2\t1\t\\N\n");
  const flags = String.raw`--export-dir=rows --input-fields-terminated-by \t --input-null-non-string \\N --m 1 --batch --update-key a --update-mode allowinsert`;
  for (const table of ["keyed", "unkeyed"]) await sqoop("export", ["--table", table, ...flags.split(" ")]);
  expect(server.query("SELECT * FROM keyed ORDER BY a, b")).toBe("1\t1\t0\n1\t2\t5\n2\t1\tNULL");
  expect(server.query("SELECT * FROM unkeyed ORDER BY a")).toBe("1\t2\t5\n2\t1\tNULL");
});

test("a connection that is killed in the middle of a result fails it", async () => {
  const connection = await connect();
  const [[id]] = await selectTexts(connection, rawSql("SELECT CONNECTION_ID()"));
  const blocks = connection.run(rawSql("SELECT seq, REPEAT('x', 1000) FROM seq_1_to_100000000"));
  await blocks.next();
  server.query(`KILL ${id}`);
  await expect(async () => {
    for await (const _ of blocks);
  }).rejects.toThrow(/closed|lost|killed|ECONNRESET/i);
  expect(connection.isOpen).toBe(false);
});

test("a snapshot is shared only if the table can be locked", async () => {
  server.query("CREATE TABLE busy (id INT PRIMARY KEY)");
  const [reader, writer] = [await connect(), await connect()];
  const table = await reader.findTable("shop.BUSY");
  const snapshot = await reader.beginSnapshot({ share: true, table });
  expect(snapshot).toBeDefined();
  await snapshot.release();
  await reader.rollback();
  await writer.begin();
  await execute(writer, rawSql("INSERT INTO busy VALUES (1)"));
  expect(await reader.beginSnapshot({ share: true, table })).toBeUndefined();
});

test("open transactions are current however often they are asked for, and unknown without the privilege", async () => {
  server.query(
    `CREATE TABLE late (id INT); CREATE USER plain@'127.0.0.1'; GRANT SELECT ON shop.* TO plain@'127.0.0.1'`,
  );
  const [reader, writer] = [await connect(), await connect()];
  await writer.begin();
  await reader.activity();
  await execute(writer, rawSql("INSERT INTO late VALUES (1)"));
  const { now, transactions } = await reader.activity();
  expect(transactions.filter(({ hasWritten }) => hasWritten)).toHaveLength(1);
  expect(Date.parse(`${now.local}Z`) - Date.parse(`${now.utc}Z`)).toBe(5.5 * 3_600_000);
  expect((await (await connect({ user: "plain", password: "" })).activity()).transactions).toBeUndefined();
});

test("a split on an ENUM, which sorts in one order and compares in another, gives each row once", async () => {
  server.query(`CREATE TABLE staged (id INT, stage ENUM('new', 'done', 'paid', 'cancelled'));
    INSERT INTO staged SELECT seq, 1 + seq % 4 FROM seq_1_to_40`);
  const { sqoop, lines } = workspace();
  await sqoop("import", ["--table", "staged", "--target-dir", "out", "--split-by", "stage"]);
  expect(new Set(lines().flat()).size).toBe(40);
  expect(lines().flat()).toHaveLength(40);
});

test("a last value with no zone is in the server's", async () => {
  server.query(`CREATE TABLE stamped (id INT, changed TIMESTAMP);
    INSERT INTO stamped VALUES (0, '2024-01-01 09:00'), (1, '2024-01-01 11:00')`);
  const { sqoop, lines } = workspace();
  const flags =
    "--table stamped --target-dir out -m 1 --append --incremental lastmodified --check-column changed";
  await sqoop("import", [...flags.split(" "), "--last-value", "2024-01-01 10:00:00"]);
  expect(lines()).toEqual([["1,2024-01-01 05:30:00.0"]]);
});
