import { expect, test } from "vitest";
import { keyPartsOf } from "./key-parts.ts";

test.each([0, 255, 300])(
  "event 300 gets the keys that every release must give, in a batch from %d",
  (first) => {
    const parts = keyPartsOf({ id: "channel", first, floor: 0 }, 301 - first);
    const row = 300 - first;
    expect(
      [parts.run, parts.number(row), parts.uuid(row), parts.random(row), parts.ticks(row)].join(" "),
    ).toBe("j5fXiXih5m 300 b3026663-66e1-40df-a7b3-20d41f87e17b -5547759213853204257 5529856024631112872");
  },
);
