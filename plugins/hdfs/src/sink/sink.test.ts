import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Batch, definePlugin, defineSerializer, field, rejectEvents, z } from "@millrace/core";
import { defineFileSystem, LocalFileSystem, locationFields } from "@millrace/files";
import { TestAgent } from "@millrace/testkit";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { hdfsSink } from "./index.ts";

const NOW = 1709622489045;
const WAIT = { timeout: 20_000 };
let agent, opened;

/** The local disk under another scheme. */
const disk = defineFileSystem({
  type: "disk",
  config: z.object({
    ...locationFields(),
    proxyUser: field.word().optional(),
    region: field.word().optional(),
  }),
  create: (keys) => (opened.push(keys), new LocalFileSystem()),
});

/** Opens the file system that a body names, and rejects the body "bad" when it is too late to. */
const odd = defineSerializer({
  type: "odd",
  config: z.object({}),
  create: (_, context) => ({
    serialize(batch) {
      if (batch.bodies.text(0) === "bad") throw rejectEvents("it is bad", { rows: [0] });
      void context.resolve("file_system", "disk", { authority: batch.bodies.text(0) });
      return [batch.body(0)];
    },
  }),
});

beforeEach(() => {
  opened = [];
  agent = new TestAgent({ plugins: [definePlugin({ components: [hdfsSink, disk, odd] })] });
});
afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
  return agent.dispose();
});

const out = (name = "") => join(agent.directory, "out", name);
const config = (path, keys = "") =>
  `type = hdfs\nhdfs.path = file://${out()}/${path}\nhdfs.fileType = DataStream\nhdfs.timeZone = UTC\n${keys}`.replaceAll(
    /^(?=.)/gm,
    "a.sinks.k.",
  );
const start = (path = "", keys = "") => agent.start(config(path, keys));
const names = () =>
  readdirSync(out(), { recursive: true, encoding: "utf8" })
    .filter((name) => /\.\d{13}/.test(name))
    .sort();
const files = () => Object.fromEntries(names().map((name) => [name, readFileSync(out(name), "utf8")]));
const byFolder = () => Object.entries(files()).map(([name, text]) => [name.replace(/\.\d{13}/, ""), text]);
const counters = () => agent.status("sink").counters;
const stopClock = () => vi.useFakeTimers({ toFake: ["Date"], now: NOW });
const event = (body, headers) => ({ body, headers });

test("files events by time and header, under Flume's names, and renames at a stop", async () => {
  stopClock();
  await start(
    "%{app}/%Y-%m-%d/%H%M",
    "hdfs.filePrefix = %{app}\nhdfs.fileSuffix = .log\nhdfs.inUsePrefix = _\nhdfs.round = true\nhdfs.roundValue = 10\nhdfs.roundUnit = Minute",
  );
  const at = (minutes, app) => ({ app, timestamp: String(NOW + minutes * 60_000) });
  await agent.emit([
    event("a", at(0, "x")),
    event("b", at(2, "x")),
    event("c", at(1, "x")),
    event("d", at(0, "y")),
  ]).safe;
  const expected = (before, after) => ({
    [`x/2024-03-05/0700/${before}x.${NOW + 1}.log${after}`]: "a\nc\n",
    [`x/2024-03-05/0710/${before}x.${NOW + 1}.log${after}`]: "b\n",
    [`y/2024-03-05/0700/${before}y.${NOW + 1}.log${after}`]: "d\n",
  });
  expect(files()).toEqual(expected("_", ".tmp"));
  await agent.stop();
  expect([files(), agent.logs]).toEqual([expected("", ""), []]);
});

test.each([
  ["hdfs.rollCount = 2", ["aaa\nb\n", "c\ndddd\n", "e\n"]],
  ["hdfs.rollSize = 4", ["aaa\nb\n", "c\ndddd\n", "e\n"]],
  ["hdfs.rollSize = 3\nhdfs.rollCount = 2", ["aaa\n", "b\nc\n", "dddd\n", "e\n"]],
])("%j rolls within and across batches, with numbers that rise by one", async (keys, texts) => {
  stopClock();
  await start("", keys);
  await agent.emit(["aaa"]).safe;
  await agent.emit(["b", "c", "dddd", "e"]).safe;
  const name = (index) => `FlumeData.${NOW + 1 + index}${index === texts.length - 1 ? ".tmp" : ""}`;
  await expect.poll(files, WAIT).toEqual(Object.fromEntries(texts.map((text, index) => [name(index), text])));
});

test.each(["hdfs.rollInterval = 1", "hdfs.rollInterval = 0\nhdfs.idleTimeout = 1"])(
  "%j closes a file with no further event, and makes no empty one",
  async (keys) => {
    stopClock();
    await start("", keys);
    await agent.emit(["a"]).safe;
    await expect.poll(files, WAIT).toEqual({ [`FlumeData.${NOW + 1}`]: "a\n" });
    vi.setSystemTime(NOW + 5000);
    await agent.emit(["b"]).safe;
    await agent.stop();
    expect(files()).toEqual({ [`FlumeData.${NOW + 1}`]: "a\n", [`FlumeData.${NOW + 5001}`]: "b\n" });
  },
);

