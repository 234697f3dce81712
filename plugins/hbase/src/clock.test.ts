import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { Clock } from "./clock.ts";

test.each(["shared", "distinct"])("an event keeps its %s time through retries and crashes", async (kind) => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const step = fc.record({
    skip: fc.nat(20),
    length: fc.integer({ min: 1, max: 20 }),
    advance: fc.nat(5),
    syncs: fc.boolean(),
    crashes: fc.boolean(),
  });
  let openings = 0;
  const property = fc.asyncProperty(fc.array(step, { maxLength: 30 }), async (steps) => {
    let ledger = { state: undefined, declared: [] };
    const open = () => {
      // A new process remembers nothing.
      const destination = `${kind} ${openings++}`;
      const clock = new Clock(kind, destination, async (name) => void ledger.declared.push(name));
      clock.recover(ledger);
      return clock;
    };
    const known = new Map();
    let [clock, floor] = [open(), 0];
    for (const { skip, length, advance, syncs, crashes } of steps) {
      vi.advanceTimersByTime(advance);
      const first = (floor += advance) + skip;
      (await clock.timesOf({ id: "a", first, floor }, length)).forEach((time, row) => {
        expect(time).toBe(known.get(first + row) ?? time);
        known.set(first + row, time);
      });
      expect(clock.state.stamps.filter(([, , to]) => to <= floor)).toEqual([]);
      if (syncs) ledger = { state: clock.state, declared: [] };
      if (crashes) clock = open();
    }
    expect(kind === "shared" || new Set(known.values()).size === known.size).toBe(true);
  });
  await fc.assert(property, { seed: 1 });
});
