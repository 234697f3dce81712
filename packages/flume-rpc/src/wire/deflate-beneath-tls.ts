// With both `ssl` and `deflate`, Flume 1.11 compresses the TLS records rather than what is in them. That gains
// nothing, so Millrace does it only for a peer that needs it.

import type { Socket } from "node:net";
import { Duplex } from "node:stream";
import { constants, createDeflate, createInflate } from "node:zlib";

const ZLIB_MARK = 0x78;

/** A socket's bytes, with one zlib stream in each direction. */
export function deflated(socket: Socket): Duplex {
  const inflate = createInflate({ finishFlush: constants.Z_SYNC_FLUSH });
  const deflate = createDeflate({ level: constants.Z_NO_COMPRESSION, flush: constants.Z_SYNC_FLUSH });
  deflate.pipe(socket);
  const stream = Duplex.from({ readable: socket.pipe(inflate), writable: deflate });
  socket.on("error", (error) => stream.destroy(error));
  socket.on("close", () => stream.destroy());
  return stream.on("error", () => {}).on("close", () => socket.destroy());
}

/** For a receiver: what a client's TLS runs over, by the first bytes that it sent. */
export function deflatedIfMarked(socket: Socket, opening: Buffer): Duplex | undefined {
  return opening[0] === ZLIB_MARK ? deflated(socket) : undefined;
}

/** Remembers which way a sender is to try next with each receiver, since a receiver does not say. */
export class Layering {
  static readonly #known = new WeakMap<object, Set<string>>();
  readonly #beneath: Set<string>;
  readonly #address: string;

  /** `owner` outlives the sender's connections. */
  constructor(owner: object, address: string) {
    this.#beneath = Layering.#known.get(owner) ?? new Set();
    Layering.#known.set(owner, this.#beneath);
    this.#address = address;
  }

  get isBeneathTls(): boolean {
    return this.#beneath.has(this.#address);
  }

  tryTheOther(): void {
    if (!this.#beneath.delete(this.#address)) this.#beneath.add(this.#address);
  }
}
