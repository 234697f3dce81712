import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
  writeSync,
  openSync,
  closeSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { Batch, defineDeserializer, definePlugin, z } from "@millrace/core";
import { TestAgent } from "@millrace/testkit";
import { describe, expect, onTestFinished, test } from "vitest";
import plugin from "./index.ts";

const fixture = (name) => readFileSync(join(import.meta.dirname, "../fixtures", name));
const numbered = (count, prefix = "") => Array.from({ length: count }, (_, index) => `${prefix}${index}`);
const textOf = (lines) => `${lines.join("\n")}\n`;

function spool(keys = {}, plugins = []) {
  const agent = new TestAgent({ plugins: [plugin, ...plugins] });
  onTestFinished(() => agent.dispose());
  const at = (name = "") => join(agent.directory, "spool", name);
  mkdirSync(at());
  const config = Object.entries({ type: "spooldir", spoolDir: at(), settleTime: 300, ...keys })
    .map(([key, value]) => `a.sources.r.${key} = ${value}\n`)
    .join("");
  const names = () =>
    readdirSync(at(), { recursive: true, encoding: "utf8" })
      .filter(
        (name) => !name.startsWith(".flumespool") && statSync(at(name), { throwIfNoEntry: false })?.isFile(),
      )
      .sort();
  return {
    agent,
    at,
    config,
    names,
    start: () => agent.start(config),
    /** Moves in a file that was last written long ago. */
    put(name, content, seconds = 1000) {
      const staged = join(agent.directory, "staged");
      mkdirSync(dirname(at(name)), { recursive: true });
      writeFileSync(staged, content);
      utimesSync(staged, seconds, seconds);
      renameSync(staged, at(name));
    },
    errors: () => agent.logs.filter((line) => line.startsWith("error")),
    expectNames: (...expected) => expect.poll(names).toEqual(expected),
    expectBodies: (...expected) => expect.poll(() => agent.bodies()).toEqual(expected),
  };
}

describe("beside Flume", () => {
  const recorded = JSON.parse(fixture("flume-run.json"));

  test.each(["OLDEST", "YOUNGEST"])(
    "the same directory gives the same events and names (%s)",
    async (order) => {
      const { agent, at, put, start, expectNames } = spool({
        consumeOrder: order,
        fileHeader: true,
        basenameHeader: true,
        recursiveDirectorySearch: true,
        ignorePattern: ".*[.]tmp",
      });
      for (const file of recorded.files) put(...file);
      await start();
      await expectNames(...recorded[order].names);
      expect(agent.events()).toEqual(
        JSON.parse(JSON.stringify(recorded[order].events).replaceAll("SPOOL", at())),
      );
    },
  );

  test("it goes on where Flume's tracker says, for that file only", async () => {
    const { agent, put, start, expectNames } = spool();
    put("in.txt", "one\r\ntwo\nthree\nfour\n");
    put(".flumespool/.flumespool-main.meta", fixture("flumespool-main.meta"));
    await start();
    await expectNames("in.txt.COMPLETED");
    await agent.stop();
    put("in.txt", "another file\n");
    await start();
    await expectNames("in.txt.1.COMPLETED", "in.txt.COMPLETED");
    expect(agent.bodies()).toEqual(["three", "four", "another file"]);
  });

  test.each([
    [0, ["one\r", "two", "three"]],
    [50, ["one\r", "two", "three"]],
    [-3, ["two", "three"]],
  ])("a tracker that a full disk cut at %i needs no clean-up", async (length, expected) => {
    const { put, start, expectBodies } = spool();
    put("in.txt", "one\r\ntwo\nthree\n");
    put(".flumespool/.flumespool-main.meta", fixture("flumespool-main.meta").subarray(0, length));
    await start();
    await expectBodies(...expected);
  });

  test("tracker_dir honours Flume's markers, and reads only what is new under a marked name", async () => {
    const { agent, at, put, start, names, expectBodies } = spool({
      trackingPolicy: "tracker_dir",
      recursiveDirectorySearch: true,
    });
    put("old", "old\n");
    put(".flumespool/old.COMPLETED", "");
    put("sub/a", "one\n");
    await start();
    await expect.poll(() => existsSync(at(".flumespool/sub/a.COMPLETED"))).toBe(true);
    await agent.stop();
    appendFileSync(at("sub/a"), "two\n");
    await start();
    await expectBodies("one", "two");
    await sleep(600);
    put("sub/a", "another\n");
    await expectBodies("one", "two", "another");
    await agent.stop();
    await start();
    await sleep(200);
    expect(agent.bodies()).toHaveLength(3);
    expect(names()).toEqual(["old", "sub/a"]);
  });
});

