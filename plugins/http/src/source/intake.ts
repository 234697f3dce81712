import { Batch, refuseRequest, type SourceContext } from "@millrace/core";

/** Small requests share an offer up to this many events. The limits keep it cheap to join, and easy to find room for. */
const [MOST_JOINED_EVENTS, MOST_JOINED_HEADERS, SMALL_BYTES] = [32, 16, 8192];

interface Group {
  readonly batches: Batch[];
  events: number;
  readonly stored: Promise<void>;
  readonly send: () => void;
}

/** Stores each request's events wholly or not at all. An offer costs more than reading a small request does. */
export class Intake {
  readonly #context: SourceContext;
  #group: Group | undefined;

  constructor(context: SourceContext) {
    this.#context = context;
  }

  /** Resolves once the events are accepted. Requests are offered in the order of the calls. */
  store(given: readonly Batch[]): Promise<void> | undefined {
    const batches = given.filter(({ length }) => length > 0);
    const [batch] = batches;
    if (!batch) return undefined;
    const isSmall =
      batches.length === 1 && batch.bytes <= SMALL_BYTES && batch.headers.size <= MOST_JOINED_HEADERS;
    if (!isSmall || (this.#group?.events ?? 0) + batch.length > MOST_JOINED_EVENTS) this.#group?.send();
    if (!isSmall || batch.length > MOST_JOINED_EVENTS) return this.#offer(batches);
    const group = (this.#group ??= this.#newGroup());
    group.batches.push(batch);
    group.events += batch.length;
    return group.stored;
  }

  /** It is sent at the end of this turn of the event loop, if not before. */
  #newGroup(): Group {
    const batches: Batch[] = [];
    let send!: () => void;
    const stored = new Promise<void>((resolve) => {
      send = () => {
        clearImmediate(turn);
        this.#group = undefined;
        resolve(this.#offer([Batch.concat(batches)]));
      };
    });
    const turn = setImmediate(send);
    return { batches, events: 0, stored, send };
  }

  async #offer([first, ...others]: readonly Batch[]): Promise<void> {
    const { offer, emit, signal } = this.#context;
    const receipt = signal.aborted ? undefined : await offer(first!);
    if (!receipt || (signal.aborted && others.length > 0))
      throw refuseRequest(signal.aborted ? "the agent is stopping" : "the channel is full", 503);
    // The rest cannot be refused, or the client's next try would repeat the first.
    const accepted = [receipt, ...others.map((batch) => emit(batch))].map((each) => each.accepted);
    await Promise.all(accepted).catch(() => {
      throw refuseRequest("the agent stopped before it could store the events", 503);
    });
  }
}
