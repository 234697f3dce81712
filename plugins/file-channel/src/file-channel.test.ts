import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { TestAgent } from "@millrace/testkit";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import plugin from "./index.ts";

let agent;
beforeEach(() => void (agent = new TestAgent({ plugins: [plugin] })));
afterEach(() => {
  vi.restoreAllMocks();
  return agent.dispose();
});

const at = (...names) => join(agent.directory, ...names);
const configOf = (keys = "") =>
  `type = file\ncheckpointDir = ${at("checkpoint")}\ndataDirs = ${at("data")}\n${keys}`.replaceAll(
    /^(?=.)/gm,
    "a.channels.c.",
  );
const segments = (folder = "data") => readdirSync(at(folder)).filter((name) => name.endsWith(".seg"));

/** Leaves each body in the channel as a record of its own. */
async function leave(bodies, keys) {
  agent.block();
  await agent.start(configOf(keys));
  for (const body of bodies) await agent.emit([{ body, headers: { length: String(body.length) } }]).safe;
  await agent.stop();
  agent.unblock();
}

const drain = () => agent.start().then(() => agent.stop());

async function spyOnSync() {
  const handle = await open(agent.directory);
  await handle.close();
  return vi.spyOn(Object.getPrototypeOf(handle), "datasync");
}

test("keeps events and headers across a restart, delivers them once, and gives their space back", async () => {
  await leave(["one", "two", "three"], `maxFileSize = 1\ndataDirs = ${at("data")}, ${at("more")}`);
  expect([segments().length, segments("more").length]).toEqual([2, 1]);
  await drain();
  await drain();
  expect(agent.events()).toEqual(
    ["one", "two", "three"].map((body) => ({ body, headers: { length: String(body.length) } })),
  );
  expect([...segments(), ...segments("more")]).toEqual([]);
});

test("puts that wait share one sync, and none is accepted or handed out before it", async () => {
  await agent.start(configOf());
  await agent.emit(["first"]).safe;
  let finishSync;
  const sync = (await spyOnSync()).mockImplementationOnce(
    () => new Promise((resolve) => (finishSync = resolve)),
  );
  let accepted = 0;
  const put = (body) => agent.emit([body]).accepted.then(() => accepted++);
  const puts = [put("held")];
  await expect.poll(() => finishSync).toBeDefined();
  puts.push(...Array.from({ length: 50 }, (_, index) => put(String(index))));
  expect([accepted, agent.bodies()]).toEqual([0, ["first"]]);
  finishSync();
  await Promise.all(puts);
  expect(sync).toHaveBeenCalledTimes(2);
});

test("a failed sync accepts nothing, and the channel mends by itself", async () => {
  await agent.start(configOf());
  (await spyOnSync()).mockRejectedValueOnce(new Error("EIO"));
  await agent.emit(["a"]).accepted;
  expect(agent.status("channel")).toMatchObject({
    state: "running",
    lastError: { message: "EIO" },
    counters: { EventPutErrorCount: 1 },
  });
  await agent.stop();
  await drain();
  expect(agent.bodies()).toEqual(["a"]);
});

test("below minimumRequiredSpace it holds back its sources and still drains", async () => {
  await leave(["stored"]);
  await agent.start(configOf(`minimumRequiredSpace = ${2 ** 52}`));
  const { accepted } = agent.emit(["held back"]);
  await expect.poll(() => agent.bodies()).toEqual(["stored"]);
  await expect.poll(() => agent.status("channel").lastError?.message).toContain("minimumRequiredSpace");
  expect(await agent.stop()).toEqual({ lostEvents: 1 });
  await expect(accepted).rejects.toThrow("closed");
});

test("a flipped byte costs only its own batch, which is counted and set aside", async () => {
  await leave(["before", "damaged", "after"]);
  const path = at("data", segments()[0]);
  writeFileSync(path, readFileSync(path, "latin1").replace("damaged", "dAmaged"), "latin1");
  await agent.start();
  await expect.poll(() => agent.bodies()).toEqual(["before", "after"]);
  expect(agent.status("channel").counters).toMatchObject({ EventLostCount: 1, ChannelSize: 0 });
  expect(
    readFileSync(
      at(
        "data",
        readdirSync(at("data")).find((name) => name.endsWith(".damaged")),
      ),
    ).includes("dAmaged"),
  ).toBe(true);
});

