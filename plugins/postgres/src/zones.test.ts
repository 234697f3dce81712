import { expect, test } from "vitest";
import { toUtc } from "./zones.ts";

test.each([
  ["2024-03-10 02:30:00.123456+00", "2024-03-10 02:30:00.123456"],
  ["2024-03-01 05:44:59+05:45", "2024-02-29 23:59:59"],
  ["2023-12-31 19:00:00.5-05", "2024-01-01 00:00:00.5"],
  ["1800-01-01 00:00:00-04:56:02", "1800-01-01 04:56:02"],
  ["9999-12-31 23:00:00-05", "9999-12-31 23:00:00-05"],
  ["0044-03-15 12:00:00+01 BC", "0044-03-15 12:00:00+01 BC"],
  ["-infinity", "-infinity"],
])("%s is read as %s", (sent, cell) => {
  const data = Buffer.from(sent);
  expect(data.toString("latin1", 0, toUtc(data, 0, data.length))).toBe(cell);
});
