import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Batch } from "@millrace/core";
import { TestAgent } from "@millrace/testkit";
import { afterEach, beforeEach, expect, test } from "vitest";
import plugin from "./index.ts";
import { loadScript } from "./load-script.ts";
import { runScript } from "./run-script.ts";

let agent: TestAgent;
beforeEach(() => void (agent = new TestAgent({ plugins: [plugin] })));
afterEach(() => agent.dispose());

const CONFIG = `
a.sources.r.interceptors = s
a.sources.r.interceptors.s.type = script
a.sources.r.interceptors.s.path = \${sys:dir}/s.mjs
a.sources.r.interceptors.s.params.site = north
`;

function save(source) {
  const path = join(agent.directory, "s.mjs");
  writeFileSync(path, source);
  return path;
}

function run(script, bodies, form = "text") {
  const ends = Float64Array.from(bodies, (_, row) => row + 1);
  const given = Batch.from(bodies.map((body) => ({ body }))).withOrigin({
    stream: "s",
    from: 0,
    to: ends.length,
    ends,
  });
  const reasons = [];
  return { given, batch: runScript(script, given, form, (_, reason) => reasons.push(reason)), reasons };
}

test("a script changes, drops and splits events, and those it fails on become dead letters", async () => {
  save(`export default (event, { site }) => {
    if (event.body === "drop") return null;
    if (event.body === "fail") throw new Error("no good");
    if (event.body.includes(",")) return event.body.split(",").map((body) => ({ ...event, body }));
    event.headers.site = site;
    event.headers.size = event.body.length;
    delete event.headers.old;
  }`);
  await agent.start(CONFIG);
  await agent.emit(["é", "drop", "fail", "a,b"].map((body) => ({ headers: { old: "1" }, body }))).safe;
  expect(agent.events()).toEqual([
    { headers: { site: "north", size: "1" }, body: "é" },
    { headers: { old: "1" }, body: "a" },
    { headers: { old: "1" }, body: "b" },
  ]);
  expect(await agent.deadLetters()).toEqual([
    { headers: { old: "1" }, body: "fail", reason: expect.stringContaining("no good") },
  ]);
});

test("checking a config does not run the script", async () => {
  save("globalThis.scriptRan = true; export default () => {}");
  expect(await agent.problems(CONFIG)).toEqual([]);
  expect(globalThis.scriptRan).toBeUndefined();
});

test("a script that cannot serve says why, and is read again once mended", async () => {
  await expect(loadScript(join(agent.directory, "none.mjs"))).rejects.toThrow("none.mjs cannot be loaded");
  await expect(loadScript(save("export const f = 1"))).rejects.toThrow("default export");
  await expect(loadScript(save("export default async () => {}"))).rejects.toThrow("cannot be async");
  expect((await loadScript(save("export default () => false")))()).toBe(false);
});

test("events keep their origin", () => {
  const { batch } = run((event) => Array(Number(event.body)).fill(event), ["2", "0", "1"]);
  expect([...batch.origin.ends]).toEqual([1, 1, 3]);
});

test("bytes that are not UTF-8 are never garbled, and the given batch never changes", () => {
  const body = Buffer.from([0x61, 0xff]);
  expect(run((event) => ({ ...event }), [body]).batch.body(0)).toEqual(body);
  expect(run((event) => void (event.body += "!"), [body]).reasons).toEqual([
    expect.stringContaining("body = bytes"),
  ]);
  const { batch, given } = run((event) => void (event.body[0] = 0x62), [body], "bytes");
  expect([batch.body(0), given.body(0)]).toEqual([Buffer.from([0x62, 0xff]), body]);
});

test.each([
  () => "text",
  () => Promise.reject(new Error("late")),
  (event) => [event, { body: 1 }],
  () => ({ headers: { a: {} } }),
  () => ({ headers: new Map() }),
])("a result that is no event rejects the event whole: %s", (script) => {
  const { batch, reasons } = run(script, ["a"]);
  expect([batch.length, reasons]).toEqual([0, [expect.stringContaining("must")]]);
});
