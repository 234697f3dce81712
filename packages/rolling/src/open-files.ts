import { errorCode, unwatched, type Batch, type SinkContext } from "@millrace/core";
import type { EditableFileSystem } from "@millrace/files";
import { fewAtOnce } from "./few-at-once.ts";
import type { FileState } from "./file-state.ts";
import type { FileName, Limits, RollingPlan } from "./plan.ts";
import { RollingFile } from "./rolling-file.ts";

/** New files share the ledger's writes in groups of this many. */
const MOST_NEW_FILES = 256;
/** Timers cannot be set further ahead. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const CLOSED_FOR_ROOM = "FilesClosedForRoomCount";

/** Events for one series of files. */
export interface Portion {
  readonly bucket: string;
  /** Tells apart the series of one bucket, where a format cannot put all events in one file. */
  readonly key: string;
  readonly batch: Batch;
}

interface Current {
  readonly bucket: string;
  readonly file: RollingFile;
  readonly age: NodeJS.Timeout | undefined;
  readonly idleness: NodeJS.Timeout | undefined;
}

/** Creates files as events need them, and closes them at the plan's limits. */
export class OpenFiles {
  /** The open files, and the closed ones until their owner takes them out. */
  readonly all = new Set<RollingFile>();
  readonly #files: EditableFileSystem;
  readonly #plan: RollingPlan;
  readonly #context: SinkContext;
  /** By key, the one that was written to longest ago first. */
  readonly #current = new Map<string, Current>();
  readonly #closing = new Set<Promise<unknown>>();
  #hasWarned = false;

  constructor(files: EditableFileSystem, plan: RollingPlan, context: SinkContext) {
    this.#files = files;
    this.#plan = plan;
    this.#context = context;
  }

