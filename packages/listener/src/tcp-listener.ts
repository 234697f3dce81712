import { once } from "node:events";
import { createServer, type AddressInfo, type Server, type Socket } from "node:net";
import type { Duplex } from "node:stream";
import type { TlsOptions } from "node:tls";
import { describeError, field, sleep, type Source, type SourceContext, type z } from "@millrace/core";
import { isAllowed, type IpRule } from "./ip-filter.ts";

const BACKLOG = 4096;
const REBIND_MS = 1000;
/** How long a TLS client may take to send anything. It is what Node allows for the whole handshake. */
const OPENING_MS = 120_000;
/** Keep-alive frees the place of a client that vanished without closing. */
const SOCKET_OPTIONS = { allowHalfOpen: true, noDelay: true, keepAlive: true, keepAliveInitialDelay: 60_000 };

/** The keys of every TCP source. Spread them into its schema. */
export function tcpFields(): { maxConnections: z.ZodType<number> } {
  return {
    maxConnections: field
      .integer({ min: 1 })
      .default(10_000)
      .describe("The most clients at once. Any more are disconnected, and counted."),
  };
}

export interface TcpOptions {
  /** Without it, every address. */
  readonly host: string | undefined;
  readonly ports: readonly number[];
  /** Over all ports. */
  readonly maxConnections: number;
  /** The first rule that matches a client decides. One that matches none is let in. */
  readonly ipRules?: readonly IpRule[] | undefined;
  /** A client that is silent for so long is disconnected, unless its connection `isBusy`. */
  readonly idleMs?: number;
  /** Called at each start. Without it, or if it gives nothing, clients speak plain TCP. */
  readonly loadTls?: () => Promise<TlsOptions | undefined>;
  /** For a protocol that may wrap TLS in something else: given a client's first bytes, the stream inside, if it does. */
  readonly unwrapTls?: ((socket: Socket, opening: Buffer) => Duplex | undefined) | undefined;
  /** Takes a client, after any handshake. Our side stays open until it is ended, or the source closes. */
  readonly accept: (socket: Socket, portIndex: number, isUnwrapped: boolean) => Connection;
}

export interface Connection {
  /** Emits all that was read, and takes no more. Called once: at a stop, or when the socket has closed. */
  stop(): void;
  /** Reads what the client has already sent, room or not. */
  drain?(): Promise<void>;
  /** The client is waiting for us, so its silence is not idleness. */
  readonly isBusy?: boolean;
}

/** A client's address and port, for messages. */
export function peerOf(socket: Socket): string {
  return `${socket.remoteAddress}:${socket.remotePort}`;
}

/** A source that accepts TCP clients. It counts them, limits them and tells them of a stop. */
export class TcpListener implements Source {
  readonly #options: TcpOptions;
  readonly #context: SourceContext;
  readonly #servers: Server[] = [];
  /** Those still in their handshake too. */
  readonly #sockets = new Set<Socket>();
  readonly #connections = new Set<Connection>();
  readonly #unwrapped = new WeakSet<Socket>();
  #isRefusing = false;

  constructor(options: TcpOptions, context: SourceContext) {
    this.#options = options;
    this.#context = context;
  }

