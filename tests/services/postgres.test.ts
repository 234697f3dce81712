import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createConnection, createServer } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { checkConnector } from "../../packages/sql/dist/check.js";
import { execute, rawSql, selectNames } from "../../packages/sql/dist/index.js";
import plugin from "../../plugins/postgres/dist/index.js";
import { sqlWorkspace } from "../sql-binary.ts";
import { startPostgres } from "./postgres/service.js";

let server;
beforeAll(async () => {
  server = await startPostgres({ fsync: "off", timezone: "America/New_York", datestyle: "German" });
});
afterAll(() => server?.stop());

const space = (url = server.url) =>
  sqlWorkspace(["--connect", url, "--username", server.user, "--password", server.password]);
const table = (name, ...flags) => ["--table", name, "--target-dir", "out", ...flags];
const idsOf = (parts) =>
  parts
    .flat()
    .map((line) => parseInt(line))
    .sort((a, b) => a - b);
const upTo = (last) => Array.from({ length: last }, (_, at) => at + 1);

/** Runs a statement in a transaction that stays open until it is committed. */
async function leftOpen(statement) {
  const connection = await plugin.components[0].create().connect(server);
  onTestFinished(() => connection.close());
  await connection.begin();
  await execute(connection, rawSql(statement));
  return connection;
}

/** Passes connections on to the server. `onBulk` hears once of the first that carries many rows. */
async function relay(onBulk) {
  let isFirst = true;
  const proxy = createServer((client) => {
    const upstream = createConnection(server.port, "127.0.0.1");
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ])
      from
        .on("error", () => {})
        .on("close", () => to.destroy())
        .pipe(to);
    upstream.on("data", () => {
      if (!isFirst || upstream.bytesRead < 500_000) return;
      isFirst = false;
      onBulk(client, upstream);
    });
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void proxy.close());
  await once(proxy, "listening");
  return `jdbc:postgresql://127.0.0.1:${proxy.address().port}/postgres`;
}

test("the postgres connector keeps a connector's contract", async () => {
  const rules = await checkConnector({ plugin, type: "postgres", database: () => server });
  expect(rules).toContain("leaves no handle open");
});

test("rows whose split key is NULL get a part of their own", async () => {
  server.psql(
    `CREATE SCHEMA "Odd"; CREATE TABLE "Odd"."Some Null" AS SELECT n, nullif(n % 10, 0) * n AS k FROM generate_series(1, 1000) n`,
  );
  const { sqoop, lines } = space();
  await sqoop("import", table("some null", "--split-by", "k", "--", "--schema", "odd"));
  expect(idsOf(lines())).toEqual(upTo(1000));
  expect(lines()[4]).toEqual(upTo(100).map((n) => `${10 * n},null`));
});

test.each([
  [
    "text that ignores case",
    "(CASE n % 2 WHEN 0 THEN upper(md5(n::text)) ELSE md5(n::text) END) COLLATE blind",
  ],
  ["a float", "CASE n WHEN 1 THEN 'NaN' ELSE sin(n)::real END"],
  ["ids with one far out", "CASE n WHEN 1 THEN 9223372036854775806 ELSE n END"],
  ["a UUID", "md5(n::text)::uuid"],
])("a split on %s gives even parts with each row once", async (_, key) => {
  server.psql(`
    CREATE COLLATION IF NOT EXISTS blind (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
    DROP TABLE IF EXISTS keyed; CREATE TABLE keyed AS SELECT n, ${key} AS k FROM generate_series(1, 1000) n;
    ALTER TABLE keyed ADD PRIMARY KEY (k)`);
  const { sqoop, lines } = space();
  await sqoop("import", table("keyed"));
  expect(idsOf(lines())).toEqual(upTo(1000));
  expect(lines().map((part) => part.length)).toEqual([250, 250, 250, 250]);
});

test("rows beyond a boundary query's values arrive too", async () => {
  server.psql("CREATE TABLE bounded AS SELECT n FROM generate_series(1, 100) n");
  const { sqoop, lines } = space();
  await sqoop("import", table("bounded", "--split-by", "n", "--boundary-query", "SELECT 10, 30", "-m", "2"));
  expect(lines().map((part) => part.length)).toEqual([19, 81]);
});

