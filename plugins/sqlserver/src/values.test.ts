import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { readNumbersExactly } from "./exact-numbers.ts";
import { settingsOf } from "./settings.ts";
import { cellOf, columnOf } from "./values.ts";

const littleEndian = (value, bytes) =>
  Buffer.from(value.toString(16).padStart(2 * bytes, "0"), "hex").reverse();

test.each([
  [
    "DecimalN",
    10,
    [17, 0, ...littleEndian(12345678901234567890123456780123456789n, 16)],
    "-1234567890123456789012345678.0123456789",
  ],
  ["MoneyN", undefined, [8, 255, 255, 255, 127, 255, 255, 255, 255], "922337203685477.5807"],
  ["MoneyN", undefined, [4, 255, 255, 255, 255], "-0.0001"],
  ["DecimalN", 2, [0], null],
  [
    "DateTime2",
    7,
    [8, ...littleEndian(90_001_234_567n, 5), ...littleEndian(738_954n, 3)],
    "2024-03-10 02:30:00.1234567",
  ],
])("the bytes of a %s come through the driver's parser exactly", (name, scale, bytes, expected) => {
  readNumbersExactly();
  const parser = createRequire(import.meta.url)("tedious/lib/value-parser.js");
  const metadata = { colName: "a", type: { name }, scale };
  const { value } = parser.readValue(Buffer.from(bytes), 0, metadata, { useUTC: true });
  expect(cellOf(value, columnOf(metadata))).toBe(expected);
});

test("reads the URLs of both JDBC drivers", () => {
  expect(
    settingsOf({
      url: String.raw`jdbc:sqlserver://db\one;databaseName=shop;user=me;password={a;}}b};encrypt=true`,
    }),
  ).toMatchObject({
    server: "db",
    authentication: { options: { userName: "me", password: "a;}b" } },
    options: { instanceName: "one", database: "shop", encrypt: true, trustServerCertificate: false },
  });
  expect(settingsOf({ url: "jdbc:jtds:sqlserver://db:1444/shop;domain=CORP" })).toMatchObject({
    authentication: { type: "ntlm" },
    options: { port: 1444, database: "shop" },
  });
});
