import {
  closeSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { join } from "node:path";
import { sleep } from "@millrace/core";
import { TestAgent } from "@millrace/testkit";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  agent,
  anyOrder,
  append,
  arrived,
  at,
  BACKLOG,
  configOf,
  expectExactly,
  numbered,
  positionFile,
  stalled,
  start,
  useAgent,
} from "../test/harness.ts";
import plugin from "./index.ts";
import { formatPositions, parsePositions } from "./position-file.ts";

useAgent(plugin);

const fixture = (name) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url), "utf8");

describe("as Flume does", () => {
  test("gives the recorded events and position file", async () => {
    const { properties, events } = JSON.parse(fixture("flume-run.json"));
    append("app.log", "one\ntwo\r\n\ngrüße\nunfinished");
    append("app.log.1", "not matched\n");
    await sleep(20);
    append("a=b&c.log", "other\n");
    await start("", { ...properties, "filegroups.g1": at(".*\\\\.log"), positionFile: positionFile() });
    await expectExactly(events.map(({ body }) => body));
    const localise = (text) => text.replaceAll("/proc/self/cwd", agent.directory);
    expect(agent.events()).toEqual(JSON.parse(localise(JSON.stringify(events))));
    expect(readFileSync(positionFile(), "utf8")).toBe(
      localise(fixture("flume-position.json"))
        .replace("10258407", statSync(at("app.log")).ino)
        .replace("10258408", statSync(at("a=b&c.log")).ino),
    );
  });

  test.each(["positions.json", ".flume/taildir_position.json"])("resumes from Flume's %s", async (name) => {
    append("app.log", ["old", "new"]);
    mkdirSync(join(agent.directory, ".flume"));
    writeFileSync(
      join(agent.directory, name),
      JSON.stringify([{ inode: statSync(at("app.log")).ino, pos: 4, file: at("app.log") }]),
    );
    await start("app.log", name === "positions.json" ? {} : { positionFile: "" });
    await expectExactly(["new"]);
  });

  test("keeps the position file current, and obeys it when it is edited or deleted", async () => {
    append("app.log", ["a", "b", "c"]);
    await start("app.log", { writePosInterval: 20 });
    await expect
      .poll(() => existsSync(positionFile()) && JSON.parse(readFileSync(positionFile(), "utf8"))[0].pos)
      .toBe(6);
    await agent.stop();
    writeFileSync(positionFile(), readFileSync(positionFile(), "utf8").replace('"pos":6', '"pos":4'));
    await agent.start();
    await expectExactly(["a", "b", "c", "c"]);
    rmSync(positionFile());
    await agent.start();
    await expectExactly(["a", "b", "c", "c", "a", "b", "c"]);
  });

  test("skipToEnd skips what is there at first, but nothing that comes while it is stopped", async () => {
    append("a.log", "old\nhalf");
    append("empty.log", "");
    await start(".*log", { skipToEnd: true });
    append("a.log", " done\n");
    await arrived(["half done"]);
    append("empty.log", ["was empty"]);
    await expectExactly(["half done", "was empty"]);
    append("b.log", ["new file"]);
    await agent.start();
    await expectExactly(["half done", "was empty", "new file"]);
  });

  test("the position file's format survives any path, and anything else in it is an error that names it", () => {
    fc.assert(
      fc.property(fc.string({ unit: "binary" }), fc.nat(), fc.string(), (name, position, junk) => {
        const positions = [{ inode: "12", position, path: `/logs/x${name.replaceAll("/", "")}` }];
        const text = formatPositions(positions);
        expect(parsePositions(Buffer.from(`\uFEFF${text}\r\n`), "p")).toEqual(positions);
        expect(() => parsePositions(Buffer.from(`${text}x${junk}`), "p")).toThrow("p is not a position file");
      }),
      { seed: 8 },
    );
  });
});