describe("finishing", () => {
  test.each(["never", "immediate"])(
    "files stay until their events are safe, and reading goes on (%s)",
    async (deletePolicy) => {
      const { agent, put, start, names, expectNames } = spool({ deletePolicy });
      for (const name of "abc") put(name, `${name}\n`);
      agent.block();
      await start();
      await expect.poll(() => agent.status("source").counters.EventReceivedCount).toBe(3);
      await sleep(150);
      expect(names()).toEqual(["a", "b", "c"]);
      agent.unblock();
      await expectNames(...(deletePolicy === "never" ? ["a.COMPLETED", "b.COMPLETED", "c.COMPLETED"] : []));
      expect(agent.bodies()).toEqual(["a", "b", "c"]);
    },
  );

  test.each([
    ["plain", (text) => Buffer.from(text)],
    ["gzip", (text) => gzipSync(text)],
  ])("a slow copy is finished only once it stops changing (%s)", async (_, pack) => {
    const { agent, at, start, names, errors, expectNames } = spool({ settleTime: 600 });
    const lines = numbered(5000, "line ");
    const content = pack(textOf(lines));
    await start();
    const step = Math.ceil(content.length / 12);
    for (let from = 0; from < content.length; from += step) {
      appendFileSync(at("big"), content.subarray(from, from + step));
      await sleep(70);
      expect(names()).toEqual(["big"]);
    }
    await expectNames("big.COMPLETED");
    expect(agent.bodies()).toEqual(lines);
    expect(errors()).toEqual([]);
  });

  test("a file that gets its size before its content is not read early", async () => {
    const { at, start, expectBodies } = spool({ settleTime: 600 });
    const lines = numbered(100, "line ");
    const content = Buffer.from(textOf(lines));
    writeFileSync(at("a"), content.subarray(0, 100));
    truncateSync(at("a"), content.length);
    await start();
    await sleep(100);
    const descriptor = openSync(at("a"), "r+");
    writeSync(descriptor, content);
    closeSync(descriptor);
    await expectBodies(...lines);
  });

  test.runIf(process.platform === "linux").each(["", "one\ntw"])(
    "a writer that stalls with the file open is waited for (after %j)",
    async (first) => {
      const { at, start, names, expectNames, expectBodies } = spool({
        settleTime: 100,
        deletePolicy: "immediate",
      });
      await start();
      const descriptor = openSync(at("a"), "w");
      writeSync(descriptor, first);
      await sleep(1000);
      expect(names()).toEqual(["a"]);
      writeSync(descriptor, "one\ntwo\n".slice(first.length));
      closeSync(descriptor);
      await expectNames();
      await expectBodies("one", "two");
    },
  );

  test("a file that is moved in is read at once, even beside one that is growing", async () => {
    const { agent, at, start, expectBodies } = spool({ settleTime: 60_000, pollDelay: 60_000 });
    await start();
    appendFileSync(at("growing"), "first\nhal");
    await expectBodies("first");
    appendFileSync(at("growing"), "f");
    writeFileSync(join(agent.directory, "whole"), "no line feed");
    renameSync(join(agent.directory, "whole"), at("whole"));
    await expectBodies("first", "no line feed");
  });

  test("a file that is renamed while it is written is read once", async () => {
    const { agent, at, start, expectBodies, expectNames } = spool({ settleTime: 600 });
    await start();
    writeFileSync(at("a.part"), "one\ntw");
    await expectBodies("one");
    appendFileSync(at("a.part"), "o\n");
    renameSync(at("a.part"), at("a"));
    await expectNames("a.COMPLETED");
    expect(agent.bodies()).toEqual(["one", "two"]);
  });

  test("a file that is overwritten before it is finished is read again in full", async () => {
    const { agent, at, start, expectBodies, expectNames } = spool({ settleTime: 600 });
    await start();
    writeFileSync(at("a"), "one\n");
    await expectBodies("one");
    writeFileSync(at("a"), "something else\n");
    await expectNames("a.COMPLETED");
    expect(agent.bodies()).toEqual(["one", "something else"]);
  });

  test("a name that is used again gets a completed name of its own", async () => {
    const { agent, at, put, start } = spool();
    await start();
    for (const [index, name] of ["a", "a.1", "a.2", "a.3"].entries()) {
      put("a", `${index}\n`);
      await expect.poll(() => existsSync(at(`${name}.COMPLETED`))).toBe(true);
      expect(String(readFileSync(at(`${name}.COMPLETED`)))).toBe(`${index}\n`);
    }
    expect(agent.bodies()).toEqual(numbered(4));
  });

  test("a directory that is removed and made again is read again", async () => {
    const { at, put, start, expectBodies } = spool({ pollDelay: 20 });
    await start();
    rmSync(at(), { recursive: true });
    put("a", "one\n");
    await expectBodies("one");
    await expect.poll(() => readdirSync(at(".flumespool"))).toContain(".millrace-r.0");
  });
});

