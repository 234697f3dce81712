import { connect, isIP, type Socket } from "node:net";
import { describeError, Queue, rejectEvents, unwatched, type Batch, type Sequence } from "@millrace/core";
import { loadClientTls, type ClientTlsConfig } from "@millrace/tls";
import { packedBytesAtMost } from "./wire/pack.ts";
import type { Protocol, Requester } from "./wire/protocol.ts";
import { deflated, Layering } from "./wire/deflate-beneath-tls.ts";
import { Transport } from "./wire/transport.ts";

const MOST_REPLY_BYTES = 1 << 20;
/** Calls to Millrace are cut down to this size, so that it works on one while the next arrives. */
const MILLRACE_CALL_BYTES = 2 << 20;
/** Calls to anyone else, whose limit is not known, are cut down to this size. */
const FOREIGN_CALL_BYTES = 8 << 20;
/** A call's events times its header names. */
const MOST_HEADER_CELLS = 1 << 20;
/** What a call holds apart from its events. */
const CALL_OVERHEAD_BYTES = 512;
const SOCKET_OPTIONS = { noDelay: true, keepAlive: true, keepAliveInitialDelay: 60_000 };
const CLOSED_EARLY =
  "; check that both ends agree on the protocol, ssl and compression-type, and see its log";

export interface ConnectionOptions {
  readonly protocol: Protocol;
  readonly host: string;
  readonly port: number;
  /** The most events in one call, unless the receiver is Millrace. */
  readonly batchSize: number;
  /** The largest call that the receiver takes, unless it says so itself. */
  readonly maxMessageBytes?: number | undefined;
  readonly connectTimeoutMs: number;
  readonly requestTimeoutMs: number;
  readonly deflateLevel: number | undefined;
  readonly tls: ClientTlsConfig;
}

interface PendingCall {
  readonly serial: number;
  readonly events: number;
  resolve(): void;
  reject(error: Error): void;
}

/** The sending end of one connection. Its first failure closes it, and fails every call that has no answer. */
export class RpcConnection {
  readonly #options: ConnectionOptions;
  readonly #requester: Requester;
  readonly #pending = new Queue<PendingCall>();
  #socket: Socket | undefined;
  #transport: Transport | undefined;
  #timer: NodeJS.Timeout | undefined;
  #failure: Error | undefined;
  #lastSend: Promise<unknown> = Promise.resolve();
  #serial = 0;
  #hasHeard = false;

  constructor(options: ConnectionOptions) {
    this.#options = options;
    this.#requester = options.protocol.createRequester();
  }

  /** The receiver is Millrace: it takes large calls, several at a time, and drops repeats. */
  get isPipelined(): boolean {
    return this.#requester.millraceLimit !== undefined;
  }

  get isClosed(): boolean {
    return this.#failure !== undefined;
  }

