// One file of a log, named `millrace-<log id>-<number of its first entry>.seg`:
//
//    0  "MILLRACE"
//    8  u32  format version
//   12  u32  CRC-32 of bytes 0 to 11
//   16  records, back to back

import { open, readdir, stat, type FileHandle } from "node:fs/promises";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { replaceFile, unlessMissing } from "./files.ts";
import { checkFormatVersion, FORMAT_VERSION } from "./format-version.ts";
import { decodeHeader, decodeRecord, RECORD_HEADER_BYTES, RECORD_MARK, type LogRecord } from "./record.ts";

export const SEGMENT_HEADER_BYTES = 16;
const READ_BYTES = 512 * 1024;
const FILE_NAME = /^millrace-([0-9a-f]{16})-(\d{16})\.seg$/;

export function segmentHeader(): Buffer {
  const header = Buffer.alloc(SEGMENT_HEADER_BYTES);
  header.write("MILLRACE");
  header.writeUInt32LE(FORMAT_VERSION, 8);
  header.writeUInt32LE(crc32(header.subarray(0, 12)), 12);
  return header;
}

/** A run of whole records, or else of damaged bytes, that stops before the offset `end`. */
export interface Run {
  readonly records: LogRecord[];
  readonly end: number;
  /** The file stops in the middle of a record, as it does when its writer is killed. */
  readonly isTorn?: boolean;
}

export class Segment {
  readonly directory: string;
  readonly logId: string;
  readonly first: number;
  readonly path: string;
  /** How far the file may be read. */
  size = 0;
  readonly #seed: number;

  constructor(directory: string, logId: string, first: number) {
    const name = `millrace-${logId}-${String(first).padStart(16, "0")}.seg`;
    this.directory = directory;
    this.logId = logId;
    this.first = first;
    this.path = join(directory, name);
    this.#seed = crc32(name);
  }

  /** The segments in these directories, oldest first. Other files are not ours and are left alone. */
  static async list(directories: readonly string[]): Promise<Segment[]> {
    const segments: Segment[] = [];
    for (const directory of directories) {
      for (const name of (await unlessMissing(readdir(directory))) ?? []) {
        const [, logId, first] = FILE_NAME.exec(name) ?? [];
        if (logId !== undefined) segments.push(new Segment(directory, logId, Number(first)));
      }
    }
    await Promise.all(
      segments.map(async (segment) => (segment.size = (await unlessMissing(stat(segment.path)))?.size ?? 0)),
    );
    return segments.sort((a, b) => a.first - b.first);
  }

  seedAt(offset: number): number {
    return (this.#seed ^ offset) >>> 0;
  }

  /** Reads the run that starts at `offset`, which must be below `size`. It always ends past `offset`. */
  async readRun(offset: number): Promise<Run> {
    const file = await unlessMissing(open(this.path, "r"));
    if (!file) return { records: [], end: this.size };
    try {
      if (offset === SEGMENT_HEADER_BYTES) await this.#checkVersion(file);
      const { size } = this;
      const head = decodeHeader(await readAt(file, offset, RECORD_HEADER_BYTES), 0, this.seedAt(offset));
      if (offset + (head?.bytes ?? RECORD_HEADER_BYTES) > size)
        return { records: [], end: size, isTorn: true };
      if (!head) return { records: [], end: await this.#findHeader(file, offset + 1, size) };

      const data = await readAt(file, offset, Math.min(Math.max(head.bytes, READ_BYTES), size - offset));
      const records: LogRecord[] = [];
      let at = 0;
      for (let header; (header = decodeHeader(data, at, this.seedAt(offset + at))); at += header.bytes) {
        const record = decodeRecord(data, at, header);
        if (!record) break;
        records.push(record);
      }
      return { records, end: offset + (at || head.bytes) };
    } finally {
      await file.close();
    }
  }

  /** Copies a stretch of bytes to a file beside the segment, which is never deleted, and names it. */
  async setAside(start: number, end: number): Promise<string | undefined> {
    const file = await unlessMissing(open(this.path, "r"));
    if (!file) return undefined;
    try {
      const copy = `${this.path}.${start}.damaged`;
      await replaceFile(copy, await readAt(file, start, end - start));
      return copy;
    } finally {
      await file.close();
    }
  }

  /** A damaged header is passed over: the records behind it carry their own checksums. */
  async #checkVersion(file: FileHandle): Promise<void> {
    const header = await readAt(file, 0, SEGMENT_HEADER_BYTES);
    if (header.length === SEGMENT_HEADER_BYTES && crc32(header.subarray(0, 12)) === header.readUInt32LE(12)) {
      checkFormatVersion(header.readUInt32LE(8), this.path);
    }
  }

  async #findHeader(file: FileHandle, from: number, size: number): Promise<number> {
    for (let offset = from; offset < size; offset += READ_BYTES) {
      const data = await readAt(file, offset, Math.min(READ_BYTES + RECORD_HEADER_BYTES, size - offset));
      for (let at = data.indexOf(RECORD_MARK); at >= 0; at = data.indexOf(RECORD_MARK, at + 1)) {
        if (decodeHeader(data, at, this.seedAt(offset + at))) return offset + at;
      }
    }
    return size;
  }
}

async function readAt(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafeSlow(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}
