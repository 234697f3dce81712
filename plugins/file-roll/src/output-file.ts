import { open, type FileHandle } from "node:fs/promises";
import { dirname } from "node:path";
import { SharedRuns, syncDirectory, writeFully } from "@millrace/core";

/** How far appends may run ahead of the disk. */
const WRITE_BEHIND_BYTES = 2 * 1024 * 1024;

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
  #isNameSynced = false;
  #failure: { readonly error: unknown } | undefined;

  private constructor(path: string, inode: string, handle: FileHandle) {
    this.#path = path;
    this.#inode = inode;
    this.#handle = handle;
  }

  /** Fails with EEXIST rather than touch a file that is there. */
  static async create(path: string): Promise<OutputFile> {
    const handle = await open(path, "wx");
    return new OutputFile(path, String((await handle.stat({ bigint: true })).ino), handle);
  }

  /** Counts all that was appended, written or not. */
  get state(): FileState {
    return { path: this.#path, inode: this.#inode, length: this.#length };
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
    await this.#writes.idle();
    if (this.#failure) throw this.#failure.error;
    await this.#handle.datasync();
    if (!this.#isNameSynced) await syncDirectory(dirname(this.#path));
    this.#isNameSynced = true;
  }

  /** Drops what is not yet written. */
  async close(): Promise<void> {
    this.#failure ??= { error: new Error(`${this.#path} is closed`) };
    await this.#writes.idle();
    await this.#handle.close();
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
