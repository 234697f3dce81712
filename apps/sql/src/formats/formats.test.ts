import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { LocalFileSystem } from "@millrace/files";
import { blockOf, rowsOf } from "@millrace/sql-connector";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { Arguments } from "../cli/arguments.ts";
import { timeText } from "./cell-text.ts";
import { layoutOf } from "./layout.ts";
import { readDouble, readLong } from "./numbers.ts";
import { readFile } from "./read-file.ts";
import { decodeDelimited } from "./text-decoder.ts";
import { TextEncoder } from "./text-encoder.ts";
import { readTicks } from "./times.ts";
import { writeFile } from "./write-file.ts";

const SEEDED = { seed: 9, numRuns: 150 };
const folder = mkdtempSync(join(tmpdir(), "millrace-formats-"));
afterAll(() => rmSync(folder, { recursive: true }));

const layoutFor = (types, flags = {}) =>
  layoutOf(
    new Arguments({ flags, properties: {} }),
    types.map((type, at) => ({
      name: `c${at}`,
      type,
      ...(type === "decimal" && { precision: 38, scale: 10 }),
    })),
  );
const reading = (read, type) => {
  const [field] = layoutFor([type]).fields;
  return (text) => read(field, Buffer.from(`9${text}9`), 1, 1 + text.length);
};
const encoded = ({ fields, delimiters, hiveReplacement }, cells) =>
  new TextEncoder(fields, delimiters, { hiveReplacement }).encode(blockOf(fields, cells));

async function cellsOf(blocks) {
  const cells = [];
  for await (const block of blocks) cells.push(...rowsOf(block).flat());
  return cells;
}

async function throughFile(layout, cells) {
  const place = { files: new LocalFileSystem(), path: join(folder, "part") };
  await writeFile(place, layout, undefined, [blockOf(layout.fields, cells)]);
  return cellsOf(readFile(place, layout, {}));
}

test("numbers are read exactly", () => {
  const [long, double] = [reading(readLong, "long"), reading(readDouble, "double")];
  const longs = fc.oneof(
    fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n),
    fc.maxSafeInteger().map(BigInt),
    fc.integer().map(BigInt),
  );
  fc.assert(
    fc.property(longs, (value) => BigInt(long(String(value))) === value),
    SEEDED,
  );
  const texts = fc.oneof(fc.double().map(String), fc.stringMatching(/^-?\d{1,9}\.\d{1,9}$/));
  fc.assert(
    fc.property(texts, (text) => Object.is(double(text), Number(text))),
    SEEDED,
  );
  for (const text of ["", "-", "1.5", "1x", "9223372036854775808"])
    expect(() => long(text)).toThrow("c0=String");
  for (const text of ["", "-", ".", "1x"]) expect(() => double(text)).toThrow("c0=String");
});

test("times are read as JavaScript's calendar writes them, and impossible ones are refused", () => {
  const ticks = reading(readTicks, "timestamp");
  const micros = fc.bigInt(-62_135_596_800_000_000n, 253_402_300_799_999_999n);
  fc.assert(
    fc.property(micros, (value) => BigInt(ticks(timeText(value, "micros", "timestamp"))) === value),
    SEEDED,
  );
  for (const text of [
    "0000-00-00 00:00:00",
    "2023-02-29 00:00:00",
    "infinity",
    "0044-03-15 00:00:00 BC",
    "2024-01-01 00:00:00.0000001",
  ])
    expect(() => ticks(text)).toThrow("--map-column-java c0=String");
});

test.each([
  [
    "double",
    "1 -0 0.001 0.0001 9999999.5 10000000 1e+21 1.50 NaN",
    "1.0 -0.0 0.001 1.0E-4 9999999.5 1.0E7 1.0E21 1.5 NaN",
  ],
  ["boolean", "t f 1 0 7", "true false true false 7"],
  [
    "timestamp",
    "2024-01-01T00:00:00 2024-01-01T00:00:00.120 infinity",
    "2024-01-01T00:00:00.0 2024-01-01T00:00:00.12 infinity",
  ],
])("a %s is spelt as Java spells it", (type, cells, lines) => {
  expect(String(encoded(layoutFor([type]), cells.split(" ")))).toBe(`${lines.replaceAll(" ", "\n")}\n`);
});

