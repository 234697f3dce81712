import {
  appendFileSync,
  cpSync,
  openSync,
  closeSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { TestAgent } from "@millrace/testkit";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { FlumeWriter } from "../../test/flume-writer.ts";
import plugin from "../index.ts";

let agent;
beforeEach(() => void (agent = new TestAgent({ plugins: [plugin] })));
afterEach(() => {
  vi.unstubAllEnvs();
  return agent.dispose();
});

const at = (...names) => join(agent.directory, ...names);
const configOf = (dataDirs = [at("data")], keys = "") =>
  `type = file\ncheckpointDir = ${at("checkpoint")}\ndataDirs = ${dataDirs.join()}\n${keys}`.replaceAll(
    /^(?=.)/gm,
    "a.channels.c.",
  );
const fixture = (name) => join(import.meta.dirname, "../../fixtures", name);
const age = (...paths) => paths.forEach((path) => utimesSync(at(path), 1, 1));
const lastError = () => agent.status("channel").lastError?.message;

function leave(bodies, root = at(), options = {}) {
  const writer = new FlumeWriter(root, options);
  for (const body of bodies) writer.add([{ body }]);
  writer.checkpoint();
  writer.save();
  return writer;
}

async function deliver(config, body) {
  await agent.start(config);
  await agent.emit([body]).safe;
  await agent.stop();
}

test.each(["clean", "crash"])(
  "a %s channel of Flume's is delivered once, first, and left as it is",
  async (name) => {
    cpSync(fixture(name), at(), { recursive: true });
    age("data/log-1", "data/log-2");
    const files = ["data", "checkpoint"].flatMap((folder) =>
      readdirSync(at(folder)).map((file) => join(folder, file)),
    );
    await deliver(configOf(), "new");
    await deliver(configOf(), "newer");
    const pending = JSON.parse(readFileSync(at("pending.json"), "utf8")).map(
      ({ headers, body, bodyBase64 }) => ({
        headers,
        body: body ?? String(Buffer.from(bodyBase64, "base64")),
      }),
    );
    expect(agent.events()).toEqual([
      ...pending,
      { headers: {}, body: "new" },
      { headers: {}, body: "newer" },
    ]);
    for (const file of files) expect(readFileSync(at(file))).toEqual(readFileSync(join(fixture(name), file)));
  },
);

test("a backlog above the capacity comes in as room allows, across a stop", async () => {
  const bodies = Array.from({ length: 30_000 }, (_, index) => String(index));
  leave(bodies);
  agent.block();
  await agent.start(configOf(undefined, "capacity = 500"));
  await expect.poll(() => agent.status("channel").counters.ChannelSize).toBe(500);
  await agent.stop();
  agent.unblock();
  await deliver(configOf(), "new");
  expect(agent.bodies().join()).toBe([...bodies, "new"].join());
});

test("it is not delivered again when the ledger or some of Flume's files are removed", async () => {
  const { dataDirs } = leave(["a", "b", "c"], at(), { maxFileSize: 10 });
  await deliver(configOf(dataDirs), "new");
  for (const path of ["checkpoint", "data/log-1"]) rmSync(at(path), { recursive: true });
  writeFileSync(at("data/log-99"), "");
  await deliver(configOf(dataDirs), "newer");
  expect(agent.bodies()).toEqual(["a", "b", "c", "new", "newer"]);
});

test.each([
  ["all", (text) => text, 0],
  ["part", (text) => JSON.stringify({ ...JSON.parse(text), position: 10, finished: [] }), 6],
])("an earlier release's note that %s of it is taken over holds", async (_, change, left) => {
  cpSync(fixture("crash"), at(), { recursive: true });
  age("data/log-1", "data/log-2");
  writeFileSync(
    at("data/millrace-flume.json"),
    change(readFileSync(fixture("crash-taken-over.json"), "utf8")),
  );
  await deliver(configOf(), "new");
  expect(agent.bodies()).toHaveLength(left + 1);
});

test("what Flume leaves on a later run is delivered too", async () => {
  leave(["a"]);
  await deliver(configOf(), "new");
  leave(["later"]);
  await deliver(configOf(), "newer");
  expect(agent.bodies()).toEqual(["a", "new", "later", "newer"]);
});

test("it waits for a Flume that is running", async () => {
  leave(["a"]);
  const lock = openSync(at("data/in_use.lock"), "w");
  await agent.start(configOf());
  expect(lastError()).toContain("Flume is still running");
  closeSync(lock);
  await expect.poll(lastError).toContain("Flume may still be running");
  age("data/log-1");
  await expect.poll(() => agent.bodies()).toEqual(["a"]);
});

test("it waits for a log that the checkpoint needs, and new events wait too", async () => {
  const { dataDirs } = leave(["a", "b", "c"], at(), { maxFileSize: 10 });
  renameSync(at("data/log-1"), at("away"));
  await agent.start(configOf(dataDirs));
  const { safe } = agent.emit(["new"]);
  await expect.poll(lastError).toContain("log-1, which is in none of the data directories");
  renameSync(at("away"), at("data/log-1"));
  await safe;
  await expect.poll(() => agent.bodies()).toEqual(["a", "b", "c", "new"]);
});

test("an encrypted log is refused", async () => {
  leave(["a"]);
  const meta = readFileSync(at("data/log-1.meta"));
  writeFileSync(at("data/log-1.meta"), meta.fill(meta[0] + 2, 0, 1));
  appendFileSync(at("data/log-1.meta"), Buffer.of((5 << 3) | 2, 0));
  await agent.start(configOf());
  expect(lastError()).toMatch(/log-1 is encrypted.*Drain the channel with Flume/);
});

test("Flume's default directories go to the first channel that names none", async () => {
  vi.stubEnv("HOME", at());
  leave(["a"], at(".flume/file-channel"));
  await deliver("a.channels.c.type = file", "new");
  const other = new TestAgent({ plugins: [plugin] });
  await other.start("a.channels.c.type = file");
  await other.emit(["other"]).safe;
  await other.stop();
  expect([agent.bodies(), other.bodies()]).toEqual([["a", "new"], ["other"]]);
  await other.dispose();
});

const flumeHome = (...names) => at(".flume/file-channel", ...names);
const namingTheDefault = (channel) => `a.channels.${channel}.type = file
a.channels.${channel}.dataDirs = ${flumeHome("data")}
a.channels.${channel}.capacity = 500
`;
const MANY = Array.from({ length: 2000 }, (_, index) => String(index));

test("Flume's default directories are left to a channel of the agent that names them", async () => {
  vi.stubEnv("HOME", at());
  leave(MANY, flumeHome());
  const owner = `${namingTheDefault("owner")}a.sinks.own.type = test\na.sinks.own.channel = owner`;
  await agent.start(`a.channels = c owner\na.sinks = k own\na.channels.c.type = file\n${owner}`);
  await expect.poll(() => agent.bodies("own").length).toBe(MANY.length);
  await agent.stop();
  expect(agent.bodies("k").length).toBe(0);
});

test.each([
  ["names them", () => namingTheDefault("c"), () => "a.channels.c.type = file"],
  ["names none", () => "a.channels.c.type = file\na.channels.c.capacity = 500", () => namingTheDefault("c")],
])(
  "another agent keeps off the default directories that a channel which %s has begun on",
  async (_, first, second) => {
    vi.stubEnv("HOME", at());
    leave(MANY, flumeHome());
    agent.block();
    await agent.start(first());
    await expect.poll(() => agent.status("channel").counters.ChannelSize).toBe(500);
    const other = new TestAgent({ plugins: [plugin] });
    onTestFinished(() => other.dispose());
    await other.start(second());
    expect(other.logs.join()).toContain("millrace-heir gives them to the channel");
    agent.unblock();
    await expect.poll(() => other.status("source").state).toBe("running");
    await expect.poll(() => agent.bodies().length).toBe(MANY.length);
    await other.emit(["other"]).safe;
    await Promise.all([agent.stop(), other.stop()]);
    expect([agent.bodies().join(), other.bodies()]).toEqual([MANY.join(), ["other"]]);
  },
);

test("a channel whose checkpointDir Flume never used does not take the default directories", async () => {
  vi.stubEnv("HOME", at());
  leave(["a"], flumeHome());
  await deliver(`a.channels.c.type = file\na.channels.c.checkpointDir = ${at("elsewhere")}`, "new");
  expect(agent.bodies()).toEqual(["new"]);
  expect(agent.logs.join()).toContain(`to take them over, set dataDirs = ${flumeHome("data")}`);
});
