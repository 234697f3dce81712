import { z } from "@millrace/core";
import fc from "fast-check";
import iconv from "iconv-lite";
import { afterEach, expect, test, vi } from "vitest";
import { charsetNamed, multilineFields, multilineOf, RecordStream, splitRecords } from "./index.ts";

const eventsOf = (batch) =>
  Array.from(batch, ({ headers, body }) => (headers.partial ? `~${body}` : body.toString()));
const multiline = (keys, warn = () => {}) => {
  const entries = Object.entries(keys).map(([key, value]) => [`multiline.${key}`, String(value)]);
  return multilineOf(z.object(multilineFields()).parse(Object.fromEntries(entries)), warn);
};
const split = (data, format, rest = "line") =>
  splitRecords(Buffer.from(data), { maxLineBytes: 1000, ...format }, { position: 0, rest });
const read = (...parameters) => eventsOf(split(...parameters).batch);

afterEach(() => vi.useRealTimers());

test.each([
  ["UTF-8", "utf8", "\ufeff", "é😀"],
  ["UTF-16", "utf16le", "\ufeff", "\u0a0a\u0a00一😀"],
  ["UTF-16", "utf16be", "", "\u0a0a\u0a00一😀"],
  ["UTF-32", "utf32le", "\ufeff", "\u0a0a\u0a00😀"],
  ["ISO-8859-1", "latin1", "", "é\x80"],
  ["Shift_JIS", "sjis", "", "表ソｱ"],
  ["GB18030", "gb18030", "", "中😀"],
])("%s as %s gives the same records wherever the stream is cut", (name, codec, mark, letters) => {
  const line = fc.string({ unit: fc.constantFrom("a", " ", ...Array.from(letters)), maxLength: 8 });
  const sizes = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 });
  const ending = fc.constantFrom("\n", "\r\n");
  const limit = fc.constantFrom(4, 7, 1000);
  fc.assert(
    fc.property(
      fc.array(line),
      sizes,
      ending,
      limit,
      fc.boolean(),
      (lines, cuts, end, maxLineBytes, isMulti) => {
        const data = iconv.encode(mark + lines.map((text) => text + end).join(""), codec);
        const format = {
          maxLineBytes,
          charset: charsetNamed(name),
          decodeErrorPolicy: "IGNORE",
          multiline: isMulti ? multiline({ continuation: "^ " }) : undefined,
        };
        const events = [];
        const stream = new RecordStream(format, (batch) => events.push(...eventsOf(batch)));
        for (let at = 0, turn = 0; at < data.length;)
          stream.push(data.subarray(at, (at += cuts[turn++ % cuts.length])));
        expect(events).toEqual(read(data, format).slice(0, isMulti ? events.length : undefined));
        stream.end("line");
        expect(events).toEqual(read(data, format));
        expect(split(data, format).consumed).toBe(data.length);
        expect(events.join("").replace(/[~\r\n]/g, "")).toBe(lines.join(""));
        if (maxLineBytes < 1000 || lines.length === 0) return;
        const expected = lines.join("\n").split(isMulti ? /\n(?! )/ : "\n");
        expect(events.map((event) => event.replace("~", ""))).toEqual(expected);
      },
    ),
    { seed: 8, numRuns: 200 },
  );
});

test("offsets count source bytes, and the head gives the byte order in the middle of a file", () => {
  const data = Buffer.from("\ufeffone\ntwo\n", "utf16le");
  const format = { maxLineBytes: 100, charset: charsetNamed("UTF-16") };
  expect(split(data, format)).toMatchObject({ start: 2, nexts: Uint32Array.of(10, 18) });
  const place = { position: 10, head: data.subarray(0, 4), before: data.subarray(6, 10) };
  expect(eventsOf(splitRecords(data.subarray(10), format, place).batch)).toEqual(["two"]);
});

test("invalid bytes pass, fail, are replaced or are dropped, and a real U+FFFD stays", () => {
  const data = Buffer.concat([Buffer.from("ok\ufffd\na"), Buffer.of(0xff), Buffer.from("b\nz\n")]);
  expect(split(data, {}).batch.body(1)).toEqual(Buffer.of(0x61, 0xff, 0x62));
  expect(split(data, { decodeErrorPolicy: "REPLACE" }).batch.body(1)).toEqual(Buffer.from("a\ufffdb"));
  expect(read(data, { decodeErrorPolicy: "IGNORE" })).toEqual(["ok\ufffd", "ab", "z"]);
  const format = { maxLineBytes: 100, decodeErrorPolicy: "FAIL" };
  expect(read(data, format)).toEqual(["ok\ufffd"]);
  expect(() => splitRecords(data.subarray(6), format, { position: 6 })).toThrow("byte 6 is not valid UTF-8");
  expect(() => split([0x81], { ...format, charset: charsetNamed("Cp1252") })).toThrow("not valid Cp1252");
});

test("knows Java's names, and writes UTF-16 as Java does", () => {
  for (const name of [
    "ISO8859_1",
    "8859_1",
    "MS932",
    "windows-31j",
    "x-windows-949",
    "EUC_JP",
    "UnicodeLittle",
  ])
    expect(charsetNamed(name).name).toBe(name);
  for (const name of ["hex", "IBM037", "ISO-2022-JP", "constructor"])
    expect(() => charsetNamed(name)).toThrow("not a charset");
  expect(
    split("é\n", { outputCharset: charsetNamed("UTF-16") })
      .batch.body(0)
      .toString("hex"),
  ).toBe("feff00e9");
});

test("a record past a limit, or without its first line, is marked", () => {
  const input = " x\nA\n 1\n 2\nB\n 3\n";
  for (const limit of [{ maxLines: 2 }, { maxBytes: 5 }]) {
    const format = { multiline: multiline({ firstLine: "^\\p{Upper}", ...limit }) };
    expect(read(input, format)).toEqual(["~ x", "~A\n 1", "~ 2", "B\n 3"]);
  }
});

test("the timer sends the last record, but not an unfinished line, and not while paused", () => {
  vi.useFakeTimers();
  const events = [];
  const format = { maxLineBytes: 100, multiline: multiline({ continuation: "^\\s" }) };
  const stream = new RecordStream(format, (batch) => events.push(...eventsOf(batch)));
  stream.push(Buffer.from("A\n 1\n"));
  stream.pause();
  vi.advanceTimersByTime(5000);
  stream.resume();
  stream.push(Buffer.from(" 2\nB"));
  vi.advanceTimersByTime(900);
  expect(events).toEqual([]);
  vi.advanceTimersByTime(200);
  expect(events).toEqual(["A\n 1\n 2"]);
  stream.end("piece");
  expect(events).toEqual(["A\n 1\n 2", "~B"]);
});

test("a line on which the regex runs away starts a record, and its neighbours go on", () => {
  const warn = vi.fn();
  const bad = `${"a".repeat(60)}!`;
  const format = { multiline: multiline({ continuation: "^(a+)+$" }, warn) };
  expect(read(`X\na\n${bad}\naa\n`, format)).toEqual(["X\na", `${bad}\naa`]);
  expect(warn).toHaveBeenCalledExactlyOnceWith(expect.stringContaining("takes too long"));
});
