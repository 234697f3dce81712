import { expect, test } from "vitest";
import { watchStolenTime } from "./hardware.ts";

test("stolen time is a share of the ticks since the watch began, with guest time counted once", () => {
  const stats = ["cpu  100 0 50 800 0 0 0 50 10 0\ncpu0 1", "cpu  200 0 70 830 0 0 0 100 90 0\ncpu0 2"];
  expect(watchStolenTime(() => stats.shift())()).toBe(25);
});
