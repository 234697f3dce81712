// Two files, `<path>.0` and `<path>.1`, written in turn and in place: one of them is always whole, and a
// write needs no new space on a full disk. Each holds, with little-endian integers:
//
//    0  "MILLSTAT"
//    8  u32  CRC-32 of what follows, to the end of the content
//   12  u32  format version
//   16  u64  generation; 0 until the first write
//   24  u32  length of the content
//   28  the content, then padding

import { constants } from "node:fs";
import { open, readFile, type FileHandle } from "node:fs/promises";
import { crc32 } from "node:zlib";
import { replaceFile, unlessMissing, writeFully } from "./files.ts";
import { checkFormatVersion, FORMAT_VERSION } from "./format-version.ts";

const HEADER_BYTES = 28;
const RESERVED_BYTES = 64 * 1024;

export interface SavedState {
  /** The newest content that can be read. Undefined, and not `damaged`, if nothing was ever written. */
  readonly content: Buffer | undefined;
  /** One of the two copies is unreadable, so a later write than `content` may have been lost. */
  readonly damaged: boolean;
}

interface Slot {
  readonly generation: number;
  readonly content: Buffer;
}

/** A small value that is replaced atomically, at the cost of one synced write. */
export class StateFile {
  readonly saved: SavedState;
  readonly #files: readonly FileHandle[];
  #generation: number;

  private constructor(saved: SavedState, files: FileHandle[], generation: number) {
    this.saved = saved;
    this.#files = files;
    this.#generation = generation;
  }

  /** Reads the value and changes nothing. */
  static async read(path: string): Promise<SavedState> {
    return (await readSlots(path)).saved;
  }

  static async open(path: string): Promise<StateFile> {
    const { saved, generation, missing } = await readSlots(path);
    if (!saved.damaged) {
      await Promise.all(missing.map((slot) => replaceFile(slot, encode(0, Buffer.alloc(0), RESERVED_BYTES))));
    }
    const flags = constants.O_RDWR | constants.O_CREAT | constants.O_DSYNC;
    const files: FileHandle[] = [];
    try {
      for (const slot of slotPaths(path)) files.push(await open(slot, flags, 0o600));
      // A killed process may have left a write that is whole but not yet on the disk.
      if (generation > 0) await files[generation % 2]!.datasync();
    } catch (error) {
      await Promise.all(files.map((file) => file.close()));
      throw error;
    }
    return new StateFile(saved, files, generation);
  }

  /** Resolves once `content` is durable. Call it again only after it has settled. */
  async write(content: Uint8Array): Promise<void> {
    const generation = this.#generation + 1;
    await writeFully(this.#files[generation % 2]!, [encode(generation, content, 0)], 0);
    this.#generation = generation;
  }

  async close(): Promise<void> {
    await Promise.all(this.#files.map((file) => file.close()));
  }
}

function slotPaths(path: string): string[] {
  return [`${path}.0`, `${path}.1`];
}

async function readSlots(
  path: string,
): Promise<{ saved: SavedState; generation: number; missing: string[] }> {
  const missing: string[] = [];
  const whole: Slot[] = [];
  for (const slotPath of slotPaths(path)) {
    const data = await unlessMissing(readFile(slotPath));
    const slot = data && decode(data, slotPath);
    if (!data) missing.push(slotPath);
    if (slot) whole.push(slot);
  }
  const newest = whole.sort((a, b) => b.generation - a.generation)[0];
  const generation = newest?.generation ?? 0;
  const damaged = whole.length + (generation === 0 ? missing.length : 0) < 2;
  return { saved: { content: generation > 0 ? newest?.content : undefined, damaged }, generation, missing };
}

function encode(generation: number, content: Uint8Array, padTo: number): Buffer {
  const end = HEADER_BYTES + content.length;
  const data = Buffer.alloc(Math.max(end, padTo));
  data.write("MILLSTAT");
  data.writeUInt32LE(FORMAT_VERSION, 12);
  data.writeBigUInt64LE(BigInt(generation), 16);
  data.writeUInt32LE(content.length, 24);
  data.set(content, HEADER_BYTES);
  data.writeUInt32LE(crc32(data.subarray(12, end)), 8);
  return data;
}

function decode(data: Buffer, path: string): Slot | undefined {
  if (data.length < HEADER_BYTES) return undefined;
  const end = HEADER_BYTES + data.readUInt32LE(24);
  if (end > data.length || crc32(data.subarray(12, end)) !== data.readUInt32LE(8)) return undefined;
  checkFormatVersion(data.readUInt32LE(12), path);
  return { generation: Number(data.readBigUInt64LE(16)), content: data.subarray(HEADER_BYTES, end) };
}
