import * as http from "node:http";
import type { ConnectionOptions } from "node:tls";
import { refusal, WebHdfsError } from "./errors.ts";
import { Exchange, type Limits } from "./exchange.ts";
import type { Body } from "./types.ts";

const MAX_ERROR_BYTES = 1024 * 1024;
const MAX_JSON_BYTES = 400 * 1024 * 1024;

export interface HttpCall {
  /** Such as `APPEND /logs/a`. */
  readonly name: string;
  readonly method: "GET" | "PUT" | "POST" | "DELETE";
  readonly url: URL;
  readonly authorization: string | undefined;
  readonly body?: Body | undefined;
  readonly limits: Limits;
}

/** A success or a redirect. */
export interface Answer {
  readonly exchange: Exchange;
  readonly location: URL | undefined;
}

/** HTTP as WebHDFS speaks it. It is `node:http`, since `fetch` fails on the `100 Continue` that DataNodes send unasked. */
export class Transport {
  readonly #tls: ConnectionOptions | undefined;
  readonly #agents = new Map<string, http.Agent>();

  constructor(tls: ConnectionOptions | undefined) {
    this.#tls = tls;
  }

  async send({ name, method, url, authorization, body, limits }: HttpCall): Promise<Answer> {
    const { request, Agent } = url.protocol === "https:" ? await import("node:https") : http;
    for (const signal of limits.signals) signal.throwIfAborted();
    // An upload cannot be repeated, so it must not be the one to find that a kept connection has died.
    const keepAlive = body === undefined;
    const pool = `${url.protocol}${keepAlive}`;
    if (!this.#agents.has(pool)) this.#agents.set(pool, new Agent({ ...this.#tls, keepAlive }));
    const headers = {
      "x-xsrf-header": "true",
      "content-type": "application/octet-stream",
      ...(authorization && { authorization }),
    };
    const what = `${name} at ${url.origin}`;
    const exchange = new Exchange(
      what,
      request(url, { method, headers, agent: this.#agents.get(pool) }),
      limits,
    );
    const { statusCode: status = 0, headers: answer } = await exchange.send(body);
    if (status < 300) return { exchange, location: undefined };

    const text = await exchange.text(MAX_ERROR_BYTES).catch(() => "");
    if (status === 307 && answer.location && body === undefined)
      return { exchange, location: redirection(what, url, answer.location) };
    if (
      status === 401 &&
      !authorization &&
      !url.searchParams.has("delegation") &&
      answer["www-authenticate"]
    ) {
      const wanted = /^negotiate/i.test(answer["www-authenticate"]) ? "Kerberos" : "a login";
      throw new WebHdfsError("EAUTH", `${what} failed: the server asks for ${wanted}`, { status });
    }
    const secrets = [
      url.searchParams.get("delegation"),
      url.searchParams.get("token"),
      authorization?.split(" ")[1],
    ];
    throw refusal(
      what,
      status,
      text,
      secrets.filter((secret): secret is string => Boolean(secret)),
    );
  }

  close(): void {
    for (const agent of this.#agents.values()) agent.destroy();
  }
}

function redirection(what: string, from: URL, location: string): URL {
  const to = URL.canParse(location, from.href) ? new URL(location, from) : undefined;
  if (to?.protocol === "https:" || to?.protocol === from.protocol) return to;
  throw new WebHdfsError("EPROTO", `${what} was redirected to an address that is invalid or has no TLS`);
}

/** The members of an answer, of which an empty one has none. */
export async function jsonOf({ exchange, location }: Answer): Promise<Record<string, unknown>> {
  if (!location) {
    const text = await exchange.text(MAX_JSON_BYTES);
    try {
      return { ...(JSON.parse(text || "{}") as object) };
    } catch {
      // The parser's message would quote the answer.
    }
  }
  throw notWebHdfs(exchange.what);
}

export function notWebHdfs(what: string): WebHdfsError {
  return new WebHdfsError("EPROTO", `${what} got an answer that is not from WebHDFS; check the address`);
}