  /** Returns a promise only when there is something to wait for. */
  write(portions: readonly Portion[], signal: AbortSignal): Promise<void> | undefined {
    const waits: Promise<void>[] = [];
    const homeless: Portion[] = [];
    for (const portion of portions) {
      const { key, batch } = portion;
      const current = this.#currentFor(key);
      let start = current ? endOfRoom(batch, 0, this.#plan.limits, current.file) : 0;
      const wait = current && this.#fill(key, current, batch.slice(0, start));
      if (wait) waits.push(wait);
      for (let end; start < batch.length; start = end) {
        end = endOfRoom(batch, start, this.#plan.limits, { events: 0, bodyBytes: 0 });
        homeless.push({ ...portion, batch: batch.slice(start, end) });
      }
    }
    if (homeless.length > 0) waits.push(this.#house(homeless, signal));
    return waits.length > 1 ? Promise.all(waits).then(() => {}) : waits[0];
  }

  /** Closes every file. */
  rollAll(): void {
    for (const key of this.#current.keys()) this.#roll(key);
  }

  /** Frees every file as it is. */
  async abort(): Promise<void> {
    for (const key of this.#current.keys()) this.#retire(key);
    await Promise.all(Array.from(this.all, (file) => file.abort()));
  }

  #currentFor(key: string): Current | undefined {
    const current = this.#current.get(key);
    if (!current?.file.isTakenAway) return current;
    this.#retire(key);
    this.all.delete(current.file);
    void current.file.abort();
    return undefined;
  }

  #fill(key: string, current: Current, batch: Batch): Promise<void> | undefined {
    const { file, idleness } = current;
    const { events, bytes } = this.#plan.limits;
    // A serializer may throw, and the timers must then still find their file.
    this.#current.delete(key);
    this.#current.set(key, current);
    const wait = file.write(batch);
    idleness?.refresh();
    if (file.events >= (events || Infinity) || file.bodyBytes >= (bytes || Infinity)) this.#roll(key);
    return wait && unwatched(wait);
  }

  /** Gives each portion a new file. */
  async #house(portions: readonly Portion[], signal: AbortSignal): Promise<void> {
    const { seconds, idleSeconds, openFiles } = this.#plan.limits;
    const most = Math.min(openFiles || Infinity, this.#files.mostWriters ?? Infinity);
    const step = Math.min(most, MOST_NEW_FILES);
    for (let first = 0; first < portions.length; first += step) {
      const group = portions.slice(first, first + step);
      await this.#makeRoom(group.length, most);
      const created = await this.#create(group, signal);
      signal.throwIfAborted();
      const waits = group.map(async ({ bucket, key, batch }) => {
        const file = created.get(key)!.shift()!;
        const [age, idleness] = [seconds, idleSeconds].map((limit) => this.#timer(key, limit));
        await this.#fill(key, { bucket, file, age, idleness }, batch);
      });
      await Promise.all(waits);
    }
  }

  async #makeRoom(wanted: number, limit: number): Promise<void> {
    const most = limit - wanted;
    for (const key of this.#current.keys()) {
      if (this.#current.size <= most) break;
      this.#lapse(key);
      this.#context.count(CLOSED_FOR_ROOM);
      if (this.#hasWarned) continue;
      this.#hasWarned = true;
      this.#context.log.warn(
        `events need more than ${limit} files at once, so some are closed early and may be small; see ${CLOSED_FOR_ROOM}`,
      );
    }
    for (const closing of this.#closing) {
      if (this.#current.size + this.#closing.size <= most && this.#closing.size < MOST_NEW_FILES) break;
      await closing;
    }
  }

  /** Resolves to a file for each portion, by key, in the order of their names. */
  async #create(portions: readonly Portion[], signal: AbortSignal): Promise<Map<string, RollingFile[]>> {
    const created = new Map(portions.map(({ key }) => [key, [] as RollingFile[]]));
    const { layout, root } = this.#plan;
    for (let wanted = portions; wanted.length > 0;) {
      signal.throwIfAborted();
      const named = wanted.map(({ bucket }) => ({ bucket, name: layout.nextName(bucket) }));
      // So that a crash leaves no empty in-use file behind.
      const intended = named.filter(({ name }) => name.finalPath);
      await this.#declare(intended.map(({ name }) => ({ path: name.path, length: 0, root })));
      const files = await fewAtOnce(named, ({ bucket, name }) => this.#createOne(bucket, name, signal));
      // Only now are they known to be ours: sinks that share a directory may pick the same name.
      await this.#declare(files.flatMap((file) => file?.reported ?? []));
      wanted = wanted.filter(({ key }, index) => !files[index] || !created.get(key)!.push(files[index]));
    }
    return created;
  }

  async #declare(states: readonly FileState[]): Promise<void> {
    if (states.length > 0)
      await this.#context.declare(JSON.stringify(states.length > 1 ? states : states[0]));
  }

  /** Undefined if another name should be tried. */
  async #createOne(bucket: string, name: FileName, signal: AbortSignal): Promise<RollingFile | undefined> {
    const { layout, root, format } = this.#plan;
    const { path, finalPath } = name;
    const files = this.#files;
    signal.throwIfAborted();
    const writer = await files.create(path).catch(async (error: unknown) => {
      if (errorCode(error) === "EEXIST" || (await layout.divert?.(bucket, files))) return undefined;
      throw error;
    });
    if (!writer) return undefined;
    let file: RollingFile | undefined;
    try {
      // While we hold the in-use name, no sink like this one can come by the final name.
      const [status, rival] = await Promise.all([files.status(path), finalPath && files.status(finalPath)]);
      if (rival || signal.aborted) return undefined;
      const trailer = format.isFramed ? Buffer.from(format.trailer).toString("hex") : undefined;
      const state = { path, inode: status?.id ?? "", length: 0, finalPath, root, trailer };
      this.all.add((file = new RollingFile(state, writer, format)));
      this.#context.count("ConnectionCreatedCount");
      return file;
    } finally {
      if (!file) await writer.abort().then(() => files.delete(path));
    }
  }

  #timer(key: string, seconds: number | undefined): NodeJS.Timeout | undefined {
    if (!seconds) return undefined;
    const expire = () => {
      this.#lapse(key);
      this.#context.requestSync();
    };
    return setTimeout(expire, Math.min(seconds * 1000, LONGEST_TIMER_MS));
  }

  #lapse(key: string): void {
    this.#plan.layout.lapse?.(this.#current.get(key)!.bucket);
    this.#roll(key);
  }

  #roll(key: string): void {
    // A failure shows in the next sync.
    const closing: Promise<unknown> = Promise.allSettled([this.#retire(key).end()]).then(() =>
      this.#closing.delete(closing),
    );
    this.#closing.add(closing);
  }

  #retire(key: string): RollingFile {
    const { file, age, idleness } = this.#current.get(key)!;
    clearTimeout(age);
    clearTimeout(idleness);
    this.#current.delete(key);
    this.#context.count("ConnectionClosedCount");
    return file;
  }
}

/** The row at which a file that holds so much, and takes the rows from `start` on, is full. */
function endOfRoom(
  batch: Batch,
  start: number,
  { events, bytes }: Limits,
  held: Pick<RollingFile, "events" | "bodyBytes">,
): number {
  const end = Math.min(batch.length, start + (events || Infinity) - held.events);
  let room = (bytes || Infinity) - held.bodyBytes;
  if (batch.bytes < room) return end;
  let row = start;
  while (row < end && room > 0) room -= batch.bodies.sizeOf(row++);
  return row;
}
