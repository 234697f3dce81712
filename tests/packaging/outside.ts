import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, cpSync, existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { freePort } from "@millrace/testkit";
import { expect, inject, onTestFinished } from "vitest";
import { PNPM } from "../../scripts/workspace.js";
import { workspace } from "../binary.ts";
import { cleanEnv, ROOT, run } from "./run.ts";

export const MAIN_JOB_PLUGINS = ["file-channel", "file-roll", "taildir"].map(
  (name) => `@millrace/plugin-${name}`,
);

/** An empty folder outside the checkout, in which a test acts as a user. */
export function outside(extraEnv = {}) {
  const space = workspace();
  const { at } = space;
  const binFolders = [at("node_modules/.bin"), at("global/bin")];
  const env = {
    ...inject("published").env,
    PATH: [...binFolders, cleanEnv().PATH].join(delimiter),
    ...extraEnv,
  };
  const agentEnv = { ...env, XDG_DATA_HOME: at("data"), XDG_STATE_HOME: at("state") };
  const runHere = (program, args, folder = ".") => run(program, args, { cwd: at(folder), env });
  space.write("package.json", '{ "private": true }');
  copyFileSync(join(ROOT, "examples/tail-to-files.conf"), at("main.conf"));

  const user = {
    ...space,
    run: runHere,
    npm: (...args) => runHere("npm", args),
    pnpm: (...args) => runHere(PNPM[0], [...PNPM.slice(1), ...args]),
    millrace: (...args) => run("millrace", args, { cwd: at(), env: agentEnv }),

    /** The packages, other than core, that `plugins list` names. */
    async plugins() {
      const rows = (await user.millrace("plugins", "list")).trim().split("\n").slice(1);
      const names = new Set(rows.map((row) => row.split(/ {2,}/)[2]));
      return [...names].filter((name) => name !== "@millrace/core").sort((a, b) => a.localeCompare(b));
    },

    /** Runs an agent until `read`, which is given its log, matches. Then expects it to stop cleanly. */
    async expectAgent(args, read, expected, program = "millrace") {
      const agent = spawn(program, ["agent", ...args], { cwd: at(), env: { ...cleanEnv(), ...agentEnv } });
      const closed = once(agent, "close");
      onTestFinished(() => void agent.kill("SIGKILL"));
      let log = "";
      agent.stderr.on("data", (chunk) => (log += chunk));
      await expect.poll(() => (agent.exitCode === null ? read(log) : log)).toEqual(expected);
      agent.kill();
      expect({ ended: await closed, log }).toMatchObject({ ended: [0, null] });
    },

    /** Tails a log through a file channel into a folder. */
    async expectMainJob(program = "millrace") {
      const lines = Array.from({ length: 1000 }, (_, number) => `line ${number}\n`).join("");
      mkdirSync(at(program, "logs"), { recursive: true });
      writeFileSync(at(program, "logs/app.log"), lines);
      const args = [
        "-n",
        "a1",
        "-f",
        "main.conf",
        `-Ddir=${at(program)}`,
        "--state-dir",
        at(program, "state"),
      ];
      await user.expectAgent(args, () => String(space.output(`${program}/out`)), lines, program);
    },

    /** Sends a file with `avro-client` to an agent that writes it into a folder. */
    async expectAvroHop() {
      const port = String(await freePort());
      const config = `a.sources = r
        a.channels = c
        a.sinks = k
        a.sources.r.type = avro
        a.sources.r.bind = 127.0.0.1
        a.sources.r.port = ${port}
        a.sources.r.channels = c
        a.channels.c.type = file
        a.channels.c.checkpointDir = ${at("hop-channel/checkpoint")}
        a.channels.c.dataDirs = ${at("hop-channel/data")}
        a.sinks.k.type = file_roll
        a.sinks.k.channel = c
        a.sinks.k.sink.directory = ${at("hop")}`;
      const send = ["avro-client", "-H", "127.0.0.1", "-p", port, "-F", space.write("hop.log", "one\ntwo\n")];
      let isSent = false;
      const sendAndRead = async () => {
        if (!isSent) await user.millrace(...send);
        isSent = true;
        return String(space.output("hop"));
      };
      await user.expectAgent(["-f", space.write("hop.conf", config)], sendAndRead, "one\ntwo\n");
    },

    /** Makes a git repository of the checkout as it stands, with what is not yet committed. */
    async repository() {
      const listed = await run("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
        cwd: ROOT,
      });
      for (const path of listed.split("\0").filter((each) => each && existsSync(join(ROOT, each))))
        cpSync(join(ROOT, path), at("repository", path));
      const git = (...args) =>
        runHere("git", ["-c", "user.name=test", "-c", "user.email=test@localhost", ...args], "repository");
      await git("init", "--initial-branch=main");
      await git("add", "--all");
      await git("commit", "--quiet", "--no-gpg-sign", "--message=Copy");
      return at("repository");
    },

    list: (folder) => (existsSync(at(folder)) ? readdirSync(at(folder)) : []),
  };
  return user;
}
