import { Column } from "@millrace/core";
import { Reader } from "@millrace/flume-rpc";
import { crc32c } from "@node-rs/crc32";
import type { Fetched } from "../client/link.ts";
import type { BatchCodecs } from "./compression.ts";
import { AT, VERSION, type Records } from "./records.ts";

const CODEC = 0x07;
const LOG_APPEND_TIME = 0x08;
const TRANSACTIONAL = 0x10;
const CONTROL = 0x20;
/** Once this much is unpacked, the rest of a fetch is left for the next. */
const ENOUGH_BYTES = 16 * 1024 * 1024;

export interface Received extends Records {
  readonly keys: Column;
  readonly timestamps: Float64Array;
  readonly offsets: Float64Array;
  /** Where to fetch next. It also passes transaction markers and what compaction removed. */
  readonly next: number;
  /** Of the leaders that wrote the first batch and the last. */
  readonly firstEpoch: number | undefined;
  readonly lastEpoch: number | undefined;
}

interface OpenedBatch {
  readonly baseOffset: number;
  readonly baseTimestamp: number;
  /** The time of all its records, if the broker set it. */
  readonly appendTime: number | undefined;
  readonly count: number;
  readonly payload: Buffer;
  readonly isCompressed: boolean;
}

/** The records from the offset `from` on, less those of aborted transactions. Only the named headers are kept. */
export async function decodeRecords(
  { data, aborted }: Pick<Fetched, "data" | "aborted">,
  from: number,
  headerNames: readonly Buffer[],
  codecs: BatchCodecs,
): Promise<Received> {
  const batches: OpenedBatch[] = [];
  const upcoming = aborted.toSorted((a, b) => b.firstOffset - a.firstOffset);
  const aborting = new Set<number>();
  let [next, bytes] = [from, 0];
  let firstEpoch: number | undefined;
  let lastEpoch: number | undefined;
  for (const batch of wholeBatches(data)) {
    const int64 = (at: number) => batch.readInt32BE(at) * 2 ** 32 + batch.readUInt32BE(at + 4);
    const [baseOffset, attributes] = [int64(0), batch.readInt16BE(AT.attributes)];
    const end = baseOffset + batch.readInt32BE(AT.lastOffsetDelta) + 1;
    const epoch = batch.readInt32BE(AT.leaderEpoch);
    if (end > from && epoch >= 0) [firstEpoch, lastEpoch] = [firstEpoch ?? epoch, epoch];
    next = Math.max(next, end);
    if (attributes & TRANSACTIONAL) {
      while (upcoming.length > 0 && upcoming.at(-1)!.firstOffset < end)
        aborting.add(upcoming.pop()!.producer);
      // A producer has one transaction at a time, so its next marker ends the aborted one.
      if (attributes & CONTROL) aborting.delete(int64(AT.producer));
      else if (aborting.has(int64(AT.producer))) continue;
    }
    const count = batch.readInt32BE(AT.count);
    if (attributes & CONTROL || count === 0) continue;
    if ((attributes & CODEC) >= codecs.length)
      throw new Error(`the batch at offset ${baseOffset} has an unknown compression`);
    const codec = codecs[attributes & CODEC];
    const stored = batch.subarray(AT.records);
    const payload = codec ? await codec.decompress(stored) : stored;
    if (count < 0 || count > payload.length)
      throw new Error(`the batch at offset ${baseOffset} is malformed`);
    const appendTime = attributes & LOG_APPEND_TIME ? int64(AT.latestTimestamp) : undefined;
    batches.push({
      baseOffset,
      baseTimestamp: int64(AT.baseTimestamp),
      appendTime,
      count,
      payload,
      isCompressed: codec !== undefined,
    });
    if ((bytes += payload.length) >= ENOUGH_BYTES) break;
  }
  return { ...readRecords(data, batches, from, headerNames), next, firstEpoch, lastEpoch };
}

