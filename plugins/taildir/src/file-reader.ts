import { read } from "node:fs";
import { promisify } from "node:util";
import { Batch, Column, type SourceContext } from "@millrace/core";
import {
  EDGE_BYTES,
  markLength,
  multilineOf,
  PARTIAL_HEADER,
  readAt,
  SAMPLE_BYTES,
  sampleOf,
  splitRecords,
  startsWithSample,
  type Fingerprint,
  type RecordFormat,
} from "@millrace/lines";
import type { Config } from "./config.ts";
import { GzipCursor } from "./gzip.ts";
import type { TailedFile } from "./tailed-file.ts";

const BLOCK_BYTES = 1408 * 1024;
/** A smaller read takes less time than handing it to another thread. */
const INLINE_READ_BYTES = 64 * 1024;
/** So many zero bytes in place of a line are a hole. At the start of a file, fewer are. */
const HOLE_BYTES = { atStart: 4, elsewhere: 512 };
const ZEROS = Buffer.alloc(4096);

const NOTHING: Found = { batch: Batch.from([]), start: 0, nexts: new Uint32Array(), consumed: 0 };

const readInto = promisify(read);

/**
 * - `more`: there may be more to read.
 * - `end`: there is no further whole line.
 * - `replaced`: the file no longer holds what was read from it.
 */
export type Outcome = "more" | "end" | "replaced";

export interface Block {
  readonly outcome: Outcome;
  /** Settles once the block's events are handed over. */
  readonly emitted?: Promise<unknown>;
}

/** Bytes of a file from its stream's position on. */
export interface Window {
  readonly data: Buffer;
  readonly head: Buffer;
  readonly before: Buffer;
  readonly isEnd: boolean;
  /** The file's fingerprint once so many of the bytes are consumed. */
  fingerprintAfter(consumed: number): Fingerprint;
}

/** Events, with offsets from the position at which their window starts. */
interface Found {
  readonly batch: Batch;
  readonly start: number;
  readonly nexts: Uint32Array;
  readonly consumed: number;
}

type Whereabouts = Pick<TailedFile, "group" | "matchedPath" | "position">;
type Reporter = Pick<SourceContext, "count" | "log" | "signal">;

/** Turns the next block of a file into events. */
export class FileReader {
  readonly #config: Config;
  readonly #context: Reporter;
  readonly #format: RecordFormat;
  readonly #unit: number;

  constructor(config: Config, context: Reporter) {
    const { charset, maxLineLength: maxLineBytes } = config;
    this.#config = config;
    this.#context = context;
    this.#format = { maxLineBytes, charset, multiline: multilineOf(config, context.log.warn) };
    this.#unit = charset.encodingOf(Buffer.alloc(0)).lineFeed.length;
  }

  /** Undefined unless records may have several lines. */
  get flushTimeoutMs(): number | undefined {
    return this.#format.multiline?.flushTimeoutMs;
  }

