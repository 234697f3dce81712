// Flume's `log-N` is a run of records, and then fill bytes of 0x80:
//
//    0  0x7F, or 0x00 if Flume's integrity tool has blanked the record
//    1  i32, big-endian: the length of the rest
//    5  three delimited protobuf messages
//       header   1 type, 2 transaction id, 3 write order
//       payload  put: 1 event {1 headers {1 name, 2 value}, 2 body}, 2 CRC-32 of the body
//                take: 1 log id and 2 offset of a put;  commit: 1 the type of its transaction;  rollback: nothing
//       footer   nothing
//
// `log-N.meta` is one delimited message: 1 version, 2 log id, 3 and 4 the log's length and the write order at the
// last checkpoint, 5 encryption, 6 and 7 as 3 and 4 for the checkpoint before.

import { closeSync, openSync, readSync } from "node:fs";
import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { unlessMissing, type EventInput } from "@millrace/core";
import { Message, parseMeta, readInt64LE } from "./protobuf.ts";

export const PUT = 1;
export const TAKE = 2;
export const ROLLBACK = 3;
export const COMMIT = 4;
export const BLANKED = 0;

const RECORD_MARK = 0x7f;
/** Every header has this length and these field tags, at 5, 6, 11 and 20. */
const HEADER = { length: 0x17, type: 0x0d, transaction: 0x11, order: 0x19, end: 29 };
const SMALLEST_RECORD_BYTES = HEADER.end + 2;
/** Flume writes this much fill ahead, so a new record mostly leaves the size as it was. */
const FILL_BYTES = 1024 * 1024;
const WINDOW_BYTES = 256 * 1024;
const META = { version: 1, position: 3, order: 4, encryption: 5, formerPosition: 6, formerOrder: 7 };
const LOG_SPAN = 2 ** 31;

/** Where a put lies: its log's id and its offset, in one number. */
export type Pointer = number;

export const pointerTo = (logId: number, offset: number): Pointer => logId * LOG_SPAN + offset;
export const logIdOf = (pointer: Pointer): number => Math.floor(pointer / LOG_SPAN);
export const offsetOf = (pointer: Pointer): number => pointer % LOG_SPAN;

export interface LogRecord {
  readonly type: number;
  readonly transaction: number;
  /** Rises over all the logs of a channel. */
  readonly order: number;
  /** Of a put, its own pointer; of a take, that of the put; of a commit, `PUT` or `TAKE`. */
  readonly subject: number;
  readonly end: number;
}

export interface StoredEvent extends EventInput {
  /** Of its headers and body, as stored. */
  readonly size: number;
}

export interface LogFile {
  readonly id: number;
  readonly directory: string;
  readonly path: string;
  readonly size: number;
  readonly modifiedMs: number;
  /** Tells it from any other log of this id, and changes when a record is added. */
  readonly signature: string;
  /** Why it cannot be read, if it cannot. */
  readonly obstacle: string | undefined;
  /** The checkpoints that it knows of, newest first. What lies before `position` is older than `order`. */
  readonly marks: readonly { readonly order: number; readonly position: number }[];
}

/** The logs in these directories, by rising id. */
export async function listLogs(directories: readonly string[]): Promise<LogFile[]> {
  const logs: LogFile[] = [];
  for (const directory of directories) {
    for (const name of (await unlessMissing(readdir(directory))) ?? []) {
      if (/^log-\d+$/.test(name)) logs.push(await describeLog(directory, name));
    }
  }
  logs.sort((a, b) => a.id - b.id);
  const twin = logs.findIndex(({ id }, index) => id === logs[index + 1]?.id);
  if (twin >= 0)
    throw new Error(`${logs[twin]!.path} and ${logs[twin + 1]!.path} are of different Flume channels`);
  return logs;
}

async function describeLog(directory: string, name: string): Promise<LogFile> {
  const path = join(directory, name);
  const { size, mtimeMs } = await stat(path);
  const tail = readAt(path, Math.max(0, size - FILL_BYTES), Math.min(size, FILL_BYTES));
  const head = readAt(path, 0, HEADER.end);
  const meta = parseMeta(await unlessMissing(readFile(`${path}.meta`)), META.encryption);
  const markAt = (order: number, position: number) =>
    meta?.has(order) ? [{ order: meta.get(order)!, position: meta.get(position) ?? 0 }] : [];
  // Before version 3 there was no meta file, and a log began with its version.
  const version = meta?.get(META.version) ?? (head.toString("hex", 0, 4) === "00000002" ? 2 : 3);
  const obstacle = meta?.has(META.encryption)
    ? "is encrypted"
    : version !== 3
      ? `is in version ${version} of Flume's format, not 3`
      : undefined;
  return {
    id: Number(name.slice("log-".length)),
    directory,
    path,
    size,
    signature: `${name}:${size}:${crc32(Buffer.concat([head, tail])).toString(16)}`,
    modifiedMs: mtimeMs,
    obstacle: size > 0 ? obstacle : undefined,
    marks: [...markAt(META.order, META.position), ...markAt(META.formerOrder, META.formerPosition)],
  };
}

