import { Agent, request, type ClientRequest, type RequestOptions } from "node:http";
import { urlToHttpOptions } from "node:url";
import type { Context } from "@millrace/core";
import { loadClientTls, type ClientTlsConfig } from "@millrace/tls";

/** An idle connection is given up before most servers would close it under a request. */
const POOL = { keepAlive: true, timeout: 4000 };
const KEPT_ANSWER_BYTES = 4096;

export interface HttpClientConfig extends Omit<ClientTlsConfig, "ssl"> {
  readonly endpoint: URL;
  readonly connectTimeout: number;
  readonly requestTimeout: number;
}

export interface HttpClientOptions {
  readonly headers: Readonly<Record<string, string>>;
  /** The most requests at a time; by default one. */
  readonly connections?: number;
}

export interface Answer {
  readonly status: number;
  readonly retryAfter: string | undefined;
  /** The start of the body. It may quote credentials or events, so it is not for the log. */
  readonly text: string;
}

/** Posts to one server, and follows no redirect. */
export class HttpClient {
  readonly #config: HttpClientConfig;
  readonly #context: Context;
  readonly #options: RequestOptions;
  readonly #connections: number;
  #agent: Agent | undefined;
  #isClosed = false;

  constructor(config: HttpClientConfig, context: Context, { headers, connections = 1 }: HttpClientOptions) {
    this.#config = config;
    this.#context = context;
    this.#connections = connections;
    this.#options = {
      ...urlToHttpOptions(config.endpoint),
      method: "POST",
      headers: { "User-Agent": "Millrace", ...headers },
    };
  }

  async open(): Promise<void> {
    const pool = { ...POOL, maxSockets: this.#connections };
    if (this.#config.endpoint.protocol === "http:") {
      this.#agent = new Agent(pool);
    } else {
      const https = await import("node:https");
      this.#agent = new https.Agent({ ...pool, ...(await loadClientTls({ ...this.#config, ssl: true })) });
    }
  }

  /** `path`, with its query, stands in for the endpoint's own. */
  post(body: Buffer, signal: AbortSignal, path = this.#options.path): Promise<Answer> {
    const { endpoint, requestTimeout } = this.#config;
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      if (this.#isClosed) throw new Error("the sink is closed");
      let answer: Omit<Answer, "text"> | undefined;
      let text = "";
      let cause: unknown;
      let timer: NodeJS.Timeout | undefined;
      const sent = request({ ...this.#options, path, agent: this.#agent }, (response) => {
        answer = { status: response.statusCode!, retryAfter: response.headers["retry-after"] };
        // The status stands whatever follows it, which is read to its end so that the connection can be used again.
        timer = setTimeout(abort, requestTimeout);
        response.on("data", (chunk: Buffer) => {
          if (text.length < KEPT_ANSWER_BYTES) text += chunk.toString("utf8", 0, KEPT_ANSWER_BYTES);
        });
      });
      const abort = () => sent.destroy();
      signal.addEventListener("abort", abort);
      if (!sent.reusedSocket) this.#watchConnecting(sent);
      sent
        .setTimeout(requestTimeout, () => {
          if (!sent.socket?.connecting)
            sent.destroy(new Error(`no answer within requestTimeout (${requestTimeout} ms)`));
        })
        .on("error", (error) => (cause ??= error))
        .on("close", () => {
          clearTimeout(timer);
          signal.removeEventListener("abort", abort);
          if (answer) resolve({ ...answer, text });
          else reject(new Error(`could not post to ${endpoint.host}`, { cause }));
        })
        .end(body);
    });
  }

  close(): void {
    this.#isClosed = true;
    this.#agent?.destroy();
  }

  #watchConnecting(sent: ClientRequest): void {
    const { connectTimeout } = this.#config;
    const { count } = this.#context;
    sent.once("socket", (socket) => {
      if (!socket.connecting) return;
      const giveUp = () =>
        sent.destroy(new Error(`no connection within connectTimeout (${connectTimeout} ms)`));
      const timer = setTimeout(giveUp, connectTimeout);
      socket.once("close", () => clearTimeout(timer));
      socket.once("connect", () => {
        clearTimeout(timer);
        count("ConnectionCreatedCount");
        socket.once("close", () => count("ConnectionClosedCount"));
      });
    });
  }
}