test.each([
  {},
  { "null-string": "" },
  { "mysql-delimiters": true },
  { "fields-terminated-by": "\\t", "escaped-by": "\\\\" },
  { "enclosed-by": '"', "escaped-by": "\\\\" },
  { "optionally-enclosed-by": '"', "escaped-by": '"' },
  { "fields-terminated-by": "þ", "lines-terminated-by": "é", "escaped-by": "¬" },
])("any text comes back, however the file is divided, with %j", async (flags) => {
  const layout = layoutFor(["text", "text"], flags);
  const value = fc.option(
    fc.string({ unit: fc.constantFrom(..."a,\"'\\\n\r\t\u0001þé¬ü ".split("")), maxLength: 5 }),
  );
  const property = fc.asyncProperty(
    fc.array(fc.tuple(value, value)),
    fc.integer({ min: 1, max: 9 }),
    async (rows, size) => {
      const bytes = encoded(layout, rows.flat());
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
        bytes.subarray(at * size, (at + 1) * size),
      );
      expect(await cellsOf(decodeDelimited(chunks, layout.fields, layout.delimiters))).toEqual(rows.flat());
    },
  );
  await fc.assert(property, SEEDED);
});

test("text from Windows is read, and a row of another width is named", async () => {
  const { fields, delimiters } = layoutFor(["int", "text"]);
  const read = (text) => cellsOf(decodeDelimited([Buffer.from(text)], fields, delimiters));
  expect(await read('\ufeff1,a\r\n\r\n,"b"\r\n3,')).toEqual(["1", "a", null, "b", "3", ""]);
  await expect(read("1,a\n2,b,c\n")).rejects.toThrow("line 2 has 3 fields");
  await expect(read('1,"a\n')).rejects.toThrow("line 1 has a quote that is not closed");
  await expect(read('1,"Hi" she said\n')).rejects.toThrow(
    /line 1 has text after a closing quote.*terminated-by/,
  );
});

test.each([
  [{ "fields-terminated-by": "|" }, "a|b", /field separator.*--escaped-by/],
  [{ "fields-terminated-by": "|" }, "a\rb", /line end.*--hive-drop-import-delims/],
  [{ "enclosed-by": '"' }, 'a"b', /enclosing character.*--escaped-by/],
])("%j cannot carry %j", (flags, value, message) => {
  expect(() => encoded(layoutFor(["text"], flags), [value])).toThrow(message);
});

const EXTREMES = {
  int: ["-2147483648", "2147483647"],
  long: ["-9223372036854775808", "9007199254740993"],
  decimal: ["-1234567890123456789012345678.0123456789", "0.0000000128"],
  float: ["0.1", "-3.5"],
  double: ["0.30000000000000004", "-2.5"],
  date: ["0001-01-01", "9999-12-31"],
  time: ["00:00:00", "23:59:59.999"],
  timestamp: ["1969-12-31 23:59:59.999999", "9999-12-31 23:59:59.000001"],
  text: ["", `${"long ".repeat(100)}😀`],
  binary: [Buffer.alloc(0), Buffer.of(0, 10, 255)],
};

test.each([
  { "as-textfile": true },
  { "as-sequencefile": true },
  { "as-avrodatafile": true },
  { "as-avrodatafile": true, "logical-types": true },
  { "as-parquetfile": true },
  { "as-parquetfile": true, "logical-types": true },
])("every type comes back exactly from %j", async (flags) => {
  const cells = [0, 1, 2].flatMap((row) => Object.values(EXTREMES).map((values) => values[row] ?? null));
  expect(await throughFile(layoutFor(Object.keys(EXTREMES), flags), cells)).toEqual(cells);
});

test("digits are dropped only when that is asked for", async () => {
  const avro = { "as-avrodatafile": true };
  await expect(throughFile(layoutFor(["boolean"], avro), ["7"])).rejects.toThrow("c0=String");
  const lossy = layoutFor(["decimal", "timestamp"], { ...avro, "map-column-java": "c0=Integer,c1=Long" });
  expect(await throughFile(lossy, ["12.9", "2024-01-01 00:00:00.123456"])).toEqual([
    "12",
    "2024-01-01 00:00:00.123",
  ]);
  expect(readFileSync(join(folder, "part"), "latin1")).toContain("local-timestamp-millis");
});

test("a date that Sqoop counted from midnight in another zone is not taken for the day before", () => {
  const millis = (time) => BigInt(Date.parse(time));
  expect(timeText(millis("1964-03-05T00:00Z"), "millis", "date")).toBe("1964-03-05");
  expect(() => timeText(millis("2024-03-05T00:00+08:00"), "millis", "date")).toThrow("another zone");
});
