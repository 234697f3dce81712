import { rm } from "node:fs/promises";
import { defineChannel, z, type SharedStore } from "@millrace/core";
import { Faults } from "./faults.ts";
import type { CheckOptions } from "./options.ts";
import { checkRules } from "./rules.ts";
import { takingSink } from "./taking-sink.ts";
import type { Trial } from "./trial.ts";

const ROUND = 20;
const TAKE = 7;
const BOTH = "a.channels.c.type = checked\na.sinks.k.type = taking";
const NO_SINK = "a.channels.c.type = checked\na.sinks =";
const NO_SOURCE = `${BOTH}\na.sources =`;

/** What `checkChannel` asks of a channel that is shared with other agents. */
export function checkSharedChannel(options: CheckOptions): Promise<string[]> {
  const rule = (method: keyof SharedTrial) => (trial: Trial<"channel">) => new SharedTrial(trial)[method]();
  return checkRules("channel", options, {
    "carries events from an agent with no sink to one with no source": rule("carry"),
    "loses nothing through failures": rule("surviveFailures"),
    "leaves undelivered events to other agents": rule("leaveUndelivered"),
    "repeats nothing after a clean stop": rule("acknowledge"),
  });
}

class SharedTrial {
  readonly #trial: Trial<"channel">;
  readonly #faults = new Faults<"put" | "start">();
  readonly #taken: string[] = [];
  #takes = 0;
  #rollsBack: (take: number) => boolean = () => false;

  constructor(trial: Trial<"channel">) {
    this.#trial = trial;
    trial.provide(
      defineChannel({
        type: "checked",
        config: z.object({}),
        shared: true,
        create: (_, context) => this.#wrap(trial.component.create(context) as SharedStore),
      }),
      takingSink(TAKE, this.#taken, () => this.#rollsBack(++this.#takes)),
    );
  }

  async carry(): Promise<void> {
    await this.#trial.start(NO_SINK);
    await this.#put(3);
    await this.#moveHouse(NO_SOURCE);
    await this.#drain(false);
  }

  async surviveFailures(): Promise<void> {
    this.#rollsBack = (take) => take === 2;
    this.#faults.arm("after", "start");
    await this.#trial.start(BOTH);
    for (const when of ["before", "after"] as const) {
      this.#faults.arm(when, "put");
      await this.#put(2);
    }
    await this.#drain(true);
  }

  async leaveUndelivered(): Promise<void> {
    this.#rollsBack = (take) => take > 1;
    await this.#trial.start(BOTH);
    await this.#put(3);
    await this.#trial.until("a rollback", () => this.#takes > 1);
    await this.#moveHouse(NO_SOURCE);
    await this.#drain(true);
  }

  async acknowledge(): Promise<void> {
    await this.#trial.start(BOTH);
    await this.#put(2);
    await this.#untilTaken();
    await this.#moveHouse(BOTH);
    await this.#put(2);
    await this.#drain(false);
  }

  /** Stops the agent, and starts one that has none of its state. */
  async #moveHouse(config: string): Promise<void> {
    await this.#trial.stop(0);
    await rm(this.#trial.agent.stateDirectory, { recursive: true, force: true });
    this.#rollsBack = () => false;
    await this.#trial.start(config);
  }

  async #put(batches: number): Promise<void> {
    const trial = this.#trial;
    await trial.until("the channel's opening", () => trial.agent.status("source").state === "running");
    const receipts = Array.from({ length: batches }, () => trial.agent.emit(trial.events.next(ROUND)));
    await trial.step("a put", () => Promise.all(receipts.map(({ safe }) => safe)));
  }

  async #untilTaken(): Promise<void> {
    await this.#trial.comesTrue(() => this.#trial.events.missingFrom(this.#taken).length === 0);
  }

  async #drain(repeats: boolean): Promise<void> {
    await this.#untilTaken();
    await this.#trial.stop();
    this.#trial.events.verify(this.#taken, { repeats, reordering: true });
  }

  #wrap(store: SharedStore): SharedStore {
    const [trial, faults] = [this.#trial, this.#faults];
    return {
      shared: true,
      limits: store.limits,
      createWriter() {
        const writer = store.createWriter();
        return {
          put: (batch) => faults.around("put", () => writer.put(batch)),
          close: () => trial.watch("the writer's close", () => writer.close()),
        };
      },
      createReader(intake) {
        const reader = store.createReader(intake);
        return {
          start: () => faults.around("start", () => reader.start()),
          close: () => trial.watch("the reader's close", () => reader.close()),
        };
      },
    };
  }
}
