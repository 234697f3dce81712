import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { workspace } from "./binary.ts";

export const SQL_BINARY = join(import.meta.dirname, "../apps/sql/bin/millrace-sql.js");

/** A folder for one test, in which `millrace-sql` runs with `login` after the tool's name. */
export function sqlWorkspace(login = []) {
  const space = workspace();
  const { at } = space;
  const parts = (folder = "out") =>
    readdirSync(at(folder))
      .filter((name) => name.startsWith("part-"))
      .sort();

  function start(args, { env = {}, input = "", launcher = [] } = {}) {
    const [command, ...rest] = [...launcher, process.execPath, SQL_BINARY, ...args];
    const child = spawn(command, rest, {
      cwd: at(),
      env: { PATH: process.env.PATH, HOME: at(), TMPDIR: at(), ...env },
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    child.stdin.end(input);
    const ended = Promise.all([once(child, "exit"), text(child.stdout), text(child.stderr)]);
    return {
      child,
      result: ended.then(([[code, signal], stdout, stderr]) => ({ code: code ?? signal, stdout, stderr })),
    };
  }

  const run = (args, options) => start(args, options).result;
  return {
    at,
    write: (name, content) => space.write(name, content),
    start,
    run,
    parts,
    /** Runs a tool that must succeed. */
    async sqoop(tool, flags = [], options = {}) {
      const result = await run([tool, ...(tool === "job" ? [] : login), ...flags], options);
      if (result.code !== 0) throw new Error(`${tool} ended with ${result.code}:\n${result.stderr}`);
      return result;
    },
    /** Runs one that must fail, and resolves to its log. */
    async failure(tool, flags = [], options = {}) {
      const { code, stderr } = await run([tool, ...(tool === "job" ? [] : login), ...flags], options);
      if (code !== 1) throw new Error(`${tool} ended with ${code}:\n${stderr}`);
      return stderr;
    },
    /** The lines of each part. */
    lines: (folder = "out") =>
      parts(folder).map((name) => readFileSync(at(folder, name), "utf8").split("\n").slice(0, -1)),
  };
}
