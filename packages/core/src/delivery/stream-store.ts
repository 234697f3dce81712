import { randomBytes } from "node:crypto";
import { dirname } from "node:path";
import { lockFile, makeDirectory, StateFile, type Lock } from "@millrace/segment-log";
import type { Batch } from "../events/batch.ts";
import type { Json } from "../plugin/context.ts";
import type { Checkpoint, Receipt, Stream, Streams } from "../plugin/source.ts";
import { SharedRuns, unwatched } from "../util/async.ts";

/** Channels recognise what is read again, so a checkpoint may lag this long at no cost but the reading. */
const SAVE_DELAY_MS = 250;
/** With very many streams, saves are spaced so that they take at most this share of the time. */
const SAVE_SHARE = 0.02;
const NOTHING_TO_STORE: Receipt = { accepted: Promise.resolve(), safe: Promise.resolve() };

interface SavedStreams<Mark, Shared> {
  readonly shared: Shared | undefined;
  readonly streams: readonly (readonly [id: string, position: number, mark: Mark])[];
  /** The streams of which nothing past the checkpoint has been emitted. */
  readonly resting?: readonly string[];
}

export interface StreamHost {
  /** Starts the ids of these streams, which tells them from other sources' in a ledger. */
  readonly owner: string;
  emit(batch: Batch): Receipt;
  /** Called once checkpoints are on disk. No stream will be read again below its floor. */
  onSaved(floorOf: (stream: string) => number): void;
  onError(error: unknown): void;
}

/** A source's streams and their checkpoints, in a locked state file. */
export class StreamStore<Mark extends Json, Shared extends Json> implements Streams<Mark, Shared> {
  readonly isNew: boolean;
  shared: Shared | undefined;
  readonly #host: StreamHost;
  readonly #file: StateFile;
  readonly #lock: Lock;
  readonly #streams = new Map<string, Stream<Mark>>();
  readonly #saves = new SharedRuns(() => this.#write());
  #onDisk = new Map<string, number>();
  readonly #resting = new Set<string>();
  /** Those that the disk may call resting. */
  readonly #restingOnDisk: Set<string>;
  #isResumed: boolean;
  #timer: NodeJS.Timeout | undefined;
  #delayMs = SAVE_DELAY_MS;
  #isClosed = false;

  private constructor(host: StreamHost, file: StateFile, lock: Lock) {
    const { content } = file.saved;
    const saved = content && (JSON.parse(content.toString()) as SavedStreams<Mark, Shared>);
    this.#host = host;
    this.#file = file;
    this.#lock = lock;
    this.isNew = !saved;
    this.shared = saved?.shared;
    // If the newest copy was torn, the older checkpoints only make more come again.
    this.#isResumed = !this.isNew;
    this.#restingOnDisk = new Set(saved?.resting);
    if (!file.saved.damaged) for (const id of this.#restingOnDisk) this.#resting.add(id);
    for (const [id, position, mark] of saved?.streams ?? []) {
      this.#add(id, { position, mark });
      this.#onDisk.set(id, position);
    }
  }

  static async open<Mark extends Json, Shared extends Json>(
    path: string,
    host: StreamHost,
  ): Promise<StreamStore<Mark, Shared>> {
    await makeDirectory(dirname(path), 0o777);
    const lock = await lockFile(`${path}.lock`);
    let file: StateFile | undefined;
    try {
      file = await StateFile.open(path);
      if (file.saved.damaged && !file.saved.content) {
        throw new Error(
          `the saved positions in ${path}.0 and ${path}.1 are unreadable; remove both files to start without them`,
        );
      }
      return new StreamStore(host, file, lock);
    } catch (error) {
      await Promise.all([file?.close(), lock.release()]);
      throw error;
    }
  }

  /** Every stream that was saved can be read on from its checkpoint. */
  get isResumed(): boolean {
    return this.#isResumed;
  }

  [Symbol.iterator](): Iterator<Stream<Mark>> {
    return this.#streams.values();
  }

  create(start: Checkpoint<Mark>): Stream<Mark> {
    this.#saveSoon();
    return this.#add(`${this.#host.owner}/${randomBytes(9).toString("base64url")}`, start);
  }

  save(): Promise<void> {
    return this.#saves.request();
  }

  async close(): Promise<void> {
    const saved = this.save();
    this.#isClosed = true;
    try {
      await saved;
    } finally {
      await this.#file.close().finally(() => this.#lock.release());
    }
  }

  #add(id: string, start: Checkpoint<Mark>): Stream<Mark> {
    let registered: Promise<unknown> | undefined;
    let settled: Promise<void> = Promise.resolve();
    const stream = {
      checkpoint: start,
      position: start.position,
      emit: async (batch: Batch, ends: Float64Array, next: Checkpoint<Mark>) => {
        const from = stream.position;
        if (
          next.position < from ||
          (ends.length > 0 && !(ends[0]! > from && ends.at(-1)! <= next.position))
        ) {
          throw new RangeError(`events must end after position ${from} and by ${next.position}`);
        }
        stream.position = next.position;
        // A new mark alone is nothing to the channels, and may come before the source has started.
        let emitted = Promise.resolve(NOTHING_TO_STORE);
        if (next.position > from) {
          this.#resting.delete(id);
          // A stream whose id was lost in a crash would be read again under another, and so repeated.
          registered ??= this.#onDisk.has(id) ? Promise.resolve() : this.save();
          if (this.#restingOnDisk.delete(id)) registered = Promise.all([registered, this.save()]);
          emitted = registered.then(() =>
            this.#host.emit(batch.withOrigin({ stream: id, from, to: next.position, ends })),
          );
        }
        settled = unwatched(
          Promise.all([settled, emitted.then(({ safe }) => safe)]).then(() => {
            stream.checkpoint = next;
            this.#saveSoon();
          }),
        );
        return emitted;
      },
      settled: () => settled,
      rest: () => {
        if (this.#resting.has(id) || !this.#streams.has(id)) return;
        this.#resting.add(id);
        this.#saveSoon();
      },
      interrupt: () => void (this.#isResumed &&= this.#resting.has(id)),
      end: () => {
        this.#resting.delete(id);
        this.#restingOnDisk.delete(id);
        this.#streams.delete(id);
        this.#saveSoon();
      },
    };
    this.#streams.set(id, stream);
    return stream;
  }

  #saveSoon(): void {
    if (this.#isClosed) return;
    this.#timer ??= setTimeout(() => {
      this.save().catch((error: unknown) => this.#host.onError(error));
    }, this.#delayMs).unref();
  }

  async #write(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const began = performance.now();
    const resting = [...this.#resting].filter((id) => {
      const { checkpoint, position } = this.#streams.get(id)!;
      return checkpoint.position === position;
    });
    for (const id of resting) this.#restingOnDisk.add(id);
    const saved: SavedStreams<Mark, Shared> = {
      resting,
      shared: this.shared,
      streams: Array.from(this.#streams, ([id, { checkpoint }]) => [
        id,
        checkpoint.position,
        checkpoint.mark,
      ]),
    };
    const content = Buffer.from(JSON.stringify(saved));
    this.#delayMs = Math.max(SAVE_DELAY_MS, (performance.now() - began) / SAVE_SHARE);
    await this.#file.write(content);

    const onDisk = (this.#onDisk = new Map(saved.streams.map(([id, position]) => [id, position])));
    const isEnded = (id: string) => id.startsWith(`${this.#host.owner}/`) && !this.#streams.has(id);
    this.#host.onSaved((id) => onDisk.get(id) ?? (isEnded(id) ? Infinity : -Infinity));
  }
}
