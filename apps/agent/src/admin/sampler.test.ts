import { Writable } from "node:stream";
import { Batch } from "@millrace/core";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { sampler } from "./sampler.ts";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const batch = Batch.from(Array.from({ length: 100 }, (_, row) => ({ body: `${row}` })));

test("it shows its rate of events, from all over a batch", () => {
  const seen = [];
  const output = new Writable({ write: (line, _, done) => done(void seen.push(Number(line))) });
  const tap = sampler(output, 4, ({ body }) => Number(body));
  tap(batch);
  tap(batch);
  vi.advanceTimersByTime(500);
  tap(batch);
  expect(seen).toEqual([0, 25, 50, 75, 0, 50]);
});

test("little piles up for a reader that has stalled", () => {
  const stalled = new Writable({ write() {} });
  const tap = sampler(stalled, 1000, () => "x".repeat(1000));
  for (let second = 0; second < 100; second++, vi.advanceTimersByTime(1000)) tap(batch);
  expect(stalled.writableLength).toBeLessThan(300_000);
});
