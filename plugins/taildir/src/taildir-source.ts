import { resolve } from "node:path";
import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { Condition, describeError, SharedRuns, sleep, type Source, type SourceContext } from "@millrace/core";
import { groupsOf, type Config } from "./config.ts";
import { DeletedFiles } from "./deleted-files.ts";
import { DirectoryWatch } from "./directory-watch.ts";
import { Endings } from "./endings.ts";
import { FileGroups, patternOf } from "./file-groups.ts";
import { FileReader } from "./file-reader.ts";
import { FollowedFiles } from "./followed-files.ts";
import { expireMissing, restStale, retireRotated } from "./housekeeping.ts";
import { OpenFiles } from "./open-files.ts";
import { positionFileOf, SavedPositions } from "./saved-positions.ts";
import type { TailedFile } from "./tailed-file.ts";
import { Tracker } from "./tracker.ts";
import { nextRound } from "./turns.ts";

/** How often timers are looked at while some file waits on one. */
const TICK_MS = 250;
/** With very many files, sweeps are spaced so that they take at most this share of the time. */
const SWEEP_SHARE = 0.01;
/** A sweep that had to inflate an archive says nothing of what the next will cost. */
const LONGEST_SWEEP_PAUSE_MS = 30_000;
const START_SEARCH = { tries: 5, pauseMs: 100 };
/** How long a round of reads may keep the event loop, and go without a look at file events. */
const SLICE_MS = 10;
/** Files that keep appearing must not hold up reading. */
const MOST_LOOKS = 4;

interface Opened {
  readonly saved: SavedPositions;
  readonly tracker: Tracker;
  readonly endings: Endings;
}

/**
 * One loop looks at files and reads them, so the two never race. It goes on looking while the channels are full,
 * since a file must be opened before it is rotated away and deleted.
 */
export class TaildirSource implements Source {
  readonly #config: Config;
  readonly #context: SourceContext;
  readonly #groups: FileGroups;
  readonly #openFiles: OpenFiles;
  readonly #files: FollowedFiles;
  readonly #deleted: DeletedFiles;
  readonly #reader: FileReader;
  readonly #woken = new Condition();
  readonly #watch = new DirectoryWatch(() => this.#woken.notify());
  readonly #exports = new SharedRuns(() => this.#export());
  #opened: Opened | undefined;
  #following: Promise<void> | undefined;
  #exportTimer: NodeJS.Timeout | undefined;
  #exportFault: string | undefined;
  #isAwaitingRoom = false;
  #quietSweeps = 0;
  #sweepAt = 0;
  #earliestSweepAt = 0;
  #sweptMs = 0;
  #tickAt = 0;

  constructor(config: Config, context: SourceContext) {
    const positionFile = positionFileOf(config, context);
    const isOwnFile = (path: string) => path === positionFile || path.startsWith(`${positionFile}.`);
    this.#config = config;
    this.#context = context;
    this.#groups = new FileGroups(groupsOf(config), isOwnFile, context.log);
    this.#openFiles = new OpenFiles(config.maxOpenFiles);
    this.#files = new FollowedFiles(this.#openFiles, context);
    this.#deleted = new DeletedFiles(this.#files, config.maxDeletedBytes, context);
    this.#reader = new FileReader(config, context);
  }