describe("bad files", () => {
  test("they hold up no others, and one that cannot be read is set aside with its reason and offset", async () => {
    const { agent, put, start, errors, expectNames } = spool();
    const good = numbered(100, "good");
    const long = JSON.stringify({ text: "x".repeat(5000) });
    for (const name of good) put(name, `${name}\n`);
    put("good3-invalid", Buffer.of(0x61, 0xff, 0x0a));
    put("good4-unreadable", gzipSync("lost\n").subarray(0, 14));
    put("good5-empty", "");
    put("good6-long", `${long}\n`);
    await start();
    const finished = [...good, "good3-invalid", "good5-empty", "good6-long"].map(
      (name) => `${name}.COMPLETED`,
    );
    await expectNames(...[...finished, "good4-unreadable"].sort());
    expect(agent.bodies().sort()).toEqual([...good, "a\ufffd", "", long].sort());
    expect(agent.batches().flatMap((batch) => Array.from(batch, ({ body }) => body))).toContainEqual(
      Buffer.of(0x61, 0xff),
    );
    expect(errors()).toEqual([expect.stringMatching(/good4-unreadable is set aside at offset 0.*cut short/)]);
  });

  test("a gzip file that was cut short goes on when a whole copy takes its place", async () => {
    const { agent, put, start, errors, expectNames } = spool();
    const lines = numbered(400_000, "line ");
    const packed = gzipSync(textOf(lines));
    put("a.gz", packed.subarray(0, -100));
    await start();
    await expect.poll(errors).toHaveLength(1);
    expect(agent.bodies().length).toBeGreaterThan(0);
    put("a.gz", packed);
    await expectNames("a.gz.COMPLETED");
    expect(textOf(agent.bodies()) === textOf(lines)).toBe(true);
  });

  test("a file that cannot be renamed is not sent again", async () => {
    const { agent, put, start, errors } = spool();
    put("n".repeat(250), "one\n");
    for (const run of [1, 2]) {
      await start();
      await expect.poll(errors).toHaveLength(run);
      await agent.stop();
    }
    expect(errors()[1]).toMatch(/cannot be marked as finished.*ENAMETOOLONG/);
    expect(agent.bodies()).toEqual(["one"]);
  });

  test("a name that is not UTF-8 is reported", async () => {
    const { at, start, errors } = spool();
    writeFileSync(Buffer.concat([Buffer.from(at("caf")), Buffer.of(0xe9)]), "one\n");
    await start();
    expect(errors()).toEqual([expect.stringMatching(/caf.* not UTF-8/)]);
  });
});

describe("text", () => {
  const invalid = Buffer.from("one\nt\xffo\nthree\n", "latin1");

  test.each([
    [{ inputCharset: "ISO-8859-1" }, Buffer.from("café\n", "latin1"), ["café"]],
    [{ inputCharset: "UTF-16" }, Buffer.from("\ufeffone\n\u010a\n", "utf16le"), ["one", "\u010a"]],
    [{ "deserializer.outputCharset": "UTF-16BE" }, "a\n", ["\0a"]],
    [{}, "\ufeffone\n", ["one"]],
    [{}, Buffer.concat([gzipSync("one\ntw"), gzipSync("o")]), ["one", "two"]],
    [{ decodeErrorPolicy: "IGNORE" }, invalid, ["one", "to", "three"]],
    [{ "deserializer.maxLineLength": 4 }, "日本語だ\nabcdefghijklmn\n", ["日本語だ", "abcdefghijkl", "mn"]],
    [{ "multiline.firstLine": "^E" }, "E1\n at a\nE2\n at b", ["E1\n at a", "E2\n at b"]],
  ])("%j", async (keys, content, expected) => {
    const { agent, put, start, expectNames } = spool(keys);
    put("a", content);
    await start();
    await expectNames("a.COMPLETED");
    expect(agent.bodies()).toEqual(expected);
  });

  test("FAIL sends what comes before a bad line, and sets the file aside there", async () => {
    const { put, start, errors, expectBodies, expectNames } = spool({ decodeErrorPolicy: "FAIL" });
    put("a", invalid);
    put("b", "next\n");
    await start();
    await expectBodies("one", "next");
    await expectNames("a", "b.COMPLETED");
    expect(errors()).toEqual([expect.stringMatching(/offset 4.*not valid UTF-8/)]);
  });

  test("lines and records larger than a block stay whole", async () => {
    const { agent, put, start, expectNames } = spool({ "multiline.continuation": "^[ ]" });
    const records = ["a", "b".repeat(3_000_000), `c${`\n ${"d".repeat(500)}`.repeat(5000)}`, "e"];
    put("a", textOf(records));
    await start();
    await expectNames("a.COMPLETED");
    expect(agent.bodies().map(({ length }) => length)).toEqual(records.map(({ length }) => length));
  });
});

