import type { FileOutput, FileWriter } from "@millrace/core";
import { inTurn, isQueueFull, roomInQueue } from "./compression-queue.ts";
import { OrderedOutput, sizeOf, type Parts } from "./ordered-output.ts";

export const DEFAULT_BLOCK_BYTES = 1024 * 1024;
/** What the unfinished blocks of all files may hold. Past it, the oldest are ended early. */
const MOST_HELD_BYTES = 32 * 1024 * 1024;

/** Some encoded records. Each of its sections is joined with the same section of the block's other pieces. */
export interface Piece {
  readonly count: number;
  readonly sections: Parts;
}

/** What sets one format apart from another. */
export interface Layout<Records> {
  readonly header?: Parts | undefined;
  readonly trailer?: Uint8Array | undefined;
  /** About how large a block should be before it is compressed. With 0, nothing is held back. */
  readonly blockBytes: number;
  /** No piece should be much larger than a block. */
  encode(records: Records): Iterable<Piece>;
  /** A block that needs no compression. Either this or `compress` is given. */
  readonly frame?: ((count: number, sections: readonly Parts[]) => Parts) | undefined;
  readonly compress?: ((count: number, sections: readonly Parts[]) => Promise<Parts>) | undefined;
  /** A file with no records still needs a block. */
  readonly needsBlock?: boolean;
}

/** In the order in which their blocks were begun. */
const holders = new Set<BlockWriter<never>>();
let heldBytes = 0;

/** Gathers records into blocks, each of which leaves the file whole. */
export class BlockWriter<Records> implements FileWriter<Records> {
  readonly #layout: Layout<Records>;
  readonly #output: OrderedOutput;
  #sections: Uint8Array[][] = [];
  #count = 0;
  #bytes = 0;
  #hasBegun = false;
  #hasEnded = false;

  constructor(output: FileOutput, layout: Layout<Records>) {
    this.#layout = layout;
    this.#output = new OrderedOutput(output);
  }

  write(records: Records): Promise<void> | undefined {
    if (this.#hasEnded) throw new Error("the file has been ended");
    this.#output.throwIfFailed();
    for (const piece of this.#layout.encode(records)) this.#add(piece);
    if (heldBytes > MOST_HELD_BYTES) {
      for (const holder of holders) if (heldBytes > 0.9 * MOST_HELD_BYTES) holder.#endBlock();
    }
    if (this.#output.isFull) return this.#output.room().then(roomInQueue);
    return this.#layout.compress && isQueueFull() ? roomInQueue() : undefined;
  }

  flush(): Promise<number> {
    this.#endBlock();
    if (this.#layout.header) this.#begin();
    return this.#output.flush();
  }

  end(): Promise<number> {
    const { trailer, needsBlock } = this.#layout;
    if (!this.#hasEnded) {
      this.#hasEnded = true;
      this.#endBlock();
      if (needsBlock && !this.#hasBegun) this.#send(0, [[]], 0);
      this.#begin();
      if (trailer) this.#output.send([trailer], 0);
    }
    return this.#output.flush();
  }

  abort(): void {
    this.#output.fail(new Error("the file was abandoned"));
    this.#release();
  }

  #add({ count, sections }: Piece): void {
    const bytes = sizeOf(sections);
    if (count === 0) return;
    const isLast = this.#bytes + bytes >= 0.75 * this.#layout.blockBytes;
    sections.forEach((part, index) => (this.#sections[index] ??= []).push(isLast ? part : unpinned(part)));
    this.#count += count;
    this.#bytes += bytes;
    heldBytes += bytes;
    if (isLast) this.#endBlock();
    else holders.add(this);
  }

  #endBlock(): void {
    const [count, sections, bytes] = [this.#count, this.#sections, this.#bytes];
    if (count === 0) return;
    this.#release();
    this.#send(count, sections, bytes);
  }

  #send(count: number, sections: readonly Parts[], bytes: number): void {
    const { compress, frame } = this.#layout;
    this.#begin();
    const job = async () => {
      this.#output.throwIfFailed();
      return compress!(count, sections);
    };
    this.#output.send(compress ? inTurn(bytes, job) : frame!(count, sections), bytes);
  }

  #begin(): void {
    if (!this.#hasBegun && this.#layout.header) this.#output.send(this.#layout.header, 0);
    this.#hasBegun = true;
  }

  #release(): void {
    holders.delete(this);
    heldBytes -= this.#bytes;
    this.#sections = [];
    this.#count = this.#bytes = 0;
  }
}

/** A copy, if the part keeps a much larger buffer alive. */
function unpinned(part: Uint8Array): Uint8Array {
  return part.buffer.byteLength > 2 * part.length + Buffer.poolSize ? Buffer.from(part) : part;
}

/** Divides `length` items that take `bytes` in all into even runs of about a block each. */
export function* runsOf(length: number, bytes: number, blockBytes: number): Generator<[number, number]> {
  const step = Math.ceil(length / Math.max(1, Math.round(bytes / blockBytes)));
  for (let start = 0; start < length; start += step) yield [start, Math.min(length, start + step)];
}
