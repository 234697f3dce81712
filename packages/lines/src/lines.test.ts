import fc from "fast-check";
import { expect, test } from "vitest";
import { LineReader, splitLines } from "./index.ts";

const eventsOf = (lines) =>
  Array.from(lines?.batch ?? [], ({ headers, body }) => [body.toString(), headers.partial === "true"]);
const text = fc.string({
  unit: fc.constantFrom("a", "b", "\n", "\r", "é", "😀", "\0"),
  maxLength: 60,
  size: "max",
});

test("finds the lines that a plain split does, less one carriage return", () => {
  fc.assert(
    fc.property(text, (input) => {
      const lines = splitLines(Buffer.from(input), { maxLineBytes: 1000 });
      const expected = input.split("\n");
      expect(lines.consumed).toBe(Buffer.byteLength(input) - Buffer.byteLength(expected.pop()));
      expect(eventsOf(lines)).toEqual(expected.map((line) => [line.replace(/\r$/, ""), false]));
    }),
    { seed: 6, numRuns: 500 },
  );
});

test("gives the same events wherever the stream is cut, and long lines in marked whole-character pieces", () => {
  fc.assert(
    fc.property(
      text,
      fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 }),
      fc.integer({ min: 4, max: 12 }),
      (input, sizes, maxLineBytes) => {
        const data = Buffer.from(`${input}\n`);
        const framing = { maxLineBytes, keepCarriageReturn: true };
        const reader = new LineReader(framing);
        const events = [];
        for (let at = 0, turn = 0; at < data.length;)
          events.push(...eventsOf(reader.push(data.subarray(at, (at += sizes[turn++ % sizes.length])))));
        expect(events).toEqual(eventsOf(splitLines(data, framing)));
        expect(events.map(([body]) => body).join("")).toBe(input.replaceAll("\n", ""));
        expect(events.every(([body]) => Buffer.byteLength(body) <= maxLineBytes)).toBe(true);
        const short = input.split("\n").filter((line) => Buffer.byteLength(line) <= maxLineBytes);
        expect(events.filter(([, isPiece]) => !isPiece).map(([body]) => body)).toEqual(short);
      },
    ),
    { seed: 7, numRuns: 500 },
  );
});

test("a held line is whole when the input ends, and a piece when it is cut off", () => {
  for (const as of ["line", "piece"]) {
    const reader = new LineReader({ maxLineBytes: 100 });
    reader.push(Buffer.from("one\ntw"));
    expect(eventsOf(reader.flush(as))).toEqual([["tw", as === "piece"]]);
    expect(reader.flush(as)).toBeUndefined();
  }
});
