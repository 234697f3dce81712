import { join } from "node:path";
import { lockFile, makeDirectory, type Lock } from "@millrace/segment-log";
import type { AgentPlan } from "../config/plan.ts";
import { errorCode } from "../plugin/errors.ts";
import { Flow, type FlowSetting } from "./flow.ts";
import type { ComponentStatus } from "./monitor.ts";

const DEFAULT_DRAIN_MS = 10_000;

export type AgentOptions = FlowSetting;

export interface StopOptions {
  /** How long channels may take to empty. What is left in them is kept for the next start. */
  readonly drainMs?: number;
  /** Ends the drain early. */
  readonly signal?: AbortSignal;
}

export interface StopReport {
  /** Events that were accepted and could be neither delivered nor kept. */
  readonly lostEvents: number;
}

/** A running agent. It has no global state, and listens to no signals. */
export class Agent {
  /** Resolves once every source has started, or has failed its first attempt and is being retried. */
  readonly started: Promise<void>;
  readonly #flow: Flow;
  readonly #lock: Lock;
  #stopped: Promise<StopReport> | undefined;

  private constructor(plan: AgentPlan, options: AgentOptions, lock: Lock) {
    this.#lock = lock;
    this.#flow = new Flow(options);
    this.started = this.#flow.start(plan);
  }

  /** Takes the lock on the state directory and sets the flow going. */
  static async start(plan: AgentPlan, options: AgentOptions): Promise<Agent> {
    const { stateDirectory } = options;
    await makeDirectory(stateDirectory);
    const lock = await lockFile(join(stateDirectory, "agent.lock")).catch((error: unknown) => {
      if (errorCode(error) !== "ELOCKED") throw error;
      throw new Error(`another agent is running with the state directory ${stateDirectory}`);
    });
    return new Agent(plan, options, lock);
  }

  status(): ComponentStatus[] {
    return this.#flow.status();
  }

  /** Stops intake, drains, and keeps what could not be delivered. A second call joins the first. */
  stop(options: StopOptions = {}): Promise<StopReport> {
    return (this.#stopped ??= this.#stop(options));
  }

  async #stop({ drainMs = DEFAULT_DRAIN_MS, signal }: StopOptions): Promise<StopReport> {
    const drain = new AbortController();
    const timer = setTimeout(() => drain.abort(), drainMs);
    signal?.addEventListener("abort", () => drain.abort(), { signal: drain.signal });
    try {
      return { lostEvents: await this.#flow.stop(drain.signal) };
    } finally {
      clearTimeout(timer);
      drain.abort();
      await this.#lock.release();
    }
  }
}
