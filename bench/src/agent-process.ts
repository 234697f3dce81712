import { spawn, type ChildProcess } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";

const STOP_LIMIT_MS = 30_000;

/** A contestant's process. It does not outlive the benchmark. */
export class AgentProcess {
  readonly #child: ChildProcess;
  readonly #logFile: string;
  readonly #ended: Promise<void>;
  #ending: string | undefined;

  constructor([program, ...args]: [string, ...string[]], logFile: string, stdin?: number) {
    const log = openSync(logFile, "w");
    this.#logFile = logFile;
    // As under a service manager. A shell's variables, such as NODE_EXTRA_CA_CERTS, change how long a start takes.
    const { PATH, HOME, LANG, TMPDIR } = process.env;
    this.#child = spawn(program, args, {
      env: { PATH, HOME, LANG, TMPDIR },
      stdio: [stdin ?? "ignore", log, log],
    });
    closeSync(log);

    const kill = () => this.#child.kill("SIGKILL");
    process.prependListener("exit", kill);
    this.#ended = new Promise((resolve) => {
      this.#child.on("error", (error) => (this.#ending = error.message));
      this.#child.on("close", (code, signal) => {
        this.#ending ??= signal ?? `exit code ${code}`;
        process.off("exit", kill);
        resolve();
      });
    });
  }

  get pid(): number {
    return this.#child.pid ?? -1;
  }

  assertRunning(): void {
    if (this.#ending) throw this.#failure("ended early");
  }

  /** Rejects unless SIGTERM leads to a clean exit. */
  async stop(): Promise<void> {
    this.#child.kill("SIGTERM");
    const timer = setTimeout(() => this.#child.kill("SIGKILL"), STOP_LIMIT_MS);
    await this.#ended;
    clearTimeout(timer);
    if (this.#child.exitCode !== 0) throw this.#failure("did not stop cleanly on SIGTERM");
  }

  async kill(): Promise<void> {
    this.#child.kill("SIGKILL");
    await this.#ended;
  }

  #failure(what: string): Error {
    const logTail = readFileSync(this.#logFile, "utf8").slice(-2000).trim();
    return new Error(`${what} (${this.#ending})\n${logTail}`);
  }
}
