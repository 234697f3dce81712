import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, utimesSync, watch } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { seeded, workspace } from "./binary.ts";

const SEED = Number(process.env.KILL_SEED ?? 1);
const KILLS = Number(process.env.KILLS ?? 8);
const FILES_PER_KILL = 150;

const configOf = (channel, keys) => `
a.sources = r
a.channels = c
a.sinks = k
a.sources.r.type = spooldir
a.sources.r.spoolDir = in
a.sources.r.channels = c
a.sources.r.${keys}
a.channels.c.type = ${channel}
a.sinks.k.type = file_roll
a.sinks.k.channel = c
a.sinks.k.sink.directory = out
`;

function firstDifference(expected, actual) {
  const [wanted, got] = [String(expected).split("\n"), String(actual).split("\n")];
  const line = (wanted.length > got.length ? wanted : got).findIndex((_, at) => wanted[at] !== got[at]);
  return line < 0 ? "none" : { line, wanted: wanted[line], got: got[line] };
}

test.each([
  { channel: "memory", keys: "deletePolicy = never" },
  { channel: "memory", keys: "deletePolicy = immediate" },
  { channel: "memory", keys: "trackingPolicy = tracker_dir" },
  { channel: "file", keys: "deletePolicy = immediate" },
])(
  "kill -9 through a $channel channel gives each line once and in order ($keys)",
  { timeout: KILLS * 10_000 },
  async ({ channel, keys }) => {
    const random = seeded(SEED);
    const { at, write, run, output, outputBytes } = workspace();
    const start = () => run(["agent", "-f", write("a.conf", configOf(channel, keys))]);
    mkdirSync(at("in/.flumespool"), { recursive: true });
    const finishedIn = keys.includes("tracker_dir") ? at("in/.flumespool") : at("in");
    const unfinished = () =>
      readdirSync(at("in")).filter(
        (name) => /^\d+$/.test(name) && !existsSync(`${finishedIn}/${name}.COMPLETED`),
      );
    const written = [];
    let [size, line, killsInMidCopy] = [0, 0, 0];

    for (let kill = 0; kill < KILLS; kill++) {
      const before = size;
      for (let file = 0; file < FILES_PER_KILL; file++) {
        const length = file % 50 === 25 ? 15_000 : Math.floor(random() * 20);
        const text = Array.from({ length }, () => `${line++} ${"é-".repeat(Math.floor(random() * 80))}`).join(
          "\n",
        );
        const content = length > 0 && random() < 0.7 ? `${text}\n` : text;
        size += written[written.push(Buffer.from(`${text}\n`)) - 1].length;
        utimesSync(
          write("staged", random() < 0.2 ? gzipSync(content, { level: 1 }) : content),
          1,
          written.length,
        );
        renameSync(at("staged"), at("in", String(written.length)));
      }

      const agent = start();
      if (kill % 4 === 3) {
        await sleep(random() * 300);
      } else if (kill % 4 === 1) {
        // Between the first rename, deletion or marker and the saving of that stream's end.
        let watcher;
        await new Promise(
          (resolve) => (watcher = watch(finishedIn, (_, name) => /^\d/.test(name) && resolve())),
        );
        watcher.close();
      } else {
        const target = before + random() * 0.8 * (size - before);
        while (outputBytes() <= target && agent.child.exitCode === null) await sleep(1);
      }
      await agent.stop("SIGKILL");
      expect(agent.stderr).not.toMatch(/ERROR|taken away/);
      if (outputBytes() < size) killsInMidCopy++;
    }
    expect(killsInMidCopy).toBeGreaterThan(KILLS / 4);

    const agent = start();
    await expect.poll(() => agent.stderr).toContain("is running");
    await expect.poll(unfinished).toEqual([]);
    await expect.poll(() => outputBytes()).toBeGreaterThanOrEqual(size);
    expect(await agent.stop()).toBe(0);
    expect(firstDifference(Buffer.concat(written), output())).toBe("none");
  },
);

test("a file that someone removed after a kill is reported, and the others all arrive", async () => {
  const { at, write, run, output } = workspace();
  mkdirSync(at("in"));
  for (const name of "ab") utimesSync(write(`in/${name}`, `${name}\n`), 1, 1);
  write("out", "a file where the sink wants its directory");
  const args = ["agent", "-f", write("a.conf", configOf("memory", "deletePolicy = immediate"))];
  const first = run(args);
  await expect.poll(() => first.stderr).toMatch(/ERROR sink k/);
  await sleep(500);
  await first.stop("SIGKILL");
  rmSync(at("out"));
  rmSync(at("in/a"));
  const second = run(args);
  await expect.poll(() => String(output())).toBe("b\n");
  expect(second.stderr).toMatch(/in\/a was taken away/);
});
