import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { withHadoopConf } from "./jars.js";

const SOURCE = join(import.meta.dirname, "Daemons.java");

/** One JVM that runs `commands` of Daemons.java. It can be killed, and started again on the same data, perhaps with others. */
export function daemon({ home, confDir, javaOptions }, ...commands) {
  let child, lines, exited;
  const done = async (command) => {
    for (let line; !(line = await lines.next()).done;) if (line.value === `done: ${command}`) return;
    await exited;
    throw new Error(`Hadoop ended before "${command}" was done:\n${handle.log.slice(-4000)}`);
  };
  const handle = {
    log: "",
    get pid() {
      return child.pid;
    },
    async start(...instead) {
      const chosen = instead.length > 0 ? instead : commands;
      child = spawn("java", withHadoopConf(confDir, javaOptions, SOURCE, ...chosen), { cwd: home });
      exited = once(child, "close");
      child.stderr.setEncoding("utf8").on("data", (chunk) => (handle.log += chunk));
      lines = createInterface(child.stdout)[Symbol.asyncIterator]();
      await done(chosen.at(-1));
    },
    tell: (command) => (child.stdin.write(`${command}\n`), done(command)),
    signal: (name) => child.kill(name),
    kill: async () => (child?.kill("SIGKILL"), exited),
  };
  return handle;
}