  async open(): Promise<void> {
    const [config, groups, files, context] = [this.#config, this.#groups, this.#files, this.#context];
    const saved = await SavedPositions.open(config, groups, context);
    const unfinished = saved.restored.filter(
      (file) => !file.isRetired && !file.isMissing && !(file.seen.isDeleted && file.unreadBytes === 0),
    );
    const cutOff = () => unfinished.filter((file) => files.missing.has(file) || files.lost.has(file));
    const opened = {
      saved,
      tracker: new Tracker({ files, groups, saved, charset: config.charset, signal: context.signal }),
      endings: new Endings({ files, config, reader: this.#reader, streams: saved.streams, log: context.log }),
    };
    await this.#sweep(opened);
    // A rotation that is under way hides files for a moment. Giving up on one would have sinks repeat its lines.
    for (let tries = 0; tries < START_SEARCH.tries && cutOff().length > 0; tries++) {
      await sleep(START_SEARCH.pauseMs);
      await this.#sweep(opened);
    }
    for (const file of cutOff()) file.stream!.interrupt();
    await saved.started(opened.tracker.coverage(this.#sweptMs));
    this.#opened = opened;
  }

  start(): void {
    const { signal, fail } = this.#context;
    this.#exportTimer = setInterval(() => void this.#exports.request(), this.#config.writePosInterval);
    this.#following = this.#follow(this.#opened!).catch((error: unknown) => {
      if (error !== signal.reason) fail(error);
    });
  }

  async stop(): Promise<void> {
    clearInterval(this.#exportTimer);
    await this.#following;
    this.#watch.close();
  }

  async close(): Promise<void> {
    for (const file of this.#files) file.dropCursor();
    this.#openFiles.closeAll();
    this.#deleted.account();
    await this.#exports.request();
  }

  unreadBytes(): Map<string, number> {
    const unread = new Map<string, number>();
    // A deleted file and its successor have the same path.
    for (const { path, unreadBytes, isRetired } of this.#files)
      if (!isRetired) unread.set(path, (unread.get(path) ?? 0) + unreadBytes);
    return unread;
  }

  rehearse(input: Buffer, given: string | undefined): void {
    const path = given && resolve(given);
    const group = path ? this.#groups.groupOf(path) : groupsOf(this.#config)[0];
    if (!group) throw new Error(`no file group matches ${path}`);
    this.#context.emit(this.#reader.readWhole(input, { group, matchedPath: path ?? patternOf(group) }));
  }

  async #follow(opened: Opened): Promise<void> {
    const { signal, isReady } = this.#context;
    const files = this.#files;
    let round: TailedFile[] = [];
    const canRead = () => isReady() && (round.length > 0 || nextRound(files).length > 0);
    const hasWork = () => this.#watch.hasTouched || files.hasRechecks || canRead();
    while (!signal.aborted) {
      await this.#lookUntilSettled(opened);
      if (round.length === 0) round = nextRound(files);
      const until = performance.now() + SLICE_MS;
      while (round.length > 0 && isReady() && performance.now() < until) await this.#read(round.pop()!);
      if (!isReady()) this.#wakeWhenReady();
      const dueAt = files.isUnsettled ? Math.min(this.#tickAt, this.#sweepAt) : this.#sweepAt;
      await this.#woken.until(hasWork, signal, Math.max(1, dueAt - performance.now()));
      await yieldToEventLoop();
    }
  }

  /** A new file may have a predecessor that was rotated away unseen, of which only file events still queued tell. */
  async #lookUntilSettled(opened: Opened): Promise<void> {
    for (let looks = 0; looks < MOST_LOOKS; looks++) {
      const begun = opened.tracker.streamsBegun;
      await this.#look(opened);
      if (opened.tracker.streamsBegun === begun) return;
      // The first turn may only finish a pass of the event loop that has already polled.
      await yieldToEventLoop();
      await yieldToEventLoop();
    }
  }

  async #look(opened: Opened): Promise<void> {
    const files = this.#files;
    const now = performance.now();
    const isTickDue = now >= this.#tickAt;
    if (isTickDue) opened.endings.recheck();
    if (isTickDue || this.#watch.hasTouched || files.hasRechecks) {
      const touched = [...this.#watch.takeTouched()];
      if (touched.some((path) => !files.at(path) && this.#groups.mayAddDirectories(path)))
        this.#sweepAt = Math.min(this.#sweepAt, this.#earliestSweepAt);
      await opened.tracker.look(touched);
    }
    if (now >= this.#sweepAt) await this.#sweep(opened);
    if (!isTickDue) return;
    await opened.endings.attend();
    retireRotated(files, this.#config);
    this.#deleted.account();
    this.#tickAt = now + TICK_MS;
  }

  /** The slow poll behind file events. It quickens when it finds something that they missed. */
  async #sweep({ tracker, endings }: Opened): Promise<void> {
    const { backoffSleepIncrement, maxBackoffSleep, idleTimeout } = this.#config;
    const [began, beganMs] = [performance.now(), Date.now()];
    const { matching, visited } = this.#groups.findDirectories();
    this.#watch.cover(visited);
    this.#quietSweeps = (await tracker.sweep(matching)) ? 1 : this.#quietSweeps + 1;
    this.#sweptMs = beganMs;
    endings.attendIdle();
    restStale(this.#files);
    expireMissing(this.#files, this.#context);
    this.#openFiles.closeIdle(idleTimeout);
    const now = performance.now();
    const pause = Math.min(this.#quietSweeps * backoffSleepIncrement, maxBackoffSleep);
    this.#earliestSweepAt = now + Math.min((now - began) / SWEEP_SHARE, LONGEST_SWEEP_PAUSE_MS);
    this.#sweepAt = Math.max(now + pause, this.#earliestSweepAt);
  }

  async #read(file: TailedFile): Promise<void> {
    const files = this.#files;
    if (!files.dirty.delete(file)) return;
    const block = await files.readWith(file, (descriptor) => this.#reader.readBlock(file, descriptor));
    if (!block) return;
    if (block.emitted) file.lastWarning = undefined;
    await block.emitted;
    if (block.outcome === "more") files.markDirty(file);
    else if (block.outcome === "end") files.markRead(file, this.#reader.flushTimeoutMs !== undefined);
    else files.lose(file);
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
      await this.#opened?.saved.export(this.#files, this.#opened.tracker.coverage(this.#sweptMs));
      this.#exportFault = undefined;
    } catch (error) {
      const message = `cannot write the position file: ${describeError(error)}`;
      if (message !== this.#exportFault) this.#context.log.error((this.#exportFault = message));
    }
  }
}
