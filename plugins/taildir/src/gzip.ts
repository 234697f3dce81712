import { constants, createGunzip, gunzipSync } from "node:zlib";
import { readAt, SAMPLE_BYTES } from "@millrace/lines";

/** At worst this inflates to a thousand times its size. */
const INPUT_BYTES = 64 * 1024;

const SIGNATURES = Object.entries({
  gzip: /^1f(8b(08|$)|$)/,
  bzip2: /^425a683[1-9]314159265359/,
  xz: /^fd377a585a00/,
  zstd: /^28b52ffd/,
  lz4: /^04224d18/,
  zip: /^504b0304/,
});

/** The format of a compressed file that starts with these bytes. */
export function compressionOf(head: Buffer): string | undefined {
  const hex = head.toString("hex", 0, 10);
  return SIGNATURES.find(([, signature]) => signature.test(hex))?.[0];
}

/** About a sample's worth of a gzip file's content, or undefined if it is no such file. */
export function inflateStart(descriptor: number): Buffer | undefined {
  const packed = readAt(descriptor, 0, 2 * SAMPLE_BYTES);
  try {
    return compressionOf(packed) === "gzip"
      ? gunzipSync(packed, { finishFlush: constants.Z_SYNC_FLUSH })
      : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Reads a gzip file by uncompressed offsets, which must not fall. It touches the descriptor only during a call,
 * so the file may be closed and opened again between calls.
 */
export class GzipCursor {
  /** The first bytes of the content, as far as it has been inflated. */
  head: Buffer = Buffer.alloc(0);
  /** How much has been inflated. */
  size = 0;
  readonly #gunzip = createGunzip({ chunkSize: 256 * 1024 });
  #chunks: Buffer[] = [];
  /** Where those begin. */
  #start = 0;
  #inputPosition = 0;
  #isEnded = false;
  #error: Error | undefined;
  #onStep = () => {};

  constructor() {
    this.#gunzip
      .on("data", (chunk: Buffer) => {
        if (this.size < SAMPLE_BYTES)
          this.head = Buffer.concat([this.head, chunk], Math.min(SAMPLE_BYTES, this.size + chunk.length));
        this.#chunks.push(chunk);
        this.size += chunk.length;
      })
      .on("error", (error) => (this.#error = error))
      .on("close", () => {
        this.#isEnded = true;
        this.#onStep();
      });
  }

  /** Gives fewer bytes at the end of the content. Throws if the file is damaged or cut short. */
  async read(descriptor: number, position: number, length: number, signal?: AbortSignal): Promise<Buffer> {
    await this.#inflateTo(descriptor, position + length, () => position, signal);
    return this.#slice(position, length);
  }

  /** Inflates all that is left, which checks the file, and gives the last bytes. */
  async readLast(descriptor: number, length: number, signal: AbortSignal): Promise<Buffer> {
    await this.#inflateTo(descriptor, Infinity, () => this.size - length, signal);
    return this.#slice(Math.max(0, this.size - length), length);
  }

  close(): void {
    this.#gunzip.destroy();
  }

  async #inflateTo(
    descriptor: number,
    end: number,
    keepFrom: () => number,
    signal?: AbortSignal,
  ): Promise<void> {
    for (;;) {
      while (this.#chunks.length > 0 && this.#start + this.#chunks[0]!.length <= keepFrom())
        this.#start += this.#chunks.shift()!.length;
      if (this.#error) throw this.#error;
      if (this.size >= end || this.#isEnded) return;
      signal?.throwIfAborted();
      const input = readAt(descriptor, this.#inputPosition, INPUT_BYTES);
      this.#inputPosition += input.length;
      await new Promise<void>((resolve) => {
        this.#onStep = resolve;
        if (input.length === 0) this.#gunzip.end();
        else this.#gunzip.write(input, () => resolve());
      });
    }
  }

  #slice(position: number, length: number): Buffer {
    const from = position - this.#start;
    const wanted = Math.min(from + length, this.size - this.#start);
    return Buffer.concat(this.#chunks, wanted).subarray(from);
  }
}
