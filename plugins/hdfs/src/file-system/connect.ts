import { readFile } from "node:fs/promises";
import { localHost, type Logger } from "@millrace/core";
import { WebHdfsClient, type Auth } from "@millrace/hdfs-webhdfs";
import { loadClientTls } from "@millrace/tls";
import { findAddresses } from "./addresses.ts";
import { confDirectories, HadoopConf } from "./hadoop-conf.ts";
import type { Connection } from "./hdfs-file-system.ts";
import type { HdfsConfig } from "./index.ts";

/** Makes the client from the config's keys, and for what they leave open from Hadoop's files. */
export async function connect(config: HdfsConfig, log: Logger): Promise<Connection> {
  const directories = confDirectories(config.hadoopConfDir, process.env);
  const conf = new HadoopConf(directories, ["core-site.xml", "hdfs-site.xml"], process.env);
  const withStores = () => ({ ...config, ...storesOf(config, conf, directories) });
  const isOffered = conf.get("dfs.http.policy")?.toUpperCase() === "HTTP_AND_HTTPS";
  const addresses = findAddresses(isOffered ? withStores() : config, conf);
  const isSecure = addresses.urls.some((url) => /^https:/i.test(url));
  const client = new WebHdfsClient({
    urls: addresses.urls,
    auth: await authOf(config, conf, log),
    proxyUser: config.proxyUser,
    timeoutMs: config.callTimeout || Infinity,
    tls: isSecure ? await loadClientTls({ ...withStores(), ssl: true }) : undefined,
  });
  log.debug(`${addresses.base} is reached through WebHDFS at ${addresses.urls.join(", ")}`);
  return { client, ...addresses };
}

function storesOf(config: HdfsConfig, conf: HadoopConf, directories: readonly string[]): Partial<HdfsConfig> {
  const ssl = new HadoopConf(
    directories,
    [conf.get("hadoop.ssl.client.conf") ?? "ssl-client.xml"],
    process.env,
  );
  const store = (name: "truststore" | "keystore") => {
    const location = config[name] ? undefined : ssl.get(`ssl.client.${name}.location`);
    const password = () => config[`${name}-password`] ?? ssl.get(`ssl.client.${name}.password`);
    return location ? { [name]: location, [`${name}-password`]: password() } : {};
  };
  const isMutual = conf.get("hadoop.ssl.require.client.cert") === "true";
  return { ...store("truststore"), ...(isMutual && store("keystore")) };
}

async function authOf(config: HdfsConfig, conf: HadoopConf, log: Logger): Promise<Auth> {
  const { user, password, delegationTokenFile, kerberosPrincipal, kerberosKeytab } = config;
  if (delegationTokenFile) return { type: "token", token: () => readToken(delegationTokenFile) };
  if (user && password) return { type: "basic", user, password };
  if (kerberosPrincipal) {
    const [, name, realm] = /^([^/]*\/)_HOST(@.*)?$/.exec(kerberosPrincipal) ?? [];
    const principal = name
      ? name + (await localHost(false, log)).toLowerCase() + (realm ?? "")
      : kerberosPrincipal;
    return { type: "kerberos", principal, keytab: kerberosKeytab };
  }
  const isKerberized = conf.get("hadoop.security.authentication")?.toLowerCase() === "kerberos";
  return isKerberized && !user ? { type: "kerberos" } : { type: "simple", user };
}

async function readToken(file: string): Promise<string> {
  const token = (await readFile(file, "utf8")).trim();
  if (!/^[\w=+/-]+$/.test(token))
    throw new Error(`${file} must hold a delegation token's urlString, and nothing else`);
  return token;
}
