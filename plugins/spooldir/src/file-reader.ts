import { closeSync, fstatSync } from "node:fs";
import { basename } from "node:path";
import { Batch, type Cursor, type Deserialized, type Deserializer, type SourceContext } from "@millrace/core";
import { hasSample, multilineOf, openToRead, readAt, takeSample, type Multiline } from "@millrace/lines";
import type { Config } from "./config.ts";
import type { LineInput } from "./deserializers/line.ts";
import { gunzipped, GZIP_MAGIC, isGzip, plainBytes, type Bytes } from "./file-bytes.ts";
import { idOf, type SpoolFile } from "./spool-file.ts";
import { Writers } from "./writers.ts";

const ZEROS = Buffer.alloc(64);
/** An event must move its stream on. No byte offset is mistaken for this position. */
const EMPTY_POSITION = 0.5;
const EMPTY_EVENT: Deserialized = {
  batch: Batch.from([{ body: "" }]),
  ends: Float64Array.of(EMPTY_POSITION),
  next: { position: EMPTY_POSITION },
};

/**
 * - `finished`: it has settled, and all its events were emitted.
 * - `unsettled`: it was read as far as it can be for now.
 * - `rewritten`: it no longer holds what its stream came from.
 * - `replaced`: another file has its name.
 * - a fault: it has settled, and cannot be read on.
 */
export type Outcome = "finished" | "unsettled" | "rewritten" | "replaced" | { readonly fault: unknown };

/** Gives a file one turn, in which it emits the events that the file holds past its stream's position. */
export class FileReader {
  readonly #config: Config;
  readonly #context: SourceContext;
  readonly #deserializer: Deserializer;
  readonly #multiline: Multiline | undefined;
  readonly #writers = new Writers();

  constructor(config: Config, context: SourceContext) {
    this.#config = config;
    this.#context = context;
    this.#deserializer = context.create(config.deserializer);
    this.#multiline = multilineOf(config, context.log.warn);
  }

  unpacks(descriptor: number): boolean {
    return this.#mayUnpack && isGzip(readAt(descriptor, 0, GZIP_MAGIC.length));
  }

  /** Emits the events of a file with this content, apart from any stream. */
  async rehearse(content: Buffer, path: string): Promise<void> {
    const plain: Bytes = { read: async (position, length) => content.subarray(position, position + length) };
    const bytes = this.#mayUnpack && isGzip(content) ? gunzipped(plain) : plain;
    const blocks = content.length > 0 ? this.#deserialize(bytes, true, { position: 0 }) : [EMPTY_EVENT];
    for await (const { batch } of blocks) this.#context.emit(this.#withHeaders(batch, path));
  }

  get #mayUnpack(): boolean {
    return this.#config.gunzip ?? !this.#deserializer.takesRawBytes;
  }

  async read(file: SpoolFile): Promise<Outcome> {
    let descriptor: number | undefined;
    try {
      return await this.#readOpen(file, (descriptor = openToRead(file.path)));
    } catch (fault) {
      return { fault };
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }

  async #readOpen(file: SpoolFile, descriptor: number): Promise<Outcome> {
    const reading = file.reading!;
    const stats = fstatSync(descriptor);
    if (idOf(stats) !== file.id) return "replaced";
    file.update(stats);
    if (!reading.isVerified) {
      if (file.size < reading.sample[0] || !hasSample(descriptor, reading.sample)) return "rewritten";
      reading.sample = takeSample(descriptor, file.size);
      reading.isVerified = true;
    }

    const cameWhole = file.isMovedIn && file.size > 0;
    let isSettled = Date.now() >= file.settlesAt(this.#config.settleTime);
    if (isSettled && !cameWhole && (await this.#writers.hold(descriptor, file.modifiedMs))) {
      file.awaitWriter();
      isSettled = false;
    }
    const isWhole = isSettled || cameWhole;
    try {
      if (!file.isRead) await this.#emitRest(file, descriptor, isWhole);
    } catch (fault) {
      // What looks like damage may be a copy that is under way.
      if (isSettled) throw fault;
      file.isMovedIn = false;
    }
    return isSettled && file.isRead ? "finished" : "unsettled";
  }

  async #emitRest(file: SpoolFile, descriptor: number, isWhole: boolean): Promise<void> {
    const { signal, isReady, ready } = this.#context;
    const isPacked = this.unpacks(descriptor);
    if (!isWhole && (isPacked || isUnfilled(descriptor, file.size))) return;

    const plain = plainBytes(descriptor, file.size);
    const bytes = isPacked ? gunzipped(plain) : plain;
    try {
      for await (const block of this.#deserialize(bytes, isWhole, file.cursor)) {
        await this.#emit(file, block);
        if (!isReady()) await ready();
        if (signal.aborted) return;
      }
    } finally {
      await bytes.close?.();
    }
    // As in Flume, an empty file gives one empty event.
    if (isWhole && file.reading!.stream.position === 0) await this.#emit(file, EMPTY_EVENT);
    file.isRead = isWhole || (file.size > 0 && file.cursor.position === file.size);
  }

  #deserialize({ read }: Bytes, isWhole: boolean, from: Cursor): AsyncIterable<Deserialized> {
    const { inputCharset: charset, decodeErrorPolicy } = this.#config;
    const input: LineInput = { isWhole, charset, decodeErrorPolicy, multiline: this.#multiline, read };
    return this.#deserializer.read(input, from);
  }

  #withHeaders(batch: Batch, path: string): Batch {
    const { fileHeader, fileHeaderKey, basenameHeader, basenameHeaderKey } = this.#config;
    if (fileHeader) batch = batch.withHeader(fileHeaderKey, path);
    return basenameHeader ? batch.withHeader(basenameHeaderKey, basename(path)) : batch;
  }

  async #emit(file: SpoolFile, { batch, ends, next }: Deserialized): Promise<void> {
    const { count } = this.#context;
    const reading = file.reading!;
    const mark = file.markWith(reading.sample, next.state);
    const { accepted } = await reading.stream.emit(this.#withHeaders(batch, file.path), ends, {
      position: next.position,
      mark,
    });
    reading.state = next.state;
    count("AppendBatchReceivedCount");
    accepted.then(
      () => count("AppendBatchAcceptedCount"),
      () => {},
    );
  }
}

/** Some copiers give a file its full size first, and fill it in afterwards. */
function isUnfilled(descriptor: number, size: number): boolean {
  return size >= ZEROS.length && ZEROS.equals(readAt(descriptor, size - ZEROS.length, ZEROS.length));
}
