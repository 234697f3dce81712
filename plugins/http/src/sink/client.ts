import { Agent, request, type ClientRequest, type RequestOptions } from "node:http";
import { urlToHttpOptions } from "node:url";
import type { Context } from "@millrace/core";
import { loadClientTls } from "@millrace/tls";
import type { SinkConfig } from "./config.ts";

/** An idle connection is given up before most servers would close it under a request. */
const POOL = { keepAlive: true, maxSockets: 1, timeout: 4000 };

export interface Answer {
  readonly status: number;
  readonly retryAfter: string | undefined;
}

/** Posts to one endpoint, a request at a time. No part of an event goes anywhere but into a body. */
export class Client {
  readonly #config: SinkConfig;
  readonly #context: Context;
  readonly #options: RequestOptions;
  #agent: Agent | undefined;
  #isClosed = false;

  constructor(config: SinkConfig, context: Context) {
    this.#config = config;
    this.#context = context;
    this.#options = {
      ...urlToHttpOptions(config.endpoint),
      method: "POST",
      headers: {
        "Content-Type":
          config.contentTypeHeader ?? (config.format === "json" ? "application/json" : "text/plain"),
        Accept: config.acceptHeader,
        "User-Agent": "Millrace",
        ...(config.compression === "gzip" && { "Content-Encoding": "gzip" }),
        ...Object.fromEntries(config["headers.*"]),
      },
    };
  }

  async open(): Promise<void> {
    if (this.#config.endpoint.protocol === "http:") {
      this.#agent = new Agent(POOL);
    } else {
      const https = await import("node:https");
      this.#agent = new https.Agent({ ...POOL, ...(await loadClientTls({ ...this.#config, ssl: true })) });
    }
  }

  post(body: Buffer, signal: AbortSignal): Promise<Answer> {
    const { endpoint, requestTimeout } = this.#config;
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      if (this.#isClosed) throw new Error("the sink is closed");
      let answer: Answer | undefined;
      let cause: unknown;
      let timer: NodeJS.Timeout | undefined;
      const sent = request({ ...this.#options, agent: this.#agent }, (response) => {
        answer = { status: response.statusCode!, retryAfter: response.headers["retry-after"] };
        // The status stands whatever follows it, which is read only so that the connection can be used again.
        timer = setTimeout(abort, requestTimeout);
        response.resume();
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
          if (answer) resolve(answer);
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
