import { readFileSync } from "node:fs";
import { TestAgent } from "@millrace/testkit";
import { expect, test } from "vitest";
import { describeEvent } from "./describe-event.ts";
import plugin from "./index.ts";

const recorded = readFileSync(new URL("../fixtures/flume-logger.jsonl", import.meta.url), "utf8")
  .trimEnd()
  .split("\n")
  .map((line) => JSON.parse(line))
  .filter(({ maxBytesToLog }) => maxBytesToLog === null || maxBytesToLog > 0);

test.each(recorded)(
  "logs Flume's line $logged",
  ({ event: { headers, body, bodyBase64 }, maxBytesToLog, logged }) => {
    const line = describeEvent(
      { headers, body: Buffer.from(body ?? bodyBase64, body === undefined ? "base64" : "utf8") },
      Number(maxBytesToLog ?? 16),
    );
    // Flume was given the events with five headers in a map of less than the default size, which orders them otherwise.
    const comparable = (text) => (Object.keys(headers).length === 5 ? text.split(/[{}]|, /).sort() : text);
    expect(comparable(line)).toEqual(comparable(logged));
  },
);

test("by default shows a whole line, which cannot forge another or drive the terminal", async () => {
  const agent = new TestAgent({ plugins: [plugin] });
  await agent.start("a.sinks.k.type = logger");
  await agent.emit([
    "Hello world!\r",
    { headers: { k: "a\nb" }, body: "The quick brown 狐 jumps\n\x1b[2J" },
    "x".repeat(5000),
  ]).safe;
  expect(agent.logs.slice(0, 2)).toEqual([
    "info sink k: Event: { headers:{} body: 48 65 6C 6C 6F 20 77 6F 72 6C 64 21 0D          Hello world!. }",
    "info sink k: Event: { headers:{k=a.b} body: 54 68 65 20 71 75 69 63 6B 20 62 72 6F 77 6E 20 The quick brown 狐 jumps..[2J }",
  ]);
  expect(agent.logs[2]).toMatch(/ x{4096}\.\.\. \(5000 bytes\) }$/);
  await agent.dispose();
});