test("values are exact, and the same in any time zone", async () => {
  server.psql(`CREATE TABLE exact AS SELECT 1234567890123456789012345678.0123456789::numeric(38, 10), 9007199254740993,
    '\\x00ff0a'::bytea, date '2024-03-10', timestamp '2024-03-10 02:30:00.000001',
    timestamptz '2024-03-31 02:30:00.123456+01' AS zoned, '{1,2}'::int[] AS list`);
  for (const TZ of ["America/New_York", "Asia/Kathmandu"]) {
    const { sqoop, lines } = space();
    await sqoop("import", table("exact", "-m", "1"), { env: { TZ } });
    expect(lines()).toEqual([
      [
        "1234567890123456789012345678.0123456789,9007199254740993,00 ff 0a,2024-03-10," +
          '2024-03-10 02:30:00.000001,2024-03-31 01:30:00.123456,"{1,2}"',
      ],
    ]);
  }
});

test.each([
  ["append", "id"],
  ["lastmodified", "changed"],
  ["append", "changed"],
])("a row that commits late arrives once, with %s on %s", async (mode, column) => {
  server.psql(`DROP TABLE IF EXISTS late; CREATE TABLE late (id serial PRIMARY KEY, changed timestamp DEFAULT now());
    INSERT INTO late SELECT FROM generate_series(1, 99)`);
  const slow = await leftOpen("INSERT INTO late DEFAULT VALUES");
  server.psql("INSERT INTO late DEFAULT VALUES");
  const { sqoop, lines } = space();
  const flags = table("late", "-m", "1", "--append", "--incremental", mode, "--check-column", column);
  const [, lastValue] = /--last-value (.*)/.exec((await sqoop("import", flags)).stderr);
  expect(idsOf(lines())).toEqual(upTo(99));
  await slow.commit();
  await sqoop("import", [...flags, "--last-value", lastValue]);
  expect(idsOf(lines())).toEqual(upTo(101));
});

test("an id that is drawn well before its row is inserted arrives too", async () => {
  server.psql(`CREATE TABLE drawn (id serial PRIMARY KEY); INSERT INTO drawn DEFAULT VALUES;
    CREATE TABLE unrelated (id serial)`);
  const slow = await leftOpen("SELECT nextval('drawn_id_seq')");
  await leftOpen("INSERT INTO unrelated DEFAULT VALUES");
  server.psql("INSERT INTO drawn DEFAULT VALUES");
  const { sqoop, lines } = space();
  const flags = table("drawn", "-m", "1", "--incremental", "append", "--check-column", "id");
  expect((await sqoop("import", flags)).stderr).toContain("--last-value 1\n");
  await execute(slow, rawSql("INSERT INTO drawn VALUES (currval('drawn_id_seq'))"));
  await slow.commit();
  expect((await sqoop("import", [...flags, "--last-value", "1"])).stderr).not.toContain("WARN");
  expect(idsOf(lines())).toEqual(upTo(3));
});

test("a last value with no zone is in the database's, and the next one names its own", async () => {
  server.psql(`CREATE TABLE zoned (id int, changed timestamptz);
    INSERT INTO zoned VALUES (0, '2024-01-01 09:00'), (1, '2024-01-01 11:00')`);
  const { sqoop, lines } = space();
  const flags = table(
    "zoned",
    "-m",
    "1",
    "--incremental",
    "append",
    "--check-column",
    "changed",
    "--last-value",
  );
  const [, next] = /--last-value (.*)/.exec(
    (await sqoop("import", [...flags, "2024-01-01 10:00:00"])).stderr,
  );
  expect(next).toBe("2024-01-01 16:00:00+00:00");
  server.psql("INSERT INTO zoned VALUES (2, '2024-01-01 11:01')");
  await sqoop("import", [...flags, next]);
  expect(idsOf(lines())).toEqual(upTo(2));
});

test("a standby does not claim that no transaction is open", async () => {
  const standby = await startPostgres({ fsync: "off" }, { "standby.signal": "" });
  onTestFinished(() => standby.stop());
  const connection = await plugin.components[0].create().connect(standby);
  onTestFinished(() => connection.close());
  expect((await connection.activity()).transactions).toBeUndefined();
});

