import { createHash } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import { batchesFrom, type Batch, type EventInput, type Logger } from "@millrace/core";
import type { Checkpoint } from "./checkpoint.ts";
import { logIdOf, LogReader, offsetOf, PUT, TAKE, type LogFile, type Pointer } from "./log-file.ts";
import { replay, type ReplayOptions } from "./replay.ts";

const BATCH = { events: 512, bytes: 256 * 1024 };
const MOST_READERS = 32;

export interface BacklogSetting {
  readonly logs: readonly LogFile[];
  readonly checkpoint: Checkpoint | undefined;
  readonly log: Logger;
  readonly onLost: (events: number) => void;
  readonly signal: AbortSignal;
}

/** The events that Flume had yet to deliver, in their order. The list is worked out anew for each use, not held. */
export class Backlog {
  /** The same for as long as the list is. */
  id = "";
  length = 0;
  readonly #setting: BacklogSetting;
  readonly #logs: ReadonlyMap<number, LogFile>;
  readonly #readers = new Map<number, LogReader>();
  readonly #taken = new PointerSet();

  private constructor(setting: BacklogSetting) {
    this.#setting = setting;
    this.#logs = new Map(setting.logs.map((log) => [log.id, log]));
  }

  static async survey(setting: BacklogSetting): Promise<Backlog> {
    const { logs, checkpoint, log, signal } = setting;
    const backlog = new Backlog(setting);
    const onDamage: ReplayOptions["onDamage"] = ({ path }, offset, bytes) =>
      log.error(`${path} has ${bytes} damaged bytes at offset ${offset}; events in them cannot be delivered`);
    for await (const { type, pointers } of replay(logs, checkpoint, { signal, onDamage })) {
      if (type === TAKE) for (const pointer of pointers) backlog.#taken.add(pointer);
    }
    const hash = createHash("sha256");
    for (const { size, signature } of logs) if (size > 0) hash.update(signature);
    for await (const pointers of backlog.#pending()) {
      for (const pointer of pointers) backlog.#logOf(pointer);
      hash.update(Float64Array.from(pointers));
      backlog.length += pointers.length;
    }
    backlog.id = `flume/${hash.digest("base64url").slice(0, 16)}`;
    return backlog;
  }

  /** The events from the place `from` in the list. Each batch has its places as its origin. */
  async *batches(from: number): AsyncGenerator<Batch> {
    let events: EventInput[] = [];
    let ends: number[] = [];
    let bytes = 0;
    let place = 0;
    const flush = () => {
      let row = 0;
      const batches = batchesFrom(events).map((batch) => {
        const own = Float64Array.from(ends.slice(row, (row += batch.length)));
        return batch.withOrigin({ stream: this.id, from, to: (from = own.at(-1)!), ends: own });
      });
      [events, ends, bytes] = [[], [], 0];
      return batches;
    };
    for await (const pointers of this.#pending()) {
      const damaged: Pointer[] = [];
      for (const pointer of pointers) {
        if (++place <= from) continue;
        const event = this.#readerOf(pointer).eventAt(offsetOf(pointer));
        if (event === "damaged") damaged.push(pointer);
        if (typeof event === "string") continue;
        events.push(event);
        ends.push(place);
        if ((bytes += event.size) >= BATCH.bytes || events.length >= BATCH.events) yield* flush();
      }
      this.#reportDamaged(damaged);
    }
    yield* flush();
  }

  async *#pending(): AsyncGenerator<Pointer[]> {
    const { logs, checkpoint, signal } = this.#setting;
    const untaken = (pointers: readonly Pointer[]) => pointers.filter((pointer) => !this.#taken.has(pointer));
    // Takes that were open came from the head of the queue, and are put back in the order of their writing.
    yield untaken([...(checkpoint?.takes.values() ?? [])].flat())
      .map((pointer) => ({ pointer, order: this.#readerOf(pointer).recordAt(offsetOf(pointer))?.order ?? 0 }))
      .sort((a, b) => a.order - b.order)
      .map(({ pointer }) => pointer);
    for (const pointers of checkpoint?.queue() ?? []) {
      yield untaken(pointers);
      await nextTurn(undefined, { signal });
    }
    for await (const { type, pointers } of replay(logs, checkpoint, { signal })) {
      if (type === PUT) yield untaken(pointers);
    }
  }

  #logOf(pointer: Pointer): LogFile {
    const log = this.#logs.get(logIdOf(pointer));
    if (log) return log;
    throw new Error(
      `Flume's checkpoint has events in log-${logIdOf(pointer)}, which is in none of the data directories. Add its directory; or if it is gone for good, move the checkpoint and its backup away to have the other logs delivered`,
    );
  }

  #readerOf(pointer: Pointer): LogReader {
    let reader = this.#readers.get(logIdOf(pointer));
    if (reader) return reader;
    if (this.#readers.size >= MOST_READERS) this.#readers.clear();
    this.#readers.set(logIdOf(pointer), (reader = new LogReader(this.#logOf(pointer))));
    return reader;
  }

  #reportDamaged(pointers: readonly Pointer[]): void {
    const [first] = pointers;
    if (first === undefined) return;
    this.#setting.onLost(pointers.length);
    this.#setting.log.error(
      `${pointers.length} of Flume's events are damaged and cannot be delivered, the first at offset ${offsetOf(first)} of ${this.#logOf(first).path}`,
    );
  }
}

/** A bit for each 32 bytes of log, which is less than any put, and only where there are members. */
class PointerSet {
  static readonly #PAGE_SPAN = 1024 * 1024;
  readonly #pages = new Map<number, Uint8Array>();

  add(pointer: Pointer): void {
    const key = Math.floor(pointer / PointerSet.#PAGE_SPAN);
    if (!this.#pages.has(key)) this.#pages.set(key, new Uint8Array(PointerSet.#PAGE_SPAN >> 8));
    const bit = (pointer % PointerSet.#PAGE_SPAN) >> 5;
    this.#pages.get(key)![bit >> 3]! |= 1 << (bit & 7);
  }

  has(pointer: Pointer): boolean {
    const bit = (pointer % PointerSet.#PAGE_SPAN) >> 5;
    const byte = this.#pages.get(Math.floor(pointer / PointerSet.#PAGE_SPAN))?.[bit >> 3] ?? 0;
    return (byte & (1 << (bit & 7))) !== 0;
  }
}
