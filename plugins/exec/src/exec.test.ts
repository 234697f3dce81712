import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sleep } from "@millrace/core";
import { TestAgent } from "@millrace/testkit";
import { afterEach, beforeEach, expect, test } from "vitest";
import plugin from "./index.ts";

let agent;
beforeEach(() => void (agent = new TestAgent({ plugins: [plugin] })));
afterEach(() => agent.dispose());

const at = (name) => join(agent.directory, name);
const source = (keys) => `type = exec\n${keys}\n`.replaceAll(/^(?=.)/gm, "a.sources.r.");
const status = () => agent.status("source");
const ended = () => expect.poll(() => agent.logs.join("\n")).toContain("the command has ended");
const rawBodies = () =>
  agent.batches().flatMap((batch) => Array.from(batch, ({ body }) => body.toString("latin1")));

function script(text, keys = "", more = "") {
  writeFileSync(at("run.sh"), `cd ${agent.directory}\n${text}`);
  return agent.start(source(`command = sh ${at("run.sh")}\n${keys}`) + more);
}

/** The living processes in a group. Whether the dead are reaped is up to init. */
const membersOf = (group) =>
  execFileSync("ps", ["-A", "-o", "pgid=,stat="], { encoding: "utf8" })
    .split("\n")
    .filter((line) => Number.parseInt(line) === Number(group) && !line.includes("Z"));

test("without a shell the command is split at blanks, and quotes mean nothing", async () => {
  await agent.start(source(`command = echo  "a   b" $HOME\ntype = org.apache.flume.source.ExecSource`));
  await expect.poll(() => agent.events()).toEqual([{ headers: {}, body: '"a b" $HOME' }]);
});

test("a shell gets the whole command", async () => {
  await agent.start(source(`shell = /bin/sh -c\ncommand = for n in 1 2; do echo "a  $n"; done | tr a b`));
  await expect.poll(() => agent.bodies()).toEqual(["b  1", "b  2"]);
});

test("a full channel blocks the command on its pipe, and all its lines arrive", async () => {
  agent.block();
  await script("seq 1000000; touch done");
  await expect.poll(() => agent.status("channel").state).toBe("full");
  expect(existsSync(at("done"))).toBe(false);
  expect(status().counters.EventReceivedCount).toBeLessThan(500_000);
  agent.unblock();
  await ended();
  await agent.stop();
  const bodies = agent.bodies();
  expect(bodies.length).toBe(1_000_000);
  expect(bodies.every((body, index) => body === String(index + 1))).toBe(true);
});

test("binary bytes and a lone carriage return are kept, and a last line needs no line feed", async () => {
  await script(String.raw`printf '\377\000\303\na\rb\r\n\nlast'`);
  await expect.poll(rawBodies).toEqual(["\xff\0\xc3", "a\rb", "", "last"]);
  expect(agent.events().at(-1).headers).toEqual({});
});

test.each([
  ["", "\xd6\xd0\xce\xc4"],
  ["outputCharset = UTF-8", Buffer.from("中文").toString("latin1")],
])("bodies stay in the command's charset unless told otherwise: %j", async (keys, body) => {
  await script(String.raw`printf '\326\320\316\304\n'`, `charset = GBK\n${keys}`);
  await expect.poll(rawBodies).toEqual([body]);
});

test("a stack trace is one event, even as the last thing written", async () => {
  await script(String.raw`printf 'ok\nboom\n at a\n at b\n'; sleep 60`, "multiline.continuation = ^[ ]");
  await expect.poll(() => agent.bodies()).toEqual(["ok", "boom\n at a\n at b"]);
});

test("a script can write to /dev/stdout and /dev/stderr, and its input stays open", async () => {
  await script("echo out > /dev/stdout; echo err > /dev/stderr; timeout 0.2 cat; echo $?");
  await expect.poll(() => agent.bodies()).toEqual(["out", "124"]);
  expect(agent.logs).toContain("info source r: stderr: err");
});

test("output from the background is read after the command has exited", async () => {
  await script("(sleep 0.3; echo late) & echo early");
  await expect.poll(() => agent.bodies()).toEqual(["early", "late"]);
});

