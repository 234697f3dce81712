import type { Socket } from "node:net";
import { Condition, errorCode, type Receipt, type SourceContext } from "@millrace/core";
import { peerOf, type Connection } from "@millrace/listener";
import { TRANSIENT_PREFIX, type AcceptedEvents } from "./accepted-events.ts";
import type { Call, Responder } from "./wire/protocol.ts";
import { Transport, type TransportOptions } from "./wire/transport.ts";

/** How long a client has to read its last answers and close. */
const LINGER_MS = 1000;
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
  #answers: Promise<void> = Promise.resolve();
  #unanswered = 0;
  #isOffering = false;
  #hasFailed = false;
  #isStopped = false;

  constructor(socket: Socket, options: TransportOptions, accepted: AcceptedEvents, context: SourceContext) {
    this.#accepted = accepted;
    this.#socket = socket;
    this.#context = context;
    this.#transport = new Transport(socket, options);
    this.#responder = options.protocol.createResponder(options.maxMessageBytes);
    this.#transport.output.on("drain", () => this.#changed.notify());
    socket.on("close", () => this.#changed.notify());
    this.finished = this.#finish();
    void this.#serve(peerOf(socket));
  }

  get isBusy(): boolean {
    return this.#isOffering || this.#unanswered > 0;
  }

  /** Calls that were not offered get no answer, so the client sends them again. */
  stop(): void {
    this.#isStopped = true;
    this.#changed.notify();
  }

  async #serve(peer: string): Promise<void> {
    const { output } = this.#transport;
    const canGoOn = () =>
      this.#isStopped || (this.#unanswered < MOST_UNANSWERED && !output.writableNeedDrain);
    try {
      for await (const message of this.#transport.messages()) {
        if (!canGoOn()) await this.#changed.until(canGoOn);
        if (!this.#isStopped) await this.#take(this.#responder.read(message));
      }
    } catch (error) {
      if (!this.#isStopped && !DEPARTURES.has(errorCode(error) ?? "")) {
        this.#context.log.warn(`closed the connection from ${peer}: ${this.#transport.explain(error)}`);
        this.#context.count("EventReadFail");
      }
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
    const offer = this.#offer(call).catch(() => undefined);
    const isStored = offer
      .then((receipt) => receipt?.accepted.then(() => true) ?? false)
      .catch(() => false)
      .then((stored) => {
        if (stored) count(counters.accepted);
        if (stored && events.sequence) this.#accepted.add(events.sequence, events.batch.length);
        return stored;
      });
    this.#answer(call, isStored);
    if (!(await offer)) this.#hasFailed = true;
    this.#isOffering = false;
  }

  async #offer({ events, isPipelined }: Call): Promise<Pick<Receipt, "accepted"> | undefined> {
    const { isReady, ready, offer, signal } = this.#context;
    const [batch, sequence] = this.#accepted.trim(events!.batch, events!.sequence);
    if (isPipelined && this.#hasFailed) return undefined;
    if (batch.length === 0) return { accepted: Promise.resolve() };
    if (!isReady()) await ready();
    if (signal.aborted) return undefined;
    return offer(batch, sequence?.id.startsWith(TRANSIENT_PREFIX) ? undefined : sequence);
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
