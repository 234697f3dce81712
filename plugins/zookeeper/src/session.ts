// The only module that uses the client library. Left to itself, that never notices a silent server, reconnects even
// after `close`, stays dead once its session has expired, and is refused for good by an ensemble that was restored from
// a backup. So a client lives for one connection here: any trouble ends it, and the caller makes another.

import { once } from "node:events";
import zookeeper, { type Callback, type Client } from "node-zookeeper-client";
import type { ConnectionConfig, Server } from "./config.ts";

const SESSION_TIMEOUT_MS = 30_000;
const GOODBYE_MS = 500;

export class Session {
  readonly #client: Client;
  readonly #server: Server;
  readonly #config: ConnectionConfig;
  readonly #ending = new AbortController();
  #isConnected = false;

  constructor(server: Server, config: ConnectionConfig) {
    this.#client = zookeeper.createClient(server.name, { sessionTimeout: SESSION_TIMEOUT_MS });
    this.#server = server;
    this.#config = config;
  }

  /** Aborts, with the reason, once it is of no more use. */
  get ended(): AbortSignal {
    return this.#ending.signal;
  }

  async open(): Promise<void> {
    const client = this.#client;
    const manager = client.connectionManager;
    const { user, password } = this.#config;
    const onData = manager.onSocketData.bind(manager);
    manager.onSocketData = (data) => {
      try {
        onData(data);
      } catch {
        this.#end("it does not speak ZooKeeper's protocol");
      }
    };
    // Its own parser takes no IPv6 address.
    manager.servers = [{ host: this.#server.host, port: this.#server.port }];
    if (user) client.addAuthInfo("digest", Buffer.from(`${user}:${password}`));
    client.on("expired", () => this.#end("the session has expired"));
    client.on("authenticationFailed", () => this.#end("the login was refused"));
    const connected = this.#ask<void>((done) => client.once("connected", done));
    // It makes its socket on the next tick, before any event of that socket can come.
    client.connect();
    manager.connect = () => this.#end("the connection was closed");
    process.nextTick(() => {
      manager.socket!.on("error", (error: NodeJS.ErrnoException) => this.#end(error.code ?? error.message));
      if (this.ended.aborted) this.#release();
    });
    await connected;
    this.#isConnected = true;
  }

  async read(path: string): Promise<Buffer | undefined> {
    const found = await unlessNoNode(
      this.#ask<Buffer | undefined>((done) => this.#client.getData(path, done)),
    );
    return found && (found.result ?? Buffer.alloc(0));
  }

  async list(path: string): Promise<string[] | undefined> {
    return (await unlessNoNode(this.#ask<string[]>((done) => this.#client.getChildren(path, done))))?.result;
  }

  /** Returns what tells this state of a node from any other, and calls `onChange` once when that changes. */
  async watch(path: string, onChange: () => void): Promise<string> {
    const stat = await this.#ask<{ mzxid: Buffer } | null>((done) =>
      this.#client.exists(path, onChange, done),
    );
    return stat?.mzxid.toString("hex") ?? "missing";
  }

  async write(path: string, data: Buffer): Promise<void> {
    const { OPEN_ACL_UNSAFE, CREATOR_ALL_ACL } = zookeeper.ACL;
    while (!(await unlessNoNode(this.#ask((done) => this.#client.setData(path, data, done))))) {
      if (await this.#create(path, data, this.#config.user ? CREATOR_ALL_ACL : OPEN_ACL_UNSAFE)) return;
    }
  }

  async close(): Promise<void> {
    if (this.#isConnected && !this.ended.aborted) {
      const closed = once(this.#client.connectionManager.socket!, "close", {
        signal: AbortSignal.timeout(GOODBYE_MS),
      });
      this.#client.close();
      await closed.catch(() => {});
    }
    this.#end("it was closed");
  }

  /** Creates a node and any missing parents. False if it was there. */
  async #create(path: string, data: Buffer, acls: unknown[]): Promise<boolean> {
    try {
      const create = () => this.#ask((done) => this.#client.create(path, data, acls, done));
      if (await unlessNoNode(create())) return true;
      await this.#create(path.slice(0, path.lastIndexOf("/")), Buffer.alloc(0), acls);
      await create();
      return true;
    } catch (error) {
      if (answerOf(error) === "NODE_EXISTS") return false;
      throw error;
    }
  }

  #ask<T>(send: (done: Callback<T>) => void): Promise<T> {
    const { ended } = this;
    const { timeout } = this.#config;
    return new Promise((resolve, reject) => {
      ended.throwIfAborted();
      const done: Callback<T> = (failure, result) => {
        clearTimeout(timer);
        ended.removeEventListener("abort", onEnd);
        if (ended.aborted) reject(ended.reason as Error);
        else if (!failure) resolve(result);
        else reject(Object.assign(new Error(describeAnswer(failure.name)), { answer: failure.name }));
      };
      const onEnd = () => done(undefined, undefined as T);
      const timer = setTimeout(() => this.#end(`no answer in ${timeout} ms`), timeout);
      ended.addEventListener("abort", onEnd);
      send(done);
    });
  }

  #end(reason: string): void {
    this.#ending.abort(new Error(`${this.#server.name}: ${reason}`));
    this.#release();
  }

  #release(): void {
    const { socket, connectTimeoutHandler } = this.#client.connectionManager;
    clearTimeout(connectTimeoutHandler);
    socket?.destroy();
  }
}

function describeAnswer(answer: string | undefined): string {
  if (answer === "NO_AUTH")
    return "ZooKeeper refuses access; give a user and password that the node's ACL allows";
  return answer === "CONNECTION_LOSS"
    ? "the connection to ZooKeeper was lost"
    : `ZooKeeper answered ${answer}`;
}

function answerOf(error: unknown): string | undefined {
  return (error as { answer?: string }).answer;
}

async function unlessNoNode<T>(call: Promise<T>): Promise<{ result: T } | undefined> {
  try {
    return { result: await call };
  } catch (error) {
    if (answerOf(error) === "NO_NODE") return undefined;
    throw error;
  }
}
