import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { JavaDateFormat, JavaZone } from "./index.ts";

// What Joda-Time 2.9.9 and Java 17 answered: dialect, zone, pattern, text, instant.
const recorded = readFileSync(new URL("fixtures/parsed.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

test.each(recorded.filter((row) => row[4] !== "refused"))(
  "%s in %s reads by %s the text %s",
  (dialect, id, pattern, text, instant) => {
    expect(new JavaDateFormat(pattern, { dialect, zone: new JavaZone(id) }).parse(text)).toBe(
      instant ?? undefined,
    );
  },
);

test.each(recorded.filter((row) => row[4] === "refused"))("%s in %s refuses %s", (dialect, _, pattern) => {
  expect(() => new JavaDateFormat(pattern, { dialect })).toThrow(/in the date pattern/);
});

test.each([
  ["CTT", 8],
  ["PST", -8],
  ["IST", 5.5],
  ["GMT+8", 8],
  ["GMT-0330", -3.5],
  ["Etc/GMT+8", -8],
])("the zone %s is %d hours from UTC in January", (id, hours) => {
  expect(new JavaZone(id).offsetAt(Date.UTC(2024, 0, 15))).toBe(hours * 3_600_000);
});

test("an unknown zone and a week-based pattern are refused by name", () => {
  expect(() => new JavaZone("Europe/Pariss")).toThrow("Europe/Pariss is not a time zone");
  expect(() => new JavaDateFormat("YYYY-MM", { dialect: "simple" })).toThrow(/^YYYY .* write y/);
  expect(() => new JavaDateFormat("yyyy 'at", { dialect: "joda" })).toThrow("not closed");
});

test.each(["joda", "simple"] as const)("%s reads back any instant, and never throws", (dialect) => {
  const zone = new JavaZone("Australia/Lord_Howe");
  const format = new JavaDateFormat("yyyy-MM-dd'T'HH:mm:ss.SSS", { dialect, zone });
  const clockAt = (instant: number) => new Date(instant + zone.offsetAt(instant)).toISOString().slice(0, -1);
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 4e12 }), fc.stringMatching(/^\d{1,20}$/), (instant, digits) => {
      expect(clockAt(format.parse(clockAt(instant))!)).toBe(clockAt(instant));
      expect(format.parse(digits + clockAt(instant))).not.toBeNaN();
    }),
    { seed: 1 },
  );
});

test("a time that the clocks skipped is read as if they had not changed", () => {
  const format = new JavaDateFormat("MMM d HH:mm", {
    dialect: "joda",
    zone: new JavaZone("America/New_York"),
  });
  expect(format.parse("Mar 10 02:30", 2024)).toBe(Date.UTC(2024, 2, 10, 7, 30));
});