describe("rotation", () => {
  describe.each(["app.log", "app.log.*"])("with the pattern %s", (pattern) => {
    test.each(["running", "stopped"])(
      "a file that is renamed while the agent is %s is finished first, and once",
      async (state) => {
        const writer = openSync(at("app.log"), "a");
        append("app.log", numbered(0, 1000));
        await start(pattern);
        await arrived(numbered(0, 1000));
        if (state === "stopped") await agent.stop();
        renameSync(at("app.log"), at("app.log.1"));
        writeSync(writer, `${numbered(1000, 1010).join("\n")}\n`);
        closeSync(writer);
        append("app.log", numbered(1010, 1020));
        if (state === "stopped") await agent.start();
        await expectExactly(numbered(0, 1020));
        await agent.start();
        append("app.log", numbered(1020, 1021));
        await expectExactly(numbered(0, 1021));
      },
    );

    test("files that were rotated twice while the agent was behind and then stopped are finished in order", async () => {
      append("app.log", BACKLOG);
      agent.block();
      await start(pattern);
      await agent.stop();
      renameSync(at("app.log"), at("app.log.2"));
      await sleep(20);
      append("app.log.1", ["second"]);
      await sleep(20);
      append("app.log", ["third"]);
      agent.unblock();
      await agent.start();
      await expectExactly([...BACKLOG, "second", "third"]);
    });

    test("after a copy and a truncation the rest comes from the copy, though the file has grown past its old size", async () => {
      const regrown = numbered(0, 200_000, "a line after the truncation, numbered as");
      append("app.log", BACKLOG.concat(numbered(0, 100_000)));
      agent.block();
      await start(pattern);
      await stalled();
      copyFileSync(at("app.log"), at("app.log.1"));
      await sleep(100);
      writeFileSync(at("app.log"), `${regrown.join("\n")}\n`);
      agent.unblock();
      await expectExactly([...BACKLOG, ...numbered(0, 100_000), ...regrown]);
    });

    test("a copy is not sent again when lines were read between the copy and the truncation", async () => {
      append("app.log", numbered(0, 500));
      await start(pattern);
      copyFileSync(at("app.log"), at("app.log.1"));
      append("app.log", numbered(500, 510));
      await arrived(numbered(0, 510));
      truncateSync(at("app.log"));
      append("app.log", numbered(510, 520));
      await sleep(2000);
      await expectExactly(numbered(0, 520));
    });
  });

  test("a file that is deleted while the agent is behind is still read to its end", async () => {
    append("app.log", BACKLOG.concat(BACKLOG));
    agent.block();
    await start();
    await stalled();
    rmSync(at("app.log"));
    append("app.log", ["next"]);
    agent.unblock();
    await expectExactly([...BACKLOG, ...BACKLOG, "next"]);
  });

  test("what was unread in a file that is gone is reported as lost", async () => {
    append("app.log", BACKLOG.concat(BACKLOG));
    agent.block();
    await start("app.log", { maxBackoffSleep: 50 });
    await agent.stop();
    const unread = statSync(at("app.log")).size - JSON.parse(readFileSync(positionFile(), "utf8"))[0].pos;
    rmSync(at("app.log"));
    await agent.start();
    await expect.poll(() => agent.status("source").counters.UnreadBytesLost).toBe(unread);
  });

  test("the hole that a writer leaves after a truncation is skipped and counted", async () => {
    append("app.log", ["before"]);
    await start();
    await arrived(["before"]);
    const writer = openSync(at("app.log"), "w");
    writeSync(writer, "after\n", 2 ** 30);
    closeSync(writer);
    await expect.poll(() => agent.status("source").counters.HoleBytesSkipped).toBe(2 ** 30);
    await expectExactly(["before", "after"]);
  });
});

describe("identity", () => {
  test.each(["app.log", "other.log"])(
    "a longer file with the old one's inode, called %s, is read from its start",
    async (name) => {
      append("app.log", numbered(0, 10));
      await start(".*log");
      await expectExactly(numbered(0, 10));
      writeFileSync(at("app.log"), `${numbered(10, 40).join("\n")}\n`);
      renameSync(at("app.log"), at(name));
      await agent.start();
      await expectExactly(numbered(0, 40));
    },
  );

  test("an unchanged file with a new inode resumes", async () => {
    append("app.log", numbered(0, 10));
    await start();
    await expectExactly(numbered(0, 10));
    copyFileSync(at("app.log"), at("restored"));
    renameSync(at("restored"), at("app.log"));
    append("app.log", numbered(10, 11));
    await agent.start();
    await expectExactly(numbered(0, 11));
  });

  test("files with one header, a tiny file and an empty one are all read, separately and across a restart", async () => {
    const header = numbered(0, 200, "# header");
    append("app.1.log", [...header, "first"]);
    append("tiny.log", ["twenty bytes exactly"]);
    append("empty.log", "");
    await start(".*log");
    append("app.2.log", [...header, "second"]);
    append("app.3.log", header);
    append("empty.log", ["no longer"]);
    const lines = [...header, ...header, ...header, "first", "second", "twenty bytes exactly", "no longer"];
    await expectExactly(lines, anyOrder);
    append("app.3.log", ["third"]);
    await agent.start();
    await expectExactly([...lines, "third"], anyOrder);
  });

  test("a file is read once however many links match, and a directory may appear later", async () => {
    rmSync(at(""), { recursive: true });
    await start(".*", { maxBackoffSleep: 20 });
    mkdirSync(at(""));
    append("app.log", ["one"]);
    symlinkSync(at("app.log"), at("current"));
    await arrived(["one"]);
    append("app.log", ["two"]);
    await expectExactly(["one", "two"]);
  });
});

