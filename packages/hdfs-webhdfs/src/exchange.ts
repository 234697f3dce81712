import { once } from "node:events";
import type { ClientRequest, IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import { WebHdfsError } from "./errors.ts";
import type { Body } from "./types.ts";

const SLICE_BYTES = 1024 * 1024;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface Limits {
  readonly connectMs: number;
  /** For each later wait on the server. Waiting for the caller's bytes, or for it to take ours, is not timed. */
  readonly silenceMs: number;
  readonly signals: readonly AbortSignal[];
}

/** One HTTP request and its answer. Either read `chunks` to their end, or call `cancel`. */
export class Exchange {
  /** Names the call and the server, for messages. */
  readonly what: string;
  readonly #request: ClientRequest;
  readonly #limits: Limits;
  readonly #answered: Promise<IncomingMessage>;
  #response: IncomingMessage | undefined;
  #isConnected = false;
  #hasFailed = false;
  #isTimedOut = false;
  /** Ends the wait of `#upload`, whatever it is for. */
  #wake = () => {};

  constructor(what: string, request: ClientRequest, limits: Limits) {
    this.what = what;
    this.#request = request;
    this.#limits = limits;
    this.#answered = new Promise((resolve, reject) => {
      request.on("response", (response) => resolve((this.#response = response)));
      request.on("error", (error) => ((this.#hasFailed = true), reject(error)));
    });
    const wake = () => this.#wake();
    void this.#answered.then(wake, wake);
    const cancel = () => this.cancel();
    for (const signal of limits.signals) signal.addEventListener("abort", cancel);
    request.on("close", () => limits.signals.forEach((each) => each.removeEventListener("abort", cancel)));
  }

  /** Resolves once the head of the answer is in. `body` is left untouched unless a connection is made. */
  async send(body?: Body): Promise<IncomingMessage> {
    await this.#wait(Promise.race([this.#connected(), this.#answered]), this.#limits.connectMs);
    this.#isConnected = true;
    if (body === undefined || body instanceof Uint8Array)
      this.#request.setHeader("content-length", body?.length ?? 0);
    const pieces = body instanceof Uint8Array ? slices(body) : body;
    const isWhole = pieces ? await this.#upload(pieces) : (this.#request.end(), true);
    const response = await this.#wait(this.#answered);
    if (isWhole || response.statusCode! >= 300) return response;
    this.cancel();
    throw new WebHdfsError("EINTERRUPTED", `${this.what} was answered before all of it was sent`);
  }

  async *chunks(): AsyncGenerator<Buffer, void> {
    const chunks: AsyncIterator<Buffer> = this.#response![Symbol.asyncIterator]();
    try {
      for (let next; !(next = await this.#wait(chunks.next())).done;) yield next.value;
    } finally {
      if (!this.#response!.readableEnded || !this.#request.writableEnded) this.cancel();
    }
  }

  async text(maxBytes: number): Promise<string> {
    const chunks: Buffer[] = [];
    let bytes = 0;
    for await (const chunk of this.chunks()) {
      bytes += chunk.length;
      if (bytes > maxBytes) throw new WebHdfsError("EPROTO", `${this.what} gave over ${maxBytes} bytes`);
      chunks.push(chunk);
    }
    return Buffer.concat(chunks).toString();
  }

  cancel(): void {
    this.#request.destroy();
  }

  async #connected(): Promise<void> {
    const [socket] = (await once(this.#request, "socket")) as [Socket];
    if (this.#request.reusedSocket) return;
    if ("encrypted" in socket) await once(socket, "secureConnect");
    else if (socket.connecting) await once(socket, "connect");
  }

  /** Resolves to whether all was sent. A server that refuses answers early, and then the rest is held back. */
  async #upload(body: Iterable<Uint8Array> | AsyncIterable<Uint8Array>): Promise<boolean> {
    const request = this.#request.on("drain", () => this.#wake());
    const isOver = () => this.#response !== undefined || this.#hasFailed;
    try {
      for await (const piece of body) {
        if (!isOver() && !request.write(piece))
          await this.#wait(new Promise<void>((resolve) => (this.#wake = resolve)));
        if (isOver()) break;
      }
    } catch (error) {
      this.cancel();
      throw error;
    }
    if (isOver()) return false;
    request.end();
    return true;
  }

  async #wait<T>(work: Promise<T>, ms = this.#limits.silenceMs): Promise<T> {
    const timer = setTimeout(
      () => ((this.#isTimedOut = true), this.cancel()),
      Math.min(ms, LONGEST_TIMER_MS),
    );
    try {
      return await work;
    } catch (error) {
      for (const signal of this.#limits.signals) signal.throwIfAborted();
      throw this.#broken(error as NodeJS.ErrnoException);
    } finally {
      clearTimeout(timer);
    }
  }

  /** Node's error is not kept as the cause: that of a parser holds the raw bytes, and so perhaps a token. */
  #broken({ message, code = "" }: NodeJS.ErrnoException): WebHdfsError {
    const reason = this.#isTimedOut ? "no answer in time" : message.trim() || code;
    if (code.startsWith("HPE_") || code === "EPROTO")
      return new WebHdfsError("EPROTO", `${this.what} failed: ${reason}; check the port, and http or https`);
    return this.#isConnected
      ? new WebHdfsError("EINTERRUPTED", `${this.what} was cut short: ${reason}`)
      : new WebHdfsError("EUNREACHABLE", `${this.what} could not connect: ${reason}`);
  }
}

/** The time limit is on each piece, so a large buffer goes in several. */
function* slices(bytes: Uint8Array): Generator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += SLICE_BYTES) yield bytes.subarray(at, at + SLICE_BYTES);
}
