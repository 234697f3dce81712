// Invariants:
// - Entry numbers rise from record to record and from segment to segment. They may have gaps.
// - An append resolves only once its bytes and its file's name are synced, and is read only after that.
// - A synced byte is never rewritten. After a failed append its segment takes no more records.
// - A released segment may come back after a power cut, but never once the log has been opened under another id.

import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { open, rm, truncate, type FileHandle } from "node:fs/promises";
import { makeDirectory, syncDirectory, unlessMissing, writeFully } from "./files.ts";
import { encodeHeader, type LogRecord, type NewRecord } from "./record.ts";
import { Segment, SEGMENT_HEADER_BYTES, segmentHeader } from "./segment.ts";

const DEFAULT_SEGMENT_BYTES = 32 * 1024 * 1024;
/** A drained segment smaller than this stays open, so that a trickle does not make a file per record. */
const KEEP_DRAINED_BYTES = 4 * 1024 * 1024;

export interface Damage {
  readonly path: string;
  readonly offset: number;
  readonly bytes: number;
  /** Where the damaged bytes were copied, if that was possible. */
  readonly copy: string | undefined;
}

export interface SegmentLogOptions {
  /** Segments go to these in turn. The caller keeps other writers out, with `lockFile`. */
  readonly directories: readonly string[];
  /** These may hold segments too, and take no new ones. */
  readonly formerDirectories?: readonly string[];
  /** A segment takes no more appends once it is this large. */
  readonly segmentBytes?: number;
  /** Changes nothing on disk, and so may be opened beside a writer. */
  readonly readOnly?: boolean;
  /** Called when a read passes over bytes that fail their checksum. */
  readonly onDamage?: (damage: Damage) => void;
}

/** An append-only log of checksummed records. One append and one read may be under way at a time. */
export class SegmentLog {
  /** Random, and kept for as long as the log holds a segment. */
  readonly id: string;
  readonly #options: SegmentLogOptions;
  readonly #segments: Segment[];
  readonly #madeDirectories = new Set<string>();
  #next = 0;
  #released = 0;
  #writer: { readonly segment: Segment; readonly file: FileHandle } | undefined;
  #appending = false;
  #created = 0;
  /** Where the last read stopped: every entry before that offset is numbered below `from`. */
  #cursor: { segment: Segment; offset: number; from: number } | undefined;

  private constructor(options: SegmentLogOptions, segments: Segment[]) {
    this.#options = options;
    this.#segments = segments;
    this.id = segments[0]?.logId ?? randomBytes(8).toString("hex");
  }

  /** Opens a log and cuts off a torn tail. Only the newest segment is read, however long the log is. */
  static async open(options: SegmentLogOptions): Promise<SegmentLog> {
    const directories = [...options.directories, ...(options.formerDirectories ?? [])];
    const log = new SegmentLog(options, await Segment.list(directories));
    const stranger = log.#segments.find((segment) => segment.logId !== log.id);
    if (stranger) {
      throw new Error(`${log.#segments[0]!.path} and ${stranger.path} belong to different logs`);
    }
    await log.#recover();
    // Releases, and what a killed process did last, may not yet be on the disk.
    if (!options.readOnly) for (const directory of directories) await unlessMissing(syncDirectory(directory));
    return log;
  }

  /** The number of the oldest entry on disk. */
  get first(): number {
    return this.#segments[0]?.first ?? this.#next;
  }

  /** One past the number of the newest entry. */
  get next(): number {
    return this.#next;
  }

  get bytes(): number {
    return this.#segments.reduce((sum, segment) => sum + segment.size, 0);
  }

