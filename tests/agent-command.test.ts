import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, renameSync, symlinkSync } from "node:fs";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { freePort } from "@millrace/testkit";
import { expect, onTestFinished, test } from "vitest";
import { BINARY, workspace } from "./binary.ts";

const counting = (total, out = "out") => `a1.sources = r
a1.channels = c
a1.sinks = k
a1.sources.r.type = seq
a1.sources.r.totalEvents = ${total}
a1.sources.r.channels = c
a1.channels.c.type = memory
a1.sinks.k.type = file_roll
a1.sinks.k.channel = c
a1.sinks.k.sink.directory = ${out}
`;
const running = (agent) => expect.poll(() => agent.stderr).toContain("is running");

test("netcat to memory to logger runs with Flume's keys and command line", async () => {
  const { at, write, run } = workspace();
  const port = await freePort();
  mkdirSync(at("conf"));
  write("conf/flume-env.sh", "exit 3");
  write(
    "example.conf",
    `a1.sources = r1
a1.sinks = k1
a1.channels = c1
a1.sources.r1.type = netcat
a1.sources.r1.bind = localhost
a1.sources.r1.port = ${port}
a1.sinks.k1.type = logger
a1.channels.c1.type = memory
a1.channels.c1.capacity = 1000
a1.channels.c1.transactionCapacity = 100
a1.sources.r1.channels = c1
a1.sinks.k1.channel = c1
`,
  );
  const agent = run(
    "agent --conf conf --conf-file example.conf --name a1 -Xmx20m -Dflume.root.logger=INFO,console".split(
      " ",
    ),
  );
  await running(agent);
  expect(await text(connect(port, "localhost").end("Hello world!\r\n"))).toBe("OK\n");
  expect(await agent.stop()).toBe(0);
  expect(agent.stderr).toContain(
    "Event: { headers:{} body: 48 65 6C 6C 6F 20 77 6F 72 6C 64 21 0D          Hello world!. }\n",
  );
  expect(agent.stderr).toMatch(/ignoring JVM flags: -Xmx20m\n.*ignoring conf\/flume-env.sh/);
});

test("a root logger typed with a blank sets the level, and -D values reach the config", async () => {
  const { write, run, output } = workspace();
  const agent = run([
    "agent",
    "-name",
    "a1",
    "-Dflume.root.logger=WARN,",
    "console",
    "-f",
    write("a.conf", counting("${sys:total}")),
    "-Dtotal=2",
  ]);
  await expect.poll(() => String(output())).toBe("0\n1\n");
  expect([await agent.stop(), agent.stderr]).toEqual([0, ""]);
});

test("a bad config exits with 1 and lists every problem with its file and line", async () => {
  const { write, run } = workspace();
  write("a.conf", counting("many").replace("memory", "menory").replace("sink.directory", "sink.directry"));
  const agent = run(["agent", "-f", "a.conf"]);
  expect(await agent.exited).toBe(1);
  expect(agent.stderr.trimEnd().split("\n")).toEqual([
    expect.stringMatching(/^a.conf:5: a1.sources.r.totalEvents = many: must be a whole number/),
    'a.conf:7: no channel type "menory" is installed; did you mean memory?',
    "a.conf:8: a1.sinks.k.sink.directory is required; add it",
    expect.stringMatching(/^a.conf:10: warning: .*did you mean sink.directory\?$/),
  ]);
});

test.each([
  [["-f", "absent.conf"], "cannot read the config absent.conf"],
  [["-n", "a2", "-f", "a.conf"], "no agent is called a2; did you mean a1?"],
  [[], "--conf-file"],
])("agent %j exits with 1 and says why", async (args, message) => {
  const { write, run } = workspace();
  write("a.conf", counting(1));
  const agent = run(["agent", ...args]);
  expect(await agent.exited).toBe(1);
  expect(agent.stderr).toContain(message);
});

test("SIGTERM under load delivers all that was taken in, with no gap", async () => {
  const { write, run, output, outputBytes } = workspace();
  const agent = run(["agent", "-f", write("a.conf", counting(2 ** 40)), "--log-format", "json"]);
  await expect.poll(() => outputBytes()).toBeGreaterThan(1e6);
  expect(await agent.stop()).toBe(0);
  const lines = String(output()).split("\n");
  expect(lines.findIndex((line, index) => line !== String(index))).toBe(lines.length - 1);
  expect(
    agent.stderr
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { level: "info", component: "agent", message: expect.stringContaining("a1 is running") },
    { message: "stopping" },
    { message: "stopped" },
  ]);
});

test("two agents called a1 have separate state, and one config cannot run twice on the same", async () => {
  const { at, write, run } = workspace();
  const start = (name) => run(["agent", "-f", write(name, counting(1, `${name}.out`))]);
  await Promise.all([running(start("one.conf")), running(start("two.conf"))]);
  expect(readdirSync(at(".local/state/millrace"))).toEqual([
    expect.stringMatching(/^a1-/),
    expect.stringMatching(/^a1-/),
  ]);
  const again = start("one.conf");
  expect(await again.exited).toBe(1);
  expect(again.stderr).toContain("another agent is running with the state directory");
});

test("an agent finds its state when its config is reached through a link, or has moved unchanged", async () => {
  const { at, write, run } = workspace();
  async function stateOf(name) {
    const agent = run(["agent", "-f", name]);
    await running(agent);
    await agent.stop();
    return /its state in (\S+)/.exec(agent.stderr)[1];
  }
  const state = await stateOf(write("a.conf", counting(1)));
  renameSync(at("a.conf"), at("moved.conf"));
  expect(await stateOf("moved.conf")).toBe(state);
  symlinkSync(at("moved.conf"), at("link.conf"));
  expect(await stateOf("link.conf")).toBe(state);
  expect(await stateOf(write("a.conf", counting(1)))).not.toBe(state);
});

test("more tailed files than the process may open all arrive", async () => {
  const { at, write, outputBytes } = workspace();
  mkdirSync(at("in"));
  for (let index = 0; index < 200; index++) write(`in/${index}.log`, "x\n");
  write(
    "a.conf",
    `${counting(0)}a1.sources.r.type = taildir\na1.sources.r.filegroups = g\na1.sources.r.filegroups.g = in/.*\n`,
  );
  const command = `ulimit -n 100; exec "${process.execPath}" "${BINARY}" agent -f a.conf --state-dir state`;
  const agent = spawn("sh", ["-c", command], { cwd: at(), stdio: "ignore" });
  onTestFinished(() => void agent.kill("SIGKILL"));
  await expect.poll(() => outputBytes()).toBe(400);
  agent.kill();
  await once(agent, "exit");
});

test("the logger sink commits only what its reader has been given", async () => {
  const { at, write, run } = workspace();
  mkdirSync(at("in"));
  write("in/app.log", Array.from({ length: 20_000 }, (_, index) => `line ${index}\n`).join(""));
  const taildir =
    "a1.sources.r.type = taildir\na1.sources.r.filegroups = g\na1.sources.r.filegroups.g = in/app.log\n";
  const args = ["agent", "-f", write("a.conf", `${counting(0)}${taildir}a1.sinks.k.type = logger\n`)];
  const stalled = run(args);
  await expect.poll(() => stalled.stderr).toContain("line 0 }");
  stalled.child.stderr.pause();
  await new Promise((resolve) => setTimeout(resolve, 1000));
  stalled.child.kill("SIGKILL");
  stalled.child.stderr.resume();
  await stalled.exited;
  const agent = run(args);
  await expect.poll(() => new Set((stalled.stderr + agent.stderr).match(/line \d+ }/g)).size).toBe(20_000);
});
