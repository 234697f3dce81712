import type { Readable } from "node:stream";
import { Condition, field, type SourceContext, type z } from "@millrace/core";
import { charsetField } from "./charset.ts";
import { multilineFields, multilineOf } from "./multiline.ts";
import { RecordStream, type StreamFormat } from "./record-stream.ts";

const LF = 0x0a;
const MIB = 1024 * 1024;
const LARGE_CHUNK_BYTES = MIB / 4;
/** What one `drain` may read although the channels are full. It is more than a pipe holds. */
const DRAIN_BYTES = 2 * MIB;

/** The keys of a source that reads through a `StreamPump`. Spread them into its schema. */
export function pumpFields() {
  return {
    charset: charsetField().describe("The input's charset. UTF-8 passes unchanged, invalid bytes too."),
    outputCharset: charsetField().describe("The charset of the events' bodies."),
    maxLineLength: field
      .integer({ min: 4, max: 256 * MIB })
      .default(8 * MIB)
      .describe("Bytes. A longer line is sent in pieces, each marked `partial`."),
    ...multilineFields(),
  };
}

export type PumpSettings = z.output<z.ZodObject<ReturnType<typeof pumpFields>>>;

function formatOf(settings: PumpSettings, { log }: SourceContext): StreamFormat {
  const { maxLineLength: maxLineBytes, charset, outputCharset } = settings;
  return { maxLineBytes, charset, outputCharset, multiline: multilineOf(settings, log.warn) };
}

/** For a source's `rehearse`: emits what a pump would for a stream of these bytes. */
export function pumpWhole(input: Buffer, settings: PumpSettings, context: SourceContext): void {
  const records = new RecordStream(formatOf(settings, context), context.emit);
  records.push(input);
  records.end("line");
}

/** Emits the records of a stream that cannot be read twice, and stops reading while the channels are full. */
export class StreamPump {
  /** Resolves once the input has ended and all of it is emitted. It rejects if reading or emitting fails. */
  readonly ended: Promise<void>;
  readonly #input: Readable;
  readonly #context: SourceContext;
  readonly #records: RecordStream;
  readonly #closed = new Condition();
  #settle!: (error?: unknown) => void;
  #isClosed = false;
  #allowance = 0;

  constructor(input: Readable, settings: PumpSettings, context: SourceContext) {
    this.#input = input;
    this.#context = context;
    this.ended = new Promise((resolve, reject) => {
      this.#settle = (error) => (error === undefined ? resolve() : reject(error));
    });
    this.#records = new RecordStream(formatOf(settings, context), (batch) => {
      try {
        context.emit(batch);
      } catch (error) {
        this.#settle(error);
      }
    });
    input.on("data", this.#take).on("end", this.#end).on("error", this.#settle).resume();
    if (input.errored) this.#settle(input.errored);
    else if (input.readableEnded) this.#end();
  }

  /** For a stop: reads a bounded amount more even if the channels are full. Waits that long for the input's end. */
  drain(milliseconds: number): Promise<void> {
    this.#allowance = DRAIN_BYTES;
    this.#resume();
    return this.#closed.until(() => this.#isClosed, undefined, milliseconds);
  }

  /** Emits what was read and leaves the stream paused. A line that has not ended is marked `partial`. */
  close(): void {
    this.#close("piece");
  }

  readonly #take = (chunk: Buffer): void => {
    // A chunk is copied to join it to the unfinished line before it, so that line's end goes in alone.
    const cut = chunk.length > LARGE_CHUNK_BYTES ? chunk.indexOf(LF) + 1 : 0;
    if (cut > 0) this.#records.push(chunk.subarray(0, cut));
    if (cut < chunk.length) this.#records.push(chunk.subarray(cut));
    this.#allowance -= chunk.length;
    const { isReady, ready, signal } = this.#context;
    if (this.#allowance > 0 || isReady()) return;
    this.#input.pause();
    this.#records.pause();
    void ready().then(() => signal.aborted || this.#resume());
  };

  #resume(): void {
    if (this.#isClosed) return;
    this.#records.resume();
    this.#input.resume();
  }

  readonly #end = (): void => {
    // A writer that was stopped along with the agent may have been in the middle of a line.
    this.#close(this.#context.signal.aborted ? "piece" : "line");
    this.#settle();
  };

  #close(rest: "line" | "piece"): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#input.pause().off("data", this.#take).off("end", this.#end).off("error", this.#settle);
    // An error that nobody hears would end the process.
    if (this.#input.listenerCount("error") === 0) this.#input.on("error", () => {});
    for (let chunk; (chunk = this.#input.read() as Buffer | null);) this.#records.push(chunk);
    this.#records.end(rest);
    this.#closed.notify();
  }
}
