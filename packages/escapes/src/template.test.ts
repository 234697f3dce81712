import { readFileSync } from "node:fs";
import { isIP } from "node:net";
import { hostname } from "node:os";
import { Batch, createLogger, JavaZone } from "@millrace/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { rowsOf, Template, timeZoneField } from "./index.ts";

const recorded = readFileSync(new URL("../fixtures/flume-1.11.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const TAKEN_FOR_GMT = ["UTC+8", "+08:00", "Not/AZone", "asia/tokyo"];
const zone = new JavaZone("UTC");

test("gives what Flume gave", () => {
  const cases = recorded.filter(({ error, timeZone }) => !error && !TAKEN_FOR_GMT.includes(timeZone));
  const results = cases.map(({ template, headers, timeZone, round }) =>
    new Template(template, { zone: timeZoneField().parse(timeZone), rounding: round }).expand(headers),
  );
  expect(results).toEqual(cases.map(({ result }) => result));
  expect(results.length).toBeGreaterThan(80);
});

test.each([...TAKEN_FOR_GMT, "ASIA/TOKYO"])("refuses the zone %s, which Flume takes for GMT", (id) => {
  expect(timeZoneField().safeParse(id).success).toBe(false);
});

test.each([undefined, "", "abc", " 17", "17.0", "-", "9".repeat(19)])(
  "takes the present time, and says so, for the timestamp %j",
  (timestamp) => {
    const odd = { headers: timestamp === undefined ? {} : { timestamp }, body: "" };
    const split = (events) => new Template("%Y %t", { zone }).split(Batch.from(events), 1709622489045);
    expect(split([odd, odd])).toMatchObject({ untimed: 2, buckets: [{ text: "2024 1709622489045" }] });
    expect(split([odd, { headers: { timestamp: "5" }, body: "" }, odd])).toMatchObject({
      untimed: 2,
      buckets: [{ text: "2024 1709622489045" }, { text: "1970 5" }],
    });
  },
);

test("local time passes over the header", () => {
  expect(new Template("%Y %t", { zone, useLocalTime: true }).expand({ timestamp: "5" }, 1e12)).toBe(
    `2001 ${1e12}`,
  );
});

test("names this machine, and nothing else in brackets", async () => {
  const template = new Template("%[LOCALHOST] %[ip]");
  await template.start(createLogger(() => {}, "test"));
  const [name, address] = template.expand({}).split(" ");
  expect([name, isIP(address) > 0]).toEqual([hostname(), true]);
  expect(() => new Template("%[nope]")).toThrow("%[nope] is not known");
});

test("a split batch gives each event the text that it gets alone", () => {
  const escapes = fc.constantFrom("%Y", "%H", "%M", "%S", "%s", "%t", "%z", "%{a}", "%{b}", "/", "%", "%%");
  const timestamp = fc.oneof(
    fc.integer({ min: -70_000, max: 70_000 }).map((offset) => String(1730624400000 + offset)),
    fc.constantFrom("x", "+7", "7"),
  );
  const value = fc.constantFrom("", "x", "y", "é", "1:x");
  const headers = fc.record({ timestamp, a: value, b: value }, { requiredKeys: [] });
  const options = { zone: new JavaZone("PST") };
  fc.assert(
    fc.property(fc.array(escapes), fc.array(headers, { maxLength: 20 }), (parts, all) => {
      const text = parts.join("");
      const batch = Batch.from(all.map((each, row) => ({ headers: each, body: String(row) })));
      const texts = [];
      for (const bucket of new Template(text, options).split(batch, 0).buckets) {
        const rows = Array.from(bucket.batch, ({ body }) => Number(body));
        expect(rows).toEqual(rowsOf(bucket.runs));
        for (const row of rows) texts[row] = bucket.text;
      }
      expect(texts).toEqual(all.map((each) => new Template(text, options).expand(each, 0)));
    }),
    { seed: 7, numRuns: 100 },
  );
});
