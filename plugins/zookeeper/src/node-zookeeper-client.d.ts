declare module "node-zookeeper-client" {
  import type { EventEmitter } from "node:events";
  import type { Socket } from "node:net";

  export type Failure = { readonly name?: string };
  export type Callback<T> = (failure: Failure | null | undefined, result: T) => void;

  export interface Client extends EventEmitter {
    connect(): void;
    close(): void;
    addAuthInfo(scheme: string, auth: Buffer): void;
    exists(path: string, watcher: () => void, callback: Callback<{ mzxid: Buffer } | null>): void;
    getData(path: string, callback: Callback<Buffer | undefined>): void;
    getChildren(path: string, callback: Callback<string[]>): void;
    setData(path: string, data: Buffer, callback: Callback<unknown>): void;
    create(path: string, data: Buffer, acls: unknown[], callback: Callback<unknown>): void;
    /** Not public; the version is pinned. */
    readonly connectionManager: {
      servers: { host: string; port: number }[];
      socket?: Socket;
      connectTimeoutHandler?: NodeJS.Timeout;
      connect(): void;
      onSocketData(data: Buffer): void;
    };
  }

  const library: {
    createClient(servers: string, options: { sessionTimeout: number }): Client;
    ACL: Record<"OPEN_ACL_UNSAFE" | "CREATOR_ALL_ACL", unknown[]>;
  };
  export default library;
}
