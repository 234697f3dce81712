import type { SinkProcessor } from "../plugin/routing.ts";
import type { SinkRunner } from "./sink-runner.ts";

/** Gives each batch to the sink that the processor chooses. A lone sink is a group of one. */
export class SinkGroup {
  readonly processor: SinkProcessor;
  readonly #members: ReadonlyMap<string, SinkRunner>;

  constructor(processor: SinkProcessor, members: ReadonlyMap<string, SinkRunner>) {
    this.processor = processor;
    this.#members = members;
  }

  /** Call it whenever a member's availability may have changed. */
  dispatch(): void {
    while (this.#hasReadyMember()) {
      const chosen = this.processor.choose((sink) => this.#members.get(sink)?.availability ?? "down");
      const runner = chosen === undefined ? undefined : this.#members.get(chosen);
      if (runner?.availability !== "ready") return;
      for (const other of this.#members.values())
        if (other !== runner && other.availability === "ready") other.passOver();
      runner.deliver(this.processor.spreads ? this.#members.size : 1);
    }
  }

  #hasReadyMember(): boolean {
    for (const runner of this.#members.values()) if (runner.availability === "ready") return true;
    return false;
  }
}

/** The processor of sinks that do not depend on one another. */
export function firstReady(sinks: readonly string[]): SinkProcessor {
  return { choose: (availabilityOf) => sinks.find((sink) => availabilityOf(sink) === "ready") };
}
