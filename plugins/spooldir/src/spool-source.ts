import { join, resolve } from "node:path";
import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import type { Source, SourceContext } from "@millrace/core";
import { admitGroup, type AdmissionParts } from "./admission.ts";
import { trackerDirectoryOf, type Config } from "./config.ts";
import { FileReader } from "./file-reader.ts";
import { Finisher, type SpoolStreams } from "./finisher.ts";
import { FlumeTracker } from "./flume-tracker.ts";
import { Inventory, statOf } from "./inventory.ts";
import { Listing } from "./listing.ts";
import { restoreFiles, syncFinished } from "./recovery.ts";
import type { SpoolFile } from "./spool-file.ts";

/** How often the files that may still change are looked over. */
const TICK_MS = 50;
/** With very many files, sweeps are spaced so that they take at most this share of the time. */
const SWEEP_SHARE = 0.02;
/** How long a run of small files may keep the event loop. */
const SLICE_MS = 10;

/** One loop looks at files and reads them, one at a time. The finisher follows behind it. */
export class SpoolSource implements Source {
  readonly #config: Config;
  readonly #context: SourceContext;
  readonly #inventory: Inventory;
  readonly #listing: Listing;
  readonly #reader: FileReader;
  #opened: (AdmissionParts & { readonly finisher: Finisher }) | undefined;
  #running: Promise<void> | undefined;
  #lostAtOpen: SpoolFile[] = [];
  /** A file whose end is yet to be sent. Later files wait for it, unless it proves to be growing. */
  #holdingUp: SpoolFile | undefined;
  #sweepAt = 0;
  #tickAt = 0;

  constructor(config: Config, context: SourceContext) {
    this.#config = config;
    this.#context = context;
    this.#inventory = new Inventory(config, context);
    this.#listing = new Listing(config, context.log, () => this.#inventory.queued.notify());
    this.#reader = new FileReader(config, context);
  }

  async open(): Promise<void> {
    const [config, context, inventory] = [this.#config, this.#context, this.#inventory];
    if (!statOf(config.spoolDir)?.isDirectory())
      throw new Error(`spoolDir ${config.spoolDir} is not a directory that can be entered; create it`);
    const trackerDirectory = trackerDirectoryOf(config);
    const streams: SpoolStreams = await context.openStreams(
      join(trackerDirectory, `.millrace-${encodeURIComponent(context.name)}`),
    );
    // A first save that outgrew its file on a full disk would leave no whole one to go back to.
    if (streams.isNew) await streams.save();
    const flumeTracker = new FlumeTracker(trackerDirectory);
    await flumeTracker.load(context.log);
    await syncFinished(streams);
    restoreFiles(streams, inventory, this.#listing, flumeTracker);
    await flumeTracker.removeIfUsed();
    context.signal.throwIfAborted();
    this.#lostAtOpen = this.#sweep();
    for (const { reading } of this.#lostAtOpen) reading!.stream.interrupt();
    const finisher = new Finisher(config, context, streams, inventory);
    this.#opened = {
      config,
      log: context.log,
      streams,
      inventory,
      reader: this.#reader,
      flumeTracker,
      finisher,
    };
  }

  start(): void {
    // Only now have the channels heard of the interruption.
    this.#giveUp(this.#lostAtOpen.splice(0));
    this.#running = this.#run().catch(this.#context.fail);
  }

  async stop(): Promise<void> {
    await this.#running;
    this.#listing.close();
  }

  async close(): Promise<void> {
    await this.#opened?.finisher.close();
  }

  rehearse(content: Buffer, path = "sample"): Promise<void> {
    return this.#reader.rehearse(content, resolve(this.#config.spoolDir, path));
  }

  async #run(): Promise<void> {
    const { signal, isReady, ready } = this.#context;
    const { turns, backlog, waiting, queued } = this.#inventory;
    while (!signal.aborted) {
      this.#look();
      if (this.#holdingUp?.stage !== "resting" || this.#holdingUp.hasChanged) this.#holdingUp = undefined;
      const holder = this.#holdingUp;
      const hasWork = () =>
        holder ? Date.now() >= holder.settlesAt(this.#config.settleTime) : turns.length + backlog.length > 0;
      if (!hasWork()) {
        const dueAt = this.#inventory.hasResting ? Math.min(this.#tickAt, this.#sweepAt) : this.#sweepAt;
        await queued.until(
          () => hasWork() || this.#listing.hasTouched,
          signal,
          Math.max(1, dueAt - performance.now()),
        );
      } else if (holder) {
        waiting.delete(holder);
        await this.#read(holder);
      } else if (turns.length === 0) {
        await admitGroup(this.#opened!);
      } else {
        const until = performance.now() + SLICE_MS;
        while (
          turns.length > 0 &&
          !this.#holdingUp &&
          isReady() &&
          !signal.aborted &&
          performance.now() < until
        ) {
          const file = turns.shift()!;
          if (file.stage === "queued") await this.#read(file);
        }
        await ready();
      }
      await yieldToEventLoop();
    }
  }

  async #read(file: SpoolFile): Promise<void> {
    const inventory = this.#inventory;
    file.stage = "queued";
    const outcome = await this.#reader.read(file);
    if (outcome === "replaced") inventory.look(file.path);
    if (file.stage !== "queued") return;
    if (outcome === "finished") {
      this.#opened!.finisher.add(file);
    } else if (outcome === "rewritten") {
      inventory.restart(file);
    } else if (typeof outcome === "object") {
      inventory.setAside(file, "read", outcome.fault);
    } else {
      inventory.rest(file);
      if (!file.isRead && !file.hasChanged) this.#holdingUp = file;
    }
  }

  #look(): void {
    const inventory = this.#inventory;
    const touched = [...this.#listing.takeTouched()];
    // Known paths go first, so that a renamed file is missed before it is found.
    const known = touched.filter(([path]) => inventory.knows(path));
    const unknown = touched.filter(([path]) => !inventory.knows(path));
    for (const [path, wasRenamed] of [...known, ...unknown]) inventory.look(path, wasRenamed);
    const now = performance.now();
    if (now >= this.#sweepAt) this.#giveUp(this.#sweep());
    if (now < this.#tickAt) return;
    inventory.wakeDue(this.#holdingUp);
    this.#tickAt = now + TICK_MS;
  }

  /** Returns the files that have streams and are nowhere to be found. */
  #sweep(): SpoolFile[] {
    const inventory = this.#inventory;
    const began = performance.now();
    for (const { path } of inventory.waiting) inventory.look(path);
    this.#listing.sweep((path) => inventory.knows(path) || inventory.look(path));
    const now = performance.now();
    this.#sweepAt = now + Math.max(this.#config.pollDelay, (now - began) / SWEEP_SHARE);
    return inventory.takeMissing();
  }

  #giveUp(files: readonly SpoolFile[]): void {
    for (const file of files) {
      if (!file.isRead)
        this.#context.log.warn(
          `${file.path} was taken away when it had been read to offset ${file.cursor.position}`,
        );
      this.#inventory.abandon(file);
    }
  }
}
