import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { closeSync } from "node:fs";
import type { Readable } from "node:stream";
import { errorCode, sleep } from "@millrace/core";
import { openPipes } from "./pipes.ts";

/** Between SIGTERM and SIGKILL. */
const GRACE_SECONDS = 2;
const POLL_MS = 10;

/** Is told a group's id, and ends the group once its own input closes, which it does however the agent dies. */
const WATCHDOG = `trap '' HUP INT TERM
read group || exit
read _
kill -s TERM -- "-$group" && sleep ${GRACE_SECONDS} && kill -s KILL -- "-$group"`;

export interface Exit {
  readonly code: number | null;
  readonly signal: NodeJS.Signals | null;
}

/** A command and all that it starts. None of them outlives the agent, unless it leaves the group. */
export class ProcessGroup {
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** That of the command itself. */
  readonly exited: Promise<Exit>;
  readonly #leader: ChildProcess;
  readonly #watchdog: ChildProcess;

  private constructor(leader: ChildProcess, watchdog: ChildProcess, stdout: Readable, stderr: Readable) {
    this.#leader = leader;
    this.#watchdog = watchdog;
    this.stdout = stdout;
    this.stderr = stderr;
    this.exited = new Promise((resolve) => leader.on("exit", (code, signal) => resolve({ code, signal })));
  }

  static async start([program, ...args]: readonly string[], scratchDirectory: string): Promise<ProcessGroup> {
    const { stdout, stderr } = await openPipes(scratchDirectory);
    let watchdog: ChildProcess | undefined;
    try {
      watchdog = spawn("/bin/sh", ["-c", WATCHDOG], { detached: true, stdio: ["pipe", "ignore", "ignore"] });
      await once(watchdog, "spawn");
      // As in Flume, its input stays open and silent: some commands end when theirs does.
      const leader = spawn(program!, args, { detached: true, stdio: ["pipe", stdout.writer, stderr.writer] });
      // The write fails only if someone killed the watchdog, which is no reason to stop the agent.
      if (leader.pid) watchdog.stdin!.on("error", () => {}).write(`${leader.pid}\n`);
      await once(leader, "spawn");
      return new ProcessGroup(leader, watchdog, stdout.reader, stderr.reader);
    } catch (error) {
      watchdog?.kill("SIGKILL");
      for (const { reader } of [stdout, stderr]) reader.destroy();
      throw error;
    } finally {
      for (const { writer } of [stdout, stderr]) closeSync(writer);
    }
  }

  /** Ends whatever is left of the group, by force if need be. Its output stays to be read. */
  async end(): Promise<void> {
    const deadline = performance.now() + GRACE_SECONDS * 1000;
    let isAlive = this.#signal("SIGTERM");
    while (isAlive && performance.now() < deadline) {
      await sleep(POLL_MS);
      isAlive = this.#signal(0);
    }
    if (isAlive) this.#signal("SIGKILL");
    this.#watchdog.kill("SIGKILL");
  }

  /** Says whether any process was there to get it. */
  #signal(signal: NodeJS.Signals | 0): boolean {
    try {
      return process.kill(-this.#leader.pid!, signal);
    } catch (error) {
      // Another user's processes, as under sudo, are left to end on their closed pipes.
      if (errorCode(error) === "ESRCH" || errorCode(error) === "EPERM") return false;
      throw error;
    }
  }
}