test("with no roll keys, 100,000 events make one file", async () => {
  await start();
  for (let round = 0; round < 20; round++) await agent.emit(Array(5000).fill("a line")).safe;
  expect(names().map((name) => statSync(out(name)).size)).toEqual([700_000]);
});

test("never has more files open than maxOpenFiles, and closes the one used longest ago", async () => {
  let [open, most] = [0, 0];
  const { create } = LocalFileSystem.prototype;
  vi.spyOn(LocalFileSystem.prototype, "create").mockImplementation(async function (path) {
    const writer = await create.call(this, path);
    const close = writer.close.bind(writer);
    most = Math.max(most, ++open);
    return Object.assign(writer, { close: () => close().then(() => open--) });
  });
  await start("%{n}", "hdfs.maxOpenFiles = 3");
  for (const n of "abcad") await agent.emit([event(n, { n })]).safe;
  await expect
    .poll(() => names().filter((name) => !name.endsWith(".tmp")), WAIT)
    .toEqual([expect.stringMatching(/^b\//)]);
  await agent.emit(Array.from({ length: 40 }, (_, n) => event("x", { n: String(n) }))).safe;
  expect([most, names().length]).toEqual([3, 44]);
  expect(counters().FilesClosedForRoomCount).toBe(41);
  expect(agent.logs).toEqual([expect.stringContaining("more than 3 files")]);
});

test("no event blocks it or leaves the base directory, and each fallback is counted", async () => {
  stopClock();
  mkdirSync(out(), { recursive: true });
  writeFileSync(out("README"), "");
  await start("%{app}/%Y");
  await agent.emit([
    event("no time", { app: "a" }),
    event("bad time", { app: "a", timestamp: "yesterday" }),
    event("no app", { timestamp: "0" }),
    event("climbs", { app: "../up", timestamp: "0" }),
    event("under a file", { app: "README/x", timestamp: "0" }),
  ]).safe;
  await agent.emit([event("long", { app: "x".repeat(100_000), timestamp: "0" })]).safe;
  expect(counters()).toMatchObject({
    EventMissingTimestampCount: 2,
    EventMissingHeaderCount: 1,
    BucketDivertedCount: 1,
  });
  await agent.stop();
  expect(byFolder()).toEqual([
    ["%2E./up/1970/FlumeData", "climbs\n"],
    ["a/2024/FlumeData", "no time\nbad time\n"],
    ["unknown/1970/FlumeData", "no app\n"],
    ["unknown/FlumeData", "under a file\n"],
    [expect.stringMatching(/^x{238}~\w{16}\/1970\/FlumeData$/), "long\n"],
  ]);
  expect(agent.logs).toHaveLength(3);
});

test("passes over names that others hold, open or finished", async () => {
  stopClock();
  mkdirSync(out(), { recursive: true });
  const others = { [`FlumeData.${NOW + 1}.tmp`]: "open", [`FlumeData.${NOW + 2}`]: "finished" };
  for (const [name, text] of Object.entries(others)) writeFileSync(out(name), text);
  await start("", "hdfs.rollCount = 1");
  await agent.emit(["a", "b", "c"]).safe;
  await agent.stop();
  await agent.start();
  expect(Object.values(files())).toEqual(["open", "finished", "a\n", "b\n", "c\n"]);
  expect(files()).toMatchObject(others);
});

test("a file that cannot be renamed shows in the counters, holds nothing up, and is finished after a restart", async () => {
  const rename = vi.spyOn(LocalFileSystem.prototype, "rename").mockRejectedValue(new Error("timed out"));
  await start("", "hdfs.rollCount = 1");
  await agent.emit(["a"]).safe;
  await agent.emit(["b"]).safe;
  await expect.poll(() => counters().FilesUnfinished, WAIT).toBe(2);
  await agent.stop();
  await agent.start();
  await expect.poll(() => counters().FilesUnfinished, WAIT).toBe(2);
  rename.mockRestore();
  await expect.poll(() => counters().FilesUnfinished, WAIT).toBe(0);
  expect(byFolder()).toEqual([
    ["FlumeData", "a\n"],
    ["FlumeData", "b\n"],
  ]);
});

test("when the folder of its open file is deleted, later events go to a new one", async () => {
  await start();
  await agent.emit(["one"]).safe;
  rmSync(out(), { recursive: true });
  await agent.emit(["two"]).safe;
  await agent.stop();
  expect([byFolder(), agent.logs]).toEqual([[["FlumeData", "two\n"]], []]);
});

test("another scheme is a plugin's, which gets its keys and finishes what was left on the last one", async () => {
  const rename = vi.spyOn(LocalFileSystem.prototype, "rename").mockRejectedValue(new Error("timed out"));
  await start("", `hdfs.path = disk://old${out()}\nhdfs.proxyUser = etl\nhdfs.fs.region = north`);
  await agent.emit(["a"]).safe;
  await agent.stop();
  rename.mockRestore();
  await start();
  await expect.poll(byFolder, WAIT).toEqual([["FlumeData", "a\n"]]);
  expect(opened).toEqual([
    { scheme: "disk", authority: "old", proxyUser: "etl", region: "north" },
    { scheme: "disk", authority: "old" },
  ]);
});

test("a serializer reaches the sink's cluster with all of its keys, and another with its login", async () => {
  await start(
    "",
    `hdfs.path = disk://own${out()}\nhdfs.proxyUser = etl\nhdfs.fs.region = north\nserializer = odd`,
  );
  for (const authority of ["own", "other"]) await agent.emit([authority]).safe;
  await expect
    .poll(() => opened.slice(1), WAIT)
    .toEqual([
      { authority: "own", proxyUser: "etl", region: "north" },
      { authority: "other", proxyUser: "etl" },
    ]);
});

test("a serializer's rejection of part of a divided batch dead-letters no other event", async () => {
  await start("%{n}", "serializer = odd");
  agent.emit([event("good", { n: "1" }), event("bad", { n: "2" })]);
  await expect.poll(() => agent.logs.join(), WAIT).toContain("it is bad");
  expect(await agent.deadLetters()).toEqual([]);
});

test("a negative limit is none", async () => {
  await start("", "hdfs.rollCount = -1\nhdfs.rollSize = -1\nhdfs.rollInterval = -1");
  await agent.emit(["a", "b"]).safe;
  expect(byFolder()).toEqual([["FlumeData.tmp", "a\nb\n"]]);
});

test("goes on writing through a slow remote commit, whatever the batch size, up to a limit", async () => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const { create } = LocalFileSystem.prototype;
  vi.spyOn(LocalFileSystem.prototype, "create").mockImplementation(async function (path) {
    const writer = await create.call(this, path);
    const sync = writer.sync.bind(writer);
    return Object.assign(writer, { sync: () => held.then(sync) });
  });
  await start("", `hdfs.path = disk://${out()}\nhdfs.batchSize = 100`);
  const batch = Batch.from(Array(10).fill({ body: Buffer.alloc(100_000) }));
  for (let sent = 0; sent < 66; sent++) await agent.emit(batch).accepted;
  const receipts = Array.from({ length: 10 }, () => agent.emit(batch));
  await expect.poll(() => counters().EventDrainAttemptCount, WAIT).toBe(680);
  release();
  await receipts.at(-1).safe;
  expect(statSync(out(names()[0])).size).toBe(760 * 100_001);
});

test.each(["", "hdfs://"])("a path that starts with %j never means the local disk", async (scheme) => {
  await expect(start("", `hdfs.path = ${scheme}${out()}`)).rejects.toThrow('no file system type "hdfs"');
});

test.each([
  ["hdfs.rollCount = 10", /warning.*rollCount.*tiny files/],
  ["hdfs.rollSize = 1024", /warning.*rollSize.*tiny files/],
  ["hdfs.rollInterval = 1", /warning.*rollInterval.*tiny files/],
  ["hdfs.filePrefix = f-%t", /warning.*%t makes many tiny files/],
  ["hdfs.filePrefix = %F", /warning.*%F is not an escape/],
  ["rollInterval = 60", /warning.*is read as a.sinks.k.hdfs.rollInterval/],
  ["hdfs.writeformat = Text", /warning.*is read as/],
  ["hdfs.fileType = SequenceFile\nhdfs.writeformat = Text", /^(?!.*warning).*is ambiguous/],
  ["hdfs.fileType = SequenceFile\nserializer = header_and_text", /warning.*set hdfs.fileType = DataStream/],
  ["hdfs.fileType = CompressedStream", /^(?!.*warning).*codeC: a CompressedStream needs one/],
  ["hdfs.codeC = gzip", /codeC = gzip: a DataStream takes none/],
  ["hdfs.fileType = CompressedStream\nhdfs.codeC = nope", /^(?!.*warning).*no codec type "nope"/],
  ["hdfs.round = true\nhdfs.roundUnit = hour\nhdfs.roundValue = 25", /^(?!.*warning).*from 1 to 24/],
  ["hdfs.round = true\nhdfs.roundUnit = day", /^(?!.*warning).*second, minute or hour/],
  ["hdfs.timeZone = UTC+8", /^(?!.*warning).*write GMT\+8/],
  ["hdfs.path = file://var/logs", /^(?!.*warning).*three slashes/],
  ["hdfs.path = namenode:8020/logs", /^(?!.*warning).*must be a URL/],
  ["hdfs.path = hdfs://%{cluster}/logs", /^(?!.*warning).*not the host/],
  ["hdfs.path = gs://bucket/logs", /^(?!.*warning).*no file system type "gs"/],
  ["hdfs.path = /logs/%[nope]", /^(?!.*warning).*%\[nope] is not known/],
])("says what is wrong with %j", async (keys, message) => {
  const problems = await agent.problems(config("", keys));
  expect(problems).toEqual([expect.stringMatching(message)]);
});
