import { TestAgent } from "@millrace/testkit";
import { JavaZone } from "@millrace/core";
import fc from "fast-check";
import { afterEach, beforeEach, expect, test } from "vitest";
import plugin from "./index.ts";
import { PathNode } from "./paths.ts";
import { scan } from "./scan.ts";
import { timeReader } from "./time.ts";

let agent: TestAgent;
beforeEach(() => void (agent = new TestAgent({ plugins: [plugin] })));
afterEach(() => agent.dispose());

const config = (...lines) =>
  [
    "a.sources.r.interceptors = j",
    ...["type = json", ...lines].map((line) => `a.sources.r.interceptors.j.${line}`),
  ].join("\n");

async function headersOf(events, ...lines) {
  await agent.start(config(...lines));
  await agent.emit(events).safe;
  return agent.events().map(({ headers }) => headers);
}

test("sets headers from nested fields, with numbers exactly as written", async () => {
  const bodies = [
    '{"user":{"id":12345678901234567890},"tags":["a",{"b":1.50}],"log.level":"WARN","log":{"file":"f"}}',
    '\uFEFF { "u\\u0073er" : {"id":"é\\n\\"😀"}, "log":{"level":true}}\r',
    '{"user":{"id":1},"user":{},"tags":[0,null]}',
    '{"user":{"id":""}}',
  ];
  expect(
    await headersOf(bodies, "headers.id = user.id", "headers.tag = $.tags[1]", "headers.level = log.level"),
  ).toEqual([
    { id: "12345678901234567890", tag: '{"b":1.50}', level: "WARN" },
    { id: 'é\n"😀', level: "true" },
    {},
    { id: "" },
  ]);
  expect(agent.bodies()).toEqual(bodies);
});

test("tags what it cannot read, and keeps the headers that were there", async () => {
  const old = { id: "old", timestamp: "1" };
  const events = [
    '{"id":2,"t":1709622489}',
    '{"id":2,"t":"soon"}',
    '{"id":2,"t":1709622489',
    "[".repeat(100_000),
  ];
  expect(
    await headersOf(
      events.map((body) => ({ headers: old, body })),
      "headers.id = id",
      "timestampField = t",
    ),
  ).toEqual([
    { id: "2", timestamp: "1709622489000" },
    { id: "2", timestamp: "1", jsonError: "timestamp" },
    { ...old, jsonError: "invalid" },
    { ...old, jsonError: "invalid" },
  ]);
});

test.each([
  ["drop", []],
  ["reject", ["oops"]],
])("onInvalid = %s passes on only JSON", async (mode, deadLetters) => {
  await headersOf(["{}", "oops", "[1]"], `onInvalid = ${mode}`, "timestampField = t");
  expect(agent.bodies()).toEqual(["{}", "[1]"]);
  expect((await agent.deadLetters()).map(({ body }) => body)).toEqual(deadLetters);
});

test.each([
  ["auto", "1709622489.045", 1709622489045],
  ["auto", "1.709622489045E9", 1709622489045],
  ["auto", "1709622489045", 1709622489045],
  ["auto", "1709622489045999", 1709622489045],
  ["auto", "1709622489045999999", 1709622489045],
  ["auto", "20240305070809", undefined],
  ["auto", "20240305", undefined],
  ["auto", "2024-03-05T07:08:09.045999Z", 1709622489045],
  ["iso", "2024-03-05T12:38:09+05:30", 1709622489000],
  ["iso", "2024-03-05 15:08:09,045", 1709622489045],
  ["iso", "2024-02-30T00:00:00Z", undefined],
  ["seconds", "5", 5000],
  ["seconds", "1709622489045", undefined],
  ["millis", "1e999999999", undefined],
  ["nanos", "5", 0],
  ["dd/MMM/yyyy:HH:mm:ss", "05/Mar/2024:15:08:09", 1709622489000],
])("%s reads %s as %s", (format, text, instant) => {
  expect(timeReader(format, new JavaZone("Asia/Shanghai"))(text)).toBe(instant);
});

test("a wrong path, format or zone is a config error", async () => {
  expect(
    await agent.problems(config("headers.a = b..c", "timestampFormat = epoch", "timeZone = Paris")),
  ).toEqual([
    expect.stringContaining("must be a path"),
    expect.stringContaining("must be auto, iso"),
    expect.stringContaining("Paris is not a time zone"),
  ]);
});

test("accepts just what JSON.parse does, whatever follows the body", () => {
  const isJson = (text) => {
    try {
      JSON.parse(text);
      return true;
    } catch {
      return false;
    }
  };
  const noise = fc.string({ unit: fc.constantFrom(...'{}[]",:\\u01e.-+ \t\u0001n'.split("")), maxLength: 2 });
  fc.assert(
    fc.property(
      fc.json({ maxDepth: 3 }),
      fc.nat(),
      fc.nat(2),
      noise,
      noise,
      (json, place, cut, inserted, following) => {
        const at = place % (json.length + 1);
        for (const text of [json, json.slice(0, at), json.slice(0, at) + inserted + json.slice(at + cut)]) {
          const root = new PathNode();
          root.add(["0", "a"]);
          const data = Buffer.from(text + following);
          expect([text, scan(data, 0, Buffer.byteLength(text), root)]).toEqual([text, isJson(text)]);
        }
      },
    ),
    { seed: 1, numRuns: 3000 },
  );
});