test.each([
  ["exit 0", "running", undefined],
  ["printf 'no such\\033 table' >&2; exit 3", "failed", "sh exited with code 3: no such  table"],
  [
    "seq 200000 >&2; kill -9 $$",
    "failed",
    "sh was ended by SIGKILL: 199996 | 199997 | 199998 | 199999 | 200000",
  ],
])(
  "without restart, a command runs once and the status says how it ended: %s",
  async (ending, state, error) => {
    await script(`printf ran; ${ending}`, "restartThrottle = 0\nlogStdErr = false");
    await expect.poll(() => [agent.bodies(), status().lastError?.message]).toEqual([["ran"], error]);
    await sleep(500);
    expect([agent.bodies(), status().state]).toEqual([["ran"], state]);
    expect(agent.logs.join()).not.toContain("stderr:");
  },
);

test.each([0, 1])(
  "with restart, a command that exits with %i runs again after the throttle",
  async (code) => {
    const began = performance.now();
    await script(`printf ran; exit ${code}`, "restart = true\nrestartThrottle = 400");
    await expect.poll(() => agent.bodies().slice(0, 3)).toEqual(["ran", "ran", "ran"]);
    expect(performance.now() - began).toBeGreaterThan(790);
    expect(status().lastError?.message).toBe(code ? "sh exited with code 1" : undefined);
  },
);

test("a failed command is unhealthy until its restart, and a stop does not wait for that", async () => {
  await script("exit 1", "restart = true\nrestartThrottle = 600000");
  await expect.poll(() => status().state).toBe("failing");
  await agent.stop();
});

test("a missing program is named, and its arguments are not", async () => {
  await agent.start(source("command = no-such-program --password hunter2"));
  await expect.poll(() => status().lastError?.message).toContain("cannot run no-such-program");
  expect(agent.logs.join()).not.toContain("hunter2");
});

test("five reloads and a stop each end the whole pipeline", async () => {
  writeFileSync(at("log"), "line\n");
  await script("echo $$ > group; tail -F log | cat", "restart = true");
  for (let run = 1; run <= 6; run++) {
    await expect.poll(() => agent.bodies().length).toBe(run);
    const group = readFileSync(at("group"), "utf8");
    expect(membersOf(group).length).toBe(3);
    await (run <= 5 ? agent.reload(source(`command = sh ${at("run.sh")} ${run}`)) : agent.stop());
    expect(membersOf(group)).toEqual([]);
  }
});

test("a stop reads the command's last words and kills a child that ignores SIGTERM", async () => {
  await script(`trap 'printf "bye\\nunfinis"; exit' TERM\n(trap '' TERM; echo $$; sleep 60) &\nwait`);
  await expect.poll(() => agent.bodies().length).toBe(1);
  await agent.stop();
  const [group, ...rest] = agent.events();
  expect(rest).toEqual([
    { headers: {}, body: "bye" },
    { headers: { partial: "true" }, body: "unfinis" },
  ]);
  await expect.poll(() => membersOf(group.body)).toEqual([]);
});

test("a stop with a full channel keeps all that the command wrote", async () => {
  agent.block();
  await script("i=0; pad=$(printf %0999d 0); while echo $pad; do echo $((i += 1)) >> written; done");
  await expect.poll(() => agent.status("channel").state, { timeout: 30_000 }).toBe("full");
  await agent.stop();
  const written = readFileSync(at("written"), "utf8").split("\n").length - 1;
  agent.unblock();
  await script("");
  await expect.poll(() => agent.bodies().length).toBeGreaterThanOrEqual(written);
});

test("a flood that ignores SIGTERM does not fill the memory during a stop", async () => {
  agent.block();
  await script("trap '' TERM; yes $(printf %099d 0)");
  await expect.poll(() => status().counters.EventReceivedCount).toBeGreaterThan(10_000);
  const running = agent.agent;
  await agent.stop();
  expect(running.status()[0].counters.EventReceivedCount).toBeLessThan(120_000);
});

test("what a command leaves running is ended with it", async () => {
  await script("sleep 60 > /dev/null & echo $$");
  await ended();
  await expect.poll(() => agent.bodies().length).toBe(1);
  expect(membersOf(agent.bodies()[0])).toEqual([]);
});

test.each([
  ["command = tail -F /var/log/app.log", "taildir"],
  ["command = /usr/bin/tail -n 0 --follow=name app.log", "taildir"],
  ["command = cat app.log | grep x", "/bin/sh -c"],
  ["command =", "command"],
])("validation speaks up about %s", async (keys, advice) => {
  expect(await agent.problems(source(keys))).toEqual([expect.stringContaining(advice)]);
});

test.each([
  "command = sqstail -f queue\nbatchSize = 20\nbatchTimeout = 3000",
  "command = tail -n 5 app-f.log | grep -F x\nshell = /bin/sh -c",
])("validation accepts %j", async (keys) => {
  expect(await agent.problems(source(keys))).toEqual([]);
});
