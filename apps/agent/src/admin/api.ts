import type { ServerResponse } from "node:http";
import { readDeadLetters } from "@millrace/core";
import type { Agent, DeadLetterView, Event, FlowView, Letters, Logger } from "@millrace/core";
import { letterViewOf } from "../event-view.ts";
import { excerptOf } from "./excerpt.ts";
import { FlowHistory } from "./flow-history.ts";
import { Refusal } from "./refusal.ts";
import { sampler } from "./sampler.ts";

const PLACES = ["input", "source", "channel", "sink"] as const;
const MOST_TAPS = 16;
const MOST_EVENTS_A_SECOND = 1000;
const NEWEST_DEAD_LETTERS = 100;

/** What the admin listener gives only to a caller with the token. */
export class Api {
  readonly #agent: Agent;
  readonly #stateDirectory: string;
  readonly #log: Logger;
  readonly #history: FlowHistory;
  #taps = 0;

  constructor(agent: Agent, stateDirectory: string, log: Logger) {
    this.#agent = agent;
    this.#stateDirectory = stateDirectory;
    this.#log = log;
    this.#history = new FlowHistory(agent);
  }

  flow(): FlowView {
    return this.#history.view();
  }

  /** Streams sampled events until the caller leaves. */
  tap(query: URLSearchParams, response: ServerResponse): void {
    const place = PLACES.find((known) => known === query.get("place"));
    const name = query.get("name");
    const rate = Number(query.get("rate") ?? 10);
    const kind = place === "input" ? "source" : place;
    if (
      !place ||
      !name ||
      !this.#agent.status().some((status) => status.kind === kind && status.name === name)
    )
      throw new Refusal(404, `give a component's name, and as its place one of ${PLACES.join(", ")}`);
    if (!(rate > 0 && rate <= MOST_EVENTS_A_SECOND))
      throw new Refusal(400, `the rate must be above 0 and at most ${MOST_EVENTS_A_SECOND} events a second`);
    if (this.#taps >= MOST_TAPS) throw new Refusal(429, `${MOST_TAPS} taps are open already`);

    const untap = this.#agent.tap(place, name, sampler(response, rate, this.#excerpt));
    this.#taps++;
    response.on("close", () => {
      this.#taps--;
      untap();
    });
    response.writeHead(200, { "content-type": "application/x-ndjson" }).flushHeaders();
  }

  /** The newest of each shelf, newest first. */
  async deadLetters(): Promise<DeadLetterView[]> {
    const newest = { rejected: [] as Letters[], unrouted: [] as Letters[] };
    for await (const letters of readDeadLetters(this.#stateDirectory, this.#log)) {
      const kept = newest[letters.shelf];
      kept.push(letters);
      while (kept.slice(1).reduce((sum, { batch }) => sum + batch.length, 0) >= NEWEST_DEAD_LETTERS)
        kept.shift();
    }
    const viewsOf = (letters: Letters) =>
      Array.from({ length: Math.min(letters.batch.length, NEWEST_DEAD_LETTERS) }, (_, back) =>
        letterViewOf(letters, letters.batch.length - 1 - back, this.#excerpt),
      );
    return Object.values(newest)
      .flatMap((kept) => kept.reverse().flatMap(viewsOf).slice(0, NEWEST_DEAD_LETTERS))
      .sort((a, b) => b.time.localeCompare(a.time));
  }

  close(): void {
    this.#history.close();
  }

  readonly #excerpt = (event: Event) => excerptOf(event, (text) => this.#agent.redact(text));
}
