import { posix } from "node:path";
import { errorCode, type Logger } from "@millrace/core";
import {
  fileError,
  type ByteRange,
  type CreateOptions,
  type EditableFileSystem,
  type FileStatus,
  type FileWriter,
} from "@millrace/files";
import type { FileStatus as HdfsStatus, WebHdfsClient } from "@millrace/hdfs-webhdfs";
import type { Addresses } from "./addresses.ts";
import { AppendingWriter } from "./appending-writer.ts";
import { Slots } from "./slots.ts";
import { takeOver } from "./take-over.ts";

/** Thousands of files may be open, and each request takes a socket here and threads on a DataNode. */
const MAX_REQUESTS = 32;

const GUESS_HINT = "Hadoop's default web ports were tried; set HADOOP_CONF_DIR, or the key httpAddress";

export interface Connection extends Addresses {
  readonly client: WebHdfsClient;
}

/** HDFS through WebHDFS. It connects on first use. */
export class HdfsFileSystem implements EditableFileSystem {
  readonly isObjectStore = false;
  readonly #connect: () => Promise<Connection>;
  readonly #log: Logger;
  readonly #slots = new Slots(MAX_REQUESTS);
  /** The files that were taken over and not since renamed, each with the length that it should have. */
  readonly #takenOver = new Map<string, { readonly length: number }>();
  #connection: Promise<Connection> | undefined;
  #home: string | undefined;
  #isClosed = false;

  constructor(connect: () => Promise<Connection>, log: Logger) {
    this.#connect = connect;
    this.#log = log;
  }

  status(path: string): Promise<FileStatus | undefined> {
    return this.#call(path, async (client, full) => {
      const status = await client.status(full);
      return status && statusOf(status, full);
    });
  }

  list(path: string): Promise<FileStatus[]> {
    return this.#call(path, async (client, full) =>
      (await client.list(full)).map((each) => statusOf(each, full)),
    );
  }

  async *read(path: string, { start = 0, end = Infinity }: ByteRange = {}): AsyncIterable<Uint8Array> {
    const status = await this.status(path);
    if (!status) throw fileError("ENOENT", path);
    // HDFS refuses to read at or past the end.
    if (start >= Math.min(end, status.length)) return;
    const { client } = await this.#connected();
    yield* client.read(await this.#absolute(path), {
      offset: start,
      length: end < Infinity ? end - start : undefined,
    });
  }

  async url(path: string): Promise<string> {
    return (await this.#connected()).base + (await this.#absolute(path));
  }

  delete(path: string, { recursive = false } = {}): Promise<boolean> {
    return this.#call(
      path,
      (client, full) => (this.#takenOver.delete(full), client.delete(full, { recursive })),
    );
  }

  makeDirectory(path: string): Promise<void> {
    return this.#call(path, (client, full) => client.makeDirectory(full));
  }

  create(path: string, { overwrite = false }: CreateOptions = {}): Promise<FileWriter> {
    return this.#call(path, async (client, full) => {
      this.#takenOver.delete(full);
      await client.create(full, undefined, { overwrite }).catch((cause: unknown) => {
        throw errorCode(cause) === "EBUSY" ? fileError("EEXIST", full, { cause }) : cause;
      });
      // An erasure-coded file can be neither appended to nor cut.
      if ((await client.status(full))?.ecBit)
        await client.create(full, undefined, { overwrite: true, replicated: true });
      return new AppendingWriter(client, this.#slots, full, 0);
    });
  }

  append(path: string): Promise<FileWriter> {
    return this.#call(path, async (client, full) => {
      const status = await client.status(full);
      if (!status) throw fileError("ENOENT", full);
      const writer = new AppendingWriter(client, this.#slots, full, status.length);
      if (this.#takenOver.has(full)) this.#takenOver.set(full, writer);
      return writer;
    });
  }

  truncate(path: string, length: number): Promise<void> {
    return this.#call(path, async (client, full) => {
      await takeOver(client, full, length, this.#log);
      const status = await client.status(full);
      if (status) this.#takenOver.set(full, status);
    });
  }

  rename(from: string, to: string): Promise<void> {
    return this.#call(from, async (client, source) => {
      const target = await this.#absolute(to);
      await client.rename(source, target);
      // A request of the last writer may have reached the file after it was cut. None can find it by its new name.
      const length = this.#takenOver.get(source)?.length;
      this.#takenOver.delete(source);
      if (length !== undefined) await takeOver(client, target, length, this.#log);
    });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await (await this.#connection?.catch(() => undefined))?.client.close();
  }

  async #connected(): Promise<Connection> {
    if (this.#isClosed) throw new Error("the file system is closed");
    return (this.#connection ??= this.#connect());
  }

  async #absolute(path: string): Promise<string> {
    if (path.startsWith("/")) return posix.normalize(path);
    this.#home ??= await (await this.#connected()).client.homeDirectory();
    return posix.join(this.#home, path);
  }

  async #call<T>(path: string, task: (client: WebHdfsClient, full: string) => Promise<T>): Promise<T> {
    const { client, isGuessed } = await this.#connected();
    try {
      return await this.#slots.run(async () => task(client, await this.#absolute(path)));
    } catch (cause) {
      const isLost = isGuessed && ["EUNREACHABLE", "EPROTO"].includes(errorCode(cause) ?? "");
      throw isLost ? new Error(GUESS_HINT, { cause }) : cause;
    }
  }
}

function statusOf(status: HdfsStatus, path: string): FileStatus {
  return {
    name: status.pathSuffix || posix.basename(path),
    isDirectory: status.type === "DIRECTORY",
    length: status.length,
    modifiedMs: status.modificationTime,
    id: status.fileId ? String(status.fileId) : undefined,
  };
}
