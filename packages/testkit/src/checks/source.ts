import {
  defineChannel,
  defineSource,
  memoryStore,
  Registry,
  retryAfter,
  sleep,
  unwatched,
  z,
  type Definition,
  type Source,
  type SourceContext,
} from "@millrace/core";
import { Faults, injectedFailure } from "./faults.ts";
import type { Awaitable, CheckOptions, Sandbox } from "./options.ts";
import { checkRules } from "./rules.ts";
import { pluginsOf, type Trial } from "./trial.ts";

const ROUND = 50;
/** How long something that must not happen is given to show. */
const STRAGGLER_MS = 50;
const CONFIG = "a.sources.r.type = checked\na.channels.c.type = refusing";

export interface SourceCheck extends CheckOptions {
  /**
   * Gives the running source one event for each text, which its body must contain. `null` is for a source
   * that makes up its own events.
   */
  readonly send: ((texts: readonly string[], sandbox: Sandbox) => Awaitable<unknown>) | null;
  /** `send` resolves only once the source has acknowledged the events. */
  readonly acknowledges?: boolean;
}

/** Resolves to the rules that a source keeps, or throws a `ConformanceError` that names those it breaks. */
export async function checkSource(options: SourceCheck): Promise<string[]> {
  const { send, acknowledges, type } = options;
  const definition = await new Registry({ plugins: pluginsOf(options) }).find("source", type);
  const rule = (method: keyof SourceTrial) => (trial: Trial<"source">) =>
    new SourceTrial(trial, options)[method]();
  return checkRules("source", options, {
    "emits only between start and stop": rule("run"),
    "stops and closes however far it got": rule("failEarly"),
    "ends a start that is aborted": rule("abortStart"),
    "loses nothing while its channel is stuck": send && rule("waitForChannel"),
    "loses nothing through restarts": send && rule("surviveRestarts"),
    "acknowledges only what is stored": send && acknowledges && rule("withholdAnswer"),
    "emits again what was not stored": send && definition?.replays && rule("replay"),
  });
}

class SourceTrial {
  readonly #trial: Trial<"source">;
  readonly #options: SourceCheck;
  readonly #faults = new Faults<"open" | "start">();
  /** That of the instance which last started. */
  #running: SourceContext | undefined;
  #abortsStart = false;
  #isRefusing = false;
  #refusals = 0;

  constructor(trial: Trial<"source">, options: SourceCheck) {
    this.#trial = trial;
    this.#options = options;
    trial.provide(
      defineSource({
        type: "checked",
        config: z.object({}),
        replays: trial.component.definition.replays ?? false,
        create: (_, context) => this.#create(context),
      }),
      this.#refusingChannel(),
    );
  }

  async run(): Promise<void> {
    await this.#start();
    await this.#receive();
    await this.#trial.stop();
    await sleep(STRAGGLER_MS);
    this.#verify();
  }

  async failEarly(): Promise<void> {
    for (const [when, method] of [
      ["before", "open"],
      ["after", "open"],
      ["after", "start"],
    ] as const) {
      this.#faults.arm(when, method);
      await this.#start();
      await this.#trial.stop();
    }
  }

  async abortStart(): Promise<void> {
    this.#abortsStart = true;
    await this.#start();
    await this.#receive();
    await this.#trial.stop();
  }

  async waitForChannel(): Promise<void> {
    await this.#start();
    const { sent } = await this.#sendToStuckChannel(4 * ROUND);
    await sleep(STRAGGLER_MS);
    this.#isRefusing = false;
    await sent;
    await this.#receive();
    await this.#trial.stop();
    this.#verify();
  }

  async surviveRestarts(): Promise<void> {
    await this.#start();
    await this.#receive();
    this.#running!.fail(injectedFailure());
    await this.#untilRunning();
    await this.#receive();
    await this.#trial.stop();
    await this.#start();
    await this.#receive();
    await this.#trial.stop();
    this.#verify();
  }

