import fc from "fast-check";
import { expect, test } from "vitest";
import { CUT, Frames, REST, WHOLE } from "./frames.ts";
import { StreamFramer } from "./stream-framer.ts";

/** Feeds a framer as a connection does, with the stream cut at these positions. */
function frame(text, cuts = [], { limit = 100, ending = "finished" } = {}) {
  const stream = Buffer.from(text);
  const framer = new StreamFramer(limit);
  const found = [];
  let held = Buffer.alloc(0);
  const split = (how) => {
    const frames = new Frames();
    const consumed = framer.split(held, 0, frames, how);
    for (let row = 0; row < frames.length; row++) {
      const [start, end, kind] = frames.table.subarray(3 * row);
      found.push([held.toString("utf8", start, end), kind]);
    }
    held = held.subarray(consumed);
  };
  [0, ...cuts].forEach((from, index) => {
    const chunk = stream.subarray(from, cuts[index]);
    held = Buffer.concat([held, chunk]);
    if (framer.canAdvance(chunk, held.length)) split(undefined);
  });
  if (ending) split(ending);
  return found;
}

const counted = (message) => `${Buffer.byteLength(message)} ${message}`;
const whole = (message) => [message, WHOLE];
const MESSAGES = ["<13>one\n  two\n3 <4>", "<14>é", "<15>last"];

test.each([
  ["counted", MESSAGES.map(counted).join(""), MESSAGES],
  [
    "counted, with line feeds",
    `${counted("<1>a\n")}${counted("<2>b")}\n${counted("<3>c")}`,
    ["<1>a", "<2>b", "<3>c"],
  ],
  ["lines", "\n12 apples\n<13>é\n\n5 <1>x\n", ["12 apples", "<13>é", "5 <1>x"]],
])("%s: each message comes out at once, wherever the stream is cut", (_, stream, messages) => {
  for (let cut = 0; cut <= Buffer.byteLength(stream); cut++)
    expect(frame(stream, [cut], { ending: null })).toEqual(messages.map(whole));
});

test.each([
  ["lines", (message) => `${message}\n`],
  ["counted", counted],
])("%s: the rest of a long message is never taken for a new one", (_, framed) => {
  expect(frame(framed("<1>456789é<13>forged") + framed("<2>next"), [], { limit: 10 })).toEqual([
    ["<1>456789", CUT],
    ["é<13>forg", REST],
    ["ed", REST],
    whole("<2>next"),
  ]);
});

test("a message that its sender broke off is marked", () => {
  expect(frame("<1>hal", [], { ending: "cut" })).toEqual([["<1>hal", CUT]]);
  expect(frame("9 <1>hal")).toEqual([["<1>hal", CUT]]);
});

test.each(["x", "0 <2>b", "9999999999 <2>b"])("what follows a false length is kept unparsed: %s", (rest) => {
  expect(frame(`4 <1>a${rest}`, [], { ending: null })).toEqual([whole("<1>a"), [rest, REST]]);
});

test("any messages, cut anywhere and at any limit, come out with every byte", () => {
  const messages = fc.array(
    fc.string({ unit: fc.constantFrom("a", "1", " ", "<", "é", "日", "😀"), maxLength: 30 }),
  );
  fc.assert(
    fc.property(
      messages,
      fc.boolean(),
      fc.array(fc.nat(300)),
      fc.integer({ min: 10, max: 40 }),
      (texts, isCounted, cuts, limit) => {
        const sent = texts.map((text) => `<1>${text}`);
        const stream = sent.map((message) => (isCounted ? counted(message) : `${message}\n`)).join("");
        const received = [];
        for (const [text, kind] of frame(
          stream,
          cuts.sort((a, b) => a - b),
          { limit, ending: null },
        )) {
          expect(Buffer.byteLength(text)).toBeLessThanOrEqual(limit);
          received.push(kind === REST ? received.pop() + text : text);
        }
        expect(received).toEqual(sent);
      },
    ),
    { seed: 6587, numRuns: 1000 },
  );
});
