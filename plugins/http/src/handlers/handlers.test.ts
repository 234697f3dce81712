import { refusalStatusOf } from "@millrace/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readEvents } from "./json.ts";
import { lines, ndjson } from "./lines.ts";

const RUNS = { seed: 5, numRuns: 400 };
const plain = (batches) =>
  batches.flatMap((batch) =>
    Array.from(batch, ({ headers, body }) => ({ headers: { ...headers }, body: String(body) })),
  );
const read = (text) => plain(readEvents(Buffer.from(text)));
const bodiesBy = (handler, body) =>
  plain(handler.create().events({ body: Buffer.from(body) })).map((event) => event.body);

const text = fc.oneof(
  fc.string({ unit: "binary" }),
  fc.string(),
  fc.constantFrom("__proto__", "body", "null", '\\"\n'),
);
const headers = fc.array(fc.tuple(text, text), { maxLength: 4 }).map(Object.fromEntries);
const events = fc.array(fc.record({ headers, body: text }, { noNullPrototype: true }));
const inAscii = (json) =>
  json.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

test("any events come out as they went in, however they are spelled", () => {
  fc.assert(
    fc.property(events, (given) => {
      expect(read(JSON.stringify(given))).toEqual(given);
      expect(read(inAscii(JSON.stringify(given, null, 2)))).toEqual(given);
    }),
    RUNS,
  );
});

test("JSON that is cut short is always refused", () => {
  fc.assert(
    fc.property(events, fc.nat(), (given, cut) => {
      const data = Buffer.from(JSON.stringify(given));
      expect(() => readEvents(data.subarray(0, cut % data.length))).toThrow("not Flume's JSON");
    }),
    RUNS,
  );
});

test("corrupted input is read or refused, and never fails otherwise", () => {
  const statuses = new Set();
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from("\"'\\u{}[],:/*#\n")));
  fc.assert(
    fc.property(
      events,
      fc.array(fc.tuple(fc.nat(), byte), { minLength: 1, maxLength: 4 }),
      (given, changes) => {
        const data = Buffer.from(inAscii(JSON.stringify(given)));
        for (const [at, value] of changes) data[at % data.length] = value;
        for (const attempt of [() => read(data), () => bodiesBy(ndjson, data), () => bodiesBy(lines, data)]) {
          try {
            attempt();
          } catch (error) {
            statuses.add(refusalStatusOf(error));
          }
        }
      },
    ),
    RUNS,
  );
  expect([...statuses]).toEqual([400]);
});

test.each([
  ["[{'headers':{'a':'b'},'body':'it\\'s'}]", { a: "b" }, "it's"],
  ["/* c */ [{headers={a=>b};body:x} # d\n]", { a: "b" }, "x"],
  [
    '[{"headers":{"n":12345678901234567890,"f":1.50,"t":true,"no":null},"body":1e3}]',
    { n: "12345678901234567890", f: "1.50", t: "true" },
    "1e3",
  ],
  ['[{"headers":[],"body":null,"other":[{"a":[]}]}]', {}, ""],
  ['[{"headers":[["a","b"]]}]', { a: "b" }, ""],
  ['\n[{"headers":null}]', {}, ""],
])("%s is read as Flume reads it", (json, expected, body) => {
  expect(read(json)).toEqual([{ headers: expected, body }]);
});

test.each([
  ['{"body":"x"}', "an array of events"],
  ['[{"body":{"a":1}}]', "text as the body"],
  ['[{"message":"x"}]', "the ndjson handler"],
  [`[{"body":"x","deep":${"[".repeat(100_000)}`, "levels of nesting"],
])("a request of the wrong shape is told why (%#)", (json, message) => {
  expect(() => read(json)).toThrow(message);
});

test("events with ever new header names take linear memory, up to a limit", () => {
  const named = (length) => Array.from({ length }, (_, row) => ({ headers: { [`h${row}`]: "v" }, body: "" }));
  const batches = readEvents(Buffer.from(JSON.stringify(named(5000))));
  expect(plain(batches)).toEqual(named(5000));
  expect(batches.reduce((cells, batch) => cells + batch.length * batch.headers.size, 0)).toBeLessThan(
    500_000,
  );
  expect(() => read(JSON.stringify(named(10_001)))).toThrow("10000 distinct header names");
});

test("too many tiny events are refused", () => {
  expect(() => read(`[${"{},".repeat(1_000_000)}{}]`)).toThrow("1000000 events");
  expect(() => bodiesBy(lines, "\n".repeat(1_000_001))).toThrow("1000000 events");
});

test("lines may have a byte order mark, CRLF and no last line feed", () => {
  expect(bodiesBy(lines, "\ufeffa\r\n\r\nb")).toEqual(["a", "", "b"]);
  expect(bodiesBy(ndjson, '\ufeff{"n": 1.0}\r\n \r\n[2]')).toEqual(['{"n": 1.0}', "[2]"]);
  expect(() => bodiesBy(ndjson, "1\n{\n")).toThrow("line 2 is not");
  expect(() => bodiesBy(lines, Buffer.from("\ufeffa", "utf16le"))).toThrow("charset=UTF-16");
});
