import type { IncomingMessage } from "node:http";
import { createUnzip } from "node:zlib";
import { refuseRequest } from "@millrace/core";

/** What all unanswered requests may hold together, beyond the size of the largest one allowed. */
const SHARED_BYTES = 64 * 1024 * 1024;
/** Roughly what a request and each piece of its body cost apart from their bytes. */
const [REQUEST_BYTES, CHUNK_BYTES] = [2048, 128];

/** One request's part of the memory. */
export interface Share {
  bytes: number;
}

/** Reads and inflates request bodies, within a limit for each and one for all. */
export class BodyReader {
  readonly #maxBytes: number;
  #heldBytes = 0;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  /** Whatever comes of it, `release` the share afterwards. */
  read(request: IncomingMessage, share: Share): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      const { "content-length": length, "content-encoding": encoding = "" } = request.headers;
      const isCompressed = /^((x-)?gzip|deflate)$/i.test(encoding);
      // Some clients put their charset here, which Flume passes over.
      if (!isCompressed && /\b(br|zstd|compress|snappy|lz4|gzip|deflate)\b/i.test(encoding))
        throw refuseRequest("Content-Encoding must be gzip or deflate", 415);
      const refusal = this.#checkSize(Number(length ?? 0), "is") ?? this.#hold(share, REQUEST_BYTES);
      if (refusal) throw refusal;

      const inflater = isCompressed ? createUnzip({ chunkSize: 65_536 }) : undefined;
      const chunks: Buffer[] = [];
      let [size, sentSize] = [0, 0];
      const failOn = (error: Error | undefined) => {
        if (!error) return;
        request.unpipe().removeAllListeners("data");
        inflater?.removeAllListeners("data").destroy();
        chunks.length = size = 0;
        reject(error);
      };
      request.on("error", () => failOn(refuseRequest("the request was cut short")));
      (inflater ?? request)
        .on("data", (chunk: Buffer) => {
          chunks.push(chunk);
          size += chunk.length;
          failOn(
            this.#checkSize(size, inflater ? "inflates to" : "is") ??
              this.#hold(share, chunk.length + CHUNK_BYTES),
          );
        })
        .on("end", () =>
          resolve(chunks.length === 1 ? chunks.pop()! : Buffer.concat(chunks.splice(0), size)),
        );
      if (!inflater) return;
      request.on("data", (chunk: Buffer) => failOn(this.#checkSize((sentSize += chunk.length), "is")));
      request
        .pipe(inflater)
        .on("error", ({ message }) => failOn(refuseRequest(`the body is not valid ${encoding}: ${message}`)));
    });
  }

  release(share: Share): void {
    this.#heldBytes -= share.bytes;
  }

  #checkSize(size: number, verb: string): Error | undefined {
    if (size <= this.#maxBytes) return undefined;
    return refuseRequest(`the body ${verb} more than maxRequestBytes (${this.#maxBytes} bytes)`, 413);
  }

  #hold(share: Share, bytes: number): Error | undefined {
    share.bytes += bytes;
    this.#heldBytes += bytes;
    if (this.#heldBytes <= this.#maxBytes + SHARED_BYTES) return undefined;
    // At once, so that the others need not be refused too.
    this.release(share);
    share.bytes = 0;
    return refuseRequest("too much is being sent at once", 503);
  }
}
