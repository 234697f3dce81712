import fc from "fast-check";
import { expect, test } from "vitest";
import { KeySet } from "./key-set.ts";

test("holds what a Set would, however many keys were expected", () => {
  const key = fc
    .tuple(
      fc.string({ unit: fc.constantFrom("a", "b", "\0", "\xff"), maxLength: 4 }),
      fc.constantFrom(1, 9000),
    )
    .map(([text, times]) => text.repeat(times));
  const keys = fc.array(key, { maxLength: 60, size: "max" });
  fc.assert(
    fc.property(fc.nat(40), keys, keys, (expected, earlier, added) => {
      const set = new KeySet(expected);
      for (const each of earlier) set.add(each);
      set.clear();
      for (const each of added) set.add(each);
      const asked = [...earlier, ...added];
      expect(asked.map((each) => set.has(each))).toEqual(asked.map((each) => added.includes(each)));
    }),
    { seed: 1, numRuns: 40 },
  );
});