  /** Appends records with one write and one sync. If it fails, the same records may be appended again. */
  async append(records: readonly NewRecord[]): Promise<void> {
    if (records.length === 0) return;
    if (this.#options.readOnly) throw new Error("the log was opened read-only");
    let next = this.#next;
    for (const { first, count } of records) {
      if (first < next || count < 1)
        throw new RangeError(`${count} entries from ${first} cannot follow ${next}`);
      next = first + count;
    }

    this.#appending = true;
    try {
      const limit = this.#options.segmentBytes ?? DEFAULT_SEGMENT_BYTES;
      if (this.#writer && this.#writer.segment.size >= limit) await this.#closeWriter();
      const { segment, file } = (this.#writer ??= await this.#createSegment(records[0]!.first));
      const isNew = segment.size === 0;
      const parts: Uint8Array[] = isNew ? [segmentHeader()] : [];
      let end = isNew ? SEGMENT_HEADER_BYTES : segment.size;
      for (const record of records) {
        const { header, bytes } = encodeHeader(record, segment.seedAt(end));
        parts.push(header, ...record.parts);
        end += bytes;
      }
      await writeFully(file, parts, segment.size);
      await file.datasync();
      if (isNew) {
        await syncDirectory(segment.directory);
        this.#segments.push(segment);
      }
      segment.size = end;
      this.#next = next;
    } catch (error) {
      await this.#retireWriter();
      throw error;
    } finally {
      this.#appending = false;
    }
  }

  /**
   * Reads some records, starting with the first that holds the entry `from` or a later one. None are
   * returned only if there are none. Damage is reported and skipped, which shows as a gap in the numbers.
   */
  async read(from: number): Promise<LogRecord[]> {
    const cursor = this.#cursor;
    let segment = this.#segments.findLast(({ first }) => first <= from) ?? this.#segments[0];
    let offset =
      cursor && cursor.segment === segment && cursor.from <= from ? cursor.offset : SEGMENT_HEADER_BYTES;
    while (segment) {
      const current: Segment = segment;
      const following = this.#segments.find(({ first }) => first > current.first);
      if (offset >= segment.size) {
        segment = following;
        offset = SEGMENT_HEADER_BYTES;
        continue;
      }
      const run = await segment.readRun(offset);
      if (run.records.length === 0) await this.#reportDamage(segment, offset, run.end);
      offset = run.end;
      // What a failed append left behind was appended again to the following segment.
      const limit = following?.first ?? Infinity;
      const records = run.records.filter(({ first, count }) => first + count > from && first < limit);
      const last = records.at(-1);
      this.#cursor = { segment, offset, from: last ? last.first + last.count : from };
      if (last) return records;
    }
    return [];
  }

  /** Gives back the space of whole segments whose entries are all numbered below `before`. */
  async release(before: number): Promise<void> {
    this.#released = Math.max(this.#released, before);
    const spent: Segment[] = [];
    while (this.#segments[1] && this.#segments[1].first <= this.#released)
      spent.push(this.#segments.shift()!);
    const isDrained = this.#released >= this.#next && !this.#appending;
    if (isDrained && (!this.#writer || this.#writer.segment.size >= KEEP_DRAINED_BYTES)) {
      spent.push(...this.#segments.splice(0));
      await this.#closeWriter();
    }
    for (const segment of spent) await rm(segment.path, { force: true });
  }

  /** Gives up the oldest segment, whatever it holds. No append may be under way. */
  async dropOldestSegment(): Promise<void> {
    if (this.#segments.length === 1) await this.#closeWriter();
    await this.release(this.#segments[1]?.first ?? this.#next);
  }

  async close(): Promise<void> {
    await this.#closeWriter();
    if (!this.#options.readOnly) await this.release(this.#released);
  }

  async #recover(): Promise<void> {
    for (let segment; (segment = this.#segments.at(-1)); this.#segments.pop()) {
      let end = 0;
      let isDamaged = false;
      for (let offset = SEGMENT_HEADER_BYTES; offset < segment.size;) {
        const run = await segment.readRun(offset);
        const last = run.records.at(-1);
        if (last) [this.#next, end] = [last.first + last.count, run.end];
        isDamaged = !last && (isDamaged || !run.isTorn);
        offset = run.end;
      }
      // What a power cut leaves cannot be told from a synced record that has rotted, so it is set aside.
      if (isDamaged) await this.#reportDamage(segment, Math.max(end, SEGMENT_HEADER_BYTES), segment.size);
      if (!this.#options.readOnly) await this.#cutTail(segment, end);
      segment.size = end;
      if (end > 0) return;
    }
  }

  async #cutTail(segment: Segment, end: number): Promise<void> {
    if (end === 0) return remove(segment);
    // A killed process may have left records that are whole but not yet on the disk.
    const file = await open(segment.path, "r+");
    try {
      await file.truncate(end);
      await file.datasync();
    } finally {
      await file.close();
    }
  }

  async #reportDamage(segment: Segment, offset: number, end: number): Promise<void> {
    // The writer has released it since this reader listed it.
    if (this.#options.readOnly && !existsSync(segment.path)) return;
    // A full disk must not keep the records behind the damage from being read.
    const copy = this.#options.readOnly
      ? undefined
      : await segment.setAside(offset, end).catch(() => undefined);
    this.#options.onDamage?.({ path: segment.path, offset, bytes: end - offset, copy });
  }

  async #createSegment(first: number): Promise<{ segment: Segment; file: FileHandle }> {
    const { directories } = this.#options;
    const segment = new Segment(directories[this.#created++ % directories.length]!, this.id, first);
    if (!existsSync(segment.directory)) this.#madeDirectories.delete(segment.directory);
    if (!this.#madeDirectories.has(segment.directory)) await makeDirectory(segment.directory);
    this.#madeDirectories.add(segment.directory);
    return { segment, file: await open(segment.path, "w", 0o600) };
  }

  /** After a failed sync the kernel may call lost pages clean, so a later sync of that file proves nothing. */
  async #retireWriter(): Promise<void> {
    const segment = this.#writer?.segment;
    if (!segment) return;
    const cut = segment.size === 0 ? remove(segment) : truncate(segment.path, segment.size);
    const [{ status }] = await Promise.allSettled([cut, this.#closeWriter()]);
    // Two segments must not start at one number, so one that may still be there is written over.
    if (segment.size === 0 && status === "rejected") this.#created--;
  }

  async #closeWriter(): Promise<void> {
    const file = this.#writer?.file;
    this.#writer = undefined;
    await file?.close();
  }
}

async function remove({ path, directory }: Segment): Promise<void> {
  await rm(path, { force: true });
  await unlessMissing(syncDirectory(directory));
}
