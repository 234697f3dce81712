// Millrace takes over the directories of a real file channel.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { workspace } from "../binary.ts";
import { withFlumeJars } from "./flume/service.js";

const configFor = (name) => `a.channels = c\na.sinks = k\na.channels.c.type = file
a.channels.c.dataDirs = ${name}/one,${name}/two\na.channels.c.checkpointDir = ${name}/checkpoint
a.channels.c.backupCheckpointDir = ${name}/backup
a.sinks.k.type = file_roll\na.sinks.k.channel = c\na.sinks.k.sink.directory = ${name}/out\n`;

test("a backlog is delivered after a stop or a crash, by the checkpoint, its backup or the logs alone", async () => {
  const { at, write, run, output } = workspace();
  const program = join(import.meta.dirname, "flume/LeaveBacklog.java");
  const flume = spawn("java", withFlumeJars(program, at(), process.env.SEED ?? "6", "600"));
  const exited = once(flume, "close");
  onTestFinished(() => void flume.kill("SIGKILL"));
  let said = "";
  for (const stream of [flume.stdout, flume.stderr]) stream.on("data", (chunk) => (said += chunk));
  await expect.poll(() => said, { timeout: 100_000 }).toMatch(/^running$/m);

  const start = (name) => run(["agent", "-f", write(`${name}.conf`, configFor(name))]);
  async function delivered(name, agent = start(name)) {
    await expect.poll(() => agent.stderr).toContain("nothing more to take over");
    expect(await agent.stop()).toBe(0);
    return { lines: String(output(`${name}/out`)).split("\n"), log: agent.stderr };
  }
  const pending = readFileSync(at("crash/pending"), "utf8").split("\n");
  expect(pending.length).toBeGreaterThan(500);

  const waiting = start("clean");
  await expect.poll(() => waiting.stderr).toContain("Flume is still running");
  flume.stdin.end("\n");
  expect((await delivered("clean", waiting)).lines).toEqual(pending);

  for (const [name, removed] of [
    ["backup", ["checkpoint"]],
    ["logs", ["checkpoint", "backup"]],
  ]) {
    cpSync(at("crash"), at(name), { recursive: true });
    for (const folder of removed) rmSync(at(name, folder), { recursive: true });
  }
  expect(await delivered("crash")).toEqual({
    lines: pending,
    log: expect.stringContaining("crash/checkpoint"),
  });
  expect(await delivered("backup")).toEqual({
    lines: pending,
    log: expect.stringContaining("backup/backup"),
  });
  // The takes of the oldest events may have been in logs that Flume has deleted.
  expect((await delivered("logs")).lines.slice(-pending.length)).toEqual(pending);

  expect(await exited).toEqual([0, null]);
  const refused = start("encrypted");
  await expect.poll(() => refused.stderr).toContain("is encrypted");
});
