import { Column, rejectEvents, type Batch, type Context } from "@millrace/core";
import { encodeBareEvents } from "@millrace/flume-rpc";
import { groupBy, type Place } from "../client/calls.ts";
import { persevere } from "../client/errors.ts";
import { isTopicName } from "../config/topics.ts";
import { KEY, TOMBSTONE } from "../header-names.ts";
import { sizeAtMost } from "../records/encode.ts";
import type { Records } from "../records/records.ts";
import { partitionOfKey } from "./partitioner.ts";
import { Producer, type ProducerOptions, type Refusal } from "./producer.ts";

/** Records with no key go to one partition after another, in runs of this size or of a partition's share of the batch. */
const RUN_BYTES = 256 * 1024;
const REFUSED = -1;

/** How events become records. */
export interface Mapping {
  readonly isFlumeEncoded: boolean;
  readonly partitionHeader: string | undefined;
  readonly defaultPartition: number | undefined;
  readonly timestampHeader?: string | undefined;
  /** The record's header for each of the event's. */
  readonly headers?: ReadonlyMap<string, string>;
}

export interface Writing {
  /** Resolves once each event is stored, or throws. If some can never be, it throws their rejection. */
  readonly done: Promise<void>;
  /** Its topics have already stored records like these, so no rejection is to be expected. */
  readonly isRoutine: boolean;
}

/** A topic's limits are learnt from what it takes. */
interface Topic {
  describedAt: number;
  nextPartition: number;
  largestStored: number;
  storesKeyless: boolean;
}

/** Turns events into records, picks their partitions as Java's producer would, and sends them. */
export class EventWriter {
  readonly #producer: Producer;
  readonly #options: ProducerOptions;
  readonly #mapping: Mapping;
  readonly #topics = new Map<string, Topic>();

  constructor(options: ProducerOptions, mapping: Mapping, context: Pick<Context, "log" | "count">) {
    this.#producer = new Producer(options, context);
    this.#options = options;
    this.#mapping = mapping;
  }

  async connect(): Promise<void> {
    await this.#producer.cluster.contact();
  }

