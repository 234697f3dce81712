import { afterAll, beforeAll, expect, test } from "vitest";
import { checkConnector } from "../../packages/sql/dist/check.js";
import plugin from "../../plugins/odbc/dist/index.js";
import { sqlWorkspace } from "../sql-binary.ts";
import { startOdbc } from "./odbc/service.js";

let server;
beforeAll(async () => void (server = await startOdbc()));
afterAll(() => server?.stop());

test("the odbc connector keeps a connector's contract", async () => {
  const rules = await checkConnector({ plugin, type: "odbc", database: () => server });
  expect(rules).toContain("leaves no handle open");
});

test("a table with long values goes out in parts and comes back whole", async () => {
  const { sqoop, failure } = sqlWorkspace([
    "--connect",
    server.url,
    "--username",
    server.user,
    "--password",
    server.password,
  ]);
  server.psql(`CREATE TABLE a (id bigint PRIMARY KEY, note text, raw bytea, at timestamp); CREATE TABLE b (LIKE a INCLUDING ALL);
    INSERT INTO a SELECT n, repeat('é😀,', n * 5000), decode(repeat('00ff', n * 9000), 'hex'), now() FROM generate_series(1, 8) n;
    INSERT INTO a VALUES (9)`);
  await sqoop("import", ["--table", "A", "--target-dir", "out", "-m", "2"]);
  await sqoop("export", ["--table", "b", "--export-dir", "out"]);
  expect(server.psql("SELECT count(*) FROM (TABLE a INTERSECT TABLE b) same")).toBe("9");
  expect(await failure("export", ["--table", "b", "--export-dir", "out"])).toMatch(
    /part-m-00000: line 1: .*duplicate key/,
  );
});
