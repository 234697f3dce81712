import { expect, test } from "vitest";
import { connectionStringOf } from "./connection-string.ts";

test.each([
  ["jdbc:odbc:warehouse", "DSN=warehouse;UID=me;PWD={a;b}}c}"],
  ["jdbc:odbc:Driver={A;B};uid=other;Port=1;", "Driver={A;B};Port=1;UID=me;PWD={a;b}}c}"],
  [
    "jdbc:db2://db:50001/SHOP:sslConnection=true;",
    "DRIVER={IBM DB2 ODBC DRIVER};HOSTNAME=db;PORT=50001;DATABASE=SHOP;PROTOCOL=TCPIP;SECURITY=SSL;UID=me;PWD={a;b}}c}",
  ],
  ["jdbc:netezza://db/shop;Driver=NZ", "SERVERNAME=db;PORT=5480;DATABASE=shop;Driver=NZ;UID=me;PWD={a;b}}c}"],
])("%s becomes a connection string in which the password stays one value", (url, expected) => {
  expect(connectionStringOf({ url, user: "me", password: "a;b}c" })).toBe(expected);
});
