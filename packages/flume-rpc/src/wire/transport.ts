import type { Socket } from "node:net";
import type { Readable, Writable } from "node:stream";
import { constants, createDeflate, createInflate } from "node:zlib";
import { describeError } from "@millrace/core";
import { MessageSplitter } from "./frames.ts";
import { describeMismatch, OPENING_BYTES } from "./mismatch.ts";
import type { Message, Protocol } from "./protocol.ts";

const ZLIB_CHUNK_BYTES = 64 * 1024;

export interface TransportOptions {
  readonly protocol: Protocol;
  /** After inflating. */
  readonly maxMessageBytes: number;
  /** If set, each direction is one zlib stream, and ours has this level. */
  readonly deflateLevel: number | undefined;
}

/** Either end of a connection, as messages. */
export class Transport {
  /** Takes framed messages. */
  readonly output: Writable;
  readonly #input: Readable;
  readonly #options: TransportOptions;
  readonly #splitter: MessageSplitter;
  #opening = Buffer.alloc(0);

  constructor(socket: Socket, options: TransportOptions) {
    const { protocol, maxMessageBytes, deflateLevel: level } = options;
    this.#options = options;
    this.#splitter = new MessageSplitter(protocol.hasEnvelope, maxMessageBytes);
    this.#input = this.output = socket;
    if (level === undefined) return;

    // A peer may close without ending its zlib stream.
    const inflate = createInflate({ finishFlush: constants.Z_SYNC_FLUSH, chunkSize: ZLIB_CHUNK_BYTES });
    const deflate = createDeflate({ level, flush: constants.Z_SYNC_FLUSH, chunkSize: ZLIB_CHUNK_BYTES });
    socket.on("data", (chunk: Buffer) => this.#note(chunk));
    socket.on("error", (error) => inflate.destroy(error));
    socket.on("close", () => {
      deflate.destroy();
      if (!socket.readableEnded) inflate.destroy();
    });
    // `messages` reports the errors of inflating, and deflating fails only once the socket is gone.
    this.#input = socket.pipe(inflate.on("error", () => {}));
    this.output = deflate.on("error", () => {});
    deflate.pipe(socket);
  }

  /** Reads only as fast as it is iterated, and ends when the peer has closed its side. */
  async *messages(): AsyncGenerator<Message> {
    for await (const chunk of this.#input.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
      if (this.#options.deflateLevel === undefined) this.#note(chunk);
      for (const message of this.#splitter.push(chunk)) yield message;
    }
    if (this.#splitter.isMidMessage) throw new Error("it closed the connection in the middle of a message");
  }

  /** An error's message, with the likely cause if the peer's first bytes show one. */
  explain(error: unknown): string {
    const { protocol, deflateLevel } = this.#options;
    const mismatch = describeMismatch(this.#opening, protocol.name, deflateLevel !== undefined);
    return mismatch ? `${mismatch} (${describeError(error)})` : describeError(error);
  }

  #note(chunk: Buffer): void {
    if (this.#opening.length < OPENING_BYTES)
      this.#opening = Buffer.concat([this.#opening, chunk.subarray(0, OPENING_BYTES)]);
  }
}
