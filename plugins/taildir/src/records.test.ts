import { copyFileSync, mkdirSync, readFileSync, renameSync, truncateSync } from "node:fs";
import { dirname } from "node:path";
import { sleep } from "@millrace/core";
import { describe, expect, test } from "vitest";
import {
  agent,
  anyOrder,
  append,
  arrived,
  at,
  expectExactly,
  positionFile,
  start,
  useAgent,
} from "../test/harness.ts";
import plugin from "./index.ts";

useAgent(plugin);

const TRACES = { "multiline.firstLine": "^[A-Z]", "multiline.flushTimeout": 400 };
const utf16 = (text) => Buffer.from(text, "utf16le");
const headers = (name) => agent.events().map((event) => event.headers[name]);

describe("multi-line records", () => {
  test("a stack trace that is the last thing written is sent by the timer", async () => {
    await start("app.log", TRACES);
    append("app.log", ["INFO", "ERROR", "\tat a", "\tat b"]);
    await expectExactly(["INFO", "ERROR\n\tat a\n\tat b"]);
    expect(headers("partial")).toEqual([undefined, undefined]);
  });

  test("one that spans a restart is saved at its first byte", async () => {
    append("app.log", ["INFO", "ERROR", "\tat a"]);
    await start("app.log", { ...TRACES, "multiline.flushTimeout": 60_000 });
    await expectExactly(["INFO"]);
    expect(JSON.parse(readFileSync(positionFile(), "utf8"))[0].pos).toBe(5);
    append("app.log", ["\tat b", "NEXT"]);
    await agent.start();
    await expectExactly(["INFO", "ERROR\n\tat a\n\tat b"]);
  });

  test.each([
    ["a record", TRACES, "ERROR\n\tat a\n", "\tat b\nNEXT\n", ["ERROR\n\tat a\n\tat b", "NEXT"]],
    ["a line", {}, '{"log":"cu', 't"}\nNEXT\n', ['{"log":"cut"}', "NEXT"]],
    ["nothing", TRACES, "ERROR\n\tat a\n", "NEXT\n", ["ERROR\n\tat a", "NEXT"]],
  ])(
    "%s is joined across a rename, and across a truncation while stopped",
    async (_, keys, end, rest, events) => {
      await start("app.log", keys);
      append("app.log", `FIRST\n${end}`);
      await arrived(["FIRST"]);
      renameSync(at("app.log"), at("app.log.1"));
      append("app.log", rest);
      await expectExactly(["FIRST", ...events]);
      append("app.log", end);
      copyFileSync(at("app.log"), at("app.log.0"));
      truncateSync(at("app.log"));
      append("app.log", rest.replace("NEXT", "LAST"));
      await agent.start();
      await expectExactly(["FIRST", ...events, events[0], "LAST"]);
      expect(headers("partial").filter(Boolean)).toEqual([]);
    },
  );

  test("the start of a cut line survives a restart after its own file is gone", async () => {
    append("app.log", "first\nab");
    await start();
    renameSync(at("app.log"), at("app.log.1"));
    append("app.log", "cd");
    await expect
      .poll(
        () =>
          readFileSync(`${positionFile()}.millrace.0`, "latin1") +
          readFileSync(`${positionFile()}.millrace.1`, "latin1"),
      )
      .toContain("carry");
    await agent.stop();
    truncateSync(at("app.log.1"));
    append("app.log", "ef\n");
    await agent.start();
    await expectExactly(["first", "abcdef"]);
  });
});

describe("charsets", () => {
  test("UTF-16 keeps its byte order across a restart, and offsets count its own bytes", async () => {
    append("app.log", utf16("\ufeffone\r\n😀").subarray(0, -1));
    await start("app.log", { charset: "UTF-16", byteOffsetHeader: true });
    await expectExactly(["one"]);
    append("app.log", utf16("😀\u0a0a\n").subarray(3));
    await agent.start();
    await arrived(["one", "two"]);
    append("app.log", utf16("一\n"));
    await expectExactly(["one", "😀\u0a0a", "一"]);
    expect(headers("byteoffset")).toEqual(["2", "12", "20"]);
    expect(headers("partial").filter(Boolean)).toEqual([]);
  });

  test("skipToEnd finds the last line's end in the charset", async () => {
    append("app.log", utf16("\ufeffold\nha"));
    await start("app.log", { charset: "UTF-16", skipToEnd: true });
    append("app.log", utf16("lf\n"));
    await expectExactly(["half"]);
  });

  test("Latin-1 becomes UTF-8", async () => {
    append("app.log", Buffer.from("grüße\n", "latin1"));
    await start("app.log", { charset: "ISO-8859-1" });
    await expectExactly(["grüße"]);
  });

  test("with no charset, a UTF-8 mark is dropped and UTF-16 is named", async () => {
    append("a.log", "\ufeff");
    append("b.log", utf16("\ufeffx\n"));
    await start(".*log");
    await arrived(["x"]);
    append("a.log", ["clean"]);
    await expect.poll(() => agent.events()[1]).toEqual({ headers: {}, body: "clean" });
    expect(agent.logs.join()).toContain("set charset = UTF-16");
  });
});

describe("directory globs", () => {
  const create = (name) => {
    mkdirSync(dirname(at(name)), { recursive: true });
    append(name, [name]);
  };

  test.each([
    ["*/app.log", ["a/app.log", "n/app.log"]],
    ["**/app.log", ["app.log", "a/app.log", "a/b/app.log", "n/app.log", "n/m/b/app.log"]],
    ["**/b/.*log", ["a/b/app.log", "n/m/b/app.log"]],
  ])("%s also finds directories that appear later", async (pattern, expected) => {
    for (const name of ["app.log", "a/app.log", "a/b/app.log", ".hidden/app.log"]) create(name);
    await start(pattern);
    for (const name of ["n/app.log", "n/m/b/app.log"]) create(name);
    await expectExactly(expected, anyOrder);
    renameSync(at("a"), at("renamed"));
    await agent.start();
    await sleep(100);
    await expectExactly(expected, anyOrder);
  });

  test("a directory with a star in its own name is literal, as in Flume", async () => {
    for (const name of ["a*/app.log", "ab/app.log"]) create(name);
    await start("a*/app.log");
    await expectExactly(["a*/app.log"]);
  });
});
