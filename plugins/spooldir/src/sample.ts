import { closeSync, constants, openSync, readSync } from "node:fs";
import { crc32 } from "node:zlib";

const EDGE_BYTES = 1024;

/** A checksum over both edges of a file's first `size` bytes. A file that has only grown still has it. */
export type Sample = readonly [size: number, checksum: number];

export function takeSample(descriptor: number, size: number): Sample {
  const head = readAt(descriptor, 0, Math.min(size, EDGE_BYTES));
  const length = Math.min(size - head.length, EDGE_BYTES);
  return [size, length === 0 ? crc32(head) : crc32(readAt(descriptor, size - length, length), crc32(head))];
}

export function hasSample(descriptor: number, [size, checksum]: Sample): boolean {
  return takeSample(descriptor, size)[1] === checksum;
}

export function readAt(descriptor: number, position: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.subarray(0, readSync(descriptor, buffer, 0, length, position));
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
