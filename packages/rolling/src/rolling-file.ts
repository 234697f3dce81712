import { unwatched, type Batch, type FileWriter as FormatWriter } from "@millrace/core";
import type { FileWriter } from "@millrace/files";
import type { EventFormat } from "@millrace/formats";
import type { FileState } from "./file-state.ts";

/** One file, from its creation until a commit has taken in its close. */
export class RollingFile {
  /** As of the last state that the sink gave out. Anything past that will be rolled back if the sink fails. */
  reported: FileState;
  events = 0;
  bodyBytes = 0;
  readonly #writer: FileWriter;
  readonly #format: FormatWriter<Batch>;
  #synced: Promise<void> | undefined;
  #closed: Promise<FileState> | undefined;
  /** What the file system answered to the last write. */
  #pressure: Promise<void> | undefined;
  #isDirty = false;
  #isSyncing = false;

  constructor(state: FileState, writer: FileWriter, format: EventFormat) {
    this.reported = state;
    this.#writer = writer;
    this.#format = format.open((parts) => {
      const pressure = writer.write(parts);
      // Only blocks that are being compressed gain from a second queue in front of the file system's.
      if (!format.isFramed) this.#pressure = pressure;
      return pressure;
    });
  }

  /** `reported` says all there is to say. */
  get isSettled(): boolean {
    return !this.#isDirty && !this.#isSyncing && !this.#closed;
  }

  get isEnded(): boolean {
    return this.#closed !== undefined;
  }

  get isTakenAway(): boolean {
    return this.isSettled && this.#writer.isTakenAway === true;
  }

  write(batch: Batch): Promise<void> | undefined {
    const wait = this.#format.write(batch);
    this.#isDirty = true;
    this.events += batch.length;
    this.bodyBytes += batch.bytes;
    return wait ?? this.#pressure;
  }

  /** Marks what is written so far. The result, which must be called, makes it durable and gives its state. */
  mark(): () => Promise<FileState> {
    const closed = this.#closed;
    if (closed) return () => closed;
    const flushed = unwatched(this.#format.flush());
    [this.#isDirty, this.#isSyncing] = [false, true];
    return async () => {
      const length = await flushed;
      // A close that began meanwhile does the syncing.
      await (this.#closed ?? (this.#synced = this.#writer.sync()));
      this.#isSyncing = false;
      return { ...this.reported, length };
    };
  }

  /** Completes the file and frees it. It is durable once this resolves. */
  end(): Promise<FileState> {
    return (this.#closed ??= unwatched(this.#close()));
  }

  abort(): Promise<void> {
    this.#format.abort();
    return this.#writer.abort();
  }

  async #close(): Promise<FileState> {
    const [length] = await Promise.all([this.#format.end(), this.#synced]);
    await this.#writer.close();
    return { ...this.reported, length, trailer: this.reported.trailer && "" };
  }
}
