// The fixture holds what the three sources of Flume 1.11 made of each input, with a frozen clock.

import { createSocket } from "node:dgram";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { freePort, TestAgent } from "@millrace/testkit";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import plugin from "./index.ts";

const [TCP, UDP, MULTIPORT] = ["syslogtcp", "syslogudp", "multiport_syslogtcp"];
const records = readFileSync(new URL("../fixtures/flume-answers.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const bytesOf = (text, base64) => (text === undefined ? Buffer.from(base64, "base64") : Buffer.from(text));
const textOf = (record) => bytesOf(record.input, record.inputBase64).toString("latin1");
const answersTo = (record, type) =>
  record[type].events.map(({ headers, body, bodyBase64 }) => ({
    headers: { ...headers },
    body: bytesOf(body, bodyBase64).toString("latin1"),
  }));

/** Another source's answer, with this source's header names. */
const like = (other) => (_, record, type) =>
  answersTo(record, other).map(({ headers: { priority, Priority, version, Version, ...rest }, body }) => ({
    headers: {
      ...rest,
      [type === MULTIPORT ? "Priority" : "priority"]: priority ?? Priority,
      [type === MULTIPORT ? "Version" : "version"]: version ?? Version,
    },
    body,
  }));
const changed =
  (headers, body) =>
  ([event]) => [{ headers: { ...event.headers, ...headers }, body: body ?? event.body }];
const invalid = (_, record) => [
  { headers: { "flume.syslog.status": "Invalid" }, body: textOf(record).trim() },
];
const withoutStaleFields = ([first, { headers, body }]) => [
  first,
  { headers: { ...headers, priority: undefined, version: undefined }, body },
];
const login = (_, __, type) => answersTo(records[0], type);

/** Where Flume is wrong or loses data: its fault, the inputs, the sources, and what we give instead. */
const DIFFERENCES = [
  ["misreads an unpadded day", /unpadded day/, [MULTIPORT], like(TCP)],
  ["gives the year 1999 or 2001", /five months old|six months ahead|next year/, [MULTIPORT], like(TCP)],
  ["invents a time", /impossible day/, [TCP, UDP, MULTIPORT], changed({ timestamp: undefined })],
  ["invents a time", /2024-13-40/, [TCP, UDP], changed({ timestamp: undefined })],
  ["crashes", /2024-13-40/, [MULTIPORT], (...args) => changed({ timestamp: undefined })(like(TCP)(...args))],
  ["loses the time", /no host name/, [TCP, UDP], changed({ timestamp: "1718144055000" })],
  ["loses the time", /22:14:15 h1\n/, [TCP, UDP, MULTIPORT], changed({ timestamp: "1718144055000" })],
  [
    "takes the tag for the host",
    /no host name/,
    [MULTIPORT],
    changed({ host: undefined }, "<13>Jun 11 22:14:15 cron[7]: no host name"),
  ],
  ["cannot read it", /address as host|ends in CR|\.123456789Z/, [TCP, UDP], like(MULTIPORT)],
  ["garbles it", /with year|four digits|negative/, [MULTIPORT], invalid],
  ["cuts the body at a NUL", /tab\tand/, [MULTIPORT], like(TCP)],
  ["misreads a fraction", /06\.05Z/, [TCP, UDP], like(MULTIPORT)],
  ["ignores the offset", (record) => record.timeZone === "Asia/Tokyo", [TCP, UDP], like(MULTIPORT)],
  ["crashes", /06\.250 /, [MULTIPORT], invalid],
  ["writes null", /nil both/, [TCP, UDP], changed({}, "<14>1 - - app - - - nil both")],
  ["knows no counted frames", /^58 /, [TCP, MULTIPORT], login],
  ["loses a last line", /pts\/3$/, [TCP, MULTIPORT], login],
  ["cuts a message that fits", (record) => record.eventSize === 58, [TCP, MULTIPORT], login],
  ["crashes", /^\n\n/, [MULTIPORT], login],
  [
    "replaces bytes",
    (record) => record.inputBase64 && record.keepFields === "none",
    [TCP, UDP],
    changed({}, "latin1 caf\xe9"),
  ],
  ["carries fields over", (record) => record.eventSize === 40, [TCP], withoutStaleFields],
  ["carries fields over", /plain line/, [TCP], withoutStaleFields],
  [
    "takes one line",
    /plain line/,
    [UDP],
    ([event]) => [{ ...event, body: `${event.body}\nplain line after a good one` }],
  ],
  ["takes one line", /.\n<\d+>/, [UDP], like(TCP)],
];

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

async function send(type, port, bytes) {
  if (type !== UDP) return once(connect(port, "127.0.0.1").end(bytes).resume(), "close");
  const socket = createSocket("udp4").bind(0, "127.0.0.1");
  await new Promise((resolve) => socket.send(bytes, port, "127.0.0.1", resolve));
  socket.close();
}

/** Our events, less the headers that we say we inferred. */
async function receive(record, type) {
  vi.stubEnv("TZ", record.timeZone);
  vi.setSystemTime(record.now);
  const agent = new TestAgent({ plugins: [plugin] });
  onTestFinished(() => agent.dispose());
  const port = await freePort();
  const keys = {
    type,
    host: "127.0.0.1",
    [type === MULTIPORT ? "ports" : "port"]: port,
    keepFields: record.keepFields,
  };
  if (type !== UDP) keys.eventSize = record.eventSize;
  for (const [key, value] of Object.entries(record.format ?? {}))
    keys[`format.${key}`] = value.replaceAll("\\", "\\\\");
  await agent.start(
    Object.entries(keys)
      .map(([key, value]) => `a.sources.r.${key} = ${value}\n`)
      .join(""),
  );
  await send(type, port, Buffer.from(textOf(record), "latin1"));
  await agent.stop();
  return agent.batches().flatMap((batch) =>
    Array.from(batch, ({ headers: { "syslog.inferred": inferred, ...headers }, body }) => {
      for (const name of inferred?.split(" ") ?? []) {
        expect(headers[name]).toBe(name === "host" ? "127.0.0.1" : String(record.now));
        delete headers[name];
      }
      return { headers, body: body.toString("latin1") };
    }),
  );
}

const cases = records.flatMap((record) =>
  [TCP, UDP, MULTIPORT].map((type) => {
    const [fault, , , correct = (events) => events] =
      DIFFERENCES.find(
        ([, inputs, types]) => types.includes(type) && (inputs.test?.(textOf(record)) ?? inputs(record)),
      ) ?? [];
    const name = `${type}, ${fault ? `where Flume ${String(fault)}` : "as Flume"}: ${JSON.stringify(textOf(record))}`;
    return [name, record, type, correct];
  }),
);

test.each(cases)("%s", async (_, record, type, correct) => {
  const expected = correct(answersTo(record, type), record, type);
  if (record[type].timestampIsWallClock) delete expected[0].headers.timestamp;
  expect(await receive(record, type)).toEqual(expected);
});
