// Two files, `<path>.0` and `<path>.1`, written in turn and in place: one of them is always whole, and a
// write needs no new space on a full disk. Each holds, with little-endian integers:
//
//    0  "MILLSTAT"
//    8  u32  CRC-32 of what follows, to the end of the content
//   12  u32  format version
//   16  u64  generation; 0 until the first write
//   24  u32  length of the content
//   28  the content, then padding
//
// A disk writes one sector whole, and no more. So the first sector is written last, once the others are synced: a
// copy that fails its checksum under its old generation was being written, and under any other it is damaged.

import { constants } from "node:fs";
import { open, readFile, type FileHandle } from "node:fs/promises";
import { dirname } from "node:path";
import { crc32 } from "node:zlib";
import { replaceFile, syncDirectory, unlessMissing, writeFully } from "./files.ts";
import { checkFormatVersion, FORMAT_VERSION } from "./format-version.ts";

const MARK = Buffer.from("MILLSTAT");
const HEADER_BYTES = 28;
const SECTOR_BYTES = 512;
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
  /** The first sector of a write that may or may not have reached the disk. */
  #unsure: Buffer | undefined;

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
      // A killed process may have left a write or a name that is not yet on the disk.
      await Promise.all([...files.map((file) => file.datasync()), syncDirectory(dirname(path))]);
    } catch (error) {
      await Promise.all(files.map((file) => file.close()));
      throw error;
    }
    return new StateFile(saved, files, generation);
  }

  /** Resolves once `content` is durable. Call it again only after it has settled. */
  async write(content: Uint8Array): Promise<void> {
    if (this.#unsure) await this.#finish(this.#unsure);
    const data = encode(this.#generation + 1, content, 0);
    await writeFully(this.#nextFile, [data.subarray(SECTOR_BYTES)], SECTOR_BYTES);
    await this.#finish(data.subarray(0, SECTOR_BYTES));
  }

  async close(): Promise<void> {
    await Promise.all(this.#files.map((file) => file.close()));
  }

  get #nextFile(): FileHandle {
    return this.#files[(this.#generation + 1) % 2]!;
  }

  async #finish(firstSector: Buffer): Promise<void> {
    await writeFully(this.#nextFile, [(this.#unsure = firstSector)], 0);
    this.#unsure = undefined;
    this.#generation++;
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
  const broken: Buffer[] = [];
  for (const slotPath of slotPaths(path)) {
    const data = await unlessMissing(readFile(slotPath));
    const slot = data && decode(data, slotPath);
    if (!data) missing.push(slotPath);
    else if (slot) whole.push(slot);
    else broken.push(data);
  }
  const newest = whole.sort((a, b) => b.generation - a.generation)[0];
  const generation = newest?.generation ?? 0;
  const unfinished = broken.filter((data) => isOlder(data, generation, path));
  const damaged = whole.length + unfinished.length + (generation === 0 ? missing.length : 0) < 2;
  return { saved: { content: generation > 0 ? newest?.content : undefined, damaged }, generation, missing };
}

/** Whether a copy that fails its checksum is the one before `generation`, and not the one after with a bit flipped. */
function isOlder(data: Buffer, generation: number, path: string): boolean {
  if (data.length < SECTOR_BYTES || data.readBigUInt64LE(16) !== BigInt(generation - 1)) return false;
  const mended = Buffer.from(data);
  mended.writeBigUInt64LE(BigInt(generation + 1), 16);
  return data.subarray(0, MARK.length).equals(MARK) && decode(mended, path) === undefined;
}

function encode(generation: number, content: Uint8Array, padTo: number): Buffer {
  const end = HEADER_BYTES + content.length;
  const data = Buffer.alloc(Math.max(end, padTo));
  MARK.copy(data);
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
