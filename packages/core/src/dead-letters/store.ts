import { join } from "node:path";
import { StateFile } from "@millrace/segment-log";
import { BatchLog, endOf } from "../delivery/batch-log.ts";
import { RangeSet, type Range } from "../delivery/range-set.ts";
import { weightOf } from "../delivery/sizes.ts";
import type { Batch } from "../events/batch.ts";
import type { Receipt } from "../plugin/source.ts";
import type { Monitor } from "../runtime/monitor.ts";
import { retry } from "../runtime/retry.ts";
import { Condition, SharedRuns, unwatched } from "../util/async.ts";
import {
  lettersOn,
  parseRemoved,
  SHELVES,
  type Cause,
  type Letters,
  type Selection,
  type Shelf,
} from "./letters.ts";

/** Space comes back a segment at a time, so the cap is cut into this many. */
const SEGMENTS = 16;

interface Addition {
  readonly batch: Batch;
  readonly cause: Cause;
}

interface OpenShelf {
  readonly log: BatchLog;
  readonly removed: RangeSet;
  /** Taken by a replay, and not yet safe. */
  readonly replaying: RangeSet;
  readonly waiting: Addition[];
  next: number;
}

/** An agent's dead letters, open for changes. All of them go through one job, so none overlap. */
export class DeadLetterStore {
  #maxBytes: number;
  readonly #shelves: Record<Shelf, OpenShelf>;
  readonly #removedFile: StateFile;
  readonly #monitor: Monitor;
  readonly #stopping: AbortSignal;
  readonly #changed = new Condition();
  readonly #work: SharedRuns;
  #unstoredRejectedBytes = 0;
  #hasUnsavedRemovals = false;
  #replays = 0;

  private constructor(
    shelves: Record<Shelf, OpenShelf>,
    removedFile: StateFile,
    { maxBytes, monitor, stopping }: StoreSetting,
  ) {
    this.#maxBytes = maxBytes;
    this.#shelves = shelves;
    this.#removedFile = removedFile;
    this.#monitor = monitor;
    this.#stopping = stopping;
    this.#work = new SharedRuns(() => retry(() => this.#catchUp(), monitor, stopping));
    this.#report();
  }

  static async open(setting: StoreSetting): Promise<DeadLetterStore> {
    const { directory, maxBytes, monitor } = setting;
    const segmentBytes = Math.min(Math.ceil(maxBytes / SEGMENTS), 32 * 1024 * 1024);
    const logs = SHELVES.map(
      (shelf) => new BatchLog({ directories: [join(directory, shelf)], segmentBytes, log: monitor.log }),
    );
    try {
      const contents = [await logs[0]!.open(), await logs[1]!.open()];
      const removedFile = await StateFile.open(join(directory, "removed"));
      const allRemoved = parseRemoved(removedFile.saved.content);
      const [rejected, unrouted] = SHELVES.map((shelf, index): OpenShelf => {
        const removed = allRemoved[shelf];
        const { first, next } = contents[index]!;
        removed.add(0, first);
        return {
          log: logs[index]!,
          removed,
          replaying: new RangeSet(),
          waiting: [],
          next: Math.max(next, removed.toJSON().at(-1)?.[1] ?? 0),
        };
      });
      return new DeadLetterStore({ rejected: rejected!, unrouted: unrouted! }, removedFile, setting);
    } catch (error) {
      await Promise.allSettled(logs.map((log) => log.close()));
      throw error;
    }
  }

  resize(maxBytes: number): void {
    this.#maxBytes = maxBytes;
    this.#changed.notify();
  }

  /**
   * Resolves once the events are on disk. At the cap, rejected ones wait for a purge or a replay, except at a stop;
   * unrouted ones take the place of the oldest unrouted ones, or are discarded.
   */
  async add(shelf: Shelf, batch: Batch, cause: Cause): Promise<void> {
    const bytes = shelf === "rejected" ? weightOf(batch) : 0;
    while (bytes > 0 && !this.#hasRoomFor(bytes) && !this.#stopping.aborted) {
      this.#monitor.full("is full of rejected events, so their flow waits; replay or purge them");
      await this.#changed.until(() => this.#hasRoomFor(bytes), this.#stopping);
    }
    if (bytes > 0) this.#monitor.running();
    this.#shelves[shelf].waiting.push({ batch, cause });
    this.#unstoredRejectedBytes += bytes;
    await this.#work.request().finally(() => (this.#unstoredRejectedBytes -= bytes));
    this.#changed.notify();
  }

