import { describeError, SharedRuns, sleep, type Agent, type AgentPlan, type Logger } from "@millrace/core";
import { areSame, type ReadFile } from "./config-files.ts";
import type { ConfigSource } from "./config-source.ts";

/** A changed file must stay the same this long, since it may be only half written. */
const SETTLE_MS = 500;

export interface WatchParts {
  readonly agent: Agent;
  readonly config: ConfigSource;
  /** Reports the problems, and gives a plan unless one is an error. */
  readonly planOf: (files: readonly ReadFile[]) => Promise<AgentPlan | undefined>;
  readonly log: Logger;
  readonly stopping: AbortSignal;
}

/** Reloads an agent when its config changes, or when asked. A config with errors leaves the running flow alone. */
export class ConfigWatch {
  readonly #parts: WatchParts;
  readonly #checks = new SharedRuns(() => this.#check());
  #seen: readonly ReadFile[];
  #isAsked = false;
  #lastFault: string | undefined;

  constructor(parts: WatchParts, running: readonly ReadFile[]) {
    this.#parts = parts;
    this.#seen = running;
  }

  /** Looks for a change whenever the source tells of one, and at this interval unless it is 0. */
  async follow(intervalMs: number): Promise<void> {
    const { config, stopping } = this.#parts;
    config.watch?.(() => void this.#checks.request());
    if (intervalMs === 0) return;
    while ((await sleep(intervalMs, stopping), !stopping.aborted)) await this.#checks.request();
  }

  /** Reloads even if the files are the same, since what their references stand for may not be. */
  ask(): void {
    this.#isAsked = true;
    void this.#checks.request();
  }

  async #check(): Promise<void> {
    const { config, log, stopping } = this.#parts;
    const isAsked = this.#isAsked;
    this.#isAsked = false;
    try {
      const files = await config.read();
      this.#lastFault = undefined;
      if (!isAsked) {
        if (areSame(files, this.#seen)) return;
        await sleep(SETTLE_MS, stopping);
        if (!areSame(files, await config.read())) return;
      }
      if (!stopping.aborted) await this.#reload((this.#seen = files));
    } catch (error) {
      const message = `not reloaded: ${describeError(error)}`;
      if (stopping.aborted) return;
      if (isAsked || message !== this.#lastFault) log.error((this.#lastFault = message));
    }
  }

  async #reload(files: readonly ReadFile[]): Promise<void> {
    const { agent, planOf, log } = this.#parts;
    const plan = await planOf(files);
    if (!plan) return log.error("not reloaded: the config has errors, and the running flow goes on");
    const { lostEvents, ...changes } = await agent.reload(plan);
    const parts = Object.entries(changes).flatMap(([what, names]) =>
      names.length > 0 ? `${what} ${names.join(", ")}` : [],
    );
    parts.push(...describeFailing(agent));
    log.info(`reloaded: ${parts.join("; ") || "no component changed"}`);
    if (lostEvents > 0) log.error(`${lostEvents} events could be neither delivered nor saved`);
  }
}

/** One phrase that names the components that are not working, or none. */
export function describeFailing(agent: Agent): string[] {
  const failing = agent.status().filter(({ state }) => state === "failing" || state === "failed");
  return failing.length > 0
    ? [`failing: ${failing.map(({ kind, name }) => `${kind} ${name}`).join(", ")}`]
    : [];
}
