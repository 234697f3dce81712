import { splitLines, type Edges, type Framing, type Lines } from "./split-lines.ts";

const LF = 0x0a;

/** Finds the lines in a byte stream, such as a socket's, holding back one that has not ended. */
export class LineReader {
  readonly #framing: Framing;
  #held: Buffer[] = [];
  #heldBytes = 0;
  #isMidLine = false;

  constructor(framing: Framing) {
    this.#framing = framing;
  }

  /** The lines that `chunk` completes, if any. They may share its memory. */
  push(chunk: Buffer): Lines | undefined {
    this.#held.push(chunk);
    this.#heldBytes += chunk.length;
    // Joining and searching a long line again for each chunk would take quadratic time.
    if (this.#heldBytes <= this.#framing.maxLineBytes && !chunk.includes(LF)) return undefined;
    return this.#split(undefined);
  }

  /** What is held back: a `line` when the input has ended, a `piece` when it was cut off. */
  flush(as: NonNullable<Edges["rest"]>): Lines | undefined {
    return this.#heldBytes > 0 ? this.#split(as) : undefined;
  }

  #split(rest: Edges["rest"]): Lines {
    const data = this.#held.length === 1 ? this.#held[0]! : Buffer.concat(this.#held);
    const lines = splitLines(data, this.#framing, { startsMidLine: this.#isMidLine, rest });
    this.#isMidLine = data[lines.consumed - 1] !== LF;
    this.#heldBytes = data.length - lines.consumed;
    this.#held = this.#heldBytes > 0 ? [Buffer.from(data.subarray(lines.consumed))] : [];
    return lines;
  }
}
