import {
  Batch,
  defineSink,
  sleep,
  unwatched,
  z,
  type EventInput,
  type Json,
  type Recovery,
  type Sink,
} from "@millrace/core";
import { Faults, injectedFailure } from "./faults.ts";
import type { Awaitable, CheckOptions, Sandbox } from "./options.ts";
import { checkRules } from "./rules.ts";
import type { Trial } from "./trial.ts";

const ROUND = 50;
/** How long a write that outlives `close` is given to show. */
const STRAGGLER_MS = 50;
const FRESH: Recovery<Json> = { state: undefined, declared: [], willReplay: true };

export interface SinkCheck extends CheckOptions {
  /**
   * Reads all that the destination holds, as any text in which the events' texts appear. It is also called
   * while the sink runs. `null` is for a sink that keeps nothing.
   */
  readonly delivered: ((sandbox: Sandbox) => Awaitable<string | readonly string[]>) | null;
  /** By default `at-least-once`, which allows repeats after a failure. */
  readonly guarantee?: "at-least-once" | "exactly-once";
  /** Makes an event that the sink accepts and that carries `text`. By default, `text` is the body. */
  readonly event?: (text: string) => EventInput;
  /** Makes the destination unavailable, and returns the function that brings it back. */
  readonly outage?: (sandbox: Sandbox) => Awaitable<() => unknown>;
}

/** Resolves to the rules that a sink keeps, or throws a `ConformanceError` that names those it breaks. */
export function checkSink(options: SinkCheck): Promise<string[]> {
  const { delivered, outage } = options;
  const rule = (method: keyof SinkTrial) => (trial: Trial<"sink">) => new SinkTrial(trial, options)[method]();
  return checkRules("sink", options, {
    "closes at any time": rule("closeEarly"),
    "ends a write that is aborted": rule("abortWrite"),
    "has delivered what is committed": rule("deliver"),
    "loses nothing through failures": rule("surviveFailures"),
    "keeps what will not come again": delivered && rule("keepExcess"),
    "loses nothing through an outage": outage && rule("surviveOutage"),
  });
}

class SinkTrial {
  readonly #trial: Trial<"sink">;
  readonly #options: SinkCheck;
  readonly #isExact: boolean;
  readonly #faults = new Faults<"start" | "write" | "sync" | "committed">();
  readonly #abort = new AbortController();
  readonly #declared: string[] = [];
  #running: Sink | undefined;

  constructor(trial: Trial<"sink">, options: SinkCheck) {
    this.#trial = trial;
    this.#options = options;
    this.#isExact = options.guarantee === "exactly-once";
  }

