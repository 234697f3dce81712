import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect } from "vitest";
import { workspace } from "../../binary.ts";
import { zookeeperCli } from "./service.js";

/** ZooKeeper's own client. */
export const cli = ({ address }, ...command) =>
  promisify(execFile)("java", zookeeperCli(address, ...command));

/** An agent that runs this logs the word. */
export const saying = (word) => `a.sources = r\na.channels = c\na.sinks = k\na.channels.c.type = memory
a.sources.r.type = exec\na.sources.r.command = echo ${word}\na.sources.r.channels = c
a.sinks.k.type = logger\na.sinks.k.channel = c\n`;

export function fleet(...flags) {
  const space = workspace();
  async function command(...args) {
    const process = space.run([...args, ...flags]);
    return { code: await process.exited, out: process.stdout, err: process.stderr };
  }
  return {
    ...space,
    command,
    push: async (content) => command("config", "push", "-f", space.write("a.conf", content)),
    start: (host, ...more) => space.run(["agent", "-n", "a", "--state-dir", host, ...flags, ...more]),
  };
}

export const expectLogged = (agents, text) =>
  Promise.all(agents.map((agent) => expect.poll(() => agent.stderr).toContain(text)));
