// From the scheme and authority of a path, which name an RPC port or a name service, to web addresses.

import { parseLocation } from "@millrace/files";
import type { HadoopConf } from "./hadoop-conf.ts";

const SCHEMES = ["hdfs", "webhdfs", "swebhdfs"];
const RPC_PORT = "8020";
/** Of Hadoop 3, and of Hadoop 2. */
const WEB_PORTS = { http: ["9870", "50070"], https: ["9871", "50470"] };

type Protocol = keyof typeof WEB_PORTS;

export interface Wanted {
  readonly scheme?: string | undefined;
  readonly authority?: string | undefined;
  readonly httpAddress?: readonly string[] | undefined;
  /** With it, a cluster that offers both protocols is reached over TLS. */
  readonly truststore?: string | undefined;
}

export interface Addresses {
  /** What precedes a path in its full URL, such as `hdfs://logs`. */
  readonly base: string;
  readonly urls: readonly string[];
  /** Nothing stated the port, so Hadoop's defaults stand in. */
  readonly isGuessed: boolean;
}

export function findAddresses(wanted: Wanted, conf: HadoopConf): Addresses {
  const { scheme, authority } = withDefaults(wanted, conf);
  const base = `${scheme}://${authority}`;
  const protocol = protocolOf(scheme, wanted, conf);
  if (wanted.httpAddress) {
    const urls = wanted.httpAddress.map((each) => (each.includes("://") ? each : `${protocol}://${each}`));
    if (scheme === "swebhdfs" && urls.some((url) => !/^https:/i.test(url)))
      throw new Error("swebhdfs needs an httpAddress that starts with https://");
    return { base, urls, isGuessed: false };
  }

  const { host, port } = split(authority);
  const service = nameNodesOf(authority, conf);
  const suffixes = service.length > 0 ? service : scheme === "hdfs" ? nameNodesAt(authority, conf) : [];
  const servers = suffixes.map((suffix) =>
    webAddress(suffix, protocol, service.length > 0 ? undefined : host, conf),
  );
  if (servers.length === 0) servers.push({ host, port: scheme === "hdfs" ? undefined : port });
  return {
    base,
    urls: servers.flatMap((each) =>
      (each.port ? [each.port] : WEB_PORTS[protocol]).map((number) => `${protocol}://${each.host}:${number}`),
    ),
    isGuessed: servers.some((each) => !each.port),
  };
}

function withDefaults({ scheme, authority, httpAddress }: Wanted, conf: HadoopConf) {
  if (authority?.match(/:.*@/))
    throw new Error("a path may hold no password: use the keys user and password");
  // Hadoop passes over a user in the URL too.
  if (authority) return { scheme: scheme ?? "hdfs", authority: authority.replace(/^.*@/, "") };

  const defaultFs = conf.get("fs.defaultFS");
  const home = parseLocation(defaultFs?.replace(/^[^/]+$/, "hdfs://$&") ?? "file:///");
  if (home.authority && (scheme ? scheme === home.scheme : SCHEMES.includes(home.scheme ?? "")))
    return { scheme: home.scheme!, authority: home.authority };
  if (httpAddress) return { scheme: scheme ?? "hdfs", authority: "" };
  const found = defaultFs
    ? `is ${defaultFs}`
    : `is not set in ${conf.files.join(" or ") || "any core-site.xml"}`;
  throw new Error(
    `the path names no NameNode, and fs.defaultFS ${found}. Start the path with hdfs://HOST:PORT, or set ` +
      "HADOOP_CONF_DIR or httpAddress; for the local disk, start it with file://",
  );
}

function protocolOf(scheme: string, { truststore }: Wanted, conf: HadoopConf): Protocol {
  if (scheme !== "hdfs") return scheme === "swebhdfs" ? "https" : "http";
  const policy = conf.get("dfs.http.policy")?.toUpperCase();
  if (policy && !["HTTP_ONLY", "HTTPS_ONLY", "HTTP_AND_HTTPS"].includes(policy))
    throw new Error(`Hadoop's dfs.http.policy is ${policy}, not HTTP_ONLY, HTTPS_ONLY or HTTP_AND_HTTPS`);
  return policy === "HTTPS_ONLY" || (policy === "HTTP_AND_HTTPS" && truststore) ? "https" : "http";
}

function split(address: string): { host: string; port: string | undefined } {
  const [, host, port] = /^(?:\w+:\/\/)?(.*?)(?::(\d+))?\/?$/s.exec(address)!;
  return { host: host!.toLowerCase(), port };
}

/** The ending of the keys of each NameNode in a name service. */
function nameNodesOf(service: string, conf: HadoopConf): string[] {
  const ids = conf.list(`dfs.ha.namenodes.${service}`);
  if (ids.length > 0) return ids.map((id) => `.${service}.${id}`);
  return conf.get(`dfs.namenode.rpc-address.${service}`) ? [`.${service}`] : [];
}

/** The same for the NameNode with this RPC address, followed by its standbys. */
function nameNodesAt(authority: string, conf: HadoopConf): string[] {
  const { host, port = RPC_PORT } = split(authority);
  const isIt = (address: string | undefined) =>
    address !== undefined && split(address).host === host && (split(address).port ?? RPC_PORT) === port;
  for (const service of conf.list("dfs.nameservices")) {
    const suffixes = nameNodesOf(service, conf);
    const named = suffixes.find((suffix) => isIt(conf.get(`dfs.namenode.rpc-address${suffix}`)));
    if (named) return [...new Set([named, ...suffixes])];
  }
  // The files may be those of another cluster, whose web address must not get this one's data.
  return isIt(conf.get("dfs.namenode.rpc-address")) || isIt(conf.get("fs.defaultFS")) ? [""] : [];
}

function webAddress(suffix: string, protocol: Protocol, namedHost: string | undefined, conf: HadoopConf) {
  const own = conf.get(`dfs.namenode.${protocol}-address${suffix}`);
  const shared = conf.get(`dfs.namenode.${protocol}-address`) ?? conf.get(`dfs.${protocol}.address`);
  const { host, port } = split(own ?? shared ?? "");
  if ((own || !suffix) && !["", "0.0.0.0", "[::]"].includes(host)) return { host, port };
  const rpc = suffix ? conf.get(`dfs.namenode.rpc-address${suffix}`) : namedHost;
  if (!rpc) throw new Error(`Hadoop's files lack dfs.namenode.${protocol}-address${suffix}`);
  return { host: split(rpc).host, port };
}
