import { fstatSync } from "node:fs";
import { open, rm, stat, type FileHandle } from "node:fs/promises";
import { dirname } from "node:path";
import { SharedRuns, syncDirectory, writeFully } from "@millrace/core";

/** How far appends may run ahead of the disk. */
const WRITE_BEHIND_BYTES = 4 * 1024 * 1024;

/** A file that a sink has not finished, and how much of it is committed. */
export type FileState = { readonly path: string; readonly inode: string; readonly length: number };

/** A new file, written in the background so that small appends share one system call. */
export class OutputFile {
  readonly #path: string;
  readonly #inode: string;
  readonly #handle: FileHandle;
  readonly #writes = new SharedRuns(() => this.#write());
  #queued: Uint8Array[] = [];
  #length = 0;
  #written = 0;
  #synced = 0;
  #failure: { readonly error: unknown } | undefined;

  private constructor(path: string, inode: string, handle: FileHandle) {
    this.#path = path;
    this.#inode = inode;
    this.#handle = handle;
  }

  /** Fails with EEXIST rather than touch a file that is there. */
  static async create(path: string): Promise<OutputFile> {
    const handle = await open(path, "ax");
    return new OutputFile(path, String((await handle.stat({ bigint: true })).ino), handle);
  }

  /** Counts all that was appended, written or not. */
  get state(): FileState {
    return { path: this.#path, inode: this.#inode, length: this.#length };
  }

  /** Someone has deleted or shortened it, with all that it held already synced. */
  get isTakenAway(): boolean {
    return this.#synced === this.#length && !this.#holds(this.#length);
  }

  /** Returns a promise only when the caller should wait. A failure is sure to show in `sync`. */
  append(parts: readonly Uint8Array[]): Promise<void> | undefined {
    for (const part of parts) {
      this.#queued.push(part);
      this.#length += part.length;
    }
    const written = this.#writes.request();
    return this.#length - this.#written > WRITE_BEHIND_BYTES ? written : undefined;
  }

  /** Makes all that was appended before the call durable. */
  async sync(): Promise<void> {
    const length = this.#length;
    await this.#writes.idle();
    if (this.#failure) throw this.#failure.error;
    if (length === this.#synced) return;
    await this.#handle.datasync();
    if (!this.#holds(length))
      throw new Error(`${this.#path} was deleted or shortened while it was being written`);
    if (this.#synced === 0) await syncDirectory(dirname(this.#path));
    this.#synced = length;
  }

  /** Takes back what was never synced: that is rolled back, and will be written again. */
  async close(): Promise<void> {
    this.#failure ??= { error: new Error(`${this.#path} is closed`) };
    await this.#writes.idle();
    try {
      const { size } = await this.#handle.stat();
      if (this.#length > this.#synced && size > this.#synced) await this.#handle.truncate(this.#synced);
      if (this.#synced === 0 && (await stat(this.#path, { bigint: true })).ino === BigInt(this.#inode))
        await rm(this.#path);
    } catch {
      // The sink's next start tries again.
    }
    await this.#handle.close();
  }

  #holds(length: number): boolean {
    const { nlink, size } = fstatSync(this.#handle.fd);
    return nlink > 0 && size >= length;
  }

  async #write(): Promise<void> {
    // Writing on after a failure would leave a hole.
    if (this.#failure) throw this.#failure.error;
    const parts = this.#queued;
    this.#queued = [];
    try {
      this.#written += await writeFully(this.#handle, parts, this.#written);
    } catch (cause) {
      this.#failure = { error: new Error(`could not write ${this.#path}`, { cause }) };
      throw this.#failure.error;
    }
  }
}
