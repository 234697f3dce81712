import { RpcConnection, type ConnectionOptions } from "@millrace/flume-rpc";

/** One agent: its connection, which is made on demand, and how it has fared. */
export class Host {
  readonly #options: ConnectionOptions;
  readonly #maxBackoffMs: number;
  #current: { readonly connection: RpcConnection; readonly opened: Promise<void> } | undefined;
  #failures = 0;
  #restsUntil = 0;

  constructor(options: ConnectionOptions, maxBackoffMs: number) {
    this.#options = options;
    this.#maxBackoffMs = maxBackoffMs;
  }

  get isResting(): boolean {
    return performance.now() < this.#restsUntil;
  }

  async connect(): Promise<RpcConnection> {
    if (!this.#current || this.#current.connection.isClosed) {
      const connection = new RpcConnection(this.#options);
      this.#current = { connection, opened: connection.open() };
    }
    const { connection, opened } = this.#current;
    await opened;
    return connection;
  }

  noteSuccess(): void {
    this.#failures = this.#restsUntil = 0;
  }

  /** Calls that fail together count once. */
  noteFailure(): void {
    if (!this.isResting)
      this.#restsUntil = performance.now() + Math.min(this.#maxBackoffMs, 1000 * 2 ** ++this.#failures);
  }

  close(): void {
    this.#current?.connection.close();
  }
}
