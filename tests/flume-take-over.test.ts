import { mkdirSync } from "node:fs";
import { sleep } from "@millrace/core";
import { expect, onTestFailed, test } from "vitest";
import { FlumeWriter } from "../plugins/file-channel/test/flume-writer.ts";
import { seeded, workspace } from "./binary.ts";

const CONFIG = `a.sources = r\na.channels = c\na.sinks = k
a.sources.r.type = taildir\na.sources.r.filegroups = g\na.sources.r.filegroups.g = in/app.log\na.sources.r.channels = c
a.channels.c.type = file\na.channels.c.dataDirs = data,data1\na.channels.c.checkpointDir = checkpoint\na.channels.c.capacity = 200
a.sinks.k.type = file_roll\na.sinks.k.channel = c\na.sinks.k.sink.directory = out\n`;

test("Flume's backlog comes once, in order and before new lines, across kills and stops", async () => {
  const { at, write, run, output, outputBytes } = workspace();
  const writer = new FlumeWriter(at(), { directories: 2, maxFileSize: 500_000 });
  for (let first = 0; first < 60_000; first += 99) {
    writer.add(Array.from({ length: 99 }, (_, index) => ({ body: `line ${first + index}` })));
    if (first === 29_700) writer.checkpoint();
  }
  writer.save();
  mkdirSync(at("in"));
  write("in/app.log", "new 1\nnew 2\n");
  const expected = `${writer.pending.map(({ body }) => body).join("\n")}\nnew 1\nnew 2\n`;
  function start() {
    const agent = run(["agent", "-f", write("a.conf", CONFIG), "--drain-timeout", "0"]);
    onTestFailed(() => console.error(agent.stderr));
    return agent;
  }

  const random = seeded(6);
  const reached = [];
  for (const signal of ["SIGKILL", "SIGKILL", "SIGTERM", "SIGKILL", "SIGKILL"]) {
    const [before, agent] = [outputBytes(), start()];
    await expect
      .poll(outputBytes, { interval: 2 })
      .toBeGreaterThanOrEqual(Math.min(before + 20_000, expected.length));
    await sleep(random() * 10);
    await agent.stop(signal);
    reached.push(outputBytes());
  }
  expect(reached[0]).toBeLessThan(expected.length);
  for (let round = 0; round < 2; round++) {
    const agent = start();
    await expect.poll(() => agent.stderr).toContain("is running");
    await expect.poll(outputBytes).toBeGreaterThanOrEqual(expected.length);
    expect(await agent.stop()).toBe(0);
    expect(String(output()) === expected).toBe(true);
  }
});
