// How a source knows a file by its content. Checksums of these forms are stored with positions.

import { closeSync, constants, openSync, readSync } from "node:fs";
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

/** A fingerprint in one checksum, over both edges of a file's first `size` bytes. A file that has only grown keeps it. */
export function takeSample(descriptor: number, size: number): Sample {
  const head = readAt(descriptor, 0, Math.min(size, SAMPLE_BYTES));
  const length = Math.min(size - head.length, SAMPLE_BYTES);
  return [size, length === 0 ? crc32(head) : crc32(readAt(descriptor, size - length, length), crc32(head))];
}

export function hasSample(descriptor: number, [size, checksum]: Sample): boolean {
  return takeSample(descriptor, size)[1] === checksum;
}

/** Never blocks, even if a pipe has taken the file's name. */
export function openToRead(path: string): number {
  return openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
}

export function withFile<T>(path: string, use: (descriptor: number) => T): T {
  const descriptor = openToRead(path);
  try {
    return use(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export function readAt(descriptor: number, position: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.subarray(0, readSync(descriptor, buffer, 0, length, position));
}
