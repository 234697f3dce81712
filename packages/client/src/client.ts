import { randomUUID } from "node:crypto";
import { Batch, batchesFrom, describeError, type EventInput, rejectionOf } from "@millrace/core";
import { avroProtocol, SENDER_DEFAULTS, thriftProtocol, TRANSIENT_PREFIX } from "@millrace/flume-rpc";
import { Host } from "./host.ts";
import { checkOptions, parseAddress, type ClientOptions } from "./options.ts";

export const MAX_BACKOFF_MS = 30_000;

/** The events that are too large to send, by their place among those that were given. */
type Refusals = Map<number, Error>;

/** Sends events to agents. It connects on first use, and again whenever it needs to. */
export class Client {
  readonly #hosts: readonly Host[];
  readonly #strategy: ClientOptions["strategy"];
  readonly #maxAttempts: number;
  readonly #batchSize: number;
  /** Events are numbered under this id, so that Millrace recognises those of a call that is tried again. */
  readonly #id = TRANSIENT_PREFIX + randomUUID();
  /** By the number of their first events, oldest first. */
  readonly #deliveries = new Map<number, Promise<void>>();
  #nextNumber = 0;
  #turn = 0;
  #gathered: { readonly events: EventInput[]; readonly sent: Promise<Refusals> } | undefined;
  #isClosed = false;

  constructor(options: ClientOptions) {
    checkOptions(options);
    const { protocol = "avro", batchSize = SENDER_DEFAULTS.batchSize } = options;
    const shared = {
      protocol:
        protocol === "avro" ? avroProtocol() : thriftProtocol(protocol === "thrift" ? "compact" : "binary"),
      batchSize,
      maxMessageBytes:
        options.maxMessageBytes ?? (protocol === "avro" ? undefined : SENDER_DEFAULTS.maxMessageBytes),
      connectTimeoutMs: options.connectTimeoutMs ?? SENDER_DEFAULTS.timeoutMs,
      requestTimeoutMs: options.requestTimeoutMs ?? SENDER_DEFAULTS.timeoutMs,
      deflateLevel: options.deflateLevel,
      // Giving TLS keys and forgetting `ssl` must not send in the clear.
      tls: { ...options.tls, ssl: options.tls?.ssl ?? options.tls !== undefined },
    };
    this.#hosts = options.hosts.map(
      (address) => new Host({ ...shared, ...parseAddress(address) }, options.maxBackoffMs ?? MAX_BACKOFF_MS),
    );
    this.#strategy = options.strategy ?? "failover";
    this.#maxAttempts = options.maxAttempts ?? this.#hosts.length;
    this.#batchSize = batchSize;
  }

  /** As `appendBatch`. Events that are appended together, with no `await` between them, share a call. */
  async append(event: EventInput): Promise<void> {
    this.#check([event]);
    this.#gathered ??= { events: [], sent: Promise.resolve().then(() => this.#sendGathered()) };
    const row = this.#gathered.events.push(event) - 1;
    const refusal = (await this.#gathered.sent).get(row);
    if (refusal) throw refusal;
  }

  /**
   * Resolves once an agent's channels hold every event, which must not be changed until then. If it rejects, some
   * of them may have arrived.
   */
  async appendBatch(events: Iterable<EventInput>): Promise<void> {
    const list = events instanceof Batch ? [] : [...events];
    this.#check(list);
    // Those that were appended earlier go first.
    if (this.#gathered) await Promise.resolve();
    const [refusal] = (await this.#send(events instanceof Batch ? [events] : batchesFrom(list))).values();
    if (refusal) throw refusal;
  }

  /** Waits for the calls under way, and disconnects. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#gathered?.sent.catch(() => {});
    await Promise.allSettled(this.#deliveries.values());
    for (const host of this.#hosts) host.close();
  }

  #check(events: readonly EventInput[]): void {
    if (this.#isClosed) throw new Error("the client is closed");
    for (const { body, headers } of events) {
      if (typeof body !== "string" && !(body instanceof Uint8Array))
        throw new TypeError("an event's body must be a string or a Uint8Array");
      for (const [name, value] of headers instanceof Map ? headers : Object.entries(headers ?? {}))
        if (typeof value !== "string") throw new TypeError(`the header ${name} must be a string`);
    }
  }

  #sendGathered(): Promise<Refusals> {
    const { events } = this.#gathered!;
    this.#gathered = undefined;
    return this.#send(batchesFrom(events));
  }

  async #send(batches: readonly Batch[]): Promise<Refusals> {
    const refusals: Refusals = new Map();
    const start = this.#nextNumber;
    const send = (batch: Batch) => {
      const first = this.#nextNumber;
      this.#nextNumber += batch.length;
      const refuse = (row: number, error: Error) => refusals.set(first - start + row, error);
      const delivery = this.#deliver(batch, first, refuse).finally(() => this.#deliveries.delete(first));
      this.#deliveries.set(first, delivery);
      return delivery;
    };
    await Promise.all(batches.filter(({ length }) => length > 0).map(send));
    return refusals;
  }

  async #deliver(batch: Batch, first: number, refuse: (row: number, error: Error) => void): Promise<void> {
    const order = this.#order();
    const errors: unknown[] = [];
    let row = 0;
    while (errors.length < this.#maxAttempts) {
      const host = order[errors.length % order.length]!;
      try {
        const connection = await host.connect();
        // What Flume has taken is not sent again, since it would not recognise it.
        let most = Infinity;
        while (row < batch.length) {
          const part = batch.slice(
            row,
            row + Math.min(most, connection.isPipelined ? Infinity : this.#batchSize),
          );
          const [floor = first] = this.#deliveries.keys();
          most = Infinity;
          try {
            await connection.send(part, { id: this.#id, first: first + row, floor });
            row += part.length;
          } catch (error) {
            const [tooLarge] = rejectionOf(error)?.rows ?? [];
            if (tooLarge === undefined) throw error;
            if (tooLarge > 0) most = tooLarge;
            else refuse(row++, new RangeError(describeError(error)));
          }
        }
        if (this.#strategy === "failover") this.#turn = this.#hosts.indexOf(host);
        return host.noteSuccess();
      } catch (error) {
        host.noteFailure();
        errors.push(error);
      }
    }
    throw new AggregateError(errors, [...new Set(errors.map(describeError))].join("; "));
  }

  /** Every host, starting with the one whose turn it is. Those that rest come last. */
  #order(): Host[] {
    const isFailover = this.#strategy === "failover";
    const hosts = isFailover ? rotated(this.#hosts, this.#turn) : this.#hosts;
    const working = hosts.filter((host) => !host.isResting);
    const turn = isFailover
      ? 0
      : this.#strategy === "random"
        ? Math.floor(Math.random() * working.length)
        : this.#turn++;
    return [...rotated(working, turn), ...hosts.filter((host) => !working.includes(host))];
  }
}

function rotated(hosts: readonly Host[], by: number): Host[] {
  return hosts.map((_, index) => hosts[(index + by) % hosts.length]!);
}
