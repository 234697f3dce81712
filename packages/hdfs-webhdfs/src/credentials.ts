import { userInfo } from "node:os";
import { WebHdfsError } from "./errors.ts";
import type { Auth, BasicAuth, KerberosAuth } from "./types.ts";

/** What a request to one of the configured addresses carries. */
export interface Proof {
  readonly query: Readonly<Record<string, string | undefined>>;
  readonly authorization?: string | undefined;
}

/** How the user logs in, leaving aside any token got by doing so. */
export type Login = (server: URL) => Promise<Proof>;

export function loginOf(auth: Exclude<Auth, { type: "token" }>, doas: string | undefined): Login {
  switch (auth.type) {
    case "simple": {
      const user = auth.user ?? (process.env.HADOOP_USER_NAME || processUser());
      return async () => ({ query: { "user.name": user, doas } });
    }
    case "basic":
      return async (server) => ({ query: { doas }, authorization: basic(auth, server) });
    case "kerberos":
      return async (server) => ({ query: { doas }, authorization: await negotiate(auth, server) });
  }
}

function processUser(): string {
  try {
    return userInfo().username;
  } catch (cause) {
    throw new WebHdfsError("EAUTH", "this process's user has no name; set HADOOP_USER_NAME", { cause });
  }
}

function basic({ user, password }: BasicAuth, { protocol, hostname, origin }: URL): string {
  if (protocol !== "https:" && !/^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname))
    throw new WebHdfsError("EAUTH", `a password is not sent in the clear: ${origin} must be https`);
  return `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}`;
}

async function negotiate(auth: KerberosAuth, { hostname }: URL): Promise<string> {
  const { spnegoToken } = await import("./kerberos.ts");
  return `Negotiate ${(await spnegoToken(auth, hostname)).toString("base64")}`;
}

export interface Token {
  readonly text: string;
  /** By `Date.now`. */
  readonly replaceAt: number;
}

/** Holds one delegation token, which all calls share, and gets another when it is old or refused. */
export class TokenCache {
  readonly #fetch: () => Promise<Token>;
  #fetching: Promise<Token> | undefined;
  #token: Token | undefined;

  constructor(fetch: () => Promise<Token>) {
    this.#fetch = fetch;
  }

  get held(): string | undefined {
    return this.#token?.text;
  }

  async get(): Promise<string> {
    if (this.#token && Date.now() < this.#token.replaceAt) return this.#token.text;
    this.#fetching ??= this.#fetch().finally(() => (this.#fetching = undefined));
    this.#token = await this.#fetching;
    return this.#token.text;
  }

  refused(text: string): void {
    if (this.held === text) this.#token = undefined;
  }
}
