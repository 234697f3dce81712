import { defineChannel, Registry, z, type ChannelStore } from "@millrace/core";
import { crash } from "./crash.ts";
import { Faults } from "./faults.ts";
import type { CheckOptions } from "./options.ts";
import { checkRules } from "./rules.ts";
import { takingSink } from "./taking-sink.ts";
import { checkSharedChannel } from "./shared-channel.ts";
import { StoreModel } from "./store-model.ts";
import { pluginsOf, type Trial } from "./trial.ts";

const ROUND = 20;
/** No divisor of `ROUND`, so that takes begin and end inside entries. */
const TAKE = 7;
const CONFIG = "a.channels.c.type = checked\na.sinks.k.type = taking";

export interface ChannelCheck extends CheckOptions {
  /** Chooses the random actions. By default, 1. */
  readonly seed?: number;
}

/** Resolves to the rules that a channel keeps, or throws a `ConformanceError` that names those it breaks. */
export async function checkChannel(options: ChannelCheck): Promise<string[]> {
  const definition = await new Registry({ plugins: pluginsOf(options) }).find("channel", options.type);
  if (definition?.shared) return checkSharedChannel(options);
  const rule = (method: keyof ChannelTrial) => (trial: Trial<"channel">) => new ChannelTrial(trial)[method]();
  return checkRules("channel", options, {
    "agrees with a model under random actions": (trial) => new StoreModel(trial, options.seed ?? 1).run(),
    "gives rolled-back events again in order": rule("rollBack"),
    "loses nothing through failures": rule("surviveFailures"),
    "keeps its events through a stop": rule("surviveStop"),
    "keeps safe events through a crash": rule("surviveCrash"),
  });
}

class ChannelTrial {
  readonly #trial: Trial<"channel">;
  readonly #faults = new Faults<"open" | "append" | "read" | "release">();
  readonly #taken: string[] = [];
  #isDurable = false;
  #takes = 0;
  #rollsBack: (take: number) => boolean = () => false;

  constructor(trial: Trial<"channel">) {
    this.#trial = trial;
    trial.provide(
      defineChannel({
        type: "checked",
        config: z.object({}),
        create: (_, context) => this.#wrap(trial.component.create(context) as ChannelStore),
      }),
      takingSink(TAKE, this.#taken, () => this.#rollsBack(++this.#takes)),
    );
  }

  async rollBack(): Promise<void> {
    this.#rollsBack = (take) => take % 3 > 0;
    await this.#trial.start(CONFIG);
    await this.#put(3);
    await this.#drain();
  }

  async surviveFailures(): Promise<void> {
    this.#rollsBack = (take) => take % 2 > 0;
    this.#faults.arm("after", "open");
    await this.#trial.start(CONFIG);
    await this.#put(1);
    for (const method of ["append", "read", "release"] as const) {
      this.#faults.arm("before", method);
      await this.#put(2);
      await this.#untilTaken();
    }
    await this.#drain();
  }

  async surviveStop(): Promise<void> {
    this.#rollsBack = (take) => take > 1;
    await this.#trial.start(CONFIG);
    await this.#put(3);
    await this.#trial.until("a rollback", () => this.#takes > 1);
    await this.#trial.stop(0);
    await this.#resume();
  }

  async surviveCrash(): Promise<void> {
    await this.#trial.start("a.channels.c.type = checked\na.sinks =");
    await this.#put(3);
    // Events in a volatile store are not safe until they are delivered, so it has none to keep.
    if (!this.#isDurable) return this.#trial.stop(0);
    await crash(this.#trial.sandbox.directory, () => this.#trial.stop(0));
    await this.#resume();
  }

  async #resume(): Promise<void> {
    this.#rollsBack = () => false;
    await this.#trial.start(CONFIG);
    await this.#put(1);
    await this.#drain();
  }

  async #put(batches: number): Promise<void> {
    const trial = this.#trial;
    await trial.until("the channel's opening", () => trial.agent.status("source").state === "running");
    for (let batch = 0; batch < batches; batch++) {
      await trial.step("a put", () => trial.agent.emit(trial.events.next(ROUND)).accepted);
    }
  }

  #untilTaken(): Promise<void> {
    const trial = this.#trial;
    return trial.until("the last take", () => trial.agent.status("channel").counters["ChannelSize"] === 0);
  }

  async #drain(): Promise<void> {
    await this.#untilTaken();
    await this.#trial.stop();
    this.#trial.events.verify(this.#taken);
  }

  #wrap(store: ChannelStore): ChannelStore {
    const faults = this.#faults;
    this.#isDurable = store.durable;
    const wrapped: ChannelStore = {
      durable: false,
      limits: store.limits,
      append: (entries) => faults.around("append", () => store.append(entries)),
      read: (from) => faults.around("read", () => store.read(from)),
      release: (before) => faults.around("release", () => store.release(before)),
    };
    if (!store.durable) return wrapped;
    return {
      ...wrapped,
      durable: true,
      ...(store.ledgerDirectory !== undefined && { ledgerDirectory: store.ledgerDirectory }),
      ...(store.directories && { directories: store.directories }),
      open: () => faults.around("open", () => store.open()),
      close: () => this.#trial.watch("close", () => store.close()),
    };
  }
}
