import type { Batch } from "../events/batch.ts";
import type { Entry } from "../plugin/channel.ts";
import { Queue } from "../util/queue.ts";
import { endOf } from "./batch-log.ts";
import { HANDOVER_BYTES, JOIN_BYTES, weightOf } from "./sizes.ts";
import { cutPoint } from "./stream-ranges.ts";

/** Copying more events than this costs more than a write of their own. */
const MOST_JOINED_EVENTS = 256;
/** Joined batches get a column per header name, so batches with ever new names are not joined. */
const MOST_JOINED_HEADERS = 64;

/** The entries of a channel that sinks will take next, held so that each is read from its store once. */
export class ReadAhead {
  #entries = new Queue<Entry>();
  #weight = 0;

  /** Whether the event `from` is at hand. Entries before it are let go. */
  seek(from: number): boolean {
    for (let entry; (entry = this.#entries.at(0)) && endOf(entry) <= from; this.#entries.shift()) {
      this.#weight -= weightOf(entry.batch);
    }
    return (this.#entries.at(0)?.first ?? Infinity) <= from;
  }

  replace(entries: readonly Entry[]): void {
    this.#entries = new Queue();
    this.#weight = 0;
    for (const entry of entries) this.#push(entry);
  }

  /** Keeps an entry that was just stored, if a reader who wants the event `wanted` will soon get to it. */
  offer(entry: Entry, wanted: number): void {
    const last = this.#entries.at(this.#entries.length - 1);
    if (entry.first === (last ? endOf(last) : wanted) && this.#weight < HANDOVER_BYTES) this.#push(entry);
  }

  /** After a successful `seek(from)`: the parts of one lease, which stops near `to` or earlier. */
  parts(from: number, to: number): Batch[] {
    const parts: Batch[] = [];
    const names = new Set<string>();
    let bytes = 0;
    let largest = 0;
    for (let entry; from < to && (entry = this.#entries.at(parts.length)) && entry.first <= from;) {
      const part = entry.batch.slice(from - entry.first, cutPoint(entry.batch, to - entry.first));
      for (const name of part.headers.keys()) names.add(name);
      bytes += part.bytes + part.length;
      largest = Math.max(largest, part.length);
      if (
        parts.length > 0 &&
        (largest > MOST_JOINED_EVENTS || bytes > JOIN_BYTES || names.size > MOST_JOINED_HEADERS)
      )
        break;
      parts.push(part);
      from += part.length;
    }
    return parts;
  }

  #push(entry: Entry): void {
    this.#entries.push(entry);
    this.#weight += weightOf(entry.batch);
  }
}
