import { mkdirSync, rmSync, utimesSync } from "node:fs";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "@millrace/testkit";
import { expect, test } from "vitest";
import { workspace } from "../binary.ts";
import { CHANNELS, configOf, fileRoll } from "./routes.ts";

/** An agent whose sink cannot work until `restart`. */
function withDeadSink(source, channel) {
  const space = workspace();
  const config = configOf(source, [{ channel: CHANNELS[channel], sink: fileRoll("out") }]);
  const start = () => space.run(["agent", "-f", space.write("a.conf", config)]);
  mkdirSync(space.at("in"));
  space.write("out", "a file where the sink wants its directory");
  return { ...space, start, restart: () => (rmSync(space.at("out")), start()) };
}

test.each([
  { channel: "file", signal: "SIGKILL" },
  { channel: "memory", signal: "SIGTERM" },
])("lines that netcat acknowledged into a $channel channel survive $signal", async ({ channel, signal }) => {
  const port = await freePort();
  const { start, restart, output } = withDeadSink({ type: "netcat", bind: "127.0.0.1", port }, channel);
  const first = start();
  await expect.poll(() => first.stderr).toContain("is running");
  expect(await text(connect(port, "127.0.0.1").end("one\ntwo\n"))).toBe("OK\nOK\n");
  await first.stop(signal);
  restart();
  await expect.poll(() => String(output())).toBe("one\ntwo\n");
});

test("a spooled file that someone removed after a kill is reported, and the others all arrive", async () => {
  const source = { type: "spooldir", spoolDir: "in", deletePolicy: "immediate" };
  const { at, write, start, restart, output } = withDeadSink(source, "memory");
  for (const name of "ab") utimesSync(write(`in/${name}`, `${name}\n`), 1, 1);
  const first = start();
  await expect.poll(() => first.stderr).toMatch(/ERROR sink k/);
  await sleep(500);
  await first.stop("SIGKILL");
  rmSync(at("in/a"));
  const second = restart();
  await expect.poll(() => String(output())).toBe("b\n");
  expect(second.stderr).toMatch(/in\/a was taken away/);
});
