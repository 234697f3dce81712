import oracledb from "oracledb";
import { expect, test } from "vitest";
import { settingsOf } from "./settings.ts";
import { withTimesAsText } from "./values.ts";

test.each([
  ["jdbc:oracle:thin:@//db:1521/shop", { connectString: "db:1521/shop" }],
  [
    "jdbc:oracle:thin:me/p@ss@db:1521:ORCL",
    { user: "me", password: "p@ss", connectString: expect.stringContaining("(SID=ORCL)") },
  ],
])("reads %s", (url, expected) => {
  expect(settingsOf({ url })).toMatchObject(expected);
});

test("only a query that has times is wrapped", () => {
  const [id, at] = [
    { name: "ID", dbType: oracledb.DB_TYPE_NUMBER },
    { name: "MAX(AT)", dbType: oracledb.DB_TYPE_TIMESTAMP_TZ },
  ];
  expect(withTimesAsText("SELECT 1", [id])).toBe("SELECT 1");
  expect(withTimesAsText("SELECT 1", [id, at])).toBe(
    `SELECT q."ID", TO_CHAR(SYS_EXTRACT_UTC(q."MAX(AT)"), 'YYYY-MM-DD HH24:MI:SS.FF') FROM (SELECT 1\n) q`,
  );
});
