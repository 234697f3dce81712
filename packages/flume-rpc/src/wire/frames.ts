// A frame is its length as a big-endian int32, then its bytes. An envelope is two int32s: a serial, and how many
// frames follow.

import type { Message } from "./protocol.ts";

const MOST_FRAMES = 1 << 20;
/** Room beyond this is made only as the bytes arrive, so a length alone cannot claim much memory. */
const MOST_UNSEEN_BYTES = 2 << 20;
const EMPTY = Buffer.alloc(0);

/** The bytes that come before a message that is sent as one frame. */
export function framingBytes(hasEnvelope: boolean): number {
  return hasEnvelope ? 12 : 4;
}

/** Fills in the first `framingBytes` of a message. With a serial, it gets an envelope. `moreBytes` are sent after it. */
export function frame(message: Buffer, serial?: number, moreBytes = 0): Buffer {
  const at = serial === undefined ? 0 : message.writeInt32BE(1, message.writeInt32BE(serial));
  message.writeInt32BE(message.length + moreBytes - at - 4, at);
  return message;
}

/** Cuts one direction of a connection into messages. */
export class MessageSplitter {
  readonly #hasEnvelope: boolean;
  readonly #maxBytes: number;
  #expecting: "serial" | "count" | "length" | "bytes";
  #word = 0;
  #wordBytes = 0;
  #serial = 0;
  #framesLeft = 1;
  #data = EMPTY;
  #size = 0;
  #frameEnd = 0;
  #isMidMessage = false;

  constructor(hasEnvelope: boolean, maxBytes: number) {
    this.#hasEnvelope = hasEnvelope;
    this.#maxBytes = maxBytes;
    this.#expecting = hasEnvelope ? "serial" : "length";
  }

  get isMidMessage(): boolean {
    return this.#isMidMessage;
  }

  /** What has arrived of the unfinished message. */
  get heldBytes(): number {
    return this.#size;
  }

  /** Throws at a count or length past the limits, and is of no use afterwards. */
  *push(chunk: Buffer): Generator<Message> {
    for (let at = 0; at < chunk.length;) {
      this.#isMidMessage = true;
      if (this.#expecting === "bytes") at += this.#takeBytes(chunk, at);
      else this.#takeWordByte(chunk[at++]!);
      if (this.#expecting !== "bytes" || this.#size < this.#frameEnd) continue;
      this.#expecting = "length";
      if (--this.#framesLeft === 0) yield this.#finish();
    }
  }

  #takeWordByte(byte: number): void {
    const word = (this.#word = (this.#word << 8) | byte);
    if (++this.#wordBytes % 4 !== 0) return;
    this.#wordBytes = 0;
    if (this.#expecting === "serial") {
      this.#serial = word;
      this.#expecting = "count";
    } else if (this.#expecting === "count") {
      if (word < 1 || word > MOST_FRAMES) throw new Error(`a message claims to have ${word >>> 0} frames`);
      this.#framesLeft = word;
      this.#expecting = "length";
    } else {
      this.#frameEnd += word >>> 0;
      if (this.#frameEnd > this.#maxBytes)
        throw new Error(
          `a message of at least ${this.#frameEnd} bytes is above the limit of ${this.#maxBytes}`,
        );
      this.#expecting = "bytes";
    }
  }

  #takeBytes(chunk: Buffer, at: number): number {
    const count = Math.min(chunk.length - at, this.#frameEnd - this.#size);
    const needed = this.#size + count;
    if (needed > this.#data.length) {
      const likely = this.#framesLeft === 1 ? this.#frameEnd : Math.min(4 * this.#frameEnd, this.#maxBytes);
      const larger = Buffer.allocUnsafe(Math.min(likely, 2 * needed + MOST_UNSEEN_BYTES));
      this.#data.copy(larger, 0, 0, this.#size);
      this.#data = larger;
    }
    this.#size += chunk.copy(this.#data, this.#size, at, at + count);
    return count;
  }

  #finish(): Message {
    const message = { serial: this.#serial, data: this.#data.subarray(0, this.#size) };
    this.#data = EMPTY;
    this.#size = this.#frameEnd = 0;
    this.#framesLeft = 1;
    this.#isMidMessage = false;
    if (this.#hasEnvelope) this.#expecting = "serial";
    return message;
  }
}