  async closeEarly(): Promise<void> {
    const trial = this.#trial;
    await trial.step("close before start", () => this.#create().close?.());
    const idle = await this.#started(FRESH);
    await trial.step("close before any write", () => idle.close?.());
    const starting = this.#create();
    const start = Promise.allSettled([starting.start?.(FRESH)]);
    await trial.step("close during start", () => starting.close?.());
    await trial.step("start, after close,", () => start);
  }

  async abortWrite(): Promise<void> {
    const trial = this.#trial;
    const sink = await this.#started(FRESH);
    const write = Promise.allSettled([sink.write(this.#batch(sink), this.#abort.signal)]);
    this.#abort.abort(injectedFailure());
    await trial.step("close during a write", () => sink.close?.());
    // Elsewhere, what is still on the wire may arrive late and is only a repeat.
    const before = this.#isExact ? await this.#countDelivered() : undefined;
    await trial.step("the aborted write", () => write);
    if (before === undefined) return;
    await sleep(STRAGGLER_MS);
    if ((await this.#countDelivered()) > before) throw new Error("it wrote after close had resolved");
  }

  async deliver(): Promise<void> {
    await this.#startAgent();
    for (const count of [1, 10 * ROUND, ROUND]) {
      await this.#commit(this.#emit(count));
      await this.#verify(false);
    }
    await this.#trial.stop();
    await this.#trial.start();
    await this.#commit(this.#emit(ROUND));
    await this.#trial.stop();
    await this.#verify(false);
  }

  async surviveFailures(): Promise<void> {
    const faults = this.#faults;
    faults.arm("after", "start");
    await this.#startAgent();
    await this.#trial.until("the sink's start", () => !faults.isArmed);
    for (const method of ["write", "sync", "committed"] as const) {
      for (const when of this.#running?.[method] ? (["after", "before"] as const) : []) {
        faults.arm(when, method);
        await this.#commit(this.#emit(ROUND));
        await this.#trial.until(`a call of ${method}`, () => !faults.isArmed);
        await this.#commit(this.#emit(ROUND));
      }
    }
    await this.#trial.stop();
    await this.#verify(!this.#isExact);
  }

  /** The commit of a synced write is lost in a crash, and so is the channel's copy of its events. */
  async keepExcess(): Promise<void> {
    const trial = this.#trial;
    const write = (sink: Sink) =>
      trial.step("write", () => sink.write(this.#batch(sink), this.#abort.signal));
    const sync = (sink: Sink) => trial.step("sync", async () => stored(await sink.sync?.()));
    const commit = async (sink: Sink) => {
      const covered = this.#declared.length;
      const state = await sync(sink);
      this.#declared.splice(0, covered);
      if (sink.sync) await trial.step("committed", () => sink.committed?.(state!));
      return state;
    };
    const first = await this.#started(FRESH);
    await write(first);
    const state = await commit(first);
    await write(first);
    await sync(first);
    await trial.step("close", () => first.close?.());

    const second = await this.#started({ state, declared: [...this.#declared], willReplay: false });
    await commit(second);
    await trial.step("finish", () => second.finish?.());
    await commit(second);
    await trial.step("close", () => second.close?.());
    await this.#verify(!this.#isExact);
  }

  async surviveOutage(): Promise<void> {
    const trial = this.#trial;
    const failures = () => {
      const { EventWriteFail, ConnectionFailedCount } = trial.agent.status("sink").counters;
      return EventWriteFail! + ConnectionFailedCount!;
    };
    await this.#startAgent();
    await trial.until("the sink's start", () => trial.agent.status("sink").state === "running");
    // Once before it has written anything, and once after.
    for (let round = 0; round < 2; round++) {
      const before = failures();
      const restore = await trial.ask("outage", this.#options.outage!);
      const isCommitted = this.#emit(ROUND);
      await trial.until("a failure or a commit", () => isCommitted() || failures() > before);
      await trial.ask("end of the outage", () => restore());
      await this.#commit(isCommitted);
    }
    await trial.stop();
    await this.#verify(!this.#isExact);
  }

  #create(): Sink {
    return this.#trial.component.create({
      ...this.#trial.context,
      declare: async (name) => {
        this.#abort.signal.throwIfAborted();
        this.#declared.push(name);
      },
      requestSync: () => {},
    });
  }

  async #started(recovery: Recovery<Json>): Promise<Sink> {
    const sink = this.#create();
    await this.#trial.step("start", () => sink.start?.(recovery));
    return sink;
  }

  #startAgent(): Promise<void> {
    const trial = this.#trial;
    const faults = this.#faults;
    const wrap = (sink: Sink): Sink => ({
      ...(sink.batchSize !== undefined && { batchSize: sink.batchSize }),
      ...(sink.timeoutMs !== undefined && { timeoutMs: sink.timeoutMs }),
      start: (recovery) => faults.around("start", () => sink.start?.(stored(recovery))),
      write: (...args) => faults.around("write", () => sink.write(...args)),
      ...(sink.sync && { sync: () => faults.around("sync", () => sink.sync!()) }),
      ...(sink.sync &&
        sink.committed && { committed: (state) => faults.around("committed", () => sink.committed!(state)) }),
      finish: () => trial.watch("finish", () => sink.finish?.()),
      close: () => trial.watch("close", () => sink.close?.()),
    });
    trial.provide(
      defineSink({
        type: "checked",
        config: z.object({}),
        create: (_, context) => (this.#running = wrap(trial.component.create(context))),
      }),
    );
    return trial.start("a.sinks.k.type = checked");
  }

  #batch({ batchSize = ROUND }: Pick<Sink, "batchSize">): Batch {
    return this.#events(Math.min(batchSize, ROUND));
  }

  #events(count: number): Batch {
    const { event = (body) => ({ body }) } = this.#options;
    return Batch.from(this.#trial.events.next(count).map((text) => event(text)));
  }

  /** Returns the function that says whether the events are committed. */
  #emit(count: number): () => boolean {
    let isCommitted = false;
    void unwatched(this.#trial.agent.emit(this.#events(count)).safe.then(() => (isCommitted = true)));
    return () => isCommitted;
  }

  async #commit(isCommitted: () => boolean): Promise<void> {
    await this.#trial.until("a commit", isCommitted);
    if (this.#trial.agent.status("sink").counters["EventDeadLetteredCount"] === 0) return;
    const [letter] = await this.#trial.agent.deadLetters();
    throw new Error(`it rejected good events: ${letter?.reason}`);
  }

  async #countDelivered(): Promise<number> {
    const { delivered } = this.#options;
    return delivered ? this.#trial.events.numbersIn(await this.#trial.ask("delivered", delivered)).length : 0;
  }

  async #verify(repeats: boolean): Promise<void> {
    const { delivered } = this.#options;
    if (!delivered) return;
    this.#trial.events.verify(await this.#trial.ask("delivered", delivered), { repeats, reordering: true });
  }
}

/** A value as it comes back from the disk. */
function stored<T>(value: T): T {
  return value === undefined ? value : (JSON.parse(JSON.stringify(value)) as T);
}
