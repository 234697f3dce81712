import { appendFileSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "@millrace/testkit";
import { expect, test } from "vitest";
import { seeded, workspace } from "./binary.ts";

const SEED = Number(process.env.KILL_SEED ?? 1);
const KILLS = Number(process.env.KILLS ?? 12);
const LINES_PER_KILL = 120_000;

const TAILDIR =
  "a.sources = r\na.sources.r.type = taildir\na.sources.r.filegroups = g\na.sources.r.filegroups.g = in/app.log\n";

/** One channel of each given type, each with its own file_roll sink into `out0`, `out1` and so on. */
function branches(types) {
  const names = (prefix) => types.map((_, index) => prefix + index).join(" ");
  const branch = (type, index) =>
    `a.channels.c${index}.type = ${type}\na.sinks.k${index}.type = file_roll\na.sinks.k${index}.channel = c${index}\na.sinks.k${index}.sink.directory = out${index}\n`;
  return `a.channels = ${names("c")}\na.sinks = ${names("k")}\na.sources.r.channels = ${names("c")}\n${types.map(branch).join("")}`;
}

function audit(expected, actual) {
  if (expected.equals(actual)) return "identical";
  const missing = new Set(String(expected).split("\n"));
  const known = new Set(missing);
  const counts = { repeated: 0, torn: 0 };
  for (const line of String(actual).split("\n"))
    if (!missing.delete(line)) counts[known.has(line) ? "repeated" : "torn"]++;
  return { lost: missing.size, ...counts };
}

test.each([
  { types: ["memory"], rotate: false },
  { types: ["file"], rotate: false },
  { types: ["memory", "file"], rotate: true },
])(
  "kill -9 in mid-copy through $types loses, repeats and tears nothing (rotating: $rotate)",
  { timeout: KILLS * 10_000 },
  async ({ types, rotate }) => {
    const random = seeded(SEED);
    const { at, write, run, output, outputBytes } = workspace();
    const start = () => run(["agent", "-f", write("a.conf", TAILDIR + branches(types))]);
    mkdirSync(at("in"));
    const written = [];
    let [size, line, killsInMidCopy] = [0, 0, 0];

    for (let kill = 0; kill < KILLS; kill++) {
      if (rotate && kill % 3 === 2) renameSync(at("in/app.log"), at(`in/app.log.${kill}`));
      const lines = Array.from(
        { length: LINES_PER_KILL },
        () => `${line++} ${"é-".repeat(Math.floor(random() * 80))}\n`,
      );
      const more = Buffer.from(lines.join(""));
      appendFileSync(at("in/app.log"), more);
      written.push(more);
      const target = size + random() * 0.8 * more.length;
      size += more.length;

      const agent = start();
      // One kill in four lands in start-up or recovery.
      if (kill % 4 === 3) await sleep(random() * 200);
      else while (outputBytes("out0") <= target && agent.child.exitCode === null) await sleep(1);
      await agent.stop("SIGKILL");
      expect(agent.stderr).not.toMatch(/ERROR/);
      if (kill % 4 !== 3 && outputBytes("out0") < size) killsInMidCopy++;
    }
    expect(killsInMidCopy).toBeGreaterThanOrEqual(KILLS / 4);

    const agent = start();
    await expect.poll(() => agent.stderr).toContain("is running");
    await expect
      .poll(() => Math.min(...types.map((_, index) => outputBytes(`out${index}`))))
      .toBeGreaterThanOrEqual(size);
    await sleep(200);
    expect(await agent.stop()).toBe(0);
    for (const index of types.keys())
      expect(audit(Buffer.concat(written), output(`out${index}`))).toBe("identical");
  },
);

test("lines in a memory channel whose sink is down all arrive after a kill", async () => {
  const { at, write, run, output } = workspace();
  mkdirSync(at("in"));
  write("in/app.log", "one\ntwo\n");
  write("out0", "a file where the sink wants its directory");
  const args = ["agent", "-f", write("a.conf", TAILDIR + branches(["memory"]))];
  const first = run(args);
  await expect.poll(() => first.stderr).toMatch(/ERROR sink k0/);
  await sleep(500);
  await first.stop("SIGKILL");
  rmSync(at("out0"));
  run(args);
  await expect.poll(() => String(output("out0"))).toBe("one\ntwo\n");
});

test("lines that netcat acknowledged into a file channel survive a kill", async () => {
  const { at, write, run, output } = workspace();
  const port = await freePort();
  write("out0", "a file where the sink wants its directory");
  const source = `a.sources = r\na.sources.r.type = netcat\na.sources.r.bind = 127.0.0.1\na.sources.r.port = ${port}\n`;
  const args = ["agent", "-f", write("a.conf", source + branches(["file"]))];
  const first = run(args);
  await expect.poll(() => first.stderr).toContain("listening");
  expect(await text(connect(port, "127.0.0.1").end("one\ntwo\n"))).toBe("OK\nOK\n");
  await first.stop("SIGKILL");
  rmSync(at("out0"));
  run(args);
  await expect.poll(() => String(output("out0"))).toBe("one\ntwo\n");
});
