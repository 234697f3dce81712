import type { Socket } from "node:net";
import { Condition, errorCode, unwatched, type SourceContext } from "@millrace/core";
import { peerOf, type Connection } from "@millrace/listener";
import { TRANSIENT_PREFIX, type AcceptedEvents } from "./accepted-events.ts";
import type { MemoryShare } from "./memory-budget.ts";
import type { Call, Responder } from "./wire/protocol.ts";
import { Transport, type TransportOptions } from "./wire/transport.ts";

/** How long a client has to read its last answers and close. */
const LINGER_MS = 1000;
/** A client that has closed its side may still be reading, but has most likely given up. Its calls get this long. */
const HALF_CLOSED_MS = 250;
const MOST_UNANSWERED = 256;
const COUNTERS = {
  append: { received: "AppendReceivedCount", accepted: "AppendAcceptedCount" },
  appendBatch: { received: "AppendBatchReceivedCount", accepted: "AppendBatchAcceptedCount" },
};
/** The client went away, which is its right. */
const DEPARTURES = new Set(["ECONNRESET", "EPIPE", "ERR_STREAM_PREMATURE_CLOSE"]);

/** One client of a source. Its calls are offered one after another, and answered in order once accepted. */
export class ServedConnection implements Connection {
  /** Resolves once every call that was offered has been answered, and the socket has closed. */
  readonly finished: Promise<void>;
  readonly #socket: Socket;
  readonly #context: SourceContext;
  readonly #accepted: AcceptedEvents;
  readonly #transport: Transport;
  readonly #responder: Responder;
  readonly #changed = new Condition();
  /** Aborts once nobody awaits the answers. The client will send those calls again. */
  readonly #departure = new AbortController();
  #answers: Promise<void> = Promise.resolve();
  #unanswered = 0;
  #isOffering = false;
  #hasFailed = false;
  #isStopped = false;

  constructor(
    socket: Socket,
    options: TransportOptions,
    accepted: AcceptedEvents,
    memory: MemoryShare,
    context: SourceContext,
  ) {
    this.#accepted = accepted;
    this.#socket = socket;
    this.#context = context;
    this.#transport = new Transport(socket, options);
    this.#responder = options.protocol.createResponder(options.maxMessageBytes);
    this.#transport.output.on("drain", () => this.#changed.notify());
    socket.on("end", () => setTimeout(() => this.#departure.abort(), HALF_CLOSED_MS).unref());
    socket.on("close", () => {
      this.#departure.abort();
      this.#changed.notify();
    });
    this.finished = this.#finish();
    void this.#serve(peerOf(socket), memory);
  }

  get isBusy(): boolean {
    return this.#isOffering || this.#unanswered > 0;
  }

  /** Calls that were not offered get no answer, so the client sends them again. */
  stop(): void {
    this.#isStopped = true;
    this.#changed.notify();
  }

  async #serve(peer: string, memory: MemoryShare): Promise<void> {
    const { output } = this.#transport;
    const canGoOn = () =>
      this.#isStopped || (this.#unanswered < MOST_UNANSWERED && !output.writableNeedDrain);
    const closeFor = (error: unknown) => {
      if (!this.#isStopped && !DEPARTURES.has(errorCode(error) ?? "")) {
        this.#context.log.warn(`closed the connection from ${peer}: ${this.#transport.explain(error)}`);
        this.#context.count("EventReadFail");
      }
      this.stop();
    };
    try {
      for await (const message of this.#transport.messages({ memory, onStall: closeFor })) {
        if (!canGoOn()) await this.#changed.until(canGoOn);
        if (!this.#isStopped) await this.#take(this.#responder.read(message));
      }
    } catch (error) {
      closeFor(error);
    }
    this.stop();
  }

  async #take(call: Call): Promise<void> {
    const { events } = call;
    if (!events) return this.#answer(call, Promise.resolve(true));
    const { count } = this.#context;
    const counters = COUNTERS[events.method];
    count(counters.received);
    this.#isOffering = true;
    const { batches, sequence } = events;
    const length = batches.reduce((sum, batch) => sum + batch.length, 0);
    const receipts: Promise<void>[] = [];
    let release: (() => void) | undefined;
    let isOffered = false;
    try {
      release = sequence && (await this.#accepted.claim(sequence, length, this.#departure.signal));
      isOffered = await this.#offer(call, receipts);
    } catch {
      // The client has left, or the agent is stopping.
    }
    const isStored = Promise.allSettled(receipts).then((results) => {
      release?.();
      const stored = isOffered && results.every(({ status }) => status === "fulfilled");
      if (stored) count(counters.accepted);
      return stored;
    });
    this.#answer(call, isStored);
    if (!isOffered) this.#hasFailed = true;
    this.#isOffering = false;
  }

  /** Says whether all of the call was taken. Each part that was adds a promise of its acceptance to `receipts`. */
  async #offer({ events, isPipelined }: Call, receipts: Promise<void>[]): Promise<boolean> {
    const { isReady, ready, offer, emit, signal } = this.#context;
    const departed = this.#departure.signal;
    if (isPipelined && this.#hasFailed) return false;
    const parts = this.#accepted.trim(events!.batches, events!.sequence);
    if (parts.length > 0 && !isReady()) {
      let hasRoom = false;
      void ready().then(() => ((hasRoom = true), this.#changed.notify()));
      await this.#changed.until(() => hasRoom, departed);
    }
    for (const { batch, sequence } of parts) {
      const recorded = sequence?.id.startsWith(TRANSIENT_PREFIX) ? undefined : sequence;
      // Once a part is in, the rest cannot be refused, or the next try would repeat it. Channels drop recorded repeats.
      const canRefuse = receipts.length === 0 || recorded !== undefined;
      if (signal.aborted || (canRefuse && departed.aborted)) return false;
      const receipt = canRefuse ? await offer(batch, recorded, departed) : emit(batch);
      if (!receipt) return false;
      const { length } = batch;
      receipts.push(unwatched(receipt.accepted.then(() => sequence && this.#accepted.add(sequence, length))));
    }
    return true;
  }

  #answer(call: Call, isStored: Promise<boolean>): void {
    const { output } = this.#transport;
    this.#unanswered++;
    this.#answers = this.#answers.then(async () => {
      const stored = await isStored;
      if (!stored) this.#hasFailed = true;
      if (output.writable) output.write(call.reply(stored));
      this.#unanswered--;
      this.#changed.notify();
    });
  }

  /** Closing at once with input unread would reset the connection, and could cost the client its answers. */
  async #finish(): Promise<void> {
    await this.#changed.until(() => this.#isStopped && this.#unanswered === 0);
    this.#transport.output.end();
    await this.#changed.until(() => this.#socket.destroyed, undefined, LINGER_MS);
    this.#socket.destroy();
  }
}
