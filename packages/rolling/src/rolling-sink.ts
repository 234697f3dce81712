import { rejectionOf, sleep, type Batch, type Recovery, type Sink, type SinkContext } from "@millrace/core";
import type { EditableFileSystem } from "@millrace/files";
import { fewAtOnce } from "./few-at-once.ts";
import { filesLeft, type FileState } from "./file-state.ts";
import { OpenFiles, type Portion } from "./open-files.ts";
import type { RollingPlan } from "./plan.ts";
import { recoverFile } from "./recover-file.ts";
import { UnfinishedFiles } from "./unfinished-files.ts";

/** A file system may take a minute to get over a dead writer. New files need not wait for that. */
const RECOVERY_WAIT_MS = 5000;
const CLOSE_WAIT_MS = 3000;
/** What a stop allows for closing and renaming files. It stays within systemd's patience. */
const STOP_MS = { perFile: 20, most: 60_000 };

type State = readonly FileState[];

interface Started {
  readonly files: EditableFileSystem;
  readonly open: OpenFiles;
  readonly unfinished: UnfinishedFiles;
}

/** Writes each event once to files that roll. `file-state.ts` tells how. */
export class RollingSink implements Sink<State> {
  readonly uncommittedBytes: number | undefined;
  readonly #plan: RollingPlan;
  readonly #context: SinkContext;
  /** Closed files, which are renamed once a state that holds them is stored. */
  readonly #closed = new Set<FileState>();
  /** For `destinations`: the first file of each bucket. */
  readonly #firstPaths = new Map<string, string>();
  #started: Started | undefined;
  #isClosed = false;

  constructor(plan: RollingPlan, context: SinkContext) {
    this.uncommittedBytes = plan.uncommittedBytes;
    this.#plan = plan;
    this.#context = context;
  }

  get extraStopMs(): number {
    return Math.min(
      STOP_MS.most,
      STOP_MS.perFile * ((this.#started?.open.all.size ?? 0) + this.#closed.size),
    );
  }

  async start({ state, declared, willReplay }: Recovery<State>): Promise<void> {
    const plan = this.#plan;
    const files = await plan.openFileSystem(plan.root);
    if (this.#isClosed) return files.close();
    const unfinished = new UnfinishedFiles(files, plan, this.#context);
    this.#started = { files, unfinished, open: new OpenFiles(files, plan, this.#context) };
    await plan.layout.prepare?.();
    await plan.layout.start?.(files);
    const left = filesLeft(state, declared);
    await atMost(
      RECOVERY_WAIT_MS,
      unfinished.recover(willReplay ? left : left.map((file) => ({ ...file, keepsExcess: true }))),
    );
  }

  write(batch: Batch, signal: AbortSignal): Promise<void> | undefined {
    const { group } = this.#plan.format;
    const fail = (cause: unknown): never => {
      // Its rows would be those of one file's part, and other parts may be written already.
      if (rejectionOf(cause) && (group || this.#plan.layout.split))
        throw new Error("this sink's serializer may reject events only in its group method", { cause });
      throw cause;
    };
    const write = (groups: Iterable<readonly [string, Batch]>) => {
      signal.throwIfAborted();
      try {
        return this.#started!.open.write(this.#portionsOf(groups), signal)?.catch(fail);
      } catch (error) {
        return fail(error);
      }
    };
    return group ? group(batch).then(write) : write([["", batch]]);
  }

  async sync(): Promise<State> {
    const { open, unfinished } = this.#started!;
    const all = [...open.all];
    const changed = all
      .filter((file) => !file.isSettled)
      .map((file) => ({ file, isEnded: file.isEnded, sync: file.mark() }));
    const states = await fewAtOnce(changed, ({ sync }) => sync());
    const empty: FileState[] = [];
    changed.forEach(({ file, isEnded }, index) => {
      file.reported = states[index]!;
      if (!isEnded) return;
      open.all.delete(file);
      if (file.reported.finalPath) this.#closed.add(file.reported);
      // Its serializer rejected all that it was given.
      else if (file.events === 0) empty.push(file.reported);
    });
    if (empty.length > 0) await unfinished.recover(empty);
    const stillOpen = all.filter((file) => open.all.has(file)).map(({ reported }) => reported);
    return [...unfinished.states, ...this.#closed, ...stillOpen];
  }

  committed(state: State): Promise<void> | undefined {
    const due = state.filter((file) => this.#closed.delete(file));
    return due.length > 0 ? this.#started!.unfinished.publish(due) : undefined;
  }

  finish(): void {
    this.#started!.open.rollAll();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    const started = this.#started;
    if (!started) return;
    this.#started = undefined;
    await atMost(CLOSE_WAIT_MS, Promise.all([started.unfinished.close(), this.#takeBack(started)]));
    await started.files.close();
  }

  async destinations(batch: Batch): Promise<string[]> {
    const { layout, root = "" } = this.#plan;
    if (this.#firstPaths.size === 0) await layout.prepare?.();
    // Positions stay with events through a split, and so tell which rows a bucket holds.
    const ends = Float64Array.from({ length: batch.length }, (_, row) => row + 1);
    const numbered = batch.withOrigin({ stream: "rows", from: 0, to: batch.length, ends });
    const paths = Array.from({ length: batch.length }, () => "");
    for (const { bucket, batch: part } of this.#portionsOf([["", numbered]])) {
      if (!this.#firstPaths.has(bucket)) {
        const { path, finalPath = path } = layout.nextName(bucket);
        this.#firstPaths.set(bucket, root + finalPath);
      }
      for (const end of part.origin!.ends) paths[end - 1] = this.#firstPaths.get(bucket)!;
    }
    return paths;
  }

  #portionsOf(groups: Iterable<readonly [string, Batch]>): Portion[] {
    const portions: Portion[] = [];
    for (const [name, whole] of groups) {
      for (const { text, batch } of this.#plan.layout.split?.(whole) ?? [{ text: "", batch: whole }]) {
        if (batch.length > 0) portions.push({ bucket: text, key: name ? `${text}\0${name}` : text, batch });
      }
    }
    return portions;
  }

  /** What is rolled back will be written again, so it must not stay in a file that readers take for finished. */
  async #takeBack({ files, open }: Started): Promise<void> {
    await open.abort();
    const visible = [...open.all].filter(({ reported }) => !reported.finalPath);
    // The sink's next start tries again.
    await fewAtOnce(visible, ({ reported }) => recoverFile(files, reported, undefined).catch(() => {}));
  }
}

async function atMost(milliseconds: number, work: Promise<unknown>): Promise<void> {
  const done = new AbortController();
  await Promise.race([work, sleep(milliseconds, done.signal)]).finally(() => done.abort());
}
