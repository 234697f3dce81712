import { unescape } from "node:querystring";
import type { Context } from "@millrace/core";
import type { Connection, ConnectOptions } from "./connector.ts";

/** The type name of the connector for a JDBC URL. */
export function schemeOf(url: string): string {
  const scheme = /^jdbc:([a-z][\w-]*):/i.exec(url)?.[1];
  if (!scheme)
    throw new Error("a database's URL starts with jdbc: and its kind, as jdbc:postgresql://HOST/NAME");
  return scheme.toLowerCase();
}

/** Loads the connector that a URL names, and connects. */
export async function connect(
  context: Pick<Context, "resolve">,
  options: ConnectOptions,
): Promise<Connection> {
  return (await context.resolve("connector", schemeOf(options.url))).connect(options);
}

const PASSWORDS_IN_URLS = [
  /([?&][\w.]*(?:password|pwd|secret|token)\d?=)([^&]*)/gi,
  /([;:(,]\s*[\w.]*(?:password|pwd|secret|token)\s*=\s*)(\{(?:[^}]|\}\})*\}|[^;]*)/gi,
  /(^jdbc:[\w:-]+\/\/[^/:@;?]*:)([^;?]*)(?=@)/gi,
  /(^jdbc:oracle:\w+:[^/@]+\/)(.*)(?=@)/gi,
];

/** A URL that can be shown, with `***` for each password in it. */
export function maskUrl(url: string): string {
  return PASSWORDS_IN_URLS.reduce((text, pattern) => text.replace(pattern, "$1***"), url);
}

export interface ServerUrl {
  /** At least one. */
  readonly hosts: readonly { readonly host: string; readonly port: number | undefined }[];
  readonly database: string | undefined;
  readonly user: string | undefined;
  readonly password: string | undefined;
  /** By their names in lower case. */
  readonly properties: ReadonlyMap<string, string>;
}

/** For connectors: reads `jdbc:KIND://HOST:PORT,HOST:PORT/DATABASE?KEY=VALUE&...` or `jdbc:KIND:DATABASE`. */
export function parseServerUrl(options: ConnectOptions): ServerUrl {
  const [, login, hosts = "", database, query] =
    /^jdbc:[\w-]+:(?:(?:\w+:)?\/\/(?:([^/?]*)@)?([^/?]*)\/?)?([^?]*)(?:\?(.*))?$/is.exec(options.url) ?? [];
  const pairs = [...Object.entries(options.properties ?? {}), ...new URLSearchParams(query)];
  const properties = new Map(pairs.map(([key, value]) => [key.toLowerCase(), value]));
  const [, user, password] = /^([^:]+)(?::(.*))?$/s.exec(unescape(login ?? "")) ?? [];
  // The server's refusal would repeat the name, and with it the password.
  if ([database, properties.get("user")].some((name) => /[;&?]\s*(password|pwd)=/i.test(name ?? "")))
    throw new Error("the URL's properties must follow one ?, with & between them");
  return {
    hosts: hosts.split(",").map((address) => {
      const [, bracketed, plain, port] = /^(?:\[(.+)\]|([^:]*))(?::(\d{1,5}))?$/.exec(address) ?? [];
      const host = bracketed ?? plain;
      if (host === undefined) throw new Error("the URL's server must be HOST or HOST:PORT");
      return { host: host || "localhost", port: port === undefined ? undefined : Number(port) };
    }),
    database: unescape(database ?? "") || undefined,
    user: options.user ?? properties.get("user") ?? user,
    password: options.password ?? properties.get("password") ?? password,
    properties,
  };
}
