import type { Socket } from "node:net";
import type { Readable, Writable } from "node:stream";
import { constants, createDeflate, createInflate } from "node:zlib";
import { describeError } from "@millrace/core";
import { explainTlsError } from "@millrace/tls";
import type { MemoryShare } from "../memory-budget.ts";
import { MessageSplitter } from "./frames.ts";
import { describeMismatch, OPENING_BYTES } from "./mismatch.ts";
import type { Message, Protocol } from "./protocol.ts";

const ZLIB_CHUNK_BYTES = 64 * 1024;
const STALL_MS = 30_000;
/** So much of a whole message is not counted while it waits, so that a full channel disconnects no usual sender. */
const FREE_WAITING_BYTES = 2 << 20;

/** How a source keeps its clients from holding its memory. */
interface ReadGuards {
  readonly memory: MemoryShare;
  /** The peer has fallen silent in the middle of a message. */
  readonly onStall: (error: Error) => void;
}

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
  #opening = Buffer.alloc(0);

  constructor(socket: Socket, options: TransportOptions) {
    const { deflateLevel: level } = options;
    this.#options = options;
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
  async *messages(guards?: ReadGuards): AsyncGenerator<Message> {
    const { protocol, maxMessageBytes, deflateLevel } = this.#options;
    const splitter = new MessageSplitter(protocol.hasEnvelope, maxMessageBytes);
    const stall = () =>
      guards?.onStall(new Error(`it was silent for ${STALL_MS} ms in the middle of a message`));
    let timer: NodeJS.Timeout | undefined;
    try {
      for await (const chunk of this.#input.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
        clearTimeout(timer);
        if (deflateLevel === undefined) this.#note(chunk);
        for (const message of splitter.push(chunk)) {
          guards?.memory.hold(Math.max(0, message.data.length - FREE_WAITING_BYTES));
          yield message;
        }
        guards?.memory.hold(splitter.heldBytes);
        if (guards && splitter.isMidMessage) timer = setTimeout(stall, STALL_MS);
      }
    } finally {
      clearTimeout(timer);
      guards?.memory.hold(0);
    }
    if (splitter.isMidMessage) throw new Error("it closed the connection in the middle of a message");
  }

  /** An error's message, with the likely cause if the peer's first bytes show one. */
  explain(error: unknown): string {
    const { protocol, deflateLevel } = this.#options;
    const cause =
      explainTlsError(error) ?? describeMismatch(this.#opening, protocol.name, deflateLevel !== undefined);
    return cause ? `${cause} (${describeError(error)})` : describeError(error);
  }

  #note(chunk: Buffer): void {
    if (this.#opening.length < OPENING_BYTES)
      this.#opening = Buffer.concat([this.#opening, chunk.subarray(0, OPENING_BYTES)]);
  }
}