function* wholeBatches(data: Buffer): Generator<Buffer> {
  for (let at = 0; at + AT.crc <= data.length;) {
    const end = at + AT.leaderEpoch + data.readUInt32BE(at + AT.length);
    const problem = (what: string) => new Error(`the batch at offset ${data.readBigInt64BE(at)} ${what}`);
    if (data[at + AT.version] !== VERSION) throw problem("is in a format from before Kafka 0.11");
    if (end > data.length) return;
    const batch = data.subarray(at, end);
    if (batch.length < AT.records || crc32c(batch.subarray(AT.attributes)) !== batch.readUInt32BE(AT.crc))
      throw problem("is damaged");
    yield batch;
    at = end;
  }
}

/** Where one value per record lies. */
class Spans {
  readonly starts: Uint32Array;
  readonly ends: Uint32Array;

  constructor(capacity: number) {
    this.starts = new Uint32Array(capacity).fill(1);
    this.ends = new Uint32Array(capacity);
  }

  read(reader: Reader, row: number): void {
    const size = reader.zigzag();
    this.starts[row] = size < 0 ? 1 : reader.take(size);
    this.ends[row] = size < 0 ? 0 : reader.at;
  }

  column(data: Buffer, length: number): Column {
    return new Column(data, this.starts.subarray(0, length), this.ends.subarray(0, length));
  }
}

/** Records that were not compressed stay where they lie in `fetched`. */
function readRecords(
  fetched: Buffer,
  batches: readonly OpenedBatch[],
  from: number,
  headerNames: readonly Buffer[],
): Omit<Received, "next" | "firstEpoch" | "lastEpoch"> {
  const isJoined = batches.some(({ isCompressed }) => isCompressed);
  const data = isJoined ? Buffer.concat(batches.map(({ payload }) => payload)) : fetched;
  const capacity = batches.reduce((sum, { count }) => sum + count, 0);
  const [keys, values] = [new Spans(capacity), new Spans(capacity)];
  const headers = headerNames.map((name) => ({ name, spans: new Spans(capacity) }));
  const [offsets, timestamps] = [new Float64Array(capacity), new Float64Array(capacity)];
  const reader = new Reader(data);
  let [row, joinedAt] = [0, 0];
  for (const { baseOffset, baseTimestamp, appendTime, count, payload } of batches) {
    reader.at = isJoined ? joinedAt : payload.byteOffset - data.byteOffset;
    joinedAt += payload.length;
    const payloadEnd = reader.at + payload.length;
    for (let index = 0; index < count; index++) {
      const size = reader.zigzag();
      const end = reader.at + size;
      reader.byte();
      const timeDelta = reader.zigzag();
      const offset = baseOffset + reader.zigzag();
      if (offset >= from) {
        offsets[row] = offset;
        timestamps[row] = appendTime ?? baseTimestamp + timeDelta;
        keys.read(reader, row);
        values.read(reader, row);
        if (headers.length > 0) readHeaders(reader, headers, row);
        row++;
      }
      reader.take(end - reader.at);
    }
    if (reader.at !== payloadEnd) throw new Error(`the batch at offset ${baseOffset} is malformed`);
  }
  return {
    keys: keys.column(data, row),
    values: values.column(data, row),
    headers: headers.map(({ name, spans }) => ({ name, values: spans.column(data, row) })),
    offsets: offsets.subarray(0, row),
    timestamps: timestamps.subarray(0, row),
  };
}

/** Of headers with one name, the last counts. */
function readHeaders(reader: Reader, wanted: readonly { name: Buffer; spans: Spans }[], row: number): void {
  for (let count = reader.zigzag(); count > 0; count--) {
    const [nameStart, nameEnd] = [reader.take(reader.zigzag()), reader.at];
    const header = wanted.find(({ name }) => name.compare(reader.data, nameStart, nameEnd) === 0);
    if (header) header.spans.read(reader, row);
    else reader.take(Math.max(0, reader.zigzag()));
  }
}
