import { Condition, Queue, unwatched } from "@millrace/core";
import type { FileWriter } from "@millrace/files";
import type { WebHdfsClient } from "@millrace/hdfs-webhdfs";
import type { Slots } from "./slots.ts";

const KIB = 1024;
const MAX_QUEUED_BYTES = 8192 * KIB;
/** A DataNode pays for each chunk, so smaller parts are joined up to this size. */
const CHUNK_BYTES = 128 * KIB;
/** Each request costs the NameNode several edits, so in a thin, steady flow they end no closer together than this. */
const SPACING_MS = 250;
/** After so much the flow is a flood. Its request ends when it pauses, as it must once the sink waits for a commit. */
const FLOOD_BYTES = 4096 * KIB;
const PAUSE_MS = 30;
/** A flood may thin out without ever pausing, and its commit must not wait for that. */
const LONGEST_FLOOD_MS = 3000;
/** Gateways cut a request that stays silent. */
const MAX_SILENCE_MS = 10_000;

/**
 * Streams to a file through one APPEND after another. WebHDFS has no flush: bytes are durable once the request that
 * carries them has ended. Nothing is ever sent twice, so a failure leaves the file with a first part of what was written.
 */
export class AppendingWriter implements FileWriter {
  readonly #client: WebHdfsClient;
  readonly #slots: Slots;
  readonly #path: string;
  readonly #queue = new Queue<Uint8Array>();
  readonly #changed = new Condition();
  readonly #failure = new AbortController();
  /** These are all positions in the file. */
  #written: number;
  #sent: number;
  #durable: number;
  #wanted = 0;
  #endedAt = -Infinity;
  #isClosing = false;
  #sending: Promise<void> | undefined;

  constructor(client: WebHdfsClient, slots: Slots, path: string, length: number) {
    this.#client = client;
    this.#slots = slots;
    this.#path = path;
    this.#written = this.#sent = this.#durable = length;
  }

  /** What the file holds once all that is written has arrived. */
  get length(): number {
    return this.#written;
  }

  write(parts: readonly Uint8Array[]): Promise<void> | undefined {
    const { signal } = this.#failure;
    if (signal.aborted) return Promise.reject(signal.reason);
    for (const part of parts) {
      if (part.length > 0) this.#queue.push(part);
      this.#written += part.length;
    }
    if (this.#queue.length > 0) this.#sending ??= this.#sendAll();
    this.#changed.notify();
    const hasRoom = () => this.#written - this.#sent < MAX_QUEUED_BYTES;
    return hasRoom() ? undefined : unwatched(this.#until(hasRoom));
  }

  sync(): Promise<void> {
    const position = (this.#wanted = this.#written);
    this.#changed.notify();
    return this.#until(() => this.#durable >= position);
  }

  async close(): Promise<void> {
    this.#isClosing = true;
    await this.sync();
    this.#fail(new Error(`${this.#path} is closed`));
  }

  async abort(): Promise<void> {
    this.#fail(new Error(`writing ${this.#path} was given up`));
    await this.#sending;
  }

  async #until(isDone: () => boolean): Promise<void> {
    const { signal } = this.#failure;
    await this.#changed.until(() => signal.aborted || isDone());
    signal.throwIfAborted();
  }

  #fail(error: unknown): void {
    this.#failure.abort(error);
    this.#changed.notify();
  }

  async #sendAll(): Promise<void> {
    try {
      while (this.#queue.length > 0) await this.#slots.run(() => this.#append());
    } catch (error) {
      this.#fail(error);
    }
    this.#sending = undefined;
  }

  async #append(): Promise<void> {
    const { signal } = this.#failure;
    await this.#client.append(this.#path, this.#chunks(), { signal });
    // A gateway's word is not enough, and another writer, or a late request of an earlier one, may have got in between.
    const length = (await this.#client.status(this.#path, { signal }))?.length;
    if (length !== this.#sent) {
      const found = length === undefined ? "is gone" : `holds ${length}`;
      throw new Error(`${this.#path} should hold ${this.#sent} bytes, and ${found}`);
    }
    this.#durable = length;
    this.#endedAt = performance.now();
    this.#changed.notify();
  }

  /** The body of one request: what is queued, and what comes until there is a reason to end. */
  async *#chunks(): AsyncGenerator<Uint8Array> {
    const beganAt = performance.now();
    do {
      while (this.#queue.length > 0) yield this.#nextChunk();
    } while (await this.#moreComes(beganAt));
  }

  #nextChunk(): Uint8Array {
    const parts: Uint8Array[] = [];
    let bytes = 0;
    do {
      parts.push(this.#queue.shift()!);
      bytes += parts.at(-1)!.length;
    } while (this.#queue.length > 0 && bytes + this.#queue.at(0)!.length <= CHUNK_BYTES);
    this.#sent += bytes;
    this.#changed.notify();
    return parts.length === 1 ? parts[0]! : Buffer.concat(parts, bytes);
  }

  async #moreComes(beganAt: number): Promise<boolean> {
    const silentSince = performance.now();
    const isFlood = this.#sent - this.#durable >= FLOOD_BYTES;
    const isEndDue = () => {
      const now = performance.now();
      if (this.#isClosing || this.#slots.isWanted || now - silentSince > MAX_SILENCE_MS) return true;
      if (this.#wanted <= this.#durable) return false;
      if (isFlood) return now - silentSince >= PAUSE_MS || now - beganAt >= LONGEST_FLOOD_MS;
      return now - this.#endedAt >= SPACING_MS;
    };
    const ticks = setInterval(() => this.#changed.notify(), isFlood ? PAUSE_MS : SPACING_MS / 5);
    try {
      await this.#until(() => this.#queue.length > 0 || isEndDue());
    } finally {
      clearInterval(ticks);
    }
    return this.#queue.length > 0;
  }
}