  /** A line or record that has not ended is not kept in memory: it is read again with what follows. */
  async readBlock(file: TailedFile, descriptor: number, blockBytes = BLOCK_BYTES): Promise<Block> {
    const window = await this.readWindow(file, descriptor, blockBytes);
    if (!window) return { outcome: "replaced" };
    const { isEnd } = window;
    const hole = file.carry ? 0 : holeLength(window, this.#unit);
    const found = hole > 0 ? { ...NOTHING, consumed: hole } : this.#split(file, window);
    if (found.consumed === 0)
      return isEnd ? { outcome: "end" } : this.readBlock(file, descriptor, 4 * blockBytes);

    if (hole > 0) this.#context.count("HoleBytesSkipped", hole);
    if (file.position === 0) this.#warnOfWideText(file, window);
    file.fingerprint = window.fingerprintAfter(found.consumed);
    file.carry = undefined;
    const emitted = this.#emit(file, found);
    if (file.unreadBytes === 0) file.dropCursor();
    return { outcome: isEnd && hole === 0 ? "end" : "more", emitted };
  }

  /** Undefined if the file no longer holds what was read from it. */
  async readWindow(file: TailedFile, descriptor: number, length: number): Promise<Window | undefined> {
    const { position, fingerprint } = file;
    // The bytes before the position are read again, which proves that the new ones follow them.
    const overlap = fingerprint.tail[0];
    const start = position - overlap;
    const wanted = overlap + Math.min(length, file.unreadBytes);
    const cursor = file.isArchive ? (file.cursor ??= new GzipCursor()) : undefined;
    const bytes = await (cursor?.read(descriptor, start, wanted, this.#context.signal) ??
      readBytes(descriptor, start, wanted));
    if (
      !startsWithSample(bytes, fingerprint.tail) ||
      (start === 0 && !startsWithSample(bytes, fingerprint.head))
    )
      return undefined;
    const readHead = () => cursor?.head ?? readAt(descriptor, 0, EDGE_BYTES);
    return {
      data: bytes.subarray(overlap),
      head: start === 0 || this.#unit === 1 ? bytes.subarray(0, start === 0 ? EDGE_BYTES : 0) : readHead(),
      before: bytes.subarray(0, overlap),
      isEnd: bytes.length < wanted || start + wanted >= file.size,
      fingerprintAfter: (consumed) => ({
        head: start === 0 ? sampleOf(bytes.subarray(0, SAMPLE_BYTES)) : fingerprint.head,
        tail: sampleOf(bytes.subarray(Math.max(0, overlap + consumed - SAMPLE_BYTES), overlap + consumed)),
      }),
    };
  }

  /** The events of a whole file that has ended. */
  readWhole(data: Buffer, file: Omit<Whereabouts, "position">): Batch {
    const place = { position: 0, head: data.subarray(0, EDGE_BYTES), rest: "line" } as const;
    return this.#withHeaders({ ...file, position: 0 }, splitRecords(data, this.#format, place));
  }

  /** Whether a file that starts with `window` goes on with the line or record that `carry` begins. */
  continues(carry: Buffer, window: Window): boolean {
    return this.#splitAfter(carry, window, "line").records.nexts[0]! > carry.length;
  }

  #split({ position, carry, flush }: TailedFile, window: Window): Found {
    const { data, head, before, isEnd } = window;
    const rest = isEnd ? flush : undefined;
    if (!carry) {
      const place = { position, head, before: endsInZero(before, this.#unit) ? undefined : before, rest };
      return splitRecords(data, this.#format, place);
    }
    const { records, shift } = this.#splitAfter(carry, window, rest);
    if (records.consumed <= carry.length) return NOTHING;
    // An event that lies wholly in the carry still needs a position in this file.
    const nexts = records.nexts.map((next) => Math.max(1, next + shift));
    return { batch: records.batch, start: 0, nexts, consumed: records.consumed + shift };
  }

  /** Splits the start of a file with `carry` put before its text. `shift` turns the offsets into the file's. */
  #splitAfter(carry: Buffer, { data, head }: Window, rest: TailedFile["flush"] | "line") {
    const mark = markLength(head, this.#config.charset.encodingOf(head));
    const joined = Buffer.concat([carry, data.subarray(mark)]);
    const records = splitRecords(joined, this.#format, { position: EDGE_BYTES, head, rest });
    return { records, shift: mark - carry.length };
  }

  #warnOfWideText({ path }: TailedFile, { head }: Window): void {
    if (this.#unit === 1 && /^(fffe|feff)/.test(head.toString("hex")))
      this.#context.log.warn(`${path} starts as UTF-16 does; set charset = UTF-16 to read it as text`);
  }

  #withHeaders({ group, matchedPath, position }: Whereabouts, { batch, start, nexts }: Found): Batch {
    const { fileHeader, fileHeaderKey, byteOffsetHeader } = this.#config;
    const headers = new Map([...group.headers, ...batch.headers]);
    if (fileHeader) headers.set(fileHeaderKey, matchedPath);
    if (byteOffsetHeader) {
      const offsets = Array.from(nexts, (_, row) => String(position + (row === 0 ? start : nexts[row - 1]!)));
      headers.set("byteoffset", Column.from(offsets));
    }
    return new Batch(batch.bodies, headers);
  }

  #emit(file: TailedFile, found: Found): Promise<unknown> {
    const { batch, nexts, consumed } = found;
    const { position } = file;
    const pieces = batch.headers.get(PARTIAL_HEADER);
    if (pieces instanceof Column)
      this.#context.count("EventPartialCount", pieces.ends.filter((_, row) => pieces.has(row)).length);
    this.#context.count("AppendBatchReceivedCount");

    const ends = new Float64Array(nexts.length);
    for (let row = 0; row < ends.length; row++) ends[row] = position + nexts[row]!;
    const next = { position: position + consumed, mark: file.mark };
    return file.stream!.emit(this.#withHeaders(file, found), ends, next).then(({ accepted }) => {
      accepted.then(
        () => this.#context.count("AppendBatchAcceptedCount"),
        () => {},
      );
    });
  }
}

async function readBytes(descriptor: number, position: number, length: number): Promise<Buffer> {
  if (length <= INLINE_READ_BYTES) return readAt(descriptor, position, length);
  const { buffer, bytesRead } = await readInto(
    descriptor,
    Buffer.allocUnsafeSlow(length),
    0,
    length,
    position,
  );
  return buffer.subarray(0, bytesRead);
}

/** A writer that does not append leaves a hole when its file is truncated. */
function holeLength({ data, before }: Window, unit: number): number {
  if (data[0] !== 0) return 0;
  let length = 0;
  while (ZEROS.equals(data.subarray(length, length + ZEROS.length))) length += ZEROS.length;
  while (data[length] === 0) length++;
  length -= length % unit;
  const least =
    before.length === 0 ? HOLE_BYTES.atStart : endsInZero(before, unit) ? 1 : HOLE_BYTES.elsewhere;
  return length >= least ? length : 0;
}

/** Whether the last code unit is zero. */
function endsInZero(bytes: Buffer, unit: number): boolean {
  return bytes.length >= unit && bytes.readUIntLE(bytes.length - unit, unit) === 0;
}