  /**
   * Hands each selected letter to `putBack`, and removes it once it is safe. Returns how many there were. Letters that
   * another replay has taken are left to that one.
   */
  async replay(selection: Selection, putBack: (letters: Letters) => Promise<Receipt>): Promise<number> {
    const removals: Promise<void>[] = [];
    const taken = {
      rejected: this.#takeForReplay("rejected", selection),
      unrouted: this.#takeForReplay("unrouted", selection),
    };
    let count = 0;
    // What is rejected again must find room before its first copy can go.
    this.#replays++;
    this.#changed.notify();
    try {
      for (const shelf of SHELVES) {
        const { log, removed } = this.#shelves[shelf];
        for await (const letters of lettersOn(shelf, log, removed, taken)) {
          const {
            first,
            batch: { length },
          } = letters;
          const { safe } = await putBack(letters);
          removals.push(unwatched(safe.then(() => this.#remove(shelf, first, first + length))));
          count += length;
        }
      }
      await Promise.all(removals);
      return count;
    } finally {
      await Promise.allSettled(removals);
      for (const shelf of SHELVES)
        for (const [from, to] of taken[shelf]) this.#shelves[shelf].replaying.remove(from, to);
      this.#replays--;
    }
  }

  /** Returns how many letters it removed. */
  async purge(selection: Selection): Promise<number> {
    const before = this.#count;
    const removals = SHELVES.flatMap((shelf) =>
      selection[shelf].map(([from, to]) =>
        this.#remove(shelf, from, Math.min(to, this.#shelves[shelf].next)),
      ),
    );
    const count = before - this.#count;
    await Promise.all(removals);
    return count;
  }

  async close(): Promise<void> {
    await this.#work.idle();
    await Promise.all([
      ...SHELVES.map((shelf) => this.#shelves[shelf].log.close()),
      this.#removedFile.close(),
    ]);
  }

  get #count(): number {
    return SHELVES.reduce(
      (sum, shelf) => sum + this.#shelves[shelf].next - this.#shelves[shelf].removed.size,
      0,
    );
  }

  get #bytes(): number {
    return this.#shelves.rejected.log.bytes + this.#shelves.unrouted.log.bytes;
  }

  /** Letters that come later are left out, since they may come out of this very replay. */
  #takeForReplay(shelf: Shelf, selection: Selection): Range[] {
    const { replaying, next } = this.#shelves[shelf];
    const ranges = selection[shelf].flatMap(([from, to]) => replaying.gaps(from, Math.min(to, next)));
    for (const [from, to] of ranges) replaying.add(from, to);
    return ranges;
  }

  #hasRoomFor(bytes: number): boolean {
    const held = this.#shelves.rejected.log.bytes + this.#unstoredRejectedBytes;
    return held === 0 || held + bytes <= this.#maxBytes || (this.#replays > 0 && held <= 2 * this.#maxBytes);
  }

  #remove(shelf: Shelf, from: number, to: number): Promise<void> {
    this.#shelves[shelf].removed.add(from, to);
    this.#hasUnsavedRemovals = true;
    return this.#work.request();
  }

  async #catchUp(): Promise<void> {
    const { rejected, unrouted } = this.#shelves;
    for (const shelf of [rejected, unrouted]) {
      const additions = [...shelf.waiting];
      let first = shelf.next;
      const entries = additions.map(({ batch, cause }) => ({
        first: (first += batch.length) - batch.length,
        batch,
        note: JSON.stringify(cause),
      }));
      await shelf.log.append(entries);
      shelf.waiting.splice(0, additions.length);
      if (entries.length > 0) shelf.next = endOf(entries.at(-1)!);
    }
    while (this.#bytes > this.#maxBytes && unrouted.log.bytes > 0) {
      const before = this.#count;
      await unrouted.log.dropOldestSegment();
      unrouted.removed.add(0, unrouted.log.bytes > 0 ? unrouted.log.first : unrouted.next);
      this.#monitor.count("EventUnroutedDiscardedCount", Math.max(0, before - this.#count));
      this.#hasUnsavedRemovals = true;
    }
    if (this.#hasUnsavedRemovals) await this.#saveRemovals();
    this.#report();
    this.#changed.notify();
  }

  async #saveRemovals(): Promise<void> {
    const { rejected, unrouted } = this.#shelves;
    const content = JSON.stringify({ rejected: rejected.removed, unrouted: unrouted.removed });
    const floors = [rejected, unrouted].map(({ log, removed, next }) => ({
      log,
      next,
      floor: removed.gaps(0, next)[0]?.[0] ?? next,
    }));
    this.#hasUnsavedRemovals = false;
    await this.#removedFile.write(Buffer.from(content)).catch((error: unknown) => {
      this.#hasUnsavedRemovals = true;
      throw error;
    });
    for (const { log, floor, next } of floors) {
      await log.release(floor);
      if (floor === next) await log.dropOldestSegment();
    }
  }

  #report(): void {
    this.#monitor.set("EventCount", this.#count);
    this.#monitor.set("Bytes", this.#bytes);
  }
}

export interface StoreSetting {
  readonly directory: string;
  readonly maxBytes: number;
  readonly monitor: Monitor;
  /** Once it aborts, nothing waits for room and a failed write is not retried. */
  readonly stopping: AbortSignal;
}
