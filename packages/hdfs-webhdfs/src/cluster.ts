import { lookup } from "node:dns/promises";
import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { apiRoot, hasPrefix, urlOf, type Query } from "./addresses.ts";
import { loginOf, TokenCache, type Login, type Proof, type Token } from "./credentials.ts";
import { hasCode, WebHdfsError } from "./errors.ts";
import { jsonOf, notWebHdfs, Transport, type Answer, type HttpCall } from "./transport.ts";
import type { Body, CallOptions, WebHdfsOptions } from "./types.ts";

const FIRST_PAUSE_MS = 50;
const MAX_PAUSE_MS = 1000;
const CANCEL_TOKEN_MS = 2000;
const UNKNOWN_TOKEN_LIFE_MS = 3_600_000;

export interface Call extends CallOptions {
  readonly method: HttpCall["method"];
  readonly op: string;
  readonly path: string;
  readonly query?: Query;
  /** A delegation token will not do. */
  readonly needsLogin?: boolean;
  /** Told of each try that may have taken effect although it failed. */
  readonly onDoubt?: () => void;
}

/** Gets each call to a server that can serve it, with the credentials that this server may see. */
export class Cluster {
  readonly #roots: readonly URL[];
  readonly #transport: Transport;
  readonly #login: Login | undefined;
  readonly #tokens: TokenCache | undefined;
  readonly #timeoutMs: number;
  readonly #failoverTimeoutMs: number;
  readonly #retryMs: number;
  readonly #closing = new AbortController();
  #active = 0;
  #hasBeenReached = false;

