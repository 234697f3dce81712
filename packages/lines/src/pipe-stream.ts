import { Socket, type OnReadOpts } from "node:net";
import { Readable } from "node:stream";
import { readWaiting } from "@millrace/core";

const BLOCK_BYTES = 1024 * 1024;
/** What a pipe usually holds, and so the most that one read gives. */
const PIPE_BYTES = 64 * 1024;
const GATHER_MS = 4;
/** A writer that filled the pipe refills it within microseconds, which is sooner than we could sleep and wake. */
const REFILL_ATTEMPTS = 8;

/**
 * Reads a pipe or socket, and joins a busy writer's output into large chunks without copying it, since a batch for each
 * read would cost more than its lines do. A little input is passed on at once. Only `pause` holds the writer back.
 */
export class PipeStream extends Readable {
  readonly #fd: number;
  readonly #socket: Socket;
  #block = Buffer.allocUnsafeSlow(BLOCK_BYTES);
  /** The part of the block that was read and not yet passed on. */
  #start = 0;
  #end = 0;
  #timer: NodeJS.Timeout | undefined;

  /** Takes over the file descriptor. */
  constructor(fd: number) {
    super();
    this.#fd = fd;
    const onread: OnReadOpts = { buffer: () => this.#block.subarray(this.#end), callback: this.#gather };
    const options = { fd, readable: true, writable: false, onread };
    this.#socket = new Socket(options)
      .on("end", () => {
        this.#pass();
        this.push(null);
      })
      .on("error", (error) => {
        this.#pass();
        this.destroy(error);
      })
      .pause();
  }

  /** Afterwards `read` gives all that was taken from the pipe. */
  override pause(): this {
    super.pause();
    this.#socket.pause();
    this.#pass();
    return this;
  }

  override resume(): this {
    this.#socket.resume();
    return super.resume();
  }

  override _read(): void {}

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    clearTimeout(this.#timer);
    this.#socket.destroy();
    done(error);
  }

  readonly #gather = (bytes: number): boolean => {
    this.#end += bytes;
    if (bytes >= PIPE_BYTES)
      this.#end = readWaiting(this.#socket, this.#fd, this.#block, this.#end, REFILL_ATTEMPTS);
    const isFull = BLOCK_BYTES - this.#end < PIPE_BYTES;
    if (isFull || this.#end - this.#start < PIPE_BYTES / 2) this.#pass();
    else this.#timer ??= setTimeout(() => this.#pass(), GATHER_MS);
    if (isFull) [this.#block, this.#start, this.#end] = [Buffer.allocUnsafeSlow(BLOCK_BYTES), 0, 0];
    return true;
  };

  #pass(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const chunk = this.#block.subarray(this.#start, this.#end);
    this.#start = this.#end;
    // A small chunk must not keep the whole block alive.
    if (chunk.length > 0) this.push(chunk.length < PIPE_BYTES ? Buffer.from(chunk) : chunk);
  }
}