describe("lines", () => {
  test("an unfinished line waits through the idle timeout and a restart", async () => {
    append("app.log", "abc");
    await start("app.log", { idleTimeout: 10, maxBackoffSleep: 10 });
    await expect.poll(() => agent.logs.join()).toContain("ends in 3 bytes with no line feed");
    await expectExactly([]);
    await agent.start();
    append("app.log", "def\n");
    await expectExactly(["abcdef"]);
  });

  test("it is sent, marked, once its file is rotated away with no successor, or a flush is asked for", async () => {
    append("app.log", "rotated");
    await start();
    renameSync(at("app.log"), at("app.log.1"));
    await expectExactly([]);
    await start("app.log", { idleTimeout: 10 });
    await arrived(["rotated"]);
    append("app.log", "next\nflushed");
    await expectExactly(["rotated", "next"]);
    await start("app.log", { idleTimeout: 10, maxBackoffSleep: 10, flushPartialLines: true });
    await expectExactly(["rotated", "next", "flushed"]);
    expect(agent.events().map(({ headers }) => headers.partial)).toEqual(["true", undefined, "true"]);
  });

  test("a 100 KB line is whole, and a 200 MB line comes in marked pieces between its neighbours", async () => {
    append("app.log", ["first", "x".repeat(100_000)]);
    append("app.log", Buffer.alloc(200e6, "y"));
    append("app.log", "\nlast\n");
    await start();
    const shapes = () =>
      agent
        .batches()
        .flatMap((batch) => Array.from(batch, ({ headers, body }) => [body.length, headers.partial]));
    const pieces = [...Array.from({ length: 23 }, () => [2 ** 23, "true"]), [200e6 - 23 * 2 ** 23, "true"]];
    await expect.poll(shapes).toEqual([[5, undefined], [100_000, undefined], ...pieces, [4, undefined]]);
    expect(agent.status("source").counters.EventPartialCount).toBe(24);
  });

  test("bytes that are not UTF-8 pass unchanged", async () => {
    append("app.log", Buffer.from([0xff, 0x00, 0xe9, 0x0d, 0x41, 0x0a]));
    await start();
    await arrived([""]);
    expect(agent.batches()[0].body(0)).toEqual(Buffer.from([0xff, 0x00, 0xe9, 0x0d, 0x41]));
  });
});

test("among 20,000 files few are open, a busy one starves none, and an unreadable one is named", async () => {
  const names = Array.from({ length: 20_000 }, (_, index) => `idle${index}.log`);
  append("busy.log", Array.from({ length: 20 }, () => BACKLOG).flat());
  for (const name of names) append(name, [name]);
  // Reading this fails for everyone, root included. A link to it is a regular file with content.
  symlinkSync("/sys/class/net/lo/speed", at("unreadable.log"));
  await start(".*log", { maxOpenFiles: 50, fileHeader: true });
  const total = () => agent.status("sink").counters.EventDrainSuccessCount;
  await expect.poll(total, { timeout: 50_000 }).toBe(20 * BACKLOG.length + names.length);

  const targets = readdirSync("/proc/self/fd").map((name) =>
    existsSync(`/proc/self/fd/${name}`) ? readlinkSync(`/proc/self/fd/${name}`) : "",
  );
  expect(targets.filter((target) => target.startsWith(at(""))).length).toBeLessThanOrEqual(50);
  expect(
    agent
      .batches()
      .at(-1)
      .event(agent.batches().at(-1).length - 1).headers.file,
  ).toBe(at("busy.log"));
  expect(agent.logs.filter((line) => line.includes("cannot read"))).toEqual([
    expect.stringContaining("unreadable.log"),
  ]);
  await agent.stop();
  expect(JSON.parse(readFileSync(positionFile(), "utf8")).filter(({ pos }) => pos > 0)).toHaveLength(20_001);
});

describe("state", () => {
  const secondSource = (keys) =>
    `a.sources = r s\na.sources.s.channels = c\n${configOf("b.log", keys).replaceAll("a.sources.r.", "a.sources.s.")}`;

  test("two sources with no position file each keep their own", async () => {
    append("a.log", ["a"]);
    append("b.log", ["b"]);
    await agent.start(configOf("a.log", { positionFile: "" }) + secondSource({ positionFile: "" }));
    await expectExactly(["a", "b"], anyOrder);
    await agent.start();
    await expectExactly(["a", "b"], anyOrder);
  });

  test("a position file is not shared by two sources, or by two agents", async () => {
    expect(await agent.problems(configOf("a.log") + secondSource())).toEqual([
      expect.stringContaining("give each its own"),
    ]);
    await start();
    const other = new TestAgent({ plugins: [plugin] });
    await other.start(configOf("app.log"));
    expect(other.status("source").lastError.message).toContain("is locked");
    await other.dispose();
  });

  test.each([
    ["positions.json.millrace.0 positions.json.millrace.1", "are unreadable"],
    ["positions.json", "is not a position file"],
  ])("an unreadable %s is reported, and not taken for a first run", async (names, message) => {
    append("app.log", ["once"]);
    await start();
    await expectExactly(["once"]);
    for (const name of names.split(" ")) writeFileSync(join(agent.directory, name), "garbage");
    await agent.start();
    expect(agent.status("source")).toMatchObject({
      state: "failing",
      lastError: { message: expect.stringContaining(message) },
    });
    await expectExactly(["once"]);
  });

  test("every line arrives once after a stop with the sink down", async () => {
    append("app.log", BACKLOG.concat(numbered(0, 200_000)));
    agent.block();
    await start();
    await stalled();
    await agent.stop();
    agent.unblock();
    await agent.start();
    await expectExactly(BACKLOG.concat(numbered(0, 200_000)));
  });
});
