import { definerOf, field, type Context, type z } from "@millrace/core";

/**
 * A place that keeps files. Its type name is the URL scheme, and one instance serves one authority.
 *
 * - A path is plain text with `/` between its parts, never percent-encoded. One that does not start with `/` is
 *   below the user's home (on the local disk, the working directory).
 * - A change is durable once its promise resolves. After a rejection it may or may not have happened.
 * - A missing file is an error with the code `ENOENT`, and a name that is taken one with `EEXIST`: see `fileError`.
 * - Calls on different files may overlap freely.
 */
export type FileSystem = EditableFileSystem | ObjectStore;

interface Readable {
  /** Undefined if nothing is there. */
  status(path: string): Promise<FileStatus | undefined>;
  /** What lies directly in a directory, in any order. */
  list(path: string): Promise<FileStatus[]>;
  /** The bytes from `start` up to but not including `end`, read no faster than they are taken. */
  read(path: string, range?: ByteRange): AsyncIterable<Uint8Array>;
  /** The full URL by which other programs know a path, such as `hdfs://host:8020/user/me/orders`. */
  url(path: string): Promise<string>;
}

interface Common extends Readable {
  /** Resolves to whether there was anything to delete. A directory that is not empty needs `recursive`. */
  delete(path: string, options?: { readonly recursive?: boolean }): Promise<boolean>;
  /** Ends whatever is under way and frees connections. It may be called at any time, and again. */
  close(): Promise<void>;
}

/** One whose files can grow, shrink and move, such as HDFS or a disk. */
export interface EditableFileSystem extends Common {
  readonly isObjectStore: false;
  /** How many writers one user of it should have at a time, if it has a limit. */
  readonly mostWriters?: number;
  /**
   * Creates missing parents too. Once it resolves the file exists, empty, and is the caller's own: of two calls for
   * one name, one fails with `EEXIST`. The name need not be durable before the first `sync`.
   */
  create(path: string, options?: CreateOptions): Promise<FileWriter>;
  /** Goes on at the end of a file that no one else is writing. */
  append(path: string): Promise<FileWriter>;
  /**
   * Cuts a file to at most `length` bytes. Its writer may have died: this takes the file over and waits until it is
   * settled, even if there is nothing to cut. Afterwards `status` is exact, and the file can be renamed or appended to.
   */
  truncate(path: string, length: number): Promise<void>;
  /** Moves a file or a directory in one step. `to` is its new name, in a directory that exists, and is never replaced. */
  rename(from: string, to: string): Promise<void>;
  /** Creates missing parents too. It is no fault if the directory is there. */
  makeDirectory(path: string): Promise<void>;
}

/** One whose files appear whole and never change, such as S3. A directory exists while there is a file below it. */
export interface ObjectStore extends Common {
  readonly isObjectStore: true;
  /** Nothing shows until `close` resolves, and `EEXIST` may come as late as that. */
  create(path: string, options?: CreateOptions): Promise<Upload>;
}

export interface CreateOptions {
  /** Replace a file that is there. */
  readonly overwrite?: boolean;
}

export interface ByteRange {
  readonly start?: number;
  readonly end?: number;
}

export interface FileStatus {
  /** The last part of its path. */
  readonly name: string;
  readonly isDirectory: boolean;
  /** Of a file that is being written, at least what was synced. */
  readonly length: number;
  readonly modifiedMs: number;
  /** Tells this file from a later one of the same name, and survives a rename: an inode's number, say. */
  readonly id?: string | undefined;
}

/** The bytes of one file, on their way. After a failure it takes nothing more, and only `abort` is of use. */
export interface Upload {
  /**
   * Queues bytes, which the caller leaves unchanged from then on. It returns a promise only when so much is queued
   * that the caller should wait. A failure may show here, and is sure to show in the next `sync` or `close`.
   */
  write(parts: readonly Uint8Array[]): Promise<void> | undefined;
  /** Makes all that was written durable, and frees the file. */
  close(): Promise<void>;
  /** Frees the file, and sends nothing more once it resolves. What was not synced may remain in part. It never fails. */
  abort(): Promise<void>;
}

export interface FileWriter extends Upload {
  /**
   * Makes all that was written before the call durable; over HTTP, it ends the request. Writes go on while it is
   * pending, and wait in the queue for the next request. No other `sync`, and no `close`, is called meanwhile.
   */
  sync(): Promise<void>;
  /** Someone has deleted or shortened the file, with all that it held already synced. Only if that is cheap to know. */
  readonly isTakenAway?: boolean;
}

declare module "@millrace/core" {
  interface Kinds {
    file_system: { instance: FileSystem; context: Context };
  }
}

export const defineFileSystem: ReturnType<typeof definerOf<"file_system">> = definerOf("file_system");

/** The keys that every file system is given. Spread them into its schema, beside its own. */
export function locationFields(): Record<"scheme" | "authority", z.ZodOptional<z.ZodString>> {
  return {
    scheme: field.word().optional().describe("The URL's scheme, in lower case. Unset for a path with none."),
    authority: field.word().optional().describe("What follows the URL's `//`, up to its path, if anything."),
  };
}

export function fileError(code: "ENOENT" | "EEXIST", path: string, options?: ErrorOptions): Error {
  const message = `${path} ${code === "ENOENT" ? "does not exist" : "already exists"}`;
  return Object.assign(new Error(message, options), { code });
}
