import { fstatSync } from "node:fs";
import type { FileHandle } from "node:fs/promises";
import { dirname } from "node:path";
import { SharedRuns, syncDirectory, writeFully } from "@millrace/core";
import type { FileWriter } from "./file-system.ts";

/** How far writes may run ahead of the disk. */
const WRITE_BEHIND_BYTES = 4 * 1024 * 1024;

/** A local file, written in the background so that small writes share one system call. */
export class LocalWriter implements FileWriter {
  readonly #path: string;
  readonly #handle: FileHandle;
  readonly #writes = new SharedRuns(() => this.#writeQueued());
  #queued: Uint8Array[] = [];
  #length: number;
  #written: number;
  /** Undefined until the file's name is durable too. */
  #synced: number | undefined;
  #failure: { readonly error: unknown } | undefined;

  /** `length` is undefined for a file that was just created. */
  constructor(path: string, handle: FileHandle, length: number | undefined) {
    this.#path = path;
    this.#handle = handle;
    this.#length = this.#written = length ?? 0;
    this.#synced = length;
  }

  get isTakenAway(): boolean {
    return (this.#synced ?? 0) === this.#length && !this.#holds(this.#length);
  }

  write(parts: readonly Uint8Array[]): Promise<void> | undefined {
    for (const part of parts) {
      this.#queued.push(part);
      this.#length += part.length;
    }
    const written = this.#writes.request();
    return this.#length - this.#written > WRITE_BEHIND_BYTES ? written : undefined;
  }

  async sync(): Promise<void> {
    const length = this.#length;
    await this.#writes.idle();
    if (this.#failure) throw this.#failure.error;
    if (length === this.#synced) return;
    await this.#handle.datasync();
    if (!this.#holds(length))
      throw new Error(`${this.#path} was deleted or shortened while it was being written`);
    if (this.#synced === undefined) await syncDirectory(dirname(this.#path));
    this.#synced = length;
  }

  async close(): Promise<void> {
    try {
      await this.sync();
    } finally {
      await this.abort();
    }
  }

  async abort(): Promise<void> {
    this.#failure ??= { error: new Error(`${this.#path} is closed`) };
    await this.#writes.idle();
    await this.#handle.close().catch(() => {});
  }

  #holds(length: number): boolean {
    const { nlink, size } = fstatSync(this.#handle.fd);
    return nlink > 0 && size >= length;
  }

  async #writeQueued(): Promise<void> {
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
