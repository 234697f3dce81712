import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { Condition, describeError, SharedRuns, type Source, type SourceContext } from "@millrace/core";
import { groupsOf, type Config } from "./config.ts";
import { DirectoryWatch } from "./directory-watch.ts";
import { FileGroups, patternOf } from "./file-groups.ts";
import { FileReader } from "./file-reader.ts";
import { attendIdle, expireMissing, finishRotated } from "./housekeeping.ts";
import { OpenFiles } from "./open-files.ts";
import { lineageOf } from "./rotation.ts";
import { positionFileOf, SavedPositions } from "./saved-positions.ts";
import type { TailedFile } from "./tailed-file.ts";
import { Tracker } from "./tracker.ts";

/** How often timers are looked at while some file waits on one. */
const TICK_MS = 250;
/** With very many files, sweeps are spaced so that they take at most this share of the time. */
const SWEEP_SHARE = 0.01;
/** How long a round of reads may keep the event loop, and go without a look at file events. */
const SLICE_MS = 10;

/**
 * One loop looks at files and reads them, so the two never race. It goes on looking while the channels are full,
 * since a file must be opened before it is rotated away and deleted.
 */
export class TaildirSource implements Source {
  readonly #config: Config;
  readonly #context: SourceContext;
  readonly #groups: FileGroups;
  readonly #openFiles: OpenFiles;
  readonly #reader: FileReader;
  readonly #woken = new Condition();
  readonly #watch = new DirectoryWatch(() => this.#woken.notify());
  readonly #exports = new SharedRuns(() => this.#export());
  #opened: { readonly saved: SavedPositions; readonly tracker: Tracker } | undefined;
  #following: Promise<void> | undefined;
  #exportTimer: NodeJS.Timeout | undefined;
  #exportFault: string | undefined;
  #isAwaitingRoom = false;
  #quietSweeps = 0;
  #sweepAt = 0;
  #tickAt = 0;

  constructor(config: Config, context: SourceContext) {
    const positionFile = positionFileOf(config, context);
    const isOwnFile = (path: string) => path === positionFile || path.startsWith(`${positionFile}.`);
    this.#config = config;
    this.#context = context;
    this.#groups = new FileGroups(groupsOf(config), isOwnFile, context.log);
    this.#openFiles = new OpenFiles(config.maxOpenFiles);
    this.#reader = new FileReader(config, context);
  }

  async open(): Promise<void> {
    const [groups, context] = [this.#groups, this.#context];
    const saved = await SavedPositions.open(this.#config, groups, context);
    const startOf = saved.startOf.bind(saved);
    const tracker = new Tracker(
      { groups, context, startOf, openFiles: this.#openFiles, streams: saved.streams },
      saved.restored,
    );
    this.#sweep(tracker);
    await saved.started(groupsOf(this.#config).map(patternOf));
    this.#opened = { saved, tracker };
  }

  start(): void {
    this.#exportTimer = setInterval(() => void this.#exports.request(), this.#config.writePosInterval);
    this.#following = this.#follow(this.#opened!.tracker).catch(this.#context.fail);
  }

  async stop(): Promise<void> {
    this.#watch.close();
    clearInterval(this.#exportTimer);
    await this.#following;
  }

  async close(): Promise<void> {
    this.#openFiles.closeAll();
    await this.#exports.request();
  }

  async #follow(tracker: Tracker): Promise<void> {
    const { signal, isReady } = this.#context;
    const canRead = () => tracker.dirty.size > 0 && isReady();
    const hasWork = () => this.#watch.hasTouched || tracker.hasRechecks || canRead();
    for (let round: TailedFile[] = []; !signal.aborted;) {
      this.#look(tracker);
      if (round.length === 0) round = nextRound(tracker.dirty);
      for (
        const until = performance.now() + SLICE_MS;
        round.length > 0 && isReady() && performance.now() < until;
      ) {
        await this.#read(tracker, round.pop()!);
      }
      if (!isReady()) this.#wakeWhenReady();
      const dueAt = tracker.isUnsettled ? Math.min(this.#tickAt, this.#sweepAt) : this.#sweepAt;
      await this.#woken.until(hasWork, signal, Math.max(1, dueAt - performance.now()));
      await yieldToEventLoop();
    }
  }

  #look(tracker: Tracker): void {
    const now = performance.now();
    const isTickDue = now >= this.#tickAt;
    if (isTickDue || this.#watch.hasTouched || tracker.hasRechecks)
      tracker.look(this.#watch.takeTouched(), true);
    if (now >= this.#sweepAt) this.#sweep(tracker);
    if (!isTickDue) return;
    finishRotated(tracker, this.#config);
    this.#tickAt = now + TICK_MS;
  }

  /** The slow poll behind file events. It quickens when it finds something that they missed. */
  #sweep(tracker: Tracker): void {
    const { backoffSleepIncrement, maxBackoffSleep, idleTimeout } = this.#config;
    const began = performance.now();
    this.#watch.cover(this.#groups.directories);
    this.#quietSweeps = tracker.sweep() ? 1 : this.#quietSweeps + 1;
    attendIdle(tracker, this.#config, this.#context);
    expireMissing(tracker, this.#context);
    this.#openFiles.closeIdle(idleTimeout);
    const now = performance.now();
    const pause = Math.min(this.#quietSweeps * backoffSleepIncrement, maxBackoffSleep);
    this.#sweepAt = now + Math.max(pause, (now - began) / SWEEP_SHARE);
  }

  async #read(tracker: Tracker, file: TailedFile): Promise<void> {
    if (!tracker.dirty.delete(file)) return;
    const block = await tracker
      .withDescriptor(file, (descriptor) => this.#reader.readBlock(file, descriptor))
      ?.catch((error: unknown) => tracker.reportUnreadable(file, error));
    if (!block) return;
    if (block.emitted) file.lastWarning = undefined;
    await block.emitted;
    if (block.outcome === "more") tracker.markDirty(file);
    else if (block.outcome === "end") file.isDirty = false;
    else tracker.lose(file);
  }

  #wakeWhenReady(): void {
    if (this.#isAwaitingRoom) return;
    this.#isAwaitingRoom = true;
    void this.#context.ready().then(() => {
      this.#isAwaitingRoom = false;
      this.#woken.notify();
    });
  }

  /** The saved streams are what a restart relies on, so reading goes on if the export fails. */
  async #export(): Promise<void> {
    try {
      await this.#opened?.saved.export(this.#opened.tracker.files);
      this.#exportFault = undefined;
    } catch (error) {
      const message = `cannot write the position file: ${describeError(error)}`;
      if (message !== this.#exportFault) this.#context.log.error((this.#exportFault = message));
    }
  }
}

/** Each file gets one block, the next to read last. Of a log's generations, only the oldest has a turn. */
function nextRound(dirty: ReadonlySet<TailedFile>): TailedFile[] {
  const isOlder = (a: TailedFile, b: TailedFile) =>
    a.isRotated === b.isRotated ? a.seen.modifiedMs < b.seen.modifiedMs : a.isRotated;
  const oldest = new Map<string, TailedFile>();
  for (const file of dirty) {
    const lineage = lineageOf(file.matchedPath);
    const rival = oldest.get(lineage);
    if (!rival || isOlder(file, rival)) oldest.set(lineage, file);
  }
  return [...oldest.values()].reverse();
}