test("without its ledger it still has every event", async () => {
  await leave(["a", "b"]);
  rmSync(at("checkpoint"), { recursive: true });
  await drain();
  expect(agent.bodies()).toEqual(["a", "b"]);
});

test.each(["SPILLABLEMEMORY", "org.apache.flume.channel.SpillableMemoryChannel"])(
  "%s runs on the file channel, with both its capacities",
  async (type) => {
    const keys = `type = ${type}\nmemoryCapacity = 5\noverflowCapacity = 20\noverflowTimeout = 1\ncapacity = 1
overflowDeactivationThreshold = 5\nbyteCapacity = 800000\nbyteCapacityBufferPercentage = 20\navgEventSize = 500`;
    const config = configOf(keys).replace(/^.*= file\n/, "");
    expect(await agent.problems(config)).toEqual([]);
    agent.block();
    await agent.start(config);
    await agent.emit(["a", "b"]).safe;
    expect([agent.status("channel").counters.ChannelCapacity, segments().length]).toEqual([25, 1]);
  },
);

test("a second agent waits for the directory's lock", async () => {
  await agent.start(configOf());
  const other = new TestAgent({ plugins: [plugin] });
  await other.start(configOf());
  expect(other.status("channel")).toMatchObject({
    state: "failing",
    lastError: { message: expect.stringContaining("is locked") },
  });
  await agent.stop();
  await expect.poll(() => other.status("source").state).toBe("running");
  await other.dispose();
});

test("encryption keys are refused, and their values not shown", async () => {
  expect(await agent.problems(configOf("encryption.activeKey = key-0"))).toEqual([
    expect.stringMatching(/^config:4: a.channels.c.encryption.activeKey: the file channel does not encrypt/),
  ]);
});

test.each([
  ["to a memory channel", () => ""],
  ["to other directories", () => configOf(`dataDirs = ${at("new")}\ncheckpointDir = ${at("new")}`)],
  ["to another data directory under the same ledger", () => configOf(`dataDirs = ${at("new")}`)],
  ["to fewer data directories", () => configOf()],
])("its backlog follows it, in order and once, when it is changed %s", async (_, changed) => {
  const keys = `maxFileSize = 100\ndataDirs = ${at("data")}, ${at("more")}`;
  await agent.start(configOf(keys));
  await agent.emit(["delivered"]).safe;
  agent.block();
  for (const body of ["1", "2", "3", "4"]) await agent.emit([body]).safe;
  await agent.stop();

  await agent.start(changed());
  agent.emit(["5"]);
  await expect.poll(() => agent.status("channel").counters.ChannelSize).toBe(5);
  await agent.stop();
  agent.unblock();
  await agent.start();
  await expect.poll(() => [...segments("more"), agent.bodies().length]).toEqual([6]);
  await agent.stop();
  await drain();
  expect(agent.bodies()).toEqual(["delivered", "1", "2", "3", "4", "5"]);
  expect(agent.logs.filter((line) => line.includes("damaged"))).toEqual([]);
});

test("it takes over what a memory channel of its name holds, in a reload", async () => {
  await agent.start("a.sinks =");
  await agent.emit(["queued"]).accepted;
  await agent.reload(configOf());
  await expect.poll(() => agent.bodies()).toEqual(["queued"]);
});

test("it waits for a data directory that is missing, rather than give up its events", async () => {
  await leave(["1", "2", "3"], `maxFileSize = 1\ndataDirs = ${at("data")}, ${at("more")}`);
  renameSync(at("more"), at("unmounted"));
  await agent.start();
  expect(agent.status("channel").lastError.message).toContain(
    "more held part of this log and is now missing",
  );
  renameSync(at("unmounted"), at("more"));
  await expect.poll(() => agent.bodies()).toEqual(["1", "2", "3"]);
});
