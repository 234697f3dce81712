import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeBatch, encodeBatch } from "./batch-codec.ts";
import { Batch } from "./batch.ts";
import { Column } from "./column.ts";

const name = fc.constantFrom("a", "b", "__proto__", "é");
const event = fc.record({
  headers: fc
    .array(fc.tuple(name, fc.string({ unit: "grapheme", maxLength: 20 })), { maxLength: 3 })
    .map((pairs) => new Map(pairs)),
  body: fc.oneof(fc.uint8Array({ maxLength: 40 }), fc.string({ unit: "grapheme" })),
});
const events = fc.array(event, { maxLength: 12 });
const plain = (all) =>
  Array.from(all, ({ headers, body }) => ({
    headers: new Map(headers instanceof Map ? headers : Object.entries(headers)),
    body: Buffer.from(body),
  }));
const check = (property) => void fc.assert(property, { seed: 2 });

test("gives back the events that it was built from, whatever their header names", () => {
  check(
    fc.property(events, (all) => {
      expect(plain(Batch.from(all))).toEqual(plain(all));
    }),
  );
});

test("slices, filters, joins and compacts as an array does", () => {
  check(
    fc.property(events, events, fc.nat(12), (first, second, cut) => {
      const all = plain([...first, ...second]);
      const batch = Batch.concat([Batch.from(first), Batch.from(second)]);
      expect(plain(batch)).toEqual(all);
      expect(plain(batch.slice(0, cut).compact())).toEqual(all.slice(0, cut));
      expect(plain(batch.filter((row) => row % 2 === 1))).toEqual(all.filter((_, row) => row % 2 === 1));
    }),
  );
});

test("survives encoding, at any alignment", () => {
  check(
    fc.property(events, fc.option(fc.string(), { nil: undefined }), fc.nat(3), (all, note, shift) => {
      const stored = Buffer.concat([Buffer.alloc(shift), ...encodeBatch(Batch.from(all), note)]).subarray(
        shift,
      );
      const decoded = decodeBatch(stored);
      expect([plain(decoded.batch), decoded.note]).toEqual([plain(all), note]);
    }),
  );
});

test("does not store the bytes of an event that was filtered out", () => {
  const batch = Batch.from([{ body: "kept" }, { body: "secret" }, { body: "kept" }]).filter(
    (row) => row !== 1,
  );
  expect(Buffer.concat(encodeBatch(batch, undefined)).includes("secret")).toBe(false);
});

test("adjoining slices of a filtered batch account for all of its origin", () => {
  const origin = { stream: "s", from: 10, to: 50, ends: Float64Array.of(20, 30, 40, 50) };
  const batch = new Batch(Column.from(["a", "b", "c", "d"]), undefined, origin).select([1, 2]);
  expect(batch.slice(0, 1).origin).toEqual({ stream: "s", from: 10, to: 30, ends: Float64Array.of(30) });
  expect(batch.slice(1).origin).toEqual({ stream: "s", from: 30, to: 50, ends: Float64Array.of(40) });
});

test("a small slice lets go of a large buffer when compacted, and a header copies no body", () => {
  const batch = Batch.from([{ body: "small" }, { body: Buffer.alloc(1 << 20) }]);
  expect(batch.slice(0, 1).compact().bodies.data.buffer.byteLength).toBeLessThanOrEqual(Buffer.poolSize);
  const middle = Batch.from(["x".repeat(100_000), "one", "two"].map((body) => ({ body }))).slice(1, 3);
  expect([...middle.compact()]).toEqual([...middle]);
  expect(middle.compact().bodies.data).toHaveLength(6);
  expect(batch.withHeader("k", "v").bodies).toBe(batch.bodies);
});
