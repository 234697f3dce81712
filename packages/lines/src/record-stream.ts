import type { Batch } from "@millrace/core";
import { UTF8 } from "./charset.ts";
import { EDGE_BYTES, splitRecords, type Place, type RecordFormat } from "./split-records.ts";

const LF = 0x0a;
/** Past this, what is held is searched again only once it has grown by a quarter, or input pauses. */
const LARGE_RECORD_BYTES = 256 * 1024;

/** A pipe cannot be set aside as a file can, so invalid bytes never fail it. */
export type StreamFormat = RecordFormat & { readonly decodeErrorPolicy?: "REPLACE" | "IGNORE" | undefined };

/** Finds the records in a byte stream, such as a pipe's, and holds back one that has not ended. */
export class RecordStream {
  readonly #format: StreamFormat;
  readonly #emit: (batch: Batch) => void;
  readonly #isWide: boolean;
  #held: Buffer[] = [];
  #heldBytes = 0;
  /** How many of those the last search left. */
  #searchedBytes = 0;
  #position = 0;
  #head: Buffer | undefined;
  #before: Buffer | undefined;
  #timer: NodeJS.Timeout | undefined;
  #isPaused = false;

  /** `emit` never gets an empty batch. A batch may share memory with the chunks. */
  constructor(format: StreamFormat, emit: (batch: Batch) => void) {
    this.#format = format;
    this.#emit = emit;
    this.#isWide = (format.charset ?? UTF8).encodingOf(Buffer.alloc(0)).lineFeed.length > 1;
  }

  push(chunk: Buffer): void {
    // A wide line feed may lie across two chunks.
    const mayEndLine = chunk.includes(LF) || (this.#isWide && chunk.subarray(0, EDGE_BYTES).includes(0));
    this.#held.push(chunk);
    this.#heldBytes += chunk.length;
    const { maxLineBytes, multiline } = this.#format;
    // Joining and searching a long line or record again for each chunk would take quadratic time.
    const canWait =
      multiline && this.#searchedBytes > LARGE_RECORD_BYTES
        ? this.#heldBytes < 1.25 * this.#searchedBytes
        : !mayEndLine && this.#heldBytes <= maxLineBytes;
    if (!canWait) this.#split(undefined);
    this.#restartTimer();
  }

  /** Call it when you stop reading the input: silence then says nothing about a record's end. */
  pause(): void {
    this.#isPaused = true;
    this.#restartTimer();
  }

  resume(): void {
    this.#isPaused = false;
    this.#restartTimer();
  }

  /** Emits what is held and stops the timer. Its last line is a `line` if the input ended, a `piece` if cut off. */
  end(as: "line" | "piece"): void {
    if (this.#heldBytes > 0) this.#split(as);
    this.#restartTimer();
  }

  #restartTimer(): void {
    const { multiline } = this.#format;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (!multiline || this.#isPaused || this.#heldBytes === 0) return;
    // Timers run before input is read, so after a busy spell the record's next lines may be waiting.
    const timer = setTimeout(
      () => setImmediate(() => this.#timer === timer && this.#split("record")),
      multiline.flushTimeoutMs,
    );
    this.#timer = timer;
  }

  #split(rest: Place["rest"]): void {
    const data = this.#held.length === 1 ? this.#held[0]! : Buffer.concat(this.#held);
    if (this.#position === 0) this.#head = Buffer.from(data.subarray(0, EDGE_BYTES));
    const place = { position: this.#position, head: this.#head, before: this.#before, rest };
    const { batch, consumed } = splitRecords(data, this.#format, place);
    if (consumed > 0) this.#before = Buffer.from(data.subarray(Math.max(0, consumed - EDGE_BYTES), consumed));
    this.#position += consumed;
    this.#searchedBytes = this.#heldBytes = data.length - consumed;
    this.#held = this.#heldBytes > 0 ? [Buffer.from(data.subarray(consumed))] : [];
    if (batch.length > 0) this.#emit(batch);
  }
}
