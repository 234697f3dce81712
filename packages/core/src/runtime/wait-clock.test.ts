import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { WaitClock } from "./wait-clock.ts";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test("each event is timed from its own arrival, in whatever order leases commit", () => {
  const clock = new WaitClock();
  clock.arrived(10);
  vi.advanceTimersByTime(2000);
  clock.arrived(30);
  vi.advanceTimersByTime(20);
  clock.delivered([{ from: 5, to: 30 }], 0);
  vi.advanceTimersByTime(100);

  const { oldestMs, stalledMs, latency } = clock.read();
  expect([oldestMs, stalledMs, latency.count, latency.sumMs]).toEqual([2120, 100, 25, 5 * 2020 + 20 * 20]);
  const within = (ms) => latency.buckets.find(({ atMostMs }) => atMostMs === ms).count;
  expect([10, 50, 1000, 5000].map(within)).toEqual([0, 20, 20, 25]);

  clock.delivered([{ from: 0, to: 5 }], 30);
  vi.advanceTimersByTime(100);
  expect(clock.read()).toMatchObject({ oldestMs: 0, stalledMs: 0, latency: { count: 30 } });
});

test("after a long outage, ages are still right to a hundredth of it", () => {
  const clock = new WaitClock();
  for (let end = 1; end <= 100_000; end++) {
    clock.arrived(end);
    vi.advanceTimersByTime(10);
  }
  clock.delivered([{ from: 0, to: 50_000 }], 50_000);
  expect(Math.abs(clock.read().oldestMs - 500_000)).toBeLessThan(10_000);
});
