// Writes a growing log, has an agent tail it through a file channel into a folder, and compares the two.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

const UNATTENDED_MS = 3000;
const CATCH_UP_MS = 10_000;

const root = join(import.meta.dirname, "..");
const dir = mkdtempSync(join(tmpdir(), "millrace-demo-"));
const [log, out] = [join(dir, "logs/app.log"), join(dir, "out")];
mkdirSync(join(dir, "logs"));

console.log(`Writing a log to  ${log}
Delivering it to  ${out}
The config is     examples/tail-to-files.conf
${process.stdout.isTTY ? "Press Ctrl-C to stop." : `Stopping after ${UNATTENDED_MS / 1000} seconds.`}
`);

const millrace = (...args) => [
  join(root, "apps/agent/bin/millrace.js"),
  ...args,
  "--state-dir",
  join(dir, "state"),
];
const config = join(root, "examples/tail-to-files.conf");
const agent = spawn(
  process.execPath,
  millrace("agent", "-f", config, `-Ddir=${dir}`, "--admin", "127.0.0.1:0"),
  {
    stdio: "inherit",
  },
);
const exited = once(agent, "exit");

let isStopping = false;
const stop = () => (isStopping = true);
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, stop);

async function printLink() {
  for (; !isStopping && agent.exitCode === null; await sleep(200)) {
    const { stdout } = await promisify(execFile)(process.execPath, millrace("console")).catch(() => ({}));
    if (stdout) return console.log(`\nWatch it at       ${stdout}`);
  }
}
void printLink().then(() => process.stdout.isTTY || setTimeout(stop, UNATTENDED_MS));

let lines = 0;
for (; !isStopping && agent.exitCode === null; await sleep(20)) {
  appendFileSync(log, `${new Date().toISOString()} INFO order ${++lines} was placed\n`);
}

const delivered = () =>
  (existsSync(out) ? readdirSync(out) : [])
    .sort((a, b) => a.localeCompare(b, "en", { numeric: true }))
    .map((name) => readFileSync(join(out, name), "utf8"))
    .join("");
const written = readFileSync(log, "utf8");
const deadline = Date.now() + CATCH_UP_MS;
while (agent.exitCode === null && delivered() !== written && Date.now() < deadline) await sleep(20);
agent.kill("SIGTERM");
const [code] = await exited;

console.log(`\n${lines} lines were written, and ${delivered().split("\n").length - 1} are in ${out}`);
process.exitCode = code === 0 && written.startsWith(delivered()) ? 0 : 1;
