import { normalPath } from "./addresses.ts";
import { Cluster, type Call } from "./cluster.ts";
import { hasCode, WebHdfsError } from "./errors.ts";
import { jsonOf } from "./transport.ts";
import type {
  Body,
  CallOptions,
  CreateOptions,
  DeleteOptions,
  FileStatus,
  ReadOptions,
  RenameOptions,
  WebHdfsOptions,
} from "./types.ts";

const NOTHING = new Uint8Array(0);
const FIRST_POLL_MS = 25;
const MAX_POLL_MS = 1000;

/**
 * A client of one HDFS, through its NameNodes, HttpFS or Knox. Paths are absolute, and plain text. Calls may overlap,
 * but HDFS lets only one at a time write to a file.
 */
export class WebHdfsClient {
  readonly #cluster: Cluster;

  /** Does no I/O. */
  constructor(options: WebHdfsOptions) {
    this.#cluster = new Cluster(options);
  }

  /** Undefined if nothing is there. */
  async status(path: string, { signal }: CallOptions = {}): Promise<FileStatus | undefined> {
    try {
      return await this.#cluster.member({ method: "GET", op: "GETFILESTATUS", path, signal }, "FileStatus");
    } catch (error) {
      if (hasCode(error, "ENOENT")) return undefined;
      throw error;
    }
  }

  async list(path: string, { signal }: CallOptions = {}): Promise<FileStatus[]> {
    const call: Call = { method: "GET", op: "LISTSTATUS", path, signal };
    return (await this.#cluster.member<{ FileStatus: FileStatus[] }>(call, "FileStatuses")).FileStatus;
  }

  homeDirectory({ signal }: CallOptions = {}): Promise<string> {
    return this.#cluster.member({ method: "GET", op: "GETHOMEDIRECTORY", path: "/", signal }, "Path");
  }

  /** Creates missing parents too. It is no fault if the directory is there. */
  async makeDirectory(path: string, { signal }: CallOptions = {}): Promise<void> {
    const isMade = await this.#cluster.member({ method: "PUT", op: "MKDIRS", path, signal }, "boolean");
    if (!isMade) throw new WebHdfsError("EREMOTE", `MKDIRS ${path} failed, and the server gave no reason`);
  }

  /** Creates missing parents too. After a failure the file may exist, with any first part of `body`. */
  async create(path: string, body: Body = NOTHING, options: CreateOptions = {}): Promise<void> {
    const query = {
      overwrite: options.overwrite ?? false,
      permission: options.permission?.toString(8),
      replication: options.replication,
      blocksize: options.blockSize,
      createflag: options.replicated ? "CREATE,SHOULD_REPLICATE" : undefined,
    };
    await jsonOf(
      await this.#cluster.transfer(
        { method: "PUT", op: "CREATE", path, query, signal: options.signal },
        body,
      ),
    );
  }

  /**
   * Once it resolves, the bytes are on every replica. After a failure the file may have gained any first part of
   * them: `truncate` it before trying again.
   */
  async append(path: string, body: Body, { signal }: CallOptions = {}): Promise<void> {
    await jsonOf(await this.#cluster.transfer({ method: "POST", op: "APPEND", path, signal }, body));
  }

  /** Fails, rather than end early, if the connection breaks. */
  async *read(path: string, { offset, length, signal }: ReadOptions = {}): AsyncGenerator<Buffer, void> {
    const call: Call = { method: "GET", op: "OPEN", path, query: { offset, length }, signal };
    yield* (await this.#cluster.transfer(call)).exchange.chunks();
  }

  /**
   * Cuts a file to at most `length` bytes, and waits until HDFS has closed it. If another writer holds the file, that
   * lasts until it ends, or until a minute after its death: limit the wait with `signal`.
   */
  async truncate(path: string, length: number, { signal }: CallOptions = {}): Promise<void> {
    const query = { newlength: Math.min(length, Number.MAX_SAFE_INTEGER) };
    const call: Call = { method: "POST", op: "TRUNCATE", path, query, signal };
    // Asking again is how to learn that a recovery is over: only a closed file of that length gives true.
    for (let pauseMs = FIRST_POLL_MS; ; pauseMs = Math.min(1.5 * pauseMs, MAX_POLL_MS)) {
      try {
        if (await this.#cluster.member(call, "boolean")) return;
      } catch (error) {
        if (hasCode(error, "EREMOTE") && error.message.includes("Cannot truncate to a larger file size"))
          return;
        if (!hasCode(error, "EBUSY")) throw error;
      }
      await this.#cluster.pause(pauseMs, call);
    }
  }

  /** Moves a file or a directory in one step. `to` is its new name, in a directory that exists. */
  async rename(from: string, to: string, { overwrite = false, signal }: RenameOptions = {}): Promise<void> {
    // HttpFS passes over `renameoptions`, and would move the file into a directory of that name.
    const [source, target] = await Promise.all([this.status(from, { signal }), this.status(to, { signal })]);
    const taken = () => new WebHdfsError("EEXIST", `RENAME ${from} failed: ${to} already exists`);
    if (!source) throw new WebHdfsError("ENOENT", `RENAME ${from} failed: it does not exist`);
    if (target && (!overwrite || target.type === "DIRECTORY")) throw taken();

    let isInDoubt = false;
    const query = { destination: normalPath(to), renameoptions: overwrite ? "OVERWRITE" : "NONE" };
    const call: Call = {
      method: "PUT",
      op: "RENAME",
      path: from,
      query,
      signal,
      onDoubt: () => (isInDoubt = true),
    };
    try {
      if ((await this.#cluster.json(call)).boolean !== false) return;
      if (target) throw taken();
      throw new WebHdfsError(
        "ENOENT",
        `RENAME ${from} failed: it, or the directory of ${to}, does not exist`,
      );
    } catch (error) {
      if (!isInDoubt || !hasCode(error, "ENOENT", "EEXIST", "EREMOTE")) throw error;
      // The try whose answer was lost may have done it.
      const [left, moved] = await Promise.all([this.status(from, { signal }), this.status(to, { signal })]);
      if (left || !moved || moved.fileId !== source.fileId) throw error;
    }
  }

  /** Resolves to whether there was anything to delete. */
  delete(path: string, { recursive = false, signal }: DeleteOptions = {}): Promise<boolean> {
    return this.#cluster.member(
      { method: "DELETE", op: "DELETE", path, query: { recursive }, signal },
      "boolean",
    );
  }

  /** A token for another process to use, got with a Kerberos login. `renewer` defaults to the user. */
  getDelegationToken(options: CallOptions & { readonly renewer?: string } = {}): Promise<string> {
    return this.#cluster.newToken(options.renewer, options);
  }

  /** Resolves to the token's new expiry, in milliseconds since 1970. */
  renewDelegationToken(token: string, options: CallOptions = {}): Promise<number> {
    return this.#cluster.renewToken(token, options);
  }

  cancelDelegationToken(token: string, options: CallOptions = {}): Promise<void> {
    return this.#cluster.cancelToken(token, options);
  }

  /** Ends every call under way, and frees the connections and any token that the client got for itself. */
  close(): Promise<void> {
    return this.#cluster.close();
  }
}
