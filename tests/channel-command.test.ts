import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { workspace } from "./binary.ts";

const SAMPLE = join(import.meta.dirname, "fixtures/format-1");
const FLUME = join(import.meta.dirname, "../plugins/file-channel/fixtures/crash");
const DISK = ["data-1", "data-2", "checkpoint"];

function withCopyOf(sample) {
  const space = workspace();
  if (sample) cpSync(sample, space.at(), { recursive: true });
  async function channel(...args) {
    const command = space.run(["channel", ...args]);
    return { code: await command.exited, out: command.stdout, err: command.stderr };
  }
  async function report(...args) {
    const { code, out } = await channel(...args, "--json");
    return [code, ...JSON.parse(out).channels];
  }
  const listing = () =>
    readdirSync(space.at(), { recursive: true, encoding: "utf8" }).map((name) => [
      name,
      statSync(space.at(name)).mtimeMs,
    ]);
  return { ...space, channel, report, listing };
}

const parseLines = (text) => JSON.parse(`[${text.trimEnd().replaceAll("\n", ",")}]`);

test("a file channel and saved events are inspected, verified and dumped, and nothing is written", async () => {
  const { at, channel, report, listing } = withCopyOf(SAMPLE);
  const before = listing();
  expect((await channel("inspect", "data-1", "data-2")).out).toMatch(
    /^format +file\n(.*\n){2}ledger .*checkpoint\npending events +4\n/,
  );
  expect(await report("verify", ...DISK)).toMatchObject([0, { wholeEvents: 4, storedEvents: 6, ok: true }]);
  const site = "zürich";
  expect(parseLines((await channel("dump", ...DISK)).out)).toEqual([
    { headers: { site, n: "2" }, body: "pending 2" },
    { headers: { site }, body: "pending" },
    { headers: { site }, body: "" },
    { headers: { site, n: "5" }, bodyBase64: btoa("pending 5 \xff") },
  ]);
  expect((await channel("dump", "--raw", "--limit", "3", ...DISK)).out).toBe("pending 2\npending\n\n");

  const saved = at("state", readdirSync(at("state"))[0], "channel-ram");
  expect(await report("verify", saved)).toMatchObject([0, { format: "memory", pendingEvents: 2, ok: true }]);
  expect((await channel("dump", "--raw", saved)).out).toBe("saved 0\nsaved 1\n");
  expect(await channel("dump", saved, ...DISK)).toMatchObject({
    code: 2,
    err: expect.stringContaining("several channels"),
  });
  expect(listing()).toEqual(before);
});

test("damage, a missing segment and a damaged ledger exit with 1, and no channel with 2", async () => {
  const { at, channel, report } = withCopyOf(SAMPLE);
  const segment = (folder) =>
    at(
      folder,
      readdirSync(at(folder)).findLast((name) => name.endsWith(".seg")),
    );
  writeFileSync(segment("data-1"), readFileSync(segment("data-1")).fill(0, 60, 70));
  expect(await report("verify", ...DISK)).toMatchObject([1, { wholeEvents: 2, lostEvents: 2, ok: false }]);
  expect(await channel("dump", "--limit", "1", ...DISK)).toMatchObject({
    code: 1,
    out: expect.stringContaining('"body":""'),
  });
  rmSync(segment("data-2"));
  expect(await report("verify", ...DISK)).toMatchObject([1, { wholeEvents: 0, lostEvents: 4 }]);
  writeFileSync(at("checkpoint/millrace-ledger.0"), "torn");
  expect(await channel("inspect", ...DISK)).toMatchObject({
    code: 1,
    out: expect.stringContaining("ledger in"),
  });

  expect(await channel("verify", "in")).toMatchObject({
    code: 2,
    err: expect.stringContaining("there is no channel"),
  });
  expect(await channel("verify", "nowhere")).toMatchObject({
    code: 2,
    err: expect.stringContaining("ENOENT"),
  });
});

test("Flume's directories are read as an agent would read them", async () => {
  const { at, channel, report, listing } = withCopyOf(FLUME);
  const before = listing();
  expect(await report("inspect", "data")).toMatchObject([
    0,
    { format: "flume", pendingEvents: 16, warnings: [] },
  ]);
  expect(parseLines((await channel("dump", ".")).out)).toEqual(
    JSON.parse(readFileSync(at("pending.json"), "utf8")),
  );
  expect(listing()).toEqual(before);
  const log = readFileSync(at("data/log-1"));
  writeFileSync(at("data/log-1"), log.fill("y", log.indexOf("event 7"), log.indexOf("event 7") + 1));
  expect(await report("verify", ".")).toMatchObject([1, { wholeEvents: 15, lostEvents: 1 }]);
});

test("beside an agent that is filling and draining its channels, they are found and are sound", async () => {
  const { at, write, run, report, outputBytes } = withCopyOf();
  mkdirSync(at("state"));
  const config = `a.sources = r\na.channels = disk ram\na.sinks = k n\na.sources.r.type = seq\na.sources.r.channels = disk ram
a.channels.disk.type = file\na.channels.disk.dataDirs = one,two\na.channels.disk.checkpointDir = ledger\na.channels.disk.maxFileSize = 2000
a.channels.disk.capacity = 500\na.channels.ram.type = memory\na.sinks.n.type = null\na.sinks.n.channel = ram
a.sinks.k.type = file_roll\na.sinks.k.channel = disk\na.sinks.k.sink.directory = out\n`;
  const agent = run(["agent", "-f", write("a.conf", config), "--state-dir", "state"]);
  await expect.poll(outputBytes).toBeGreaterThan(0);
  for (let round = 0; round < 2; round++) {
    expect(await report("verify", "state")).toMatchObject([
      0,
      { format: "file", directories: [at("one"), at("two")], problems: [] },
      { format: "memory", pendingEvents: 0, problems: [] },
    ]);
  }
  expect(await agent.stop()).toBe(0);
});
