import { readSync } from "node:fs";
import { crc32 } from "node:zlib";

export const SAMPLE_BYTES = 1024;

export type Sample = readonly [length: number, checksum: number];

/** The start of a file, and the bytes just before a position in it. Both grow with the file, up to a limit. */
export type Fingerprint = { readonly head: Sample; readonly tail: Sample };

export function sampleOf(bytes: Buffer): Sample {
  return [bytes.length, crc32(bytes)];
}

export function startsWithSample(bytes: Buffer, [length, checksum]: Sample): boolean {
  return bytes.length >= length && crc32(bytes.subarray(0, length)) === checksum;
}

export function takeFingerprint(descriptor: number, position: number): Fingerprint {
  const length = Math.min(position, SAMPLE_BYTES);
  return {
    head: sampleOf(readAt(descriptor, 0, SAMPLE_BYTES)),
    tail: sampleOf(readAt(descriptor, position - length, length)),
  };
}

export function hasFingerprint(descriptor: number, position: number, fingerprint: Fingerprint): boolean {
  const { head, tail } = fingerprint;
  return (
    startsWithSample(readAt(descriptor, 0, head[0]), head) &&
    startsWithSample(readAt(descriptor, position - tail[0], tail[0]), tail)
  );
}

export function readAt(descriptor: number, position: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.subarray(0, readSync(descriptor, buffer, 0, length, position));
}
