import type { Lock } from "@millrace/segment-log";
import type { AgentPlan } from "../config/plan.ts";
import { redact } from "../config/secrets.ts";
import type { Batch } from "../events/batch.ts";
import type { LogWriter } from "../plugin/context.ts";
import type { Registry } from "../plugin/registry.ts";
import { lockAgent } from "./agent-lock.ts";
import type { Names } from "./changes.ts";
import { Flow } from "./flow.ts";
import type { ComponentStatus } from "./monitor.ts";
import { Taps, type TapPlace } from "./taps.ts";

const DEFAULT_DRAIN_MS = 10_000;

export interface AgentOptions {
  readonly registry: Registry;
  readonly stateDirectory: string;
  readonly log: LogWriter;
}

export interface StopOptions {
  /** How long channels may take to empty. What is left in them is kept for the next start. */
  readonly drainMs?: number;
  /** Ends the drain early. */
  readonly signal?: AbortSignal;
}

export interface StopReport {
  /** Events that were taken in and could be neither delivered nor kept. */
  readonly lostEvents: number;
}

/** Each component as `kind name`. */
export interface ReloadReport extends StopReport {
  readonly started: readonly string[];
  readonly restarted: readonly string[];
  readonly stopped: readonly string[];
}

/** A running agent. It has no global state, and listens to no signals. */
export class Agent {
  /** Resolves once every source has started, or has failed its first attempt and is being retried. */
  readonly started: Promise<void>;
  /** Resolves once every source has reached the end of its input and that is delivered, or the agent is stopped. */
  readonly finished: Promise<void>;
  readonly #flow: Flow;
  readonly #lock: Lock;
  readonly #secrets = new Set<string>();
  readonly #taps = new Taps();
  readonly #stopping = new AbortController();
  #plan: AgentPlan;
  #reloadedAt = -Infinity;
  #lastChange: Promise<unknown> = Promise.resolve();
  #stopped: Promise<StopReport> | undefined;

  private constructor(plan: AgentPlan, options: AgentOptions, lock: Lock) {
    this.#lock = lock;
    this.#plan = plan;
    const log: LogWriter = (level, component, message) => options.log(level, component, this.redact(message));
    this.#flow = new Flow({
      ...options,
      taps: this.#taps,
      redact: (text) => this.redact(text),
      log: Object.assign(log, { flush: options.log.flush?.bind(options.log) }),
    });
    this.started = this.reload(plan).then(() => {});
    this.finished = this.#lastChange.then(() => this.#flow.untilFinished(this.#stopping.signal));
  }

  /** Takes the lock on the state directory and sets the flow going. */
  static async start(plan: AgentPlan, options: AgentOptions): Promise<Agent> {
    return new Agent(plan, options, await lockAgent(options.stateDirectory));
  }

  /** The plan that it runs, or is changing to. */
  get plan(): AgentPlan {
    return this.#plan;
  }

  /** How long ago its last reload began. Infinity before the first, and once it is stopping. */
  get sinceReloadMs(): number {
    return this.#stopping.signal.aborted ? Infinity : performance.now() - this.#reloadedAt;
  }

  status(): ComponentStatus[] {
    return this.#flow.status().map(({ lastError, unreadBytes, ...status }) => ({
      ...status,
      ...(unreadBytes && {
        unreadBytes: Object.fromEntries(
          Object.entries(unreadBytes).map(([input, bytes]) => [this.redact(input), bytes]),
        ),
      }),
      lastError: lastError && { ...lastError, message: this.redact(lastError.message) },
    }));
  }

  /** Calls `listener`, which must be quick, with each batch that passes. Returns the function that ends that. */
  tap(place: TapPlace, name: string, listener: (batch: Batch) => void): () => void {
    return this.#taps.add(place, name, listener);
  }

  /** Masks the secrets of every config that it has run. */
  redact(text: string): string {
    return redact(text, this.#secrets);
  }

  /** Restarts only what differs in `plan`; queued events stay. Calls take effect in order, so the last one wins. */
  reload(plan: AgentPlan): Promise<ReloadReport> {
    const reloaded = this.#lastChange.then(async () => {
      if (this.#stopping.signal.aborted) return { started: [], restarted: [], stopped: [], lostEvents: 0 };
      for (const secret of plan.secrets) this.#secrets.add(secret);
      if (plan !== this.#plan) this.#reloadedAt = performance.now();
      this.#plan = plan;
      const { start, stop, reopen, lostEvents } = await this.#flow.apply(plan, this.#stopping.signal);
      const [started, stopped] = [labelsOf(start), labelsOf(stop)];
      return {
        started: started.filter((label) => !stopped.includes(label)),
        restarted: [
          ...reopen.map(({ name }) => `channel ${name}`),
          ...started.filter((label) => stopped.includes(label)),
        ],
        stopped: stopped.filter((label) => !started.includes(label)),
        lostEvents,
      };
    });
    this.#lastChange = reloaded.catch(() => {});
    return reloaded;
  }

  /** Stops intake, drains, and keeps what could not be delivered. A second call joins the first. */
  stop(options: StopOptions = {}): Promise<StopReport> {
    return (this.#stopped ??= this.#stop(options));
  }

  async #stop({ drainMs = DEFAULT_DRAIN_MS, signal }: StopOptions): Promise<StopReport> {
    const drain = new AbortController();
    const timer = setTimeout(() => drain.abort(), drainMs);
    signal?.addEventListener("abort", () => drain.abort(), { signal: drain.signal });
    this.#stopping.abort();
    try {
      await this.#lastChange;
      return { lostEvents: await this.#flow.stop(drain.signal) };
    } finally {
      clearTimeout(timer);
      drain.abort();
      await this.#lock.release();
    }
  }
}

function labelsOf({ sources, channels, sinks }: Names): string[] {
  const label = (kind: string, names: readonly string[]) => names.map((name) => `${kind} ${name}`);
  return [...label("source", sources), ...label("channel", channels), ...label("sink", sinks)];
}
