import { describeError, type NodeTree } from "@millrace/core";
import { parsePath, type ConnectionConfig } from "./config.ts";
import { Session } from "./session.ts";

/** Keeps one session with whichever server answers, and makes another when that has ended. */
export class Ensemble implements NodeTree {
  readonly #config: ConnectionConfig;
  #turn: number;
  #latest: Session | undefined;
  #opening: Promise<Session> | undefined;
  #isClosed = false;

  constructor(config: ConnectionConfig) {
    this.#config = config;
    // Spreads a fleet over the servers.
    this.#turn = Math.floor(Math.random() * config.servers.servers.length);
  }

  /** A path as the servers know it, below the connection string's own. */
  locate(path: string): string {
    return this.#config.servers.chroot + parsePath(path) || "/";
  }

  async session(): Promise<Session> {
    if (!this.#opening && this.#latest?.ended.aborted === false) return this.#latest;
    return (this.#opening ??= this.#open().finally(() => (this.#opening = undefined)));
  }

  async list(path: string): Promise<string[] | undefined> {
    return (await this.session()).list(this.locate(path));
  }

  async read(path: string): Promise<Buffer | undefined> {
    return (await this.session()).read(this.locate(path));
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#latest?.close();
  }

  async #open(): Promise<Session> {
    const { servers } = this.#config.servers;
    const faults: string[] = [];
    while (faults.length < servers.length && !this.#isClosed) {
      const session = (this.#latest = new Session(servers[this.#turn++ % servers.length]!, this.#config));
      try {
        await session.open();
        return session;
      } catch (error) {
        faults.push(describeError(error));
      }
    }
    throw new Error(`cannot reach ZooKeeper (${faults.sort().join("; ") || "it was closed"})`);
  }
}