describe("other deserializers", () => {
  const recorded = JSON.parse(fixture("flume-avro-events.json"));
  const hexEvents = (agent) =>
    agent
      .batches()
      .flatMap((batch) => Array.from(batch, ({ headers, body }) => [{ ...headers }, body.toString("hex")]));

  test.each([
    ["null", "hash"],
    ["deflate", "hash"],
    ["snappy", "literal"],
    ["bzip2", "hash"],
  ])("a %s Avro container gives Flume's events (%s)", async (codec, schemaType) => {
    const { agent, put, start, expectNames } = spool({
      deserializer: "AVRO",
      "deserializer.schemaType": schemaType,
    });
    put("a", fixture(`${codec}.avro`));
    await start();
    await expectNames("a.COMPLETED");
    expect(hexEvents(agent)).toEqual(recorded.bodies.map((body) => [recorded[schemaType], body]));
  });

  test("an Avro container that is cut short is set aside after its whole blocks", async () => {
    const { agent, put, start, errors, names } = spool({ deserializer: "AVRO" });
    put("a", fixture("deflate.avro").subarray(0, -5));
    await start();
    await expect.poll(errors).toEqual([expect.stringMatching(/offset [1-9].*cut short/)]);
    await expect.poll(() => agent.bodies()).toHaveLength(4);
    expect(names()).toEqual(["a"]);
  });

  test("a blob is the file as it is stored, in marked pieces if it is too large", async () => {
    const { agent, put, start, expectNames } = spool({
      deserializer: "org.apache.flume.sink.solr.morphline.BlobDeserializer$Builder",
      "deserializer.maxBlobLength": 30,
    });
    put("a.gz", gzipSync("a\n"));
    put("b", "b".repeat(31));
    await start();
    await expectNames("a.gz.COMPLETED", "b.COMPLETED");
    expect(hexEvents(agent)).toEqual([
      [{}, gzipSync("a\n").toString("hex")],
      [{ partial: "true" }, "62".repeat(30)],
      [{ partial: "true" }, "62"],
    ]);
  });

  test("anyone's deserializer gets its state back after a restart", async () => {
    const pairs = defineDeserializer({
      type: "pairs",
      config: z.object({}),
      create: () => ({
        async *read(input, { position, state = 0 }) {
          for (let pair; (pair = await input.read(position, 2)).length === 2;) {
            const batch = Batch.from([{ body: `${String(state++)}:${String(pair)}` }]);
            position += 2;
            yield { batch, ends: Float64Array.of(position), next: { position, state } };
          }
        },
      }),
    });
    const { agent, at, start, expectBodies } = spool({ deserializer: "pairs", settleTime: 60_000 }, [
      definePlugin({ components: [pairs] }),
    ]);
    writeFileSync(at("a"), "aabbc");
    await start();
    await expectBodies("0:aa", "1:bb");
    await agent.stop();
    appendFileSync(at("a"), "c");
    await start();
    await expectBodies("0:aa", "1:bb", "2:cc");
  });
});

test.each([
  [{ inputCharset: "klingon" }, /inputCharset = klingon: is not a charset/],
  [{ deserializer: "AVRO", "multiline.firstLine": "x" }, /joins lines, and the deserializer is avro/],
  [{ deserializer: "com.example.Mine$Builder" }, /no deserializer type/],
  [{ fileSuffix: "a/b" }, /must be the end of a file name/],
])("%j is refused", async (keys, message) => {
  const { agent, config } = spool(keys);
  expect(await agent.problems(config)).toEqual([expect.stringMatching(message)]);
});
