import { statSync, type Stats } from "node:fs";
import { Condition, describeError, Queue, type SourceContext } from "@millrace/core";
import { Backlog } from "./backlog.ts";
import type { Config } from "./config.ts";
import { idOf, SpoolFile } from "./spool-file.ts";

/** A file that is set aside and does not change is tried again this often. */
const RETRY_MS = 60_000;

/** The files that the source knows of, and which stage each is at. */
export class Inventory {
  readonly backlog: Backlog;
  /** The files that have streams and are to be read, in order. */
  readonly turns = new Queue<SpoolFile>();
  /** Those that are resting or set aside. */
  readonly waiting = new Set<SpoolFile>();
  /** Notified when a file is queued. */
  readonly queued = new Condition();
  readonly #config: Config;
  readonly #context: Pick<SourceContext, "log" | "count">;
  readonly #byPath = new Map<string, SpoolFile>();
  /** Files with streams that have left their paths, and may turn up under others, by id. */
  readonly #missing = new Map<string, SpoolFile[]>();

  constructor(config: Config, context: Pick<SourceContext, "log" | "count">) {
    this.backlog = new Backlog(config.consumeOrder);
    this.#config = config;
    this.#context = context;
  }

  get hasResting(): boolean {
    for (const { stage } of this.waiting) if (stage === "resting") return true;
    return false;
  }

  knows(path: string): boolean {
    return this.#byPath.has(path);
  }

  /** Takes back a file that had a stream at the last stop. */
  restore(file: SpoolFile, isThere: boolean): void {
    if (isThere && !this.knows(file.path)) {
      this.#byPath.set(file.path, file);
      this.turns.push(file);
    } else {
      this.#miss(file);
    }
  }

  /** Brings what is known of a path up to date. `wasRenamed` is what file events say of it, if anything. */
  look(path: string, wasRenamed?: boolean): void {
    const known = this.#byPath.get(path);
    const stats = statOf(path);
    const id = stats?.isFile() ? idOf(stats) : undefined;
    // A sound copy may be put in place of a damaged file. Its sample decides whether it goes on from there.
    if (known?.stage === "aside" && id !== undefined) known.id = id;
    if (known && known.id !== id) this.#miss(known);
    if (!stats || id === undefined) return;

    const file = known?.id === id ? known : this.#arrive(path, id, stats);
    const isChanged = file.update(stats);
    // A write sets both times, and a rename only the one.
    if (wasRenamed !== undefined || file !== known)
      file.isMovedIn = !file.hasChanged && (wasRenamed === true || stats.ctimeMs > stats.mtimeMs);
    const isWorthRetry = file.stage === "aside" && (isChanged || wasRenamed !== undefined);
    if (isWorthRetry || (isChanged && file.stage === "passed")) this.requeue(file);
  }

  /** Gives another turn to each waiting file that has settled, has grown, or is due a retry. */
  wakeDue(except: SpoolFile | undefined): void {
    const now = Date.now();
    for (const file of this.waiting) {
      const hasGrown = file.reading?.isVerified === false;
      const isDue =
        file.stage === "aside"
          ? now >= file.fault!.retryAt
          : hasGrown || now >= file.settlesAt(this.#config.settleTime);
      if (isDue && file !== except) this.requeue(file);
    }
  }

  requeue(file: SpoolFile): void {
    if (file.stage === "gone") return;
    this.waiting.delete(file);
    file.stage = "queued";
    if (file.reading) this.turns.push(file);
    else this.backlog.add(file);
    this.queued.notify();
  }

  rest(file: SpoolFile): void {
    file.stage = "resting";
    this.waiting.add(file);
  }

  /** Leaves the file where it is, with its position, until it changes. A lasting fault is reported once. */
  setAside(file: SpoolFile, what: string, error: unknown): void {
    this.look(file.path);
    if (file.stage === "gone") return;
    const message = `${file.path} is set aside at offset ${file.cursor.position}, as it cannot be ${what}: ${describeError(error)}`;
    if (message !== file.fault?.message) {
      this.#context.log.error(message);
      this.#context.count("EventReadFail");
    }
    file.fault = { message, retryAt: Date.now() + RETRY_MS };
    file.stage = "aside";
    this.waiting.add(file);
  }

  /** Its content is no longer what its stream came from, so it is read as a new file. */
  restart(file: SpoolFile): void {
    if (file.cursor.position > 0)
      this.#context.log.warn(`${file.path} was rewritten while it was read, and is read from its start`);
    this.abandon(file);
    this.requeue(file);
  }

  /** Ends a file's stream once its events are safe. Until then a restart must learn that they cannot come again. */
  abandon(file: SpoolFile): void {
    const stream = file.reading?.stream;
    file.reading = undefined;
    stream?.settled().then(
      () => stream.end(),
      () => {},
    );
  }

  forget(file: SpoolFile): void {
    file.stage = "gone";
    this.waiting.delete(file);
    if (this.#byPath.get(file.path) === file) this.#byPath.delete(file.path);
  }

  /** After a sweep: the files that have not turned up. */
  takeMissing(): SpoolFile[] {
    const missing = [...this.#missing.values()].flat();
    this.#missing.clear();
    return missing;
  }

  #miss(file: SpoolFile): void {
    this.forget(file);
    if (file.reading) this.#missing.set(file.id, [...(this.#missing.get(file.id) ?? []), file]);
  }

  #arrive(path: string, id: string, { size, mtimeMs }: Stats): SpoolFile {
    const file = new SpoolFile(path, id, size, mtimeMs);
    const earlier = this.#missing.get(id)?.pop();
    if (earlier) file.reading = { ...earlier.reading!, isVerified: false };
    this.#byPath.set(path, file);
    this.requeue(file);
    return file;
  }
}

/** A path that cannot be looked at, such as a link in a loop, is no file. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
