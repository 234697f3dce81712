import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { sleep } from "@millrace/core";
import { expect, onTestFinished, test } from "vitest";
import { BINARY, workspace } from "./binary.ts";

const AGENT = `'${process.execPath}' '${BINARY}' agent -n a -f agent.conf`;
const ARGUMENTS = ["agent", "-n", "a", "-f", "agent.conf"];
const LOG = Array.from({ length: 200_000 }, (_, index) => `${index} ${"é".repeat(index % 90)}\n`).join("");

function setUp(more = "") {
  const space = workspace();
  space.write(
    "agent.conf",
    `a.sources = r\na.channels = c\na.sinks = k
    a.sources.r.type = stdin\na.sources.r.channels = c\na.channels.c.type = memory
    a.sinks.k.type = file_roll\na.sinks.k.channel = c\na.sinks.k.sink.directory = out\n${more}`,
  );
  function shell(command) {
    const child = spawn("sh", ["-c", command], {
      cwd: space.at(),
      env: { PATH: process.env.PATH, HOME: space.at() },
      stdio: ["pipe", "ignore", "ignore"],
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    return { child, exited: once(child, "exit").then(([code]) => code) };
  }
  return { ...space, shell, text: () => space.output().toString() };
}

test.each([
  ["a pipe", `cat app.log | ${AGENT}`, ""],
  ["a file", `exec ${AGENT} < app.log`, ""],
  [
    "a pipe into a file channel",
    `cat app.log | ${AGENT}`,
    "a.channels.c.type = file\na.channels.c.checkpointDir = checkpoint\na.channels.c.dataDirs = data",
  ],
])("%s is delivered whole, and the agent exits with 0", async (_, command, more) => {
  const { write, shell, text } = setUp(more);
  write("app.log", `${LOG}last`);
  expect(await shell(command).exited).toBe(0);
  expect(text() === `${LOG}last\n`).toBe(true);
});

test("an empty input ends the agent", async () => {
  const { shell, text } = setUp();
  expect(await shell(`exec ${AGENT} < /dev/null`).exited).toBe(0);
  expect(text()).toBe("");
});

test("the agent waits for a sink that is down before it exits", async () => {
  const { at, write, run, text } = setUp();
  write("out", "a file where the directory should be");
  const agent = run(ARGUMENTS);
  agent.child.stdin.end("one\ntwo\n");
  await expect.poll(() => agent.stderr).toContain("retrying");
  await sleep(500);
  execFileSync("rm", [at("out")]);
  expect(await agent.exited).toBe(0);
  expect(text()).toBe("one\ntwo\n");
});

test.runIf(process.platform === "linux")("a terminal's lines arrive as typed, until Ctrl-D", async () => {
  const { shell, text } = setUp();
  const { child, exited } = shell(`exec script -qec "${AGENT}" /dev/null`);
  child.stdin.write("typed\n");
  await expect.poll(text).toBe("typed\n");
  child.stdin.write("\x04");
  expect(await exited).toBe(0);
});

test("a stop delivers a line that has not ended, marked as partial", async () => {
  const { run, text } = setUp("a.sinks.k.sink.serializer = header_and_text");
  const agent = run(ARGUMENTS);
  agent.child.stdin.write("whole\nha");
  await expect.poll(text).toBe("{} whole\n");
  expect(await agent.stop()).toBe(0);
  expect(text()).toBe("{} whole\n{partial=true} ha\n");
});

test("records are found in the input's charset", async () => {
  const { run, text } = setUp(`a.sources.r.charset = UTF-16\na.sources.r.multiline.firstLine = ^[0-9]
    a.sinks.k.sink.serializer = header_and_text`);
  const agent = run(ARGUMENTS);
  agent.child.stdin.end(Buffer.from("\uFEFF1 東京\r\n at a\r\n2 next", "utf16le"));
  expect(await agent.exited).toBe(0);
  expect(text()).toBe("{} 1 東京\n at a\n{} 2 next\n");
});

test("two sources cannot share the input", async () => {
  const agent = setUp("a.sources = r s\na.sources.s.type = stdin\na.sources.s.channels = c").run(ARGUMENTS);
  expect(await agent.exited).toBe(1);
  expect(agent.stderr).toContain("standard input");
});

test("an agent stays up when its command ends", async () => {
  const { run, text } = setUp("a.sources.r.type = exec\na.sources.r.command = echo once");
  const agent = run(ARGUMENTS);
  await expect.poll(text).toBe("once\n");
  expect(await Promise.race([agent.exited, sleep(500)])).toBeUndefined();
  expect(await agent.stop()).toBe(0);
});

test("a command that ignores SIGTERM does not outlive an agent that is killed", async () => {
  const { at, write, run, text } = setUp("a.sources.r.type = exec\na.sources.r.command = sh run.sh");
  write("run.sh", "trap '' TERM; echo $$ > group; sleep 60 | sleep 60 & echo ready; wait");
  const agent = run(ARGUMENTS);
  await expect.poll(text).toBe("ready\n");
  const group = Number(readFileSync(at("group"), "utf8"));
  const living = () =>
    execFileSync("ps", ["-A", "-o", "pgid=,stat="], { encoding: "utf8" })
      .split("\n")
      .filter((line) => Number.parseInt(line) === group && !line.includes("Z")).length;
  expect(living()).toBe(3);
  await agent.stop("SIGKILL");
  await expect.poll(living).toBe(0);
});

test("an input that cannot be read ends the agent with 1", async () => {
  expect(await setUp().shell(`exec ${AGENT} < .`).exited).toBe(1);
});
