import { JavaZone } from "@millrace/core";
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { MULTIPORT, SINGLE_PORT } from "./dialect.ts";
import { WHOLE } from "./frames.ts";
import { Parser } from "./parser.ts";
import { Senders } from "./senders.ts";

afterEach(() => vi.useRealTimers());

/** The messages lie end to end, so reading past one shows. */
function parse(messages, { now = "2024-06-15T12:00:00Z", zone = "UTC", ...settings } = {}) {
  vi.setSystemTime(now);
  let batch;
  const parser = new Parser(
    { dialect: SINGLE_PORT, keepFields: "none", zone: new JavaZone(zone), ...settings },
    { emit: (emitted) => (batch = emitted), count() {} },
  );
  let at = 0;
  for (const message of messages) parser.frames.add(at, (at += Buffer.byteLength(message)), WHOLE);
  parser.endRun(new Senders({}).at("::ffff:192.0.2.7"));
  parser.emit(Buffer.from(messages.join("")));
  return Array.from(batch, ({ headers, body }) => ({ ...headers, body: body.toString() }));
}

const timeOf = (stamp, options) =>
  new Date(Number(parse([`<13>${stamp} h x`], options)[0].timestamp)).toISOString();

test.each([
  ["Jan  1 00:00:02", { now: "2024-12-31T16:00:00-08:00" }, "2025-01-01T00:00:02.000Z"],
  ["Jan  1 00:00:02", { now: "2024-12-31T23:59:55Z" }, "2025-01-01T00:00:02.000Z"],
  ["Dec 31 23:59:59", { now: "2025-01-01T00:00:05Z" }, "2024-12-31T23:59:59.000Z"],
  ["Feb 29 10:00:00", { now: "2025-01-10T00:00:00Z" }, "2024-02-29T10:00:00.000Z"],
  ["Jun 15 12:00:00", { zone: "Asia/Kathmandu" }, "2024-06-15T06:15:00.000Z"],
  ["Oct 27 02:30:00", { zone: "Europe/Paris", now: "2024-10-27T00:30:01Z" }, "2024-10-27T00:30:00.000Z"],
  ["Oct 27 02:30:00", { zone: "Europe/Paris", now: "2024-10-27T01:30:01Z" }, "2024-10-27T01:30:00.000Z"],
  ["1 2024-03-09T08:07:06.5+05:30", { zone: "Asia/Tokyo" }, "2024-03-09T02:37:06.500Z"],
  ["1 2024-03-09T08:07:06", { zone: "Asia/Tokyo" }, "2024-03-08T23:07:06.000Z"],
  ["1 1969-12-31T23:59:59Z", {}, "1969-12-31T23:59:59.000Z"],
])("the stamp %s with %j is %s", (stamp, options, expected) => {
  expect(timeOf(stamp, options)).toBe(expected);
});

test("a missing host or time is the sender's address or the time of receipt, and is flagged", () => {
  const messages = [
    "no priority",
    "<13>Jun 11 22:14:15 kernel: no host",
    "<13>router no time",
    '<189>date=2024-06-15 time=10:00:00 devname="fw1"',
    "<13>2024-06-15T10:00:00+02:00 web1 app: an ISO time",
    "<13>1 - web1 app",
  ];
  const now = String(Date.parse("2024-06-15T12:00:00Z"));
  expect(
    parse(messages).map((event) => [event.host, event.timestamp, event["syslog.inferred"], event.body]),
  ).toEqual([
    ["192.0.2.7", now, "host timestamp", messages[0]],
    ["192.0.2.7", "1718144055000", "host", messages[1]],
    ["192.0.2.7", now, "host timestamp", messages[2]],
    ["192.0.2.7", now, "host timestamp", messages[3]],
    ["web1", "1718438400000", undefined, "app: an ISO time"],
    ["web1", now, "timestamp", "app"],
  ]);
});

test("any well-formed messages give back what they were made of", () => {
  const fields = fc.record({
    priority: fc.nat(191),
    time: fc.integer({ min: 0, max: 4e12 }),
    host: fc.stringMatching(/^[a-z][\w.-]{0,20}$/),
    body: fc.string({ unit: "grapheme", minLength: 1 }),
  });
  fc.assert(
    fc.property(fc.array(fields, { minLength: 1 }), (all) => {
      const messages = all.map(
        ({ priority, time, host, body }) => `<${priority}>1 ${new Date(time).toISOString()} ${host} ${body}`,
      );
      expect(parse(messages)).toEqual(
        all.map(({ priority, time, host, body }) => ({
          Facility: String(priority >> 3),
          Severity: String(priority % 8),
          priority: String(priority),
          version: "1",
          timestamp: String(time),
          host,
          body,
        })),
      );
    }),
    { seed: 5424, numRuns: 300 },
  );
});

test("a damaged message keeps its end, and reads the same whatever lies beside it", () => {
  const samples = fc.constantFrom(
    "<13>Jun  5 01:02:03 h1 tag: text",
    "<165>1 2024-03-09T08:07:06.123+05:30 h2 app",
  );
  const piece = fc
    .tuple(samples, fc.nat(45), fc.string({ maxLength: 1 }), fc.nat(45))
    .map(([sample, at, damage, split]) => {
      const text = sample.slice(0, at) + damage + sample.slice(at + damage.length);
      return [text.slice(0, split), text.slice(split)].filter(Boolean);
    });
  const kept = fc.constantFrom("none", "all", {
    priority: true,
    version: true,
    timestamp: true,
    hostname: true,
  });
  fc.assert(
    fc.property(
      fc.array(piece, { minLength: 1, maxLength: 100, size: "medium" }),
      fc.constantFrom(SINGLE_PORT, MULTIPORT),
      kept,
      (pieces, dialect, keepFields) => {
        const messages = pieces.flatMap((parts, index) =>
          index % 3 === 0 ? [parts.join(""), ...parts] : parts,
        );
        const events = parse(messages, { dialect, keepFields });
        expect(events).toEqual(messages.flatMap((message) => parse([message], { dialect, keepFields })));
        expect(events.map(({ body }) => body.at(-1))).toEqual(messages.map((message) => message.at(-1)));
      },
    ),
    { seed: 3164, numRuns: 100 },
  );
});
