import { read } from "node:fs";
import { promisify } from "node:util";
import { Batch, Column, type SourceContext } from "@millrace/core";
import { PARTIAL_HEADER, splitLines, type Lines } from "@millrace/lines";
import type { Config } from "./config.ts";
import { readAt, SAMPLE_BYTES, sampleOf, startsWithSample } from "./fingerprint.ts";
import type { TailedFile } from "./tailed-file.ts";

const BLOCK_BYTES = 1024 * 1024;
/** A smaller read takes less time than handing it to another thread. */
const INLINE_READ_BYTES = 64 * 1024;
/** So many zero bytes in place of a line are a hole. At the start of a file, fewer are. */
const HOLE_BYTES = { atStart: 4, elsewhere: 512 };
const ZEROS = Buffer.alloc(4096);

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

/** Turns the next block of a file into events. */
export class FileReader {
  readonly #config: Config;
  readonly #context: Pick<SourceContext, "count">;

  constructor(config: Config, context: Pick<SourceContext, "count">) {
    this.#config = config;
    this.#context = context;
  }

  /** A line that has not ended is not kept in memory: it is read again with what follows. */
  async readBlock(file: TailedFile, descriptor: number, blockBytes = BLOCK_BYTES): Promise<Block> {
    const { position, fingerprint } = file;
    // The bytes before the position are read again, which proves that the new ones follow them.
    const overlap = fingerprint.tail[0];
    const start = position - overlap;
    const wanted = overlap + Math.min(blockBytes, file.unreadBytes);
    const bytes = await readBytes(descriptor, start, wanted);
    if (
      !startsWithSample(bytes, fingerprint.tail) ||
      (start === 0 && !startsWithSample(bytes, fingerprint.head))
    ) {
      return { outcome: "replaced" };
    }

    const data = bytes.subarray(overlap);
    const isEnd = bytes.length < wanted || start + wanted >= file.seen.size;
    const previous = bytes[overlap - 1];
    const hole = holeLength(data, previous);
    const lines = splitLines(
      hole > 0 ? data.subarray(0, 0) : data,
      { maxLineBytes: this.#config.maxLineLength },
      {
        startsMidLine: previous !== undefined && previous !== 0x0a && previous !== 0,
        rest: isEnd && file.shouldFlush ? "piece" : undefined,
      },
    );
    const consumed = hole || lines.consumed;
    if (consumed === 0) return isEnd ? { outcome: "end" } : this.readBlock(file, descriptor, 4 * blockBytes);

    if (hole > 0) this.#context.count("HoleBytesSkipped", hole);
    file.fingerprint = {
      head: start === 0 ? sampleOf(bytes.subarray(0, SAMPLE_BYTES)) : fingerprint.head,
      tail: sampleOf(bytes.subarray(Math.max(0, overlap + consumed - SAMPLE_BYTES), overlap + consumed)),
    };
    return { outcome: isEnd && hole === 0 ? "end" : "more", emitted: this.#emit(file, lines, consumed) };
  }

  #emit(file: TailedFile, { batch, nexts }: Lines, consumed: number): Promise<unknown> {
    const { fileHeader, fileHeaderKey, byteOffsetHeader } = this.#config;
    const { position } = file;
    const headers = new Map([...file.group.headers, ...batch.headers]);
    if (fileHeader) headers.set(fileHeaderKey, file.matchedPath);
    if (byteOffsetHeader) {
      headers.set(
        "byteoffset",
        Column.from(Array.from(batch.bodies.starts, (start) => String(position + start))),
      );
    }
    const pieces = batch.headers.get(PARTIAL_HEADER);
    if (pieces instanceof Column)
      this.#context.count("EventPartialCount", pieces.ends.filter((_, row) => pieces.has(row)).length);
    this.#context.count("AppendBatchReceivedCount");

    const ends = new Float64Array(nexts.length);
    for (let row = 0; row < ends.length; row++) ends[row] = position + nexts[row]!;
    const next = { position: position + consumed, mark: file.mark };
    return file.stream!.emit(new Batch(batch.bodies, headers), ends, next).then(({ accepted }) => {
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

/** A writer that does not append leaves a hole when its file is truncated. `previous` is the byte before. */
function holeLength(data: Buffer, previous: number | undefined): number {
  if (data[0] !== 0) return 0;
  let length = 0;
  while (ZEROS.equals(data.subarray(length, length + ZEROS.length))) length += ZEROS.length;
  while (data[length] === 0) length++;
  const least = previous === undefined ? HOLE_BYTES.atStart : previous === 0 ? 1 : HOLE_BYTES.elsewhere;
  return length >= least ? length : 0;
}