  async open(): Promise<void> {
    const { host, port, protocol, deflateLevel, connectTimeoutMs } = this.#options;
    const tls = await loadClientTls(this.#options.tls).catch((error: unknown) => this.#fail(error));
    const secure = tls && (await import("node:tls"));
    if (this.#failure) throw this.#failure;
    const address = { host, port, ...SOCKET_OPTIONS };
    const layering =
      tls && deflateLevel !== undefined ? new Layering(this.#options.tls, `${host}:${port}`) : undefined;
    const beneath = layering?.isBeneathTls ? { socket: deflated(connect(address)) } : undefined;
    const socket = secure
      ? secure
          .connect({ ...address, ...tls, ...beneath, servername: isIP(host) ? undefined : host })
          .setNoDelay()
      : connect(address);
    this.#socket = socket.on("error", (error) => this.#fail(error));
    this.#transport = new Transport(socket, {
      protocol,
      deflateLevel: beneath ? undefined : deflateLevel,
      maxMessageBytes: MOST_REPLY_BYTES,
    });
    const connected = this.#expect(0, 0);
    this.#allow(connectTimeoutMs, "connect-timeout");
    let isSecured = false;
    socket.once(tls ? "secureConnect" : "connect", () => {
      isSecured = true;
      const greeting = this.#requester.greet?.(0);
      if (greeting) this.#transport!.output.write(greeting);
      else this.#settle(0, "OK");
      void this.#readReplies();
    });
    await connected.catch((error: unknown) => {
      if (!isSecured) layering?.tryTheOther();
      throw error;
    });
  }

  /**
   * Resolves once the receiver has taken all of the events, in as many calls as it needs. Sends keep their order.
   * Throws a rejection at once, having sent nothing, if an event is too large for the receiver.
   */
  send(batch: Batch, sequence?: Sequence): Promise<void> {
    const parts = this.#split(batch, 0);
    const call = ({ part, row }: (typeof parts)[number]) =>
      this.#call(part, sequence && { ...sequence, first: sequence.first + row });
    if (this.isPipelined) return Promise.all(parts.map(call)).then(() => {});
    const sent = this.#lastSend.then(async () => {
      for (const part of parts) await call(part);
    });
    this.#lastSend = sent.catch(() => {});
    return sent;
  }

  close(): void {
    this.#fail(new Error("the connection was closed"));
  }

  #split(batch: Batch, row: number): { part: Batch; row: number }[] {
    const { length, headers } = batch;
    const limit = this.#requester.millraceLimit ?? this.#options.maxMessageBytes ?? Infinity;
    if (length === 0) return [];
    let step = this.isPipelined ? length : this.#options.batchSize;
    if (length <= step) {
      const size = packedBytesAtMost(batch) + CALL_OVERHEAD_BYTES;
      if (length === 1 && size > limit) {
        const reason = `an event needs a call of about ${size} bytes, and maxMessageBytes is ${limit}`;
        throw rejectEvents(reason, { rows: [row] });
      }
      const wanted = this.isPipelined ? MILLRACE_CALL_BYTES : FOREIGN_CALL_BYTES;
      const fits = size <= Math.min(limit, wanted) && length * headers.size <= MOST_HEADER_CELLS;
      step = fits ? length : Math.ceil(length / 2);
    }
    if (length <= step) return [{ part: batch, row }];
    return Array.from({ length: Math.ceil(length / step) }, (_, index) =>
      this.#split(batch.slice(index * step, (index + 1) * step), row + index * step),
    ).flat();
  }

  #call(batch: Batch, sequence: Sequence | undefined): Promise<void> {
    if (this.#failure) return Promise.reject(this.#failure);
    const serial = (this.#serial = (this.#serial + 1) | 0);
    const { output } = this.#transport!;
    output.cork();
    for (const piece of this.#requester.request(serial, batch, sequence)) output.write(piece);
    output.uncork();
    if (this.#pending.length === 0) this.#allow(this.#options.requestTimeoutMs, "request-timeout");
    return this.#expect(serial, batch.length);
  }

  #expect(serial: number, events: number): Promise<void> {
    return unwatched(
      new Promise((resolve, reject) => this.#pending.push({ serial, events, resolve, reject })),
    );
  }

  /** Times the oldest call that has no answer. */
  #allow(milliseconds: number, key: string): void {
    const late = () => this.#fail(new Error(`no answer within ${key} (${milliseconds} ms)`));
    this.#timer = setTimeout(late, milliseconds);
  }

  async #readReplies(): Promise<void> {
    try {
      for await (const message of this.#transport!.messages()) {
        const { serial, status } = this.#requester.readReply(message);
        this.#hasHeard = true;
        this.#settle(serial, status);
      }
      throw new Error(`it closed the connection${this.#hasHeard ? "" : CLOSED_EARLY}`);
    } catch (error) {
      this.#fail(error);
    }
  }

  #settle(serial: number, status: string): void {
    const call = this.#pending.at(0);
    if (call?.serial !== serial) throw new Error("it answered a call that was not the next");
    if (status !== "OK") {
      const hint = this.isPipelined ? "" : ", or its transactionCapacity is below that";
      throw new Error(`it answered ${status} to a batch of ${call.events}: its channel may be full${hint}`);
    }
    clearTimeout(this.#timer);
    this.#pending.shift();
    if (this.#pending.length > 0) this.#allow(this.#options.requestTimeoutMs, "request-timeout");
    call.resolve();
  }

  #fail(error: unknown): undefined {
    const { host, port } = this.#options;
    this.#failure ??= new Error(
      `cannot send to ${host}:${port}: ${this.#transport?.explain(error) ?? describeError(error)}`,
    );
    clearTimeout(this.#timer);
    this.#socket?.destroy();
    for (let call; (call = this.#pending.shift());) call.reject(this.#failure);
  }
}
