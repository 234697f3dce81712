import fc from "fast-check";
import { expect, test } from "vitest";
import { Batch } from "../events/batch.ts";
import { rejectEvents } from "../plugin/errors.ts";
import { writeAround } from "./rejections.ts";

const numbersIn = (batch) => Array.from(batch, ({ body }) => Number(body));

test("what is written around rejected events keeps its order and its numbers", async () => {
  const verdicts = fc.array(fc.boolean(), { minLength: 1, maxLength: 40 });
  const property = fc.asyncProperty(verdicts, fc.constantFrom(0, 1, Infinity), async (isBad, mostNamed) => {
    const all = isBad.map((_, row) => 100 + row);
    const [written, rejected] = [[], []];
    const write = async (part, first) => {
      const numbers = numbersIn(part);
      expect(numbers).toEqual(numbers.map((_, row) => first + row));
      const rows = [...numbers.keys()].filter((row) => isBad[numbers[row] - 100]);
      if (rows.length > 0) throw rejectEvents("bad", mostNamed ? { rows: rows.slice(0, mostNamed) } : {});
      written.push(...numbers);
    };
    await writeAround(Batch.from(all.map((number) => ({ body: String(number) }))), 100, write, rejected);
    expect(written).toEqual(all.filter((_, row) => !isBad[row]));
    expect(rejected.flatMap(({ batch }) => numbersIn(batch))).toEqual(all.filter((_, row) => isBad[row]));
  });
  await fc.assert(property, { seed: 1 });
});
