import fc from "fast-check";
import { expect, test } from "vitest";
import { RangeSet } from "./range-set.ts";

const numbers = (ranges) =>
  ranges.flatMap(([from, to]) => Array.from({ length: Math.max(0, to - from) }, (_, index) => from + index));

test("behaves as a set of numbers, and keeps its ranges apart", () => {
  const range = fc.tuple(fc.nat(30), fc.nat(30));
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.boolean(), range), { maxLength: 20 }), range, (steps, asked) => {
      const set = new RangeSet();
      const model = new Set();
      for (const [isAdd, step] of steps) {
        set[isAdd ? "add" : "remove"](...step);
        for (const number of numbers([step])) model[isAdd ? "add" : "delete"](number);
      }
      expect(numbers(set.toJSON())).toEqual([...model].sort((a, b) => a - b));
      expect(set.toJSON().every(([from], index, all) => index === 0 || all[index - 1][1] < from)).toBe(true);
      expect(numbers(set.gaps(...asked))).toEqual(numbers([asked]).filter((number) => !model.has(number)));
    }),
    { seed: 3, numRuns: 500 },
  );
});
