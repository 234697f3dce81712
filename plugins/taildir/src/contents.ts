import { closeSync } from "node:fs";
import { describeError } from "@millrace/core";
import {
  hasFingerprint,
  readAt,
  SAMPLE_BYTES,
  sampleOf,
  startsWithSample,
  type Fingerprint,
  type Sample,
} from "@millrace/lines";
import { compressionOf, GzipCursor, inflateStart } from "./gzip.ts";
import { openSighted, type Sighting } from "./sighting.ts";

/** An archive that is still being written is inflated again for at most this share of the time. */
const RETRY_SHARE = 0.1;
const MOST_ARCHIVES_REMEMBERED = 1000;

/** What a file holds. For a gzip file, that is what it inflates to. */
export interface Content {
  readonly size: number;
  readonly head: Buffer;
  /** For an archive, the sample at its end. */
  readonly archiveTail?: Sample;
}

/** Why a file's content cannot be known for now. */
export interface Unknown {
  readonly cause: "moved" | "unreadable" | "incomplete" | "unsupported";
  readonly message: string;
}

interface Inflated {
  readonly version: string;
  readonly result: Content | Unknown;
  readonly retryAt: number;
  /** Samples that were asked for, by `position:length`. */
  readonly samples: Map<string, Buffer>;
}

/** Answers questions about the content of files that are not being read, plain or gzipped. */
export class Contents {
  /** A file was renamed or removed just as it was asked about, so a "no" may be wrong. Its owner resets it. */
  wasOutrun = false;
  readonly #signal: AbortSignal;
  readonly #archives = new Map<string, Inflated>();

  constructor(signal: AbortSignal) {
    this.#signal = signal;
  }

  /** `open` is the file's descriptor, if it has one. */
  of(seen: Sighting, open?: number): Promise<Content | Unknown> {
    return this.#withOpen(seen, open, (descriptor) => this.#inspect(seen, descriptor));
  }

  /** The content, if it is what a stream with this fingerprint has read up to `position`. */
  async holding(
    seen: Sighting,
    position: number,
    fingerprint: Fingerprint,
    open?: number,
  ): Promise<Content | Unknown | undefined> {
    return this.#withOpen(seen, open, async (descriptor) => {
      if (startsOtherwise(descriptor, fingerprint.head)) return undefined;
      const content = await this.#inspect(seen, descriptor);
      if ("cause" in content) return content;
      if (content.size < position || !startsWithSample(content.head, fingerprint.head)) return undefined;
      if (!content.archiveTail)
        return hasFingerprint(descriptor, position, fingerprint) ? content : undefined;
      const { tail } = fingerprint;
      const isSame =
        position === content.size
          ? String(content.archiveTail) === String(tail)
          : startsWithSample(await this.#sample(seen, descriptor, position - tail[0], tail[0]), tail);
      return isSame ? content : undefined;
    });
  }

  async #inspect(seen: Sighting, descriptor: number): Promise<Content | Unknown> {
    const head = readAt(descriptor, 0, SAMPLE_BYTES);
    const compression = compressionOf(head);
    if (!compression) return { size: seen.size, head };
    if (compression !== "gzip")
      return {
        cause: "unsupported",
        message: `it is compressed with ${compression}, and only gzip can be read`,
      };

    const version = `${seen.birth} ${seen.size} ${seen.modifiedMs}`;
    const known = this.#archives.get(seen.id);
    const began = performance.now();
    if (known && (known.version === version || began < known.retryAt)) return known.result;
    const result = await this.#inflate(descriptor);
    const retryAt = "cause" in result ? began + (performance.now() - began) / RETRY_SHARE : 0;
    if (this.#archives.size >= MOST_ARCHIVES_REMEMBERED)
      this.#archives.delete(this.#archives.keys().next().value!);
    this.#archives.set(seen.id, { version, result, retryAt, samples: new Map() });
    return result;
  }

  #inflate(descriptor: number): Promise<Content | Unknown> {
    return inflating(async (cursor) => {
      const last = await cursor.readLast(descriptor, SAMPLE_BYTES, this.#signal);
      return { size: cursor.size, head: cursor.head, archiveTail: sampleOf(last) };
    }).catch((error: NodeJS.ErrnoException) => {
      if (!error.code?.startsWith?.("Z_")) throw error;
      return { cause: "incomplete", message: `the archive is unfinished or damaged (${error.message})` };
    });
  }

  async #sample(seen: Sighting, descriptor: number, position: number, length: number): Promise<Buffer> {
    const { samples } = this.#archives.get(seen.id)!;
    const key = `${position}:${length}`;
    if (!samples.has(key)) {
      const bytes = await inflating((cursor) => cursor.read(descriptor, position, length, this.#signal));
      samples.set(key, Buffer.from(bytes));
    }
    return samples.get(key)!;
  }

  async #withOpen<T>(
    seen: Sighting,
    open: number | undefined,
    action: (descriptor: number) => Promise<T>,
  ): Promise<T | Unknown> {
    let descriptor: number | undefined;
    try {
      descriptor = open ?? openSighted(seen);
      if (descriptor !== undefined) return await action(descriptor);
      this.wasOutrun = true;
      return { cause: "moved", message: "it has moved" };
    } catch (error) {
      this.#signal.throwIfAborted();
      return { cause: "unreadable", message: describeError(error) };
    } finally {
      if (descriptor !== undefined && descriptor !== open) closeSync(descriptor);
    }
  }
}

/** Rules an archive out cheaply. Each rotation asks this of every archive there is. */
function startsOtherwise(descriptor: number, head: Sample): boolean {
  const start = inflateStart(descriptor);
  return start !== undefined && start.length >= head[0] && !startsWithSample(start, head);
}

export function isKnown(content: Content | Unknown | undefined): content is Content {
  return content !== undefined && !("cause" in content);
}

function inflating<T>(action: (cursor: GzipCursor) => Promise<T>): Promise<T> {
  const cursor = new GzipCursor();
  return action(cursor).finally(() => cursor.close());
}
