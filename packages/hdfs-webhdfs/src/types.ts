import type { ConnectionOptions } from "node:tls";

export interface WebHdfsOptions {
  /**
   * Each NameNode's web address, such as `http://nn1:9870`, or those of HttpFS or Knox, such as
   * `https://knox:8443/gateway/default`. `/webhdfs/v1` is added unless it is there.
   */
  readonly urls: string | readonly string[];
  /** The default is simple authentication as `HADOOP_USER_NAME`, or else as the process's user. */
  readonly auth?: Auth | undefined;
  /** Act as this user. The cluster must allow it, under `hadoop.proxyuser`. */
  readonly proxyUser?: string | undefined;
  /** For `https` addresses, DataNodes included. */
  readonly tls?: ConnectionOptions | undefined;
  /** How long a server may keep us waiting in the middle of a transfer. The default is 60,000. */
  readonly timeoutMs?: number | undefined;
  /** How long to wait for a connection, or for one of several NameNodes, before trying another. The default is 10,000. */
  readonly failoverTimeoutMs?: number | undefined;
  /** How long a call goes on trying while no server is able to serve it. The default is 15,000. */
  readonly retryMs?: number | undefined;
}

export type Auth = SimpleAuth | TokenAuth | KerberosAuth | BasicAuth;

export interface SimpleAuth {
  readonly type: "simple";
  readonly user?: string | undefined;
}

export interface TokenAuth {
  readonly type: "token";
  /** A delegation token's `urlString`. A function is asked again whenever the cluster refuses the token. */
  readonly token: string | (() => string | Promise<string>);
}

export interface KerberosAuth {
  readonly type: "kerberos";
  /** Without these two, the ticket cache that `kinit` filled is used. */
  readonly principal?: string | undefined;
  readonly keytab?: string | undefined;
}

/** For Knox. It needs `https`, except on loopback. */
export interface BasicAuth {
  readonly type: "basic";
  readonly user: string;
  readonly password: string;
}

/** An iterable is read once, no faster than it is sent, and not before a DataNode has been reached. */
export type Body = Uint8Array | Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

export interface CallOptions {
  readonly signal?: AbortSignal | undefined;
}

export interface CreateOptions extends CallOptions {
  readonly overwrite?: boolean | undefined;
  /** Such as `0o640`. */
  readonly permission?: number | undefined;
  readonly replication?: number | undefined;
  readonly blockSize?: number | undefined;
  /** Use replicas even in an erasure-coded directory, whose files cannot grow or shrink. It needs Hadoop 3. */
  readonly replicated?: boolean | undefined;
}

export interface ReadOptions extends CallOptions {
  readonly offset?: number | undefined;
  readonly length?: number | undefined;
}

export interface RenameOptions extends CallOptions {
  /** Replace a file in one step. HttpFS cannot, and fails with `EEXIST`. */
  readonly overwrite?: boolean | undefined;
}

export interface DeleteOptions extends CallOptions {
  readonly recursive?: boolean | undefined;
}

export interface FileStatus {
  /** In a directory's listing, the name. Otherwise empty. */
  readonly pathSuffix: string;
  readonly type: "FILE" | "DIRECTORY" | "SYMLINK";
  /** While a file is being written, this lags behind. */
  readonly length: number;
  readonly modificationTime: number;
  readonly accessTime: number;
  readonly owner: string;
  readonly group: string;
  /** In octal digits. */
  readonly permission: string;
  readonly replication: number;
  readonly blockSize: number;
  /** The inode's number. Older gateways leave it out. */
  readonly fileId?: number;
  /** It is erasure-coded. */
  readonly ecBit?: boolean;
}