  /** Fails if no port can be had. Otherwise the others serve while a busy one is tried again. */
  async start(): Promise<void> {
    const { ports, loadTls } = this.#options;
    const tls = await loadTls?.();
    for (const index of ports.keys()) this.#servers.push(await this.#createServer(index, tls));
    const results = await Promise.allSettled(ports.map((_, index) => this.#listen(index)));
    if (results.every((result) => result.status === "rejected")) throw results[0]!.reason;
    results.forEach((result, index) => {
      if (result.status === "rejected") void this.#keepTrying(index, result.reason);
    });
  }

  /** Before `stop`, where clients may not send again: what they wrote is in the kernel's buffers, and counts as sent. */
  async drain(): Promise<void> {
    for (const server of this.#servers) server.close();
    await Promise.all(Array.from(this.#connections, async (connection) => connection.drain?.()));
  }

  stop(): void {
    for (const server of this.#servers) server.close();
    for (const connection of this.#connections) this.#stop(connection);
  }

  close(): void {
    for (const socket of this.#sockets) socket.destroy();
  }

  async #createServer(index: number, tls: TlsOptions | undefined): Promise<Server> {
    if (!tls)
      return createServer(SOCKET_OPTIONS, (socket) => this.#admit(socket) && this.#serve(socket, index));
    const { createServer: createTlsServer } = await import("node:tls");
    const secure = (serve: (socket: Socket) => void) =>
      createTlsServer({ ...SOCKET_OPTIONS, ...tls }, serve).on("tlsClientError", (error, socket) =>
        this.#reportHandshake(error, socket),
      );
    const server = secure((socket) => this.#serve(socket, index));
    const { unwrapTls } = this.#options;
    if (!unwrapTls) return server.on("connection", (socket: Socket) => this.#admit(socket));

    return createServer(SOCKET_OPTIONS, (raw) => {
      if (!this.#admit(raw)) return;
      const drop = () => raw.destroy();
      raw.on("error", drop).once("end", drop).setTimeout(OPENING_MS, drop);
      raw.once("data", (opening: Buffer) => {
        raw.off("end", drop).setTimeout(0, drop).pause().unshift(opening);
        const inner = unwrapTls(raw, opening);
        if (!inner) return void server.emit("connection", raw);
        // TLS over a plain stream does not know its peer, which the IP rules and the log need.
        const peer = { remoteAddress: { value: raw.remoteAddress }, remotePort: { value: raw.remotePort } };
        secure((socket) => {
          this.#unwrapped.add(Object.defineProperties(socket, peer));
          this.#serve(socket, index);
        }).emit("connection", inner);
      });
    });
  }

  async #listen(index: number): Promise<void> {
    const { host, ports } = this.#options;
    const { log, fail, signal } = this.#context;
    const server = this.#servers[index]!;
    signal.throwIfAborted();
    await once(server.listen({ host, port: ports[index], backlog: BACKLOG }), "listening", { signal });
    server.on("error", fail);
    const { address, port } = server.address() as AddressInfo;
    log.info(`listening on ${address}:${port}`);
  }

  async #keepTrying(index: number, error: unknown): Promise<void> {
    const { log, signal } = this.#context;
    log.error(`will keep trying port ${this.#options.ports[index]}: ${describeError(error)}`);
    while (!this.#servers[index]!.listening) {
      await sleep(REBIND_MS, signal);
      if (signal.aborted) return;
      await this.#listen(index).catch((again: unknown) => log.debug(describeError(again)));
    }
  }

  #admit(socket: Socket): boolean {
    const { maxConnections } = this.#options;
    const { count, log } = this.#context;
    if (this.#sockets.size >= maxConnections) {
      if (!this.#isRefusing) log.error(`refusing clients: maxConnections (${maxConnections}) are open`);
      this.#isRefusing = true;
      count("ConnectionRefusedCount");
      socket.destroy();
      return false;
    }
    this.#isRefusing = false;
    this.#sockets.add(socket);
    count("OpenConnectionCount");
    socket.on("close", () => {
      this.#sockets.delete(socket);
      count("OpenConnectionCount", -1);
    });
    return true;
  }

  #serve(socket: Socket, portIndex: number): void {
    const { log, count } = this.#context;
    const { ipRules } = this.#options;
    const peer = peerOf(socket);
    socket.on("error", (error) => log.debug(`connection from ${peer}: ${describeError(error)}`));
    if (!ipRules) return this.#accept(socket, portIndex);
    void isAllowed(ipRules, socket.remoteAddress).then((allowed) => {
      if (allowed) return this.#accept(socket, portIndex);
      log.warn(`refused ${peer}: ipFilterRules deny it`);
      count("ConnectionRefusedCount");
      socket.destroy();
    });
  }

  #accept(socket: Socket, portIndex: number): void {
    const { log, signal } = this.#context;
    const { idleMs } = this.#options;
    if (signal.aborted || socket.destroyed) return void socket.destroy();
    const connection = this.#options.accept(socket, portIndex, this.#unwrapped.has(socket));
    if (idleMs) {
      socket.setTimeout(idleMs).on("timeout", () => {
        if (connection.isBusy) return void socket.setTimeout(idleMs);
        log.info(`disconnected ${peerOf(socket)}: it was silent for idleTimeout (${idleMs} ms)`);
        socket.destroy();
      });
    }
    this.#connections.add(connection);
    socket.on("close", () => this.#stop(connection));
  }

  #stop(connection: Connection): void {
    if (this.#connections.delete(connection)) connection.stop();
  }

  #reportHandshake(error: Error & { code?: string; reason?: string }, socket: Socket): void {
    const { log, count } = this.#context;
    // A health check connects and leaves.
    if (error.code !== "ECONNRESET") {
      const hint = error.code === "ERR_SSL_WRONG_VERSION_NUMBER" ? "; it seems not to be using TLS" : "";
      log.warn(`the TLS handshake of ${peerOf(socket)} failed: ${error.reason ?? error.message}${hint}`);
      count("HandshakeFailCount");
    }
    socket.destroy();
  }
}
