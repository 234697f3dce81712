import { mkdirSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { Column, definePlugin, defineSerializer, rejectEvents, sleep, z } from "@millrace/core";
import { avroWriter, converting, readAvro } from "@millrace/formats";
import { TestAgent } from "@millrace/testkit";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import plugin from "./index.ts";

let agent;
beforeEach(() => void (agent = new TestAgent({ plugins: [plugin] })));
afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
  return agent.dispose();
});

const out = (name = "") => join(agent.directory, "deep/out", name);
const start = (keys = "") =>
  agent.start(`type = file_roll\nsink.directory = ${out()}\n${keys}`.replaceAll(/^(?=.)/gm, "a.sinks.k."));
const files = () =>
  Object.fromEntries(
    readdirSync(out())
      .sort()
      .map((name) => [name, readFileSync(out(name), "utf8")]),
  );

async function spyOn(method) {
  const handle = await open(agent.directory);
  await handle.close();
  return vi.spyOn(Object.getPrototypeOf(handle), method);
}

test("rolls under Flume's names, and makes no empty file while idle", async () => {
  await start("sink.rollInterval = 1\nsink.pathManager.prefix = app-\nsink.pathManager.extension = log");
  await agent.emit(["a", "b"]).safe;
  await expect.poll(() => agent.status("sink").counters.ConnectionClosedCount).toBe(1);
  await sleep(1100);
  await agent.emit(["c"]).safe;
  const series = /^app-(\d{13})-1\.log$/.exec(Object.keys(files())[0])[1];
  expect(files()).toEqual({ [`app-${series}-1.log`]: "a\nb\n", [`app-${series}-2.log`]: "c\n" });
});

test("rolltime names a file by the local time, and passes over a name that is taken", async () => {
  vi.useFakeTimers({ toFake: ["Date"], now: new Date(2024, 2, 5, 7, 8, 9) });
  mkdirSync(out(), { recursive: true });
  writeFileSync(out("20240305070809-1"), "another's\n");
  await start("sink.pathManager = ROLLTIME\nsink.serializer = header_and_text");
  await agent.emit([{ headers: { k: "v" }, body: "a" }]).safe;
  expect(files()).toEqual({ "20240305070809-1": "another's\n", "20240305070809-2": "{k=v} a\n" });
});

test("a serializer that frames its files has them cut back to whole blocks", async () => {
  const framed = defineSerializer({
    type: "framed",
    config: z.object({}),
    create: () => ({
      serialize: () => [],
      open: (output) =>
        converting(avroWriter(output, { schema: '"null"' }), ({ length }) => Column.repeat("", length)),
    }),
  });
  await agent.dispose();
  agent = new TestAgent({ plugins: [plugin, definePlugin({ components: [framed] })] });
  await start("sink.serializer = framed");
  await agent.emit(["a", "b"]).safe;
  (await spyOn("datasync")).mockRejectedValueOnce(new Error("EIO"));
  await agent.emit(["c"]).safe;
  await agent.stop();
  const counts = [];
  for (const name of Object.keys(files())) {
    for await (const records of (await readAvro([readFileSync(out(name))])).blocks)
      counts.push(records.length);
  }
  expect([counts, Object.keys(files()).length]).toEqual([[2, 1], 2]);
});

test("after a failed sync the file is cut back and the events go to a new one", async () => {
  await start();
  await agent.emit(["committed"]).safe;
  (await spyOn("datasync")).mockRejectedValueOnce(new Error("EIO"));
  await agent.emit(["retried"]).safe;
  expect(Object.values(files())).toEqual(["committed\n", "retried\n"]);
});

test("a disk that fills in the middle of a line leaves no torn line", async () => {
  await start();
  await agent.emit(["committed"]).safe;
  (await spyOn("writev")).mockImplementationOnce(async function ([bytes], position) {
    await this.write(bytes, 0, 3, position);
    throw new Error("ENOSPC");
  });
  await agent.emit(["retried"]).safe;
  expect(Object.values(files()).join("")).toBe("committed\nretried\n");
});

test.each([
  ["deleted", rmSync, ["two\n"]],
  ["truncated", truncateSync, ["", "two\n"]],
])("when its file is %s, later events go to a new one", async (_, remove, expected) => {
  await start("sink.rollInterval = 0");
  await agent.emit(["one"]).safe;
  remove(out(Object.keys(files())[0]));
  await agent.emit(["two"]).safe;
  expect([Object.values(files()), agent.logs]).toEqual([expected, []]);
});

test("events whose file is deleted before their sync are written again", async () => {
  await start();
  (await spyOn("datasync")).mockImplementationOnce(async () => rmSync(out(Object.keys(files())[0])));
  await agent.emit(["one"]).safe;
  expect(Object.values(files())).toEqual(["one\n"]);
});

test("a sink that cannot write leaves only committed events behind at a stop", async () => {
  await start();
  await agent.emit(["committed"]).safe;
  (await spyOn("writev")).mockImplementation(async function (parts, position) {
    const bytes = Buffer.concat(parts);
    await this.write(bytes, 0, String(bytes).startsWith("torn") ? 3 : bytes.length, position);
    if (String(bytes).startsWith("torn")) throw new Error("ENOSPC");
    return { bytesWritten: bytes.length };
  });
  agent.emit(["torn"]);
  await expect.poll(() => agent.status("sink").state).toBe("failing");
  await agent.stop();
  expect(Object.values(files())).toEqual(["committed\n"]);
});

test("a serializer that rejects a file's first event leaves no stray file or timer", async () => {
  const picky = defineSerializer({
    type: "picky",
    config: z.object({}),
    create: () => ({
      serialize(batch) {
        if (batch.bodies.text(0) === "bad") throw rejectEvents("it is bad", { rows: [0] });
        return [batch.body(0)];
      },
    }),
  });
  await agent.dispose();
  agent = new TestAgent({ plugins: [plugin, definePlugin({ components: [picky] })] });
  await start("sink.serializer = picky\nsink.rollInterval = 1");
  const closed = () => agent.status("sink").counters.ConnectionClosedCount;
  await agent.emit(["bad"]).safe;
  await expect.poll(closed, { timeout: 20_000 }).toBe(1);
  await agent.emit(["bad", "good"]).safe;
  await agent.stop();
  expect(Object.values(files())).toEqual(["good"]);
  expect(await agent.deadLetters()).toMatchObject([{ body: "bad" }, { body: "bad" }]);
});