  constructor({ urls, auth = { type: "simple" }, proxyUser, tls, ...limits }: WebHdfsOptions) {
    this.#roots = [urls].flat().map(apiRoot);
    if (this.#roots.length === 0) throw new TypeError("no WebHDFS address was given");
    this.#transport = new Transport(tls);
    this.#timeoutMs = limits.timeoutMs ?? 60_000;
    this.#failoverTimeoutMs = limits.failoverTimeoutMs ?? 10_000;
    this.#retryMs = limits.retryMs ?? 15_000;
    setMaxListeners(0, this.#closing.signal);

    if (auth.type === "token") {
      if (proxyUser) throw new TypeError("a delegation token names its user, and cannot act as another");
      const { token } = auth;
      const read = typeof token === "string" ? () => token : token;
      this.#tokens = new TokenCache(async () => ({ text: await read(), replaceAt: Infinity }));
      return;
    }
    this.#login = loginOf(auth, proxyUser);
    // Without a token of ours, the NameNode would mint and keep one for every upload. Knox wants a login each time.
    if (auth.type === "kerberos" && !this.#roots.some(hasPrefix))
      this.#tokens = new TokenCache(() => this.#fetchToken());
  }

  /** Makes a call that a NameNode answers by itself, and that is safe to repeat. */
  json(call: Call): Promise<Record<string, unknown>> {
    return this.#authorized(call, (token) =>
      this.#failingOver(call, async (root, waitMs) => jsonOf(await this.#ask(root, call, token, waitMs))),
    );
  }

  async member<T>(call: Call, name: string): Promise<T> {
    const value = (await this.json(call))[name];
    if (value === undefined || value === null) throw notWebHdfs(`${call.op} ${call.path}`);
    return value as T;
  }

  /** Makes a call that goes on to a DataNode. Once any of `body` may have been sent, nothing is repeated. */
  async transfer(call: Call, body?: Body): Promise<Answer> {
    const excluded = new Set<string>();
    const outcome = await this.#authorized(call, (token) =>
      this.#failingOver(call, async (root, waitMs): Promise<Answer | { failure: unknown }> => {
        const query = { ...call.query, excludedatanodes: [...excluded].join() || undefined };
        const first = await this.#ask(root, { ...call, query }, token, waitMs).catch((error: unknown) => {
          excluded.clear();
          throw error;
        });
        try {
          return await this.#follow(first, root, call, token, body);
        } catch (failure) {
          const isUntouched =
            hasCode(failure, "EUNREACHABLE") || (!body && hasCode(failure, "EINTERRUPTED", "EAGAIN"));
          if (!isUntouched) return { failure };
          if (first.location) excluded.add(await addressOf(first.location.hostname));
          throw failure;
        }
      }),
    );
    if ("failure" in outcome) throw outcome.failure;
    return outcome;
  }

  async newToken(renewer: string | undefined, options: CallOptions): Promise<string> {
    const call = tokenCall("GET", "GETDELEGATIONTOKEN", { renewer }, options);
    const { Token: token } = (await this.json(call)) as { Token?: { urlString?: string } | null };
    if (!token?.urlString)
      throw new WebHdfsError("EAUTH", "the cluster gives out no tokens: it does not use Kerberos");
    return token.urlString;
  }

  renewToken(token: string, options: CallOptions): Promise<number> {
    return this.member(tokenCall("PUT", "RENEWDELEGATIONTOKEN", { token }, options), "long");
  }

  async cancelToken(token: string, options: CallOptions): Promise<void> {
    await this.json(tokenCall("PUT", "CANCELDELEGATIONTOKEN", { token }, options));
  }

  async pause(ms: number, { signal }: CallOptions): Promise<void> {
    const signals = this.#signals(signal);
    const either = new AbortController();
    for (const each of signals) each.throwIfAborted();
    for (const each of signals)
      each.addEventListener("abort", () => either.abort(), { signal: either.signal });
    await sleep(ms, undefined, { signal: either.signal }).catch(() => {});
    either.abort();
    for (const each of signals) each.throwIfAborted();
  }

  async close(): Promise<void> {
    if (this.#closing.signal.aborted) return;
    this.#closing.abort(new Error("the WebHDFS client is closed"));
    const token = this.#login && this.#tokens?.held;
    if (token) {
      const call = tokenCall("PUT", "CANCELDELEGATIONTOKEN", { token }, {});
      const signals = [AbortSignal.timeout(CANCEL_TOKEN_MS)];
      // If this fails, the token expires by itself.
      await this.#ask(this.#roots[this.#active]!, call, undefined, CANCEL_TOKEN_MS, signals).catch(() => {});
    }
    this.#transport.close();
  }

  /** Replaced at half its life, so that an upload which began with it has time to end. */
  async #fetchToken(): Promise<Token> {
    const text = await this.newToken(undefined, {});
    const expiry = await this.renewToken(text, {}).catch(() => Date.now() + UNKNOWN_TOKEN_LIFE_MS);
    return { text, replaceAt: (Date.now() + expiry) / 2 };
  }

  async #authorized<T>(call: Call, attempt: (token: string | undefined) => Promise<T>): Promise<T> {
    if (!this.#tokens || (call.needsLogin && this.#login)) return attempt(undefined);
    const token = await this.#tokens.get();
    try {
      return await attempt(token);
    } catch (error) {
      if (!hasCode(error, "EAUTH")) throw error;
      this.#tokens.refused(token);
      const next = await this.#tokens.get();
      if (next === token) throw error;
      return attempt(next);
    }
  }

  /** Tries each server in turn, from the one that last served. If none was ever reached, one round is enough. */
  async #failingOver<T>(call: Call, attempt: (root: URL, waitMs: number) => Promise<T>): Promise<T> {
    let waitMs = this.#roots.length > 1 ? this.#failoverTimeoutMs : this.#timeoutMs;
    let deadline: number | undefined;
    for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(2 * pauseMs, MAX_PAUSE_MS)) {
      const failures: WebHdfsError[] = [];
      for (let step = 0, first = this.#active; step < this.#roots.length; step++) {
        const index = (first + step) % this.#roots.length;
        try {
          const result = await attempt(this.#roots[index]!, Math.min(waitMs, this.#timeoutMs));
          this.#active = index;
          return result;
        } catch (error) {
          if (!hasCode(error, "EAGAIN", "EUNREACHABLE", "EINTERRUPTED")) {
            if (error instanceof WebHdfsError && error.exception) this.#active = index;
            throw error;
          }
          if (error.code === "EINTERRUPTED") call.onDoubt?.();
          if (error.code !== "EUNREACHABLE") this.#hasBeenReached = true;
          failures.push(error);
        }
      }
      deadline ??= performance.now() + this.#retryMs;
      // With no other to turn to, a NameNode that is only slow deserves longer.
      if (failures.some(({ code }) => code === "EINTERRUPTED")) waitMs *= 2;
      if (!this.#hasBeenReached || performance.now() + pauseMs > deadline) throw combined(failures);
      await this.pause(pauseMs, call);
    }
  }

  async #ask(
    root: URL,
    call: Call,
    token: string | undefined,
    silenceMs: number,
    signals = this.#signals(call.signal),
  ): Promise<Answer> {
    const { query, authorization } = await this.#proof(root, token);
    const url = urlOf(root, call.path, { op: call.op, ...call.query, ...query });
    const limits = { connectMs: this.#failoverTimeoutMs, silenceMs, signals };
    const answer = await this.#transport.send({ ...named(call), url, authorization, limits });
    this.#hasBeenReached = true;
    return answer;
  }

  async #follow(
    first: Answer,
    root: URL,
    call: Call,
    token: string | undefined,
    body?: Body,
  ): Promise<Answer> {
    let url = first.location;
    if (!url) {
      if (!body) return first;
      // A proxy followed the redirect by itself, with none of the bytes. After CREATE, the empty file is ours.
      await jsonOf(first);
      const again = {
        op: call.op,
        ...call.query,
        ...(call.op === "CREATE" && { overwrite: true }),
        data: true,
      };
      url = urlOf(root, call.path, { ...again, ...(await this.#proof(root, token)).query });
    }
    const { origin } = url;
    const configured = this.#roots.find((each) => each.origin === origin);
    const authorization = configured && (await this.#proof(configured, token)).authorization;
    const limits = {
      connectMs: this.#failoverTimeoutMs,
      silenceMs: this.#timeoutMs,
      signals: this.#signals(call.signal),
    };
    const answer = await this.#transport.send({ ...named(call), url, authorization, body, limits });
    if (answer.location) throw notWebHdfs(answer.exchange.what);
    return answer;
  }

  async #proof(root: URL, token: string | undefined): Promise<Proof> {
    return token === undefined ? this.#login!(root) : { query: { delegation: token } };
  }

  #signals(signal: AbortSignal | undefined): AbortSignal[] {
    return signal ? [this.#closing.signal, signal] : [this.#closing.signal];
  }
}

function named({ op, path, method }: Call): Pick<HttpCall, "name" | "method"> {
  return { name: `${op} ${path}`, method };
}

function tokenCall(method: Call["method"], op: string, query: Query, { signal }: CallOptions): Call {
  return { method, op, path: "/", query, needsLogin: true, signal };
}

/** The NameNode finds a DataNode to leave out by its address alone. */
async function addressOf(host: string): Promise<string> {
  return (await lookup(host, 4).catch(() => ({ address: host }))).address;
}

function combined(failures: readonly WebHdfsError[]): WebHdfsError {
  if (failures.length === 1) return failures[0]!;
  const worst = ["EINTERRUPTED", "EAGAIN", "EUNREACHABLE"] as const;
  const code = worst.find((each) => failures.some((failure) => failure.code === each))!;
  return new WebHdfsError(code, failures.map(({ message }) => message).join("; "));
}
