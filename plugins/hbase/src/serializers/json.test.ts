import fc from "fast-check";
import { expect, test } from "vitest";
import { fieldsOf } from "./json.ts";

test("finds every field of any object, however it is indented", () => {
  const objects = fc.dictionary(fc.string(), fc.jsonValue());
  const property = fc.property(objects, fc.nat(2), (object, indent) => {
    const text = JSON.stringify(object, null, indent);
    const found = Array.from(fieldsOf(Buffer.from(text)), ([name, value]) => [
      name,
      typeof object[name] === "string" ? value : JSON.parse(value ?? "null"),
    ]);
    expect(found).toEqual(Object.entries(JSON.parse(text)));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("keeps numbers as they are written, after a byte order mark", () => {
  const fields = fieldsOf(Buffer.from('\ufeff{"a": 9007199254740993, "b":1.50}\r'));
  expect(Object.fromEntries(fields)).toEqual({ a: "9007199254740993", b: "1.50" });
});

test.each(["", "[1]", "null", '{"a":', '{"a":"\xff"}', "{} {}"])("refuses %j", (text) => {
  expect(fieldsOf(Buffer.from(text, "latin1"))).toBeUndefined();
});
