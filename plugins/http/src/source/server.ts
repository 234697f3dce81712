import {
  createServer,
  STATUS_CODES,
  type IncomingMessage,
  type Server,
  type ServerResponse,
} from "node:http";
import type { Socket } from "node:net";
import {
  describeError,
  refusalStatusOf,
  refuseRequest,
  type HttpHandler,
  type HttpRequest,
  type SourceContext,
} from "@millrace/core";
import { peerOf, REHEARSAL_ADDRESS } from "@millrace/listener";
import { BodyReader } from "./body-reader.ts";
import type { SourceConfig } from "./config.ts";
import { Intake } from "./intake.ts";

const COMPLAINT_SPACING_MS = 1000;
/** How long a refused client may go on sending. Closing at once would reset it before it had read why. */
const LINGER_MS = 2000;
const TLS_HANDSHAKE = 0x16;
const TEXT = { "Content-Type": "text/plain; charset=utf-8", "X-Content-Type-Options": "nosniff" };

type ParseError = Error & { code?: string; rawPacket?: Buffer };

/** Speaks HTTP on the connections that it is given, and answers 200 once a request's events are accepted. */
export class HttpServer {
  readonly #config: SourceConfig;
  readonly #context: SourceContext;
  readonly #handler: HttpHandler;
  readonly #bodies: BodyReader;
  readonly #intake: Intake;
  readonly #server: Server;
  /** How many whole requests of a connection await their answers. */
  readonly #unanswered = new WeakMap<Socket, number>();
  #complainedAt = -Infinity;

  constructor(config: SourceConfig, context: SourceContext) {
    const { idleTimeout, maxHeaderBytes, maxRequestBytes } = config;
    this.#config = config;
    this.#context = context;
    this.#handler = context.create(config.handler);
    this.#bodies = new BodyReader(maxRequestBytes);
    this.#intake = new Intake(context);
    this.#server = createServer({
      maxHeaderSize: maxHeaderBytes,
      keepAliveTimeout: idleTimeout,
      headersTimeout: Math.min(10 * idleTimeout, 2 ** 31 - 1),
      requestTimeout: Math.min(10 * idleTimeout, 2 ** 31 - 1),
      connectionsCheckingInterval: idleTimeout,
    })
      .on("request", (request, response) => void this.#answer(request, response))
      .on("clientError", (error, socket) => this.#refuseBytes(error, socket as Socket))
      .setTimeout(idleTimeout, (socket) => this.#unanswered.get(socket) || socket.destroy());
    // Otherwise a client that closes its side after the request gets no answer.
    Object.assign(this.#server, { httpAllowHalfOpen: true });
  }

  start(): void {
    // Node times requests only from this event on, and this server never listens itself.
    this.#server.emit("listening");
  }

  serve(socket: Socket): void {
    this.#server.emit("connection", socket);
  }

  /** Emits the events of one POST with this body. */
  async rehearse(body: Buffer, url: string): Promise<void> {
    const request = { method: "POST", url, headers: {}, socket: { remoteAddress: REHEARSAL_ADDRESS } };
    for (const batch of await this.#handler.events(describe(request, body))) this.#context.emit(batch);
  }

  close(): void {
    this.#server.close();
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { socket, method } = request;
    const share = { bytes: 0 };
    let waiting = 0;
    try {
      if (method !== "POST" && method !== "GET" && method !== "HEAD")
        throw refuseRequest("send events with POST", method === "TRACE" || method === "OPTIONS" ? 403 : 405);
      const body = await this.#bodies.read(request, share);
      this.#unanswered.set(socket, (this.#unanswered.get(socket) ?? 0) + (waiting = 1));
      const batches = await this.#handler.events(describe(request, body));
      this.#context.count("AppendBatchReceivedCount");
      await this.#intake.store(batches);
      this.#context.count("AppendBatchAcceptedCount");
      response.end();
    } catch (error) {
      this.#refuse(request, response, error);
    } finally {
      this.#bodies.release(share);
      if (waiting) this.#unanswered.set(socket, this.#unanswered.get(socket)! - 1);
    }
  }

  #refuse(request: IncomingMessage, response: ServerResponse, error: unknown): void {
    const { socket } = request;
    const status = refusalStatusOf(error);
    const reason = describeError(error);
    if (status !== 503) this.#complain(socket, status ? reason : `the handler failed: ${reason}`);
    const text = `${status ? reason : "the handler failed; see the agent's log"}\n`;
    response.writeHead(status ?? 500, {
      ...TEXT,
      "Content-Length": Buffer.byteLength(text),
      ...(status === 503 && { "Retry-After": 1 }),
      ...(status === 405 && { Allow: "GET, HEAD, POST" }),
      ...(!request.complete && { Connection: "close" }),
    });
    if (request.complete || socket.destroyed) return void response.end(text);
    response.write(text);
    const timer = setTimeout(() => socket.destroy(), LINGER_MS).unref();
    request.resume().once("close", () => {
      clearTimeout(timer);
      response.end();
    });
  }

  #refuseBytes(error: ParseError, socket: Socket): void {
    const fault = this.#faultOf(error);
    if (fault) {
      const [status, reason] = fault;
      this.#complain(socket, reason);
      // An answer now would be taken for that of an earlier request.
      if (socket.writable && !this.#unanswered.get(socket))
        socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n${reason}\n`);
    }
    socket.destroy();
  }

  /** Nothing if the client merely went away. */
  #faultOf({ code, message, rawPacket }: ParseError): [status: number, reason: string] | undefined {
    if (code === "ERR_HTTP_REQUEST_TIMEOUT") return [408, "the request took more than ten times idleTimeout"];
    if (code === "HPE_HEADER_OVERFLOW")
      return [431, `the URL and headers are larger than maxHeaderBytes (${this.#config.maxHeaderBytes})`];
    if (!code?.startsWith("HPE_") || code === "HPE_INVALID_EOF_STATE") return undefined;
    if (rawPacket?.[0] === TLS_HANDSHAKE) return [400, "the client seems to use TLS, and ssl is off here"];
    if (code === "HPE_INVALID_METHOD")
      return [400, "this is not HTTP; it may be meant for an avro, thrift, syslog or netcat source"];
    return [400, `this is not valid HTTP/1.1: ${message}`];
  }

  #complain(socket: Socket, reason: string): void {
    const { log, count } = this.#context;
    const isDue = performance.now() - this.#complainedAt >= COMPLAINT_SPACING_MS;
    if (isDue) this.#complainedAt = performance.now();
    count("EventReadFail");
    log[isDue ? "warn" : "debug"](`refused ${socket.remoteAddress ? peerOf(socket) : "a client"}: ${reason}`);
  }
}

type RequestHead = Pick<IncomingMessage, "method" | "url" | "headers"> & {
  socket: Pick<Socket, "remoteAddress">;
};

function describe({ method, url = "", headers, socket }: RequestHead, body: Buffer): HttpRequest {
  const mark = url.indexOf("?");
  return {
    method: method!,
    path: mark < 0 ? url : url.slice(0, mark),
    query: mark < 0 ? "" : url.slice(mark + 1),
    headers,
    charset: /;\s*charset="?([^\s;"]+)/i.exec(headers["content-type"] ?? "")?.[1],
    remoteAddress: socket.remoteAddress,
    body,
  };
}
