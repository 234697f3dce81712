import { appendFileSync, mkdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "@millrace/testkit";
import { expect, test } from "vitest";
import { seeded, workspace } from "./binary.ts";

const SEED = Number(process.env.KILL_SEED ?? 1);
const KILLS = Number(process.env.KILLS ?? 8);
const LINES_PER_KILL = 120_000;

const config = (source, sink) =>
  [
    "a.sources = r\na.channels = c\na.sinks = k\na.channels.c.type = file\na.sources.r.channels = c\na.sinks.k.channel = c",
    ...source.map((line) => `a.sources.r.${line}`),
    ...sink.map((line) => `a.sinks.k.${line}`),
  ].join("\n");

test(
  "kill -9 at either end of an Avro hop between file channels loses and repeats nothing",
  { timeout: KILLS * 20_000 },
  async () => {
    const random = seeded(SEED);
    const port = `port = ${await freePort()}`;
    const [sender, receiver] = [workspace(), workspace()];
    sender.write(
      "a.conf",
      config(
        ["type = taildir", "filegroups = g", "filegroups.g = in/app.log"],
        ["type = avro", "hostname = 127.0.0.1", port],
      ),
    );
    receiver.write(
      "a.conf",
      config(["type = avro", "bind = 127.0.0.1", port], ["type = file_roll", "sink.directory = out"]),
    );
    mkdirSync(sender.at("in"));
    const start = (side) => side.run(["agent", "-f", side.at("a.conf")]);
    const sides = [receiver, sender];
    const agents = sides.map(start);
    const written = [];
    let [size, line, killsInMidCopy] = [0, 0, 0];

    for (let kill = 0; kill < KILLS; kill++) {
      const lines = Array.from(
        { length: LINES_PER_KILL },
        () => `${line++} ${"é-".repeat(Math.floor(random() * 80))}\n`,
      );
      const more = Buffer.from(lines.join(""));
      appendFileSync(sender.at("in/app.log"), more);
      written.push(more);
      const target = size + random() * 0.5 * more.length;
      size += more.length;

      await expect
        .poll(() => receiver.outputBytes(), { interval: 1, timeout: 20_000 })
        .toBeGreaterThan(target);
      const victim = kill % 2;
      const stopped = agents[victim].stop("SIGKILL");
      if (receiver.outputBytes() < size) killsInMidCopy++;
      await stopped;
      agents[victim] = start(sides[victim]);
    }
    expect(killsInMidCopy).toBeGreaterThanOrEqual(KILLS / 4);

    for (const agent of agents) await expect.poll(() => agent.stderr).toContain("is running");
    await expect.poll(() => receiver.outputBytes(), { timeout: 20_000 }).toBeGreaterThanOrEqual(size);
    await sleep(200);
    for (const agent of agents.toReversed()) expect(await agent.stop()).toBe(0);
    const output = receiver.output();
    expect({ size: output.length, isIdentical: output.equals(Buffer.concat(written)) }).toEqual({
      size,
      isIdentical: true,
    });
  },
);