test("sslmode decides whether a connection is encrypted and its server checked", async () => {
  const fixtures = join(import.meta.dirname, "../../packages/tls/fixtures");
  const [key, cert] = [join(fixtures, "key.pem"), join(fixtures, "certificate.pem")];
  const secure = await startPostgres(
    { ssl: "on", fsync: "off" },
    { "server.key": readFileSync(key), "server.crt": readFileSync(cert) },
  );
  onTestFinished(() => secure.stop());
  const isEncrypted = async (target, query) => {
    const connection = await plugin.components[0]
      .create()
      .connect({ ...target, url: `${target.url}?${query}` });
    onTestFinished(() => connection.close());
    const own = rawSql("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()");
    return (await selectNames(connection, own))[0] === "t";
  };
  for (const query of [
    "",
    "sslmode=require",
    `sslmode=verify-ca&sslrootcert=${cert}`,
    `ssl=true&sslrootcert=${cert}`,
  ])
    expect(await isEncrypted(secure, query)).toBe(true);
  expect(await isEncrypted(secure, "sslmode=disable")).toBe(false);
  for (const [target, query, code] of [
    [secure, "ssl=true", /self-signed/],
    [secure, "sslmode=verify-ca", /self-signed/],
    [server, "sslmode=require", /does not support SSL/],
  ])
    expect(await isEncrypted(target, query).catch(({ cause }) => cause.message)).toMatch(code);

  secure.psql("CREATE TABLE secret AS SELECT n, md5(n::text) FROM generate_series(1, 20000) n");
  const { sqoop, lines } = space(`${secure.url}?sslmode=require`);
  await sqoop("import", table("secret", "--split-by", "n"));
  expect(idsOf(lines())).toEqual(upTo(20_000));
});

const MOVING = `DROP TABLE IF EXISTS moving;
  CREATE TABLE moving AS SELECT n, n AS k, repeat('x', 200) FROM generate_series(1, 80000) n`;

test("a part whose connection drops is read again from the snapshot, though its keys have moved", async () => {
  server.psql(MOVING);
  const url = await relay((client) => {
    client.destroy();
    server.psql("UPDATE moving SET k = 80001 - k");
  });
  const { sqoop, lines } = space(url);
  expect((await sqoop("import", table("moving", "--split-by", "k", "-m", "8"))).stderr).toMatch(
    /part \d was read again/,
  );
  expect(idsOf(lines())).toEqual(upTo(80_000));
  expect(
    lines()
      .flat()
      .every((line) => /^(\d+),\1,/.test(line)),
  ).toBe(true);
});

test("an interrupted import leaves nothing", async () => {
  server.psql(MOVING);
  let run;
  const url = await relay((client, upstream) => {
    upstream.unpipe(client);
    run.child.kill("SIGINT");
  });
  const { start, at } = space();
  run = start(
    ["import", "--connect", url, "--username", server.user, "-P", ...table("moving", "--split-by", "k")],
    {
      input: server.password,
    },
  );
  expect(await run.result).toMatchObject({ code: 1, stderr: "ERROR interrupted\n" });
  expect(readdirSync(at())).toEqual([]);
});

test("a password comes from a file, a terminal shows progress, and a wrong password is not logged", async () => {
  server.psql("CREATE TABLE shown AS SELECT 1");
  const { run, write, at } = space();
  const login = ["--connect", server.url, "--username", server.user];
  const onTerminal = ["sh", "-c", 'script -qec "$*" /dev/null', "sh"];
  const file = write("password", `${server.password}\r\n  \r\n`);
  const shown = await run(["import", ...login, "--password-file", file, ...table("shown", "-m1")], {
    launcher: onTerminal,
  });
  expect(shown.stdout).toMatch(/\[-+\] 0% 0 rows/);
  expect(existsSync(at("out/_SUCCESS"))).toBe(true);
  const { stderr } = await run([
    "list-databases",
    "--connect",
    `${server.url}?user=${server.user}&password=wr0ng`,
  ]);
  expect(stderr).toMatch(/^(?!.*wr0ng).*authentication failed/s);
});