  async withholdAnswer(): Promise<void> {
    await this.#start();
    const { sent } = await this.#sendToStuckChannel(1);
    const isAnswered = await Promise.race([sent.then(() => true), sleep(STRAGGLER_MS)]);
    this.#isRefusing = false;
    if (isAnswered) throw new Error("it acknowledged an event that its channel had not stored");
    await sent;
    await this.#trial.stop();
    this.#verify();
  }

  /** To the source, a stop at which the channel stores nothing is a crash. */
  async replay(): Promise<void> {
    await this.#start();
    await this.#receive();
    await this.#sendToStuckChannel(ROUND);
    await this.#trial.stop(0);
    this.#isRefusing = false;
    await this.#start();
    await this.#receive();
    await this.#trial.stop();
    this.#verify();
  }

  async #start(): Promise<void> {
    await this.#trial.start(CONFIG);
    await this.#untilRunning();
  }

  #untilRunning(): Promise<void> {
    return this.#trial.until("the source's start", () => this.#running?.signal.aborted === false);
  }

  #send(count: number): Promise<unknown> {
    const texts = this.#trial.events.next(count);
    return this.#trial.ask("send", (sandbox) => this.#options.send!(texts, sandbox));
  }

  async #sendToStuckChannel(count: number): Promise<{ sent: Promise<unknown> }> {
    this.#isRefusing = true;
    const sent = unwatched(this.#send(count));
    const emitted = this.#trial.until("an emit", () => this.#refusals > 0);
    await Promise.race([emitted, sent.then(() => emitted)]);
    return { sent };
  }

  async #receive(): Promise<void> {
    const { agent, events } = this.#trial;
    if (!this.#options.send) return this.#trial.until("an emit", () => agent.batches().length > 0);
    await this.#send(ROUND);
    await this.#trial.comesTrue(() => events.missingFrom(agent.bodies()).length === 0);
    this.#verify();
  }

  #verify(): void {
    if (this.#options.send) this.#trial.events.verify(this.#trial.agent.bodies(), { reordering: true });
  }

  #create(context: SourceContext): Source {
    const trial = this.#trial;
    const faults = this.#faults;
    let silence: string | undefined = "before start";
    let pending: Awaitable<unknown>;
    const source = trial.component.create({
      ...context,
      emit: (batch) => {
        if (silence) trial.fault(`it emitted ${silence}`);
        return context.emit(batch);
      },
    });
    const start = async () => {
      silence = undefined;
      pending = source.start?.();
      if (this.#abortsStart) context.fail(injectedFailure());
      this.#abortsStart = false;
      await pending;
    };
    return {
      ...(source.backoff && { backoff: source.backoff }),
      open: () => faults.around("open", () => source.open?.()),
      start: async () => {
        await faults.around("start", start);
        this.#running = context;
      },
      ...(source.poll && { poll: () => (pending = source.poll!()) }),
      stop: async () => {
        await trial.watch("the aborted start or poll", () => Promise.allSettled([pending]));
        await trial.watch("stop", () => source.stop?.());
        silence = "after stop";
      },
      close: () => trial.watch("close", () => source.close?.()),
    };
  }

  /** Outlives the agent's restarts, and stores nothing while `#isRefusing`. */
  #refusingChannel(): Definition {
    const store = memoryStore({ events: ROUND, bytes: Infinity, keepAliveMs: 3000 });
    const contents = { id: "refusing", first: 0, next: 0 };
    return defineChannel({
      type: "refusing",
      config: z.object({}),
      create: () => ({
        ...store,
        durable: true,
        open: async () => ({ ...contents }),
        close: async () => {},
        append: (entries) => {
          if (this.#isRefusing) {
            this.#refusals++;
            throw retryAfter(10, "the test kit's channel is stuck");
          }
          for (const { first, batch } of entries) contents.next = first + batch.length;
          return store.append(entries);
        },
      }),
    });
  }
}
