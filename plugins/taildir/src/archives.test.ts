import { readFileSync, renameSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { sleep } from "@millrace/core";
import { describe, expect, test } from "vitest";
import {
  agent,
  append,
  arrived,
  at,
  BACKLOG,
  expectExactly,
  numbered,
  stalled,
  start,
  useAgent,
} from "../test/harness.ts";
import plugin from "./index.ts";

useAgent(plugin);

const gzipped = (lines) => gzipSync(`${lines.join("\n")}\n`);
function compress(from, to) {
  writeFileSync(at(to), gzipSync(readFileSync(at(from)), { level: 1 }));
  rmSync(at(from));
}
const counter = (name) => agent.status("source").counters[name];

describe.each(["app.log", "app.log.*"])("with the pattern %s", (pattern) => {
  test("only the unread half of a file is taken from its archive, once that is whole", async () => {
    append("app.log", numbered(0, 500));
    await start(pattern);
    await expectExactly(numbered(0, 500));
    const archive = gzipped(numbered(0, 1000));
    append("app.log.1.gz", archive.subarray(0, -200));
    rmSync(at("app.log"));
    await agent.start();
    await sleep(300);
    expect(agent.bodies()).toHaveLength(500);
    append("app.log.1.gz", archive.subarray(-200));
    await expectExactly(numbered(0, 1000));
    renameSync(at("app.log.1.gz"), at("app.log.2.gz"));
    append("app.log", numbered(1000, 1001));
    await agent.start();
    await expectExactly(numbered(0, 1001));
  });

  test("generations that were gzipped while the agent was stopped go in order, though they start alike", async () => {
    const [first, second, third] = ["a", "b", "c"].map((label) => [
      ...numbered(0, 200, "#"),
      ...numbered(0, 9, label),
    ]);
    append("app.log", first.slice(0, -3));
    await start(pattern);
    await expectExactly(first.slice(0, -3));
    append("app.log", first.slice(-3));
    compress("app.log", "app.log.3.gz");
    for (const [name, content] of [
      ["app.log.2.gz", gzipped(second)],
      ["app.log.1", third],
      ["app.log", ["live"]],
    ]) {
      await sleep(20);
      append(name, content);
    }
    await agent.start();
    await expectExactly([...first, ...second, ...third, "live"]);
  });

  test("a file that is gzipped while the agent is behind is sent once, across a restart", async () => {
    const lines = BACKLOG.concat(numbered(0, 300_000));
    append("app.log", lines);
    agent.block();
    await start(pattern);
    await stalled();
    compress("app.log", "app.log.1.gz");
    append("app.log", ["next"]);
    await sleep(300);
    await agent.stop();
    agent.unblock();
    await agent.start();
    await expectExactly([...lines, "next"]);
  });

  test("a log that was empty at the stop is followed through copies and truncations", async () => {
    append("app.log", "");
    await start(pattern);
    await agent.stop();
    await sleep(20);
    append("app.log.2.gz", gzipped(["one"]));
    await sleep(20);
    append("app.log.1", ["two"]);
    truncateSync(at("app.log"));
    await agent.start();
    await expectExactly(["one", "two"]);
  });
});

test("the archive of a file that was finished earlier is not sent again", async () => {
  append("app.log", numbered(0, 10));
  await start("app.log(.*gz)?", { idleTimeout: 10 });
  await arrived(numbered(0, 10));
  renameSync(at("app.log"), at("app.log.1"));
  await sleep(2600);
  await agent.stop();
  compress("app.log.1", "app.log.2.gz");
  await sleep(20);
  append("app.log.1.gz", Buffer.concat([gzipped(["two"]), gzipped(["members"]), Buffer.alloc(9)]));
  await agent.start();
  await expectExactly([...numbered(0, 10), "two", "members"]);
});

test("skipToEnd skips archives, and another kind of compressed file is named and never sent", async () => {
  append("old.gz", gzipped(["old"]));
  await start(".*", { skipToEnd: true });
  append("new.xz", Buffer.from("fd377a585a000a0a", "hex"));
  append("new.gz", gzipped(["new"]));
  await expectExactly(["new"]);
  expect(agent.logs.join()).toContain("compressed with xz");
});

test("the space that deleted files keep is shown, and past the limit the oldest is counted as lost", async () => {
  append("app.log", BACKLOG.concat(BACKLOG));
  const { size } = statSync(at("app.log"));
  agent.block();
  await start("app.log", { maxDeletedBytes: size + 5, maxBackoffSleep: 50 });
  await stalled();
  rmSync(at("app.log"));
  await expect.poll(() => counter("DeletedBytesHeld")).toBe(size);
  append("app.log", ["second"]);
  await sleep(500);
  rmSync(at("app.log"));
  await expect.poll(() => counter("DeletedBytesHeld")).toBe(7);
  await expect.poll(() => counter("UnreadBytesLost")).toBeGreaterThan(0);
  const lost = counter("UnreadBytesLost");
  agent.unblock();
  await expect.poll(() => agent.bodies().at(-1)).toBe("second");
  expect(agent.bodies().join("\n").length + 1 + lost).toBe(size + 7);
});

test("an archive that is unpacked in place is not sent again", async () => {
  append("app.log.1.gz", gzipped(numbered(0, 10)));
  await start("app.log.*");
  await arrived(numbered(0, 10));
  append("app.log.1", numbered(0, 10));
  rmSync(at("app.log.1.gz"));
  await sleep(300);
  await expectExactly(numbered(0, 10));
});