/** Reads a log through a window, and holds no file open. */
export class LogReader {
  readonly log: LogFile;
  #window: Buffer = Buffer.alloc(0);
  #windowStart = 0;

  constructor(log: LogFile) {
    this.log = log;
  }

  /** Undefined unless a whole record starts at `offset`. */
  recordAt(offset: number): LogRecord | undefined {
    const { size, id } = this.log;
    if (offset + SMALLEST_RECORD_BYTES > size) return undefined;
    let at = this.#load(offset, SMALLEST_RECORD_BYTES);
    const mark = this.#window[at];
    const length = 5 + this.#window.readInt32BE(at + 1);
    const end = offset + length;
    if (length < SMALLEST_RECORD_BYTES || end > size) return undefined;
    if (mark === BLANKED && hasHeader(this.#window, at))
      return { type: BLANKED, transaction: 0, order: 0, subject: 0, end };
    if (mark !== RECORD_MARK || !hasHeader(this.#window, at)) return undefined;
    const type = this.#window.readInt32LE(at + 7);
    const transaction = readInt64LE(this.#window, at + 12);
    const order = readInt64LE(this.#window, at + 21);
    // A damaged length must not have us load a gigabyte, so it is held against the payload's own first.
    at = this.#load(offset, Math.min(length, HEADER.end + 16));
    try {
      const rest = new Message(this.#window, at + HEADER.end, at + length);
      const payload = rest.delimited();
      const subject = type === PUT ? pointerTo(id, offset) : subjectOf(type, payload);
      if (rest.remaining !== 1 || subject === undefined) return undefined;
      // The footer is the last byte to be written, and fill stands in its place in a torn record.
      const footer = this.#load(end - 1, 1);
      return this.#window[footer] === 0 ? { type, transaction, order, subject, end } : undefined;
    } catch (error) {
      if (error instanceof RangeError) return undefined;
      throw error;
    }
  }

  /** The offset of the first whole record from `offset` on. */
  findRecord(offset: number): number | undefined {
    while (offset < this.log.size) {
      const at = this.#load(offset, 1);
      const found = this.#window.indexOf(RECORD_MARK, at);
      offset += (found < 0 ? this.#window.length : found) - at;
      if (found >= 0 && this.recordAt(offset++)) return offset - 1;
    }
    return undefined;
  }

  /** The event that was put at `offset`. Its body is a view of a buffer that is never reused. */
  eventAt(offset: number): StoredEvent | "blanked" | "damaged" {
    const record = this.recordAt(offset);
    if (record?.type !== PUT) return record?.type === BLANKED ? "blanked" : "damaged";
    const at = this.#load(offset, record.end - offset);
    try {
      return parsePut(new Message(this.#window, at + HEADER.end).delimited()) ?? "damaged";
    } catch {
      return "damaged";
    }
  }

  /** Has the window hold these bytes, which must be in the log, and returns where they start in it. */
  #load(offset: number, length: number): number {
    const at = offset - this.#windowStart;
    if (at >= 0 && at + length <= this.#window.length) return at;
    const { path, size } = this.log;
    this.#window = readAt(path, offset, Math.min(Math.max(length, WINDOW_BYTES), size - offset));
    this.#windowStart = offset;
    if (this.#window.length < length) throw new Error(`${path} has shrunk while it was being read`);
    return 0;
  }
}

function hasHeader(data: Buffer, at: number): boolean {
  return (
    data[at + 5] === HEADER.length &&
    data[at + 6] === HEADER.type &&
    data[at + 11] === HEADER.transaction &&
    data[at + 20] === HEADER.order
  );
}

function subjectOf(type: number, payload: Message): number | undefined {
  if (type === ROLLBACK) return payload.isAtEnd ? 0 : undefined;
  if (payload.next() !== 1) return undefined;
  const first = payload.integer();
  if (type === COMMIT) return first === PUT || first === TAKE ? first : undefined;
  return type === TAKE && payload.next() === 2 ? pointerTo(first, payload.integer()) : undefined;
}

function parsePut(put: Message): StoredEvent | undefined {
  const size = put.remaining;
  if (put.next() !== 1) return undefined;
  const event = put.message();
  const headers = new Map<string, string>();
  let body: Buffer | undefined;
  for (let field; (field = event.next());) {
    if (field === 2) {
      body = event.bytes();
      continue;
    }
    const header = event.message();
    if (field !== 1 || header.next() !== 1) return undefined;
    headers.set(header.text(), header.next() === 2 ? header.text() : "");
  }
  if (!body) return undefined;
  // The checksum is optional.
  const isWhole = put.isAtEnd || (put.next() === 2 && put.integer() === crc32(body));
  return isWhole ? { headers, body, size } : undefined;
}

export function readAt(path: string, position: number, length: number): Buffer {
  const descriptor = openSync(path, "r");
  try {
    const buffer = Buffer.allocUnsafe(length);
    return buffer.subarray(0, readSync(descriptor, buffer, 0, length, position));
  } finally {
    closeSync(descriptor);
  }
}