  /** Resolves once the events are on their way. `topics` is the one for all, or each one's. */
  async write(batch: Batch, topics: string | readonly string[]): Promise<Writing> {
    const groups =
      typeof topics === "string"
        ? [[topics, undefined] as const]
        : [...groupBy(topics.keys(), (row) => topics[row]!)];
    await this.#describe(groups.map(([name]) => name).filter(isTopicName));

    const refusals: Refusal[] = [];
    const records = this.#recordsOf(batch);
    const parts: (Place & { rows: Uint32Array })[] = [];
    const lessons: { topic: Topic; largest: number; hasKeyless: boolean }[] = [];
    for (const [name, rows] of groups) {
      const topic = this.#topics.get(name);
      if (!topic) {
        const reason = `${JSON.stringify(name)} cannot be the name of a topic`;
        for (const row of rows ?? batch.bodies.starts.keys()) refusals.push({ row, reason });
        continue;
      }
      const { partitions, count, ...lesson } = this.#partition(batch, records, name, rows, refusals);
      for (const [partition, own] of rowsByPartition(partitions, count, rows))
        parts.push({ topic: name, partition, rows: own });
      lessons.push({ topic, ...lesson });
    }

    const isRoutine =
      refusals.length === 0 &&
      !records.timestamps &&
      lessons.every(
        ({ topic, largest, hasKeyless }) =>
          largest <= topic.largestStored && (topic.storesKeyless || !hasKeyless),
      );
    const done = this.#producer.send(records, parts).then((refused) => {
      if (refusals.length + refused.length > 0) throw rejectionOf([...refusals, ...refused]);
      for (const { topic, largest, hasKeyless } of lessons) {
        topic.largestStored = Math.max(topic.largestStored, largest);
        topic.storesKeyless ||= hasKeyless;
      }
    });
    return { done, isRoutine };
  }

  close(): void {
    this.#producer.close();
  }

  async #describe(names: readonly string[]): Promise<void> {
    const { cluster, signal } = this.#producer;
    signal.throwIfAborted();
    const now = performance.now();
    const due = names.filter(
      (name) =>
        now - (this.#topics.get(name)?.describedAt ?? -Infinity) > this.#options.metadataAgeMs ||
        cluster.leadersOf(name).length === 0,
    );
    if (due.length === 0) return;
    await cluster.contact();
    await persevere(() => cluster.describe(due), signal);
    for (const name of due) {
      const nextPartition = Math.floor(Math.random() * cluster.leadersOf(name).length);
      this.#topics.set(name, {
        nextPartition,
        largestStored: 0,
        storesKeyless: false,
        ...this.#topics.get(name),
        describedAt: now,
      });
    }
  }

  #recordsOf(batch: Batch): Records {
    const { isFlumeEncoded, timestampHeader, headers = [] } = this.#mapping;
    const columnOf = (name: string | undefined) =>
      name !== undefined && batch.headers.has(name) ? batch.column(name) : undefined;
    const times = columnOf(timestampHeader);
    return {
      values: withTombstones(isFlumeEncoded ? encodeBareEvents(batch) : batch.bodies, batch),
      keys: columnOf(KEY),
      // As in Flume, a record whose header is no number gets the present time.
      timestamps: times && Float64Array.from(times.starts, (_, row) => wholeNumber(times.text(row))),
      headers: [...headers].flatMap(([own, name]) => {
        const values = columnOf(own);
        return values ? [{ name: Buffer.from(name), values }] : [];
      }),
    };
  }

  /** The partition of each of `rows`, which by default are all. */
  #partition(
    batch: Batch,
    records: Records,
    name: string,
    rows: readonly number[] | undefined,
    refusals: Refusal[],
  ) {
    const { partitionHeader, defaultPartition } = this.#mapping;
    const { mostRequestBytes } = this.#options;
    const count = this.#producer.cluster.leadersOf(name).length;
    // It can vanish while another topic is being described.
    if (count === 0) throw new Error(`the topic ${name} has no partitions for now`);
    const named =
      partitionHeader !== undefined && batch.headers.has(partitionHeader)
        ? batch.column(partitionHeader)
        : undefined;
    const refuse = (row: number, reason: string) => (refusals.push({ row, reason }), REFUSED);
    const { keys } = records;
    const partitions = new Int32Array(rows?.length ?? batch.length);
    const share = partitions.length / count;
    let [largest, hasKeyless, runBytes, runEnd, runPartition] = [0, false, Infinity, 0, 0];
    for (let index = 0; index < partitions.length; index++) {
      const row = rows ? rows[index]! : index;
      const size = sizeAtMost(records, row);
      const hasKey = keys?.has(row) === true;
      if (size > largest) largest = size;
      if (!hasKey) hasKeyless = true;
      if (size > mostRequestBytes) {
        partitions[index] = refuse(
          row,
          `the record is larger than kafka.producer.max.request.size, ${mostRequestBytes}`,
        );
      } else if (named?.has(row)) {
        const wanted = wholeNumber(named.text(row));
        partitions[index] =
          wanted < count
            ? wanted
            : refuse(row, `the header ${partitionHeader} names none of the ${count} partitions of ${name}`);
      } else if (defaultPartition !== undefined) {
        if (defaultPartition >= count)
          throw new Error(
            `defaultPartitionId is ${defaultPartition}, but the topic ${name} has ${count} partitions`,
          );
        partitions[index] = defaultPartition;
      } else if (hasKey) {
        partitions[index] = partitionOfKey(keys, row, count);
      } else {
        if (runBytes >= RUN_BYTES && index >= runEnd)
          [runBytes, runEnd, runPartition] = [0, index + share, this.#nextPartition(name)];
        runBytes += size;
        partitions[index] = runPartition;
      }
    }
    return { partitions, count, largest, hasKeyless };
  }

  /** It passes over partitions that have no leader. */
  #nextPartition(name: string): number {
    const leaders = this.#producer.cluster.leadersOf(name);
    const topic = this.#topics.get(name)!;
    for (let tries = 0; tries < leaders.length; tries++) {
      topic.nextPartition = (topic.nextPartition + 1) % leaders.length;
      if (leaders[topic.nextPartition] !== undefined) break;
    }
    return topic.nextPartition;
  }
}

function rowsByPartition(
  partitions: Int32Array,
  count: number,
  rows: readonly number[] | undefined,
): Map<number, Uint32Array> {
  const counts = new Uint32Array(count);
  for (let index = 0; index < partitions.length; index++)
    if (partitions[index] !== REFUSED) counts[partitions[index]!]!++;
  const sorted = new Uint32Array(partitions.length);
  const groups = new Map<number, Uint32Array>();
  let start = 0;
  const cursors = counts.map((size, partition) => {
    if (size > 0) groups.set(partition, sorted.subarray(start, start + size));
    return (start += size) - size;
  });
  for (let index = 0; index < partitions.length; index++)
    if (partitions[index] !== REFUSED) sorted[cursors[partitions[index]!]!++] = rows ? rows[index]! : index;
  return groups;
}

/** An event that stands for a null value becomes one again. */
function withTombstones(values: Column, batch: Batch): Column {
  if (!batch.headers.has(TOMBSTONE)) return values;
  const isNull = (row: number) => batch.bodies.sizeOf(row) === 0 && batch.header(row, TOMBSTONE) === "true";
  return new Column(
    values.data,
    values.starts.map((start, row) => (isNull(row) ? values.ends[row]! + 1 : start)),
    values.ends,
  );
}

function wholeNumber(text = ""): number {
  return /^\+?\d{1,15}$/.test(text) ? Number(text) : NaN;
}

function rejectionOf(refusals: readonly Refusal[]): Error {
  const reasons = new Set(refusals.map(({ reason }) => reason));
  const rows = refusals.map(({ row }) => row).sort((a, b) => a - b);
  return rejectEvents([...reasons].join("; "), { rows, othersWritten: true });
}
