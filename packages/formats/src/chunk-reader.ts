import type { Chunks } from "@millrace/core";
import { joined } from "./ordered-output.ts";

/** The most that one block or record of a file may hold, packed or unpacked. Writers' blocks are about 1 MiB. */
export const MAX_BLOCK_BYTES = 256 * 1024 * 1024;

/** Reads a stream by lengths. What it returns never changes. */
export class ChunkReader {
  readonly #chunks: AsyncGenerator<Uint8Array, void>;
  readonly #what: string;
  #data: Buffer = Buffer.alloc(0);
  #position = 0;

  /** `what` starts its errors, as in "the SequenceFile". */
  constructor(chunks: Chunks, what: string) {
    this.#chunks = (async function* () {
      yield* chunks;
    })();
    this.#what = what;
  }

  get position(): number {
    return this.#position;
  }

  /** All that is at hand, which is at least `length` bytes unless the stream ends first. */
  async peek(length: number): Promise<Buffer> {
    const parts: Uint8Array[] = this.#data.length > 0 ? [this.#data] : [];
    let size = this.#data.length;
    if (size >= length) return this.#data;
    while (size < length) {
      const { value } = await this.#chunks.next();
      if (!value) break;
      parts.push(value);
      size += value.length;
    }
    return (this.#data = joined(parts));
  }

  /** Passes over bytes that were peeked at. */
  skip(length: number): void {
    this.#data = this.#data.subarray(length);
    this.#position += length;
  }

  async take(length: number): Promise<Buffer> {
    if (length < 0 || length > MAX_BLOCK_BYTES) throw this.damaged("a size is negative or above 256 MiB");
    const data = await this.peek(length);
    if (data.length < length) throw new Error(`${this.#what} is cut short`);
    this.skip(length);
    return data.subarray(0, length);
  }

  /** Big-endian and signed, as Java writes one. */
  async int(): Promise<number> {
    return (await this.take(4)).readInt32BE();
  }

  async isAtEnd(): Promise<boolean> {
    return (await this.peek(1)).length === 0;
  }

  damaged(reason: string): Error {
    return new Error(`${this.#what} is damaged: ${reason}`);
  }

  /** Frees the stream. */
  async close(): Promise<void> {
    await this.#chunks.return();
  }
}

/** Joins a stream, and throws once it holds more than `maxBytes`. */
export async function collect(chunks: Chunks, maxBytes: number): Promise<Buffer> {
  const parts: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    if ((size += chunk.length) > maxBytes) throw new Error(`a block unpacks to more than ${maxBytes} bytes`);
    parts.push(chunk);
  }
  return joined(parts);
}
