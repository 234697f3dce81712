import { Condition, Queue, type FileOutput } from "@millrace/core";

export type Parts = readonly Uint8Array[];

/** How far one file's writes may run ahead of its output. It lets several blocks be compressed at once. */
const AHEAD_BYTES = 6 * 1024 * 1024;

interface Entry {
  readonly parts: Parts | Promise<Parts>;
  readonly weight: number;
}

/** Hands a file's parts to its output in the order given, whatever order they become ready in. */
export class OrderedOutput {
  readonly #output: FileOutput;
  readonly #queue = new Queue<Entry>();
  readonly #progress = new Condition();
  /** Flushes that wait, each for the entries before it. */
  readonly #marks = new Queue<{
    after: number;
    resolve(length: number): void;
    reject(error: unknown): void;
  }>();
  #sent = 0;
  #taken = 0;
  #weight = 0;
  #length = 0;
  #failure: { readonly error: unknown } | undefined;

  constructor(output: FileOutput) {
    this.#output = output;
  }

  /** `weight` is the memory that the parts hold until the output has them. */
  send(parts: Parts | Promise<Parts>, weight: number): void {
    // A failure is seen when its turn comes.
    if (parts instanceof Promise) parts.catch(() => {});
    if (this.#failure) return;
    this.#queue.push({ parts, weight });
    this.#weight += weight;
    if (this.#sent++ === this.#taken) void this.#drain();
  }

  throwIfFailed(): void {
    if (this.#failure) throw this.#failure.error;
  }

  get isFull(): boolean {
    return this.#weight > AHEAD_BYTES;
  }

  async room(): Promise<void> {
    await this.#progress.until(() => !this.isFull || this.#failure !== undefined);
    this.throwIfFailed();
  }

  /** Resolves to the size of all that was sent before the call, once the output has taken it. */
  async flush(): Promise<number> {
    this.throwIfFailed();
    if (this.#sent === this.#taken) return this.#length;
    return new Promise((resolve, reject) => this.#marks.push({ after: this.#sent, resolve, reject }));
  }

  fail(error: unknown): void {
    this.#failure ??= { error };
    while (this.#queue.shift());
    for (let mark; (mark = this.#marks.shift());) mark.reject(this.#failure.error);
    this.#progress.notify();
  }

  async #drain(): Promise<void> {
    try {
      for (let entry; (entry = this.#queue.shift());) {
        const parts = entry.parts instanceof Promise ? await entry.parts : entry.parts;
        if (this.#failure) return;
        const taking = parts.length > 0 ? this.#output(parts) : undefined;
        if (taking) await taking;
        this.#length += sizeOf(parts);
        this.#weight -= entry.weight;
        this.#taken++;
        while (this.#marks.at(0)?.after === this.#taken) this.#marks.shift()!.resolve(this.#length);
        this.#progress.notify();
      }
    } catch (error) {
      this.fail(error);
    }
  }
}

export function sizeOf(parts: Parts): number {
  let size = 0;
  for (const part of parts) size += part.length;
  return size;
}

/** Copies only if there are several. */
export function joined(parts: Parts): Buffer {
  const [first] = parts;
  return parts.length === 1
    ? Buffer.from(first!.buffer, first!.byteOffset, first!.length)
    : Buffer.concat(parts);
}
