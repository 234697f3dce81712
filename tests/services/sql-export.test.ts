import { mkdirSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { sqlWorkspace } from "../sql-binary.ts";
import { startPostgres } from "./postgres/service.js";

let server;
beforeAll(async () => void (server = await startPostgres({ fsync: "off", timezone: "Asia/Tokyo" })));
afterAll(() => server?.stop());

test("upserts into another schema on two keys, and names a line that breaks a constraint", async () => {
  const { at, write, sqoop, failure } = sqlWorkspace(["--connect", server.url, "--username", server.user]);
  server.psql(`CREATE SCHEMA reporting;
    CREATE TABLE reporting.totals (day date, region text, n int CHECK (n >= 0), at timestamptz);
    INSERT INTO reporting.totals VALUES ('2024-01-01', 'north', 0), ('2024-01-01', 'south', 0)`);
  mkdirSync(at("dt=1"));
  const flags = [
    [
      "--password-file",
      `file://${write("password", server.password)}`,
      "--table",
      "totals",
      "--export-dir",
      "dt=1",
    ],
    String.raw`--input-fields-terminated-by \t --num-mappers 4 --update-key day,region --update-mode allowinsert`.split(
      " ",
    ),
    ["--", "--schema", "reporting"],
  ].flat();
  const totals = () =>
    server.psql("SELECT day, region, n, at AT TIME ZONE 'UTC' FROM reporting.totals ORDER BY 1, 2");
  const good = "2024-01-01\tnorth\t5\t2024-01-01 10:00:00.0\n2024-01-02\tnorth\t6\tnull\n";
  const before = totals();

  write("dt=1/part-0", `${good}2024-01-03\tnorth\t-1\tnull\n`);
  expect(await failure("export", flags)).toMatch(/part-0: line 3: .*check constraint/);
  expect(totals()).toBe(before);

  write("dt=1/part-0", good);
  await sqoop("export", flags);
  expect(totals()).toBe("2024-01-01|north|5|2024-01-01 10:00:00\n2024-01-01|south|0|\n2024-01-02|north|6|");
});
