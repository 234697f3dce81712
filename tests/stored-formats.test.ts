// What a released agent stored opens whole in every later one. See fixtures/README.md.

import {
  appendFileSync,
  cpSync,
  readdirSync,
  readFileSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { expect, test } from "vitest";
import { workspace } from "./binary.ts";

const FIXTURES = join(import.meta.dirname, "fixtures");
const SAMPLES = readdirSync(FIXTURES).filter((name) => name.startsWith("format-"));
const WRITTEN_IN = "/tmp/millrace-sample";
const SPOOLED_AT = new Date("2100-01-01T00:00:00Z");
const ARGS = ["-f", "a.conf", "--state-dir", "state"];

const sink = (name, folder) => `a.sinks.${name}.type = file_roll
a.sinks.${name}.channel = ${name}
a.sinks.${name}.sink.directory = ${folder}
a.sinks.${name}.sink.serializer = header_and_text
`;

/** Copies a sample as if it had been written there: stored state names paths, and the output file's inode. */
function restore(sample, { at }) {
  cpSync(join(FIXTURES, sample), at(), { recursive: true });
  utimesSync(at("spool/batch.log"), SPOOLED_AT, SPOOLED_AT);
  const output = at("out", readdirSync(at("out"))[0]);
  const move = (text) => text.replaceAll(WRITTEN_IN, at());
  for (const path of readdirSync(at(), { recursive: true, encoding: "utf8" }).map((name) => at(name))) {
    if (!statSync(path).isFile()) continue;
    const data = readFileSync(path);
    if (data.toString("latin1", 0, 8) === "MILLSTAT") {
      const text = move(data.toString("utf8", 28, 28 + data.readUInt32LE(24)));
      const length = data.write(text.replace(/"inode":"\d+"/, `"inode":"${statSync(output).ino}"`), 28);
      data.writeUInt32LE(length, 24);
      data.writeUInt32LE(crc32(data.subarray(12, 28 + length)), 8);
      writeFileSync(path, data);
    } else if (/\/(places|config|millrace-directories)\.json$/.test(path)) {
      writeFileSync(path, move(String(data)));
    }
  }
  return output;
}

test.each(SAMPLES)("%s: pending events are delivered, and sources resume", async (sample) => {
  const space = workspace();
  const { at, run, output } = space;
  appendFileSync(restore(sample, space), "written, never committed\n");
  appendFileSync(at("in/app.log"), "new 6\n");
  appendFileSync(at("a.conf"), `a.sinks = disk ram\n${sink("disk", "out")}${sink("ram", "out-ram")}`);
  appendFileSync(at("a.conf"), "a.sources.spool.settleTime = 10\n");

  const agent = run(["agent", ...ARGS]);
  await expect.poll(() => String(output("out"))).toContain("new 6");
  await expect.poll(() => readdirSync(at("spool"))).toContain("batch.log.COMPLETED");
  expect(await agent.stop()).toBe(0);

  const site = Buffer.from("site=zürich").toString("latin1");
  expect(output("out").toString("latin1").split("\n")).toEqual([
    `{${site}, n=0} delivered 0`,
    `{${site}, n=1} delivered 1`,
    `{${site}, n=2} pending 2`,
    `{${site}} pending`,
    `{${site}} `,
    `{${site}, n=5} pending 5 \xff`,
    `{${site}, n=6} new 6`,
    "",
  ]);
  expect(String(output("out-ram"))).toBe(
    ["saved 0", "saved 1", "unread"].map((body) => `{basename=batch.log} ${body}\n`).join(""),
  );
  expect(agent.stderr).not.toMatch(/damaged|missing|no state|edited/);

  const shown = run(["dead-letters", "show", ...ARGS]);
  expect(await shown.exited).toBe(0);
  expect(JSON.parse(`[${shown.stdout.trimEnd().replaceAll("\n", ",")}]`)).toMatchObject([
    { id: "r0", body: "sour 0", from: "source letters", reason: expect.stringContaining("too sour") },
    { id: "r1", body: "sour 1" },
    { id: "u0", body: "astray 0" },
    { id: "u2", body: "astray 2" },
  ]);
});

test.each(SAMPLES)(
  "%s: a channel that has changed its place finds its events in the old one",
  async (sample) => {
    const space = workspace();
    restore(sample, space);
    const config = "a.channels = ram\na.channels.ram.type = file\na.sinks = ram\n";
    const agent = space.run([
      "agent",
      "-f",
      space.write("a.conf", config + sink("ram", "moved")),
      ...ARGS.slice(2),
    ]);
    await expect
      .poll(() => String(space.output("moved")))
      .toBe("{basename=batch.log} saved 0\n{basename=batch.log} saved 1\n");
    expect(await agent.stop()).toBe(0);
  },
);
