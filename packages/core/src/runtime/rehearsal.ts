import type { AgentPlan, SourcePlan } from "../config/plan.ts";
import { intercept } from "../delivery/interceptor-chain.ts";
import type { Batch, Event } from "../events/batch.ts";
import type { Context, LogWriter } from "../plugin/context.ts";
import type { Registry } from "../plugin/registry.ts";
import type { Interceptor, Selector } from "../plugin/routing.ts";
import type { Sink } from "../plugin/sink.ts";
import type { SourceContext } from "../plugin/source.ts";
import { createContext } from "./context.ts";
import { createLogger } from "./monitor.ts";

/** An event as it leaves its source, and what becomes of it. */
export type Outcome = { readonly event: Event } & (
  | {
      readonly channels: string[];
      /** By sink, for those that can tell. */
      readonly destinations: Map<string, string>;
    }
  | { readonly filteredBy: string }
  | { readonly deadLetter: string }
);

/** One source of a plan with its interceptors, selector and sinks, of which none is started and none has state. */
export class Rehearsal {
  readonly #source: SourcePlan;
  readonly #context: Context;
  readonly #interceptors: ReadonlyMap<string, Interceptor>;
  readonly #selector: Selector;
  readonly #sinks: readonly { readonly name: string; readonly channel: string; readonly sink: Sink }[];

  constructor(plan: AgentPlan, source: SourcePlan, registry: Registry, write: LogWriter) {
    const contextOf = (kind: string, name: string) =>
      createContext({
        name,
        registry,
        log: createLogger(write, `${kind} ${name}`),
        count() {},
        stateDirectory: "/dev/null",
      });
    this.#source = source;
    this.#context = contextOf("source", source.name);
    this.#interceptors = new Map(
      Array.from(source.interceptors, ([name, interceptor]) => [name, this.#context.create(interceptor)]),
    );
    this.#selector = source.selector.create({ ...this.#context, channels: source.channels });
    this.#sinks = plan.sinks
      .filter(({ channel }) => source.channels.includes(channel))
      .map(({ name, channel, component }) => ({
        name,
        channel,
        sink: component.create({ ...contextOf("sink", name), declare: refuse, requestSync: refuse }),
      }));
  }

  /** The source's own events for this input, or undefined if it cannot rehearse. */
  async parse(input: Buffer, path: string | undefined): Promise<Batch[] | undefined> {
    const batches: Batch[] = [];
    const emit = (batch: Batch) => {
      batches.push(batch);
      return { accepted: Promise.resolve(), safe: Promise.resolve() };
    };
    const context: SourceContext = {
      ...this.#context,
      signal: new AbortController().signal,
      emit,
      offer: async (batch) => emit(batch),
      reject: refuse,
      isReady: () => true,
      ready: async () => {},
      wake() {},
      finish() {},
      fail(error) {
        throw error;
      },
      openStreams: refuse,
    };
    const source = this.#source.component.create(context);
    if (!source.rehearse) return undefined;
    await source.rehearse(input, path);
    return batches;
  }

  /** The outcome of each event, in order. One that an interceptor splits has several. */
  async *follow(batches: Iterable<Batch>): AsyncGenerator<Outcome[]> {
    for (const interceptor of this.#interceptors.values()) await interceptor.start?.();
    for (const batch of batches) {
      const outcomes = Array.from({ length: batch.length }, (): Outcome[] => []);
      for (const passed of this.#intercept(numbered(batch), outcomes)) {
        (await this.#route(passed)).forEach((outcome, row) => outcomes[rowOf(passed, row)]!.push(outcome));
      }
      yield outcomes.flat();
    }
  }

  /** Notes the events that go no further, and returns the others. */
  #intercept(input: Batch, outcomes: Outcome[][]): Batch[] {
    let batches = [input];
    for (const [name, interceptor] of this.#interceptors) {
      batches = batches.flatMap((batch) => {
        const { batches: passed, rejected } = intercept(new Map([[name, interceptor]]), batch);
        const kept = new Set(
          [...passed, ...rejected.map((each) => each.batch)].flatMap(({ origin }) => [...origin!.ends]),
        );
        const note = (from: Batch, fate: { filteredBy: string } | { deadLetter: string }) => {
          for (let row = 0; row < from.length; row++)
            outcomes[rowOf(from, row)]!.push({ event: from.event(row), ...fate });
        };
        note(
          batch.filter((row) => !kept.has(batch.origin!.ends[row]!)),
          { filteredBy: name },
        );
        for (const refusal of rejected) note(refusal.batch, { deadLetter: refusal.reason });
        return passed;
      });
    }
    return batches;
  }

  async #route(input: Batch): Promise<Outcome[]> {
    const { routes, unrouted } = this.#selector.route(numbered(input));
    const routed = Array.from(input, (event) => ({
      event,
      channels: [] as string[],
      destinations: new Map<string, string>(),
    }));
    for (const { channel, batch } of routes) {
      for (let row = 0; row < batch.length; row++) routed[rowOf(batch, row)]!.channels.push(channel);
      for (const { name, sink } of this.#sinks.filter((each) => each.channel === channel)) {
        (await sink.destinations?.(batch))?.forEach((place, row) =>
          routed[rowOf(batch, row)]!.destinations.set(name, place),
        );
      }
    }
    const lost = new Set(unrouted?.batch.origin!.ends);
    return routed.map((outcome, row) =>
      lost.has(row + 1) ? { event: outcome.event, deadLetter: unrouted!.reason } : outcome,
    );
  }
}

/** Gives each event a position, which stays with it through filters and routes. */
function numbered(batch: Batch): Batch {
  const ends = Float64Array.from({ length: batch.length }, (_, row) => row + 1);
  return batch.withOrigin({ stream: "rehearsal", from: 0, to: batch.length, ends });
}

function rowOf(batch: Batch, row: number): number {
  return batch.origin!.ends[row]! - 1;
}

function refuse(): never {
  throw new Error("a rehearsal has no state");
}
