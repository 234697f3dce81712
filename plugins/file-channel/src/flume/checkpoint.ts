// Flume's checkpoint directory, with big-endian 64-bit integers:
//
//   checkpoint       1029 header slots (0 version, 1 write order, 4 zero once complete), then the queue: a ring of
//                    pointers, each a log id and an offset of 32 bits
//   checkpoint.meta  a delimited protobuf message: 1 version, 2 write order, 3 size and 4 head of the queue, 5 logs
//   inflightputs     an MD5 of the rest; then for each open transaction its id, a count and that many pointers,
//   inflighttakes    in no order
//
// A backup is a copy of these and the file `backupComplete`. It may have `checkpoint.snappy` instead of `checkpoint`:
// a header of 16 bytes, then raw Snappy blocks, each after its length in 32 bits.

import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { errorCode, unlessMissing } from "@millrace/core";
import snappy from "snappyjs";
import { pointerTo, readAt, type LogFile, type Pointer } from "./log-file.ts";
import { parseMeta } from "./protobuf.ts";

const HEADER_SLOTS = 1029;
const SLOT = { version: 0, order: 1, incomplete: 4 };
const META = { order: 2, size: 3, head: 4, logs: 5 };
const BLOCK_BYTES = 64 * 1024;
const LARGEST_SNAPPY_BLOCK_BYTES = 16 * 1024 * 1024;

/** The pointers of each open transaction, by its id. */
export type InFlight = ReadonlyMap<number, readonly Pointer[]>;

export interface Checkpoint {
  /** It accounts for every record up to this write order. */
  readonly order: number;
  readonly puts: InFlight;
  readonly takes: InFlight;
  /** The queue from its head, a stretch at a time. */
  queue(): Iterable<Pointer[]>;
}

/** The checkpoint of these logs in a directory, or else why there is none that can be trusted. */
export async function readCheckpoint(
  directory: string,
  logs: readonly LogFile[],
  isBackup: boolean,
): Promise<Checkpoint | string> {
  const path = ["checkpoint", "checkpoint.snappy"].map((name) => join(directory, name)).find(existsSync);
  if (!path) return "is missing";
  if (isBackup && !existsSync(join(directory, "backupComplete"))) return "is unfinished";
  const read = (name: string) => unlessMissing(readFile(join(directory, name)));
  const meta = parseMeta(await read("checkpoint.meta"), META.logs);
  const [order = NaN, size = -1, head = -1] = [META.order, META.size, META.head].map((key) => meta?.get(key));
  const [puts, takes] = [await read("inflightputs"), await read("inflighttakes")];
  try {
    const header = Buffer.concat([...slotsOf(path, 0, HEADER_SLOTS)]);
    const slot = (index: number) => readInt64BE(header, 8 * index);
    if (slot(SLOT.incomplete) !== 0) return "is unfinished";
    if (slot(SLOT.version) !== 3 || slot(SLOT.order) !== order || size < 0 || head < 0) return "is damaged";
    // Several channels may have been given one directory, as Flume's default is.
    if (!logs.some(({ marks }) => marks.some((mark) => mark.order === order))) return "is not of these logs";
    const queue = () => queueOf(path, head, size);
    for (const pointers of queue()) if (pointers.some((pointer) => pointer <= 0)) return "is damaged";
    return { order, puts: parseInFlight(puts), takes: parseInFlight(takes), queue };
  } catch (error) {
    // What the system refuses may be mended, and is no reason to do without a checkpoint.
    if (/^E(?!RR_)/.test(errorCode(error) ?? "")) throw error;
    return "is damaged";
  }
}

function* queueOf(path: string, head: number, size: number): Generator<Pointer[]> {
  let left = size;
  for (const start of [head, 0]) {
    for (const slots of slotsOf(path, HEADER_SLOTS + start, start === head ? left : Math.min(left, head))) {
      left -= slots.length / 8;
      yield pointersIn(slots, 0, slots.length / 8);
    }
    if (left === 0 || head === 0) break;
  }
  if (left > 0) throw new RangeError(`${path} is shorter than its queue`);
}

/** Up to `count` slots from `first`, in pieces. */
function* slotsOf(path: string, first: number, count: number): Generator<Buffer> {
  const blocks = path.endsWith(".snappy") ? unpackedBlocks(path, 8 * first) : plainBlocks(path, 8 * first);
  let rest: Buffer = Buffer.alloc(0);
  for (const block of blocks) {
    rest = Buffer.concat([rest, block]);
    const slots = Math.min(count, Math.floor(rest.length / 8));
    yield rest.subarray(0, 8 * slots);
    rest = rest.subarray(8 * slots);
    if ((count -= slots) === 0) return;
  }
}

function* plainBlocks(path: string, from: number): Generator<Buffer> {
  for (let block; (block = readAt(path, from, BLOCK_BYTES)).length > 0; from += block.length) yield block;
}

function* unpackedBlocks(path: string, from: number): Generator<Buffer> {
  for (let at = 16, prefix; (prefix = readAt(path, at, 4)).length > 0; at += 4 + prefix.readUInt32BE()) {
    const packed = readAt(path, at + 4, Math.min(prefix.readUInt32BE(), LARGEST_SNAPPY_BLOCK_BYTES));
    const block = snappy.uncompress(packed, LARGEST_SNAPPY_BLOCK_BYTES);
    if (from < block.length) yield block.subarray(from);
    from = Math.max(0, from - block.length);
  }
}

function parseInFlight(data: Buffer | undefined): InFlight {
  const transactions = new Map<number, Pointer[]>();
  if (!data?.length) return transactions;
  if (!createHash("md5").update(data.subarray(16)).digest().equals(data.subarray(0, 16)))
    throw new RangeError("a wrong checksum");
  for (let at = 16; at < data.length;) {
    const count = readInt64BE(data, at + 8);
    // A transaction writes to one directory, where each log has a higher id than the last.
    const pointers = pointersIn(data, at + 16, count).sort((a, b) => a - b);
    if (count > 0) transactions.set(readInt64BE(data, at), pointers);
    at += 16 + 8 * pointers.length;
  }
  return transactions;
}

function pointersIn(data: Buffer, at: number, count: number): Pointer[] {
  const pointers: Pointer[] = [];
  for (; pointers.length < count; at += 8)
    pointers.push(pointerTo(data.readInt32BE(at), data.readUInt32BE(at + 4)));
  return pointers;
}

function readInt64BE(data: Buffer, at: number): number {
  return Number(data.readBigInt64BE(at));
}
