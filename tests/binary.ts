import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

export const BINARY = join(import.meta.dirname, "../apps/agent/bin/millrace.js");

/** A folder for one test, which is also the home directory of the processes that it runs. */
export function workspace() {
  const directory = mkdtempSync(join(tmpdir(), "millrace-e2e-"));
  const running = new Set();
  onTestFinished(async () => {
    await Promise.all(Array.from(running, (process) => process.stop("SIGKILL")));
    rmSync(directory, { recursive: true, force: true });
  });
  const at = (...names) => join(directory, ...names);
  const outputs = (folder) =>
    existsSync(at(folder))
      ? readdirSync(at(folder)).sort((a, b) => a.localeCompare(b, "en", { numeric: true }))
      : [];

  return {
    at,
    write(name, content) {
      writeFileSync(at(name), content);
      return at(name);
    },
    /** All that a file_roll sink wrote to a folder, in order. */
    output: (folder = "out") => Buffer.concat(outputs(folder).map((name) => readFileSync(at(folder, name)))),
    outputBytes: (folder = "out") =>
      outputs(folder).reduce(
        (sum, name) => sum + (statSync(at(folder, name), { throwIfNoEntry: false })?.size ?? 0),
        0,
      ),
    /** Runs the real binary, through `launcher` if that is a command. */
    run(args, env = {}, launcher = []) {
      const [command, ...rest] = [...launcher, process.execPath, BINARY, ...args];
      const child = spawn(command, rest, {
        cwd: directory,
        env: { PATH: process.env.PATH, HOME: directory, ...env },
      });
      const handle = {
        child,
        stdout: "",
        stderr: "",
        exited: once(child, "close").then(([code]) => (running.delete(handle), code)),
        stop: (signal = "SIGTERM") => (child.kill(signal), handle.exited),
      };
      for (const stream of ["stdout", "stderr"])
        child[stream].setEncoding("utf8").on("data", (chunk) => (handle[stream] += chunk));
      running.add(handle);
      return handle;
    },
  };
}

/** A small seeded generator of numbers from 0 up to 1. */
export function seeded(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}
