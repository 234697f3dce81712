import type { ChannelLimits, Entry, VolatileStore } from "../plugin/channel.ts";
import { Queue } from "../util/queue.ts";
import { firstIndex } from "../util/search.ts";
import { endOf } from "./batch-log.ts";

const MOST_ENTRIES_READ = 4096;

/** The plainest channel store: batches in a queue. */
export function memoryStore(limits: ChannelLimits): VolatileStore {
  const entries = new Queue<Entry>();
  const indexOf = (event: number) => firstIndex(entries.length, (index) => endOf(entries.at(index)!) > event);
  return {
    durable: false,
    limits,
    append(appended) {
      for (const entry of appended) entries.push(entry);
    },
    read(from) {
      const read: Entry[] = [];
      for (let index = indexOf(from); index < entries.length && read.length < MOST_ENTRIES_READ; index++) {
        read.push(entries.at(index)!);
      }
      return read;
    },
    release(before) {
      for (let spent = indexOf(before); spent > 0; spent--) entries.shift();
    },
  };
}
