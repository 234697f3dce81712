import { read } from "node:fs";
import { pipeline, Readable } from "node:stream";
import { promisify } from "node:util";
import { createGunzip } from "node:zlib";
import { readAt } from "@millrace/lines";

/** A smaller read takes less time than handing it to another thread. */
const INLINE_READ_BYTES = 64 * 1024;
const GZIP_CHUNK_BYTES = 256 * 1024;
export const GZIP_MAGIC = Buffer.of(0x1f, 0x8b, 0x08);

const readInto = promisify(read);

export interface Bytes {
  read(this: void, position: number, length: number): Promise<Buffer>;
  /** Once this resolves, the descriptor is no longer in use. */
  close?(): Promise<void>;
}

export function isGzip(start: Buffer): boolean {
  return GZIP_MAGIC.equals(start.subarray(0, GZIP_MAGIC.length));
}

/** The first `size` bytes of a file. */
export function plainBytes(descriptor: number, size: number): Bytes {
  return {
    async read(position, wanted) {
      const length = Math.max(0, Math.min(wanted, size - position));
      const buffer = length <= INLINE_READ_BYTES ? undefined : Buffer.allocUnsafeSlow(length);
      const bytes = buffer
        ? buffer.subarray(0, (await readInto(descriptor, buffer, 0, length, position)).bytesRead)
        : readAt(descriptor, position, length);
      if (bytes.length < length) throw new Error("it shrank while it was read");
      return bytes;
    },
  };
}

/** What gzip data unpacks to. It keeps the bytes from the last position asked for, and starts over for earlier ones. */
export function gunzipped(packed: Bytes): Bytes {
  let chunks: AsyncIterator<Buffer> | undefined;
  let reading: Promise<Buffer> | undefined;
  let held: Buffer = Buffer.alloc(0);
  let heldFrom = 0;

  async function* packedChunks() {
    for (let at = 0, chunk; (chunk = await (reading = packed.read(at, GZIP_CHUNK_BYTES))).length > 0;) {
      at += chunk.length;
      yield chunk;
    }
  }

  async function close() {
    await chunks?.return?.();
    await reading?.catch(() => {});
  }

  return {
    close,
    async read(position, length) {
      if (!chunks || position < heldFrom) {
        await close();
        const source = Readable.from(packedChunks(), { objectMode: false });
        const gunzip = pipeline(source, createGunzip({ chunkSize: GZIP_CHUNK_BYTES }), () => {});
        [chunks, held, heldFrom] = [gunzip[Symbol.asyncIterator](), Buffer.alloc(0), 0];
      }
      const parts = [held.subarray(position - heldFrom)];
      let end = heldFrom + held.length;
      while (end < position + length) {
        const next = await chunks.next().catch((cause: unknown) => {
          throw new Error("its gzip data is damaged or cut short", { cause });
        });
        if (next.done) break;
        if (end + next.value.length > position) parts.push(next.value.subarray(Math.max(0, position - end)));
        end += next.value.length;
      }
      held = parts.length === 1 ? parts[0]! : Buffer.concat(parts);
      heldFrom = end - held.length;
      return held.subarray(0, length);
    },
  };
}
