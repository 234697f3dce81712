import { field, z } from "@millrace/core";

const DEFAULT_PORT = 2181;
const SERVER = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::(\d{1,5}))?$/i;
/** What ZooKeeper refuses in a name. It checks UTF-16 units, so all above U+FFFF is refused too. */
const FORBIDDEN = /[\p{Cc}\ud800-\uf8ff\ufff0-\u{10ffff}]/u;

export interface Server {
  readonly host: string;
  readonly port: number;
  readonly name: string;
}

/** A path with no slash at its end, so the root is empty. */
export function parsePath(text: string): string {
  const path = text.replace(/\/$/, "");
  const [root, ...names] = path.split("/");
  if (root !== "" || FORBIDDEN.test(path) || names.some((name) => /^\.{0,2}$/.test(name)))
    throw new Error(`${JSON.stringify(text)} is not a ZooKeeper path such as /flume`);
  return path;
}

/** ZooKeeper's connection string: `host:port,host:port/chroot`. */
export function parseServers(text: string): { servers: Server[]; chroot: string } {
  const [hosts = ""] = text.split("/", 1);
  const names = hosts
    .split(",")
    .map((name) => name.trim())
    .filter(Boolean);
  const servers = names.map((name) => {
    const [, address, host = address, port = DEFAULT_PORT] = SERVER.exec(name) ?? [];
    if (!host || Number(port) < 1 || Number(port) > 65_535 || text.includes("://"))
      throw new Error("must be such as zk1:2181,zk2:2181, and may end in a path");
    return { host, port: Number(port), name };
  });
  if (servers.length === 0) throw new Error("names no server");
  return { servers, chroot: parsePath(text.slice(hosts.length)) };
}

export const connectionConfig = z.object({
  servers: field
    .parsed({ syntax: "text", shape: "connection string" }, parseServers)
    .describe("Such as `zk1:2181,zk2:2181`. A path at the end is the root of all others."),
  user: field
    .text()
    .optional()
    .describe("Logs in with the `digest` scheme. Only this user may use the nodes that it creates."),
  password: field.text().meta({ secret: true }).default("").describe("That user's password."),
  timeout: field
    .integer({ min: 1, max: 600_000 })
    .default(5000)
    .describe("Milliseconds that a server may take to answer before another is tried."),
});

export const providerConfig = connectionConfig.extend({
  basePath: field
    .parsed({ syntax: "text", shape: "path" }, (text) => parsePath(text || "/flume"))
    .default("/flume")
    .describe("An agent's config is the node of its name below this one."),
});

export type ConnectionConfig = z.output<typeof connectionConfig>;
export type ProviderConfig = z.output<typeof providerConfig>;
