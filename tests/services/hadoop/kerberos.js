// MIT's KDC, and the settings of a cluster that takes only Kerberos over TLS.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { freePort } from "../../../packages/testkit/dist/index.js";
import { siteXml } from "./service.js";

const REALM = "MILLRACE.TEST";
const STORES = join(import.meta.dirname, "../../../packages/tls/fixtures");

/** Knows the cluster's principals and `users`, each with the longest life of its tickets, such as `{ alice: "1h" }`. */
export async function startKdc(users) {
  const home = mkdtempSync(join(tmpdir(), "millrace-kdc-"));
  const address = `127.0.0.1:${await freePort()}`;
  const config = join(home, "krb5.conf");
  writeFileSync(
    config,
    `[libdefaults]
  default_realm = ${REALM}
  default_ccache_name = FILE:${home}/tickets
  dns_lookup_kdc = false
  dns_lookup_realm = false
  dns_canonicalize_hostname = false
  qualify_shortname = ""
  rdns = false
  udp_preference_limit = 1
[realms]
  ${REALM} = {
    kdc = ${address}
    kdc_listen = ${address}
    kdc_tcp_listen = ${address}
    database_name = ${home}/principals
    key_stash_file = ${home}/stash
  }
[logging]
  kdc = FILE:${home}/kdc.log
`,
  );
  const env = {
    PATH: [process.env.PATH, "/usr/sbin"].join(delimiter),
    KRB5_CONFIG: config,
    KRB5_KDC_PROFILE: config,
  };
  const run = (command, ...args) => promisify(execFile)(command, args, { env });
  const keytab = (name) => join(home, `${name}.keytab`);
  const add = async (principal, life, file) => {
    await run("kadmin.local", "-q", `addprinc -randkey -maxlife ${life} ${principal}`);
    await run("kadmin.local", "-q", `ktadd -k ${keytab(file)} ${principal}`);
  };
  await run("kdb5_util", "create", "-s", "-P", "master-secret");
  for (const service of ["hdfs", "HTTP"]) await add(`${service}/localhost`, "1d", "cluster");
  for (const [user, life] of Object.entries(users)) await add(user, life, user);

  const server = spawn("krb5kdc", ["-n"], { env, stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(server, "close");
  await Promise.race([once(server.stderr, "data"), exited]);
  return {
    /** For KRB5_CONFIG. */
    config,
    keytab,
    principal: (user) => `${user}@${REALM}`,
    kinit: (user) => run("kinit", "-k", "-t", keytab(user), user),
    logins: (user) =>
      readFileSync(join(home, "kdc.log"), "utf8")
        .split("\n")
        .filter((line) => /AS_REQ.*ISSUE/.test(line) && line.includes(` ${user}@`)).length,
    async stop() {
      server.kill("SIGKILL");
      await exited;
      rmSync(home, { recursive: true, force: true });
    },
  };
}

/** Options for `startHadoop`. */
export function secured(kdc, settings) {
  const stores = (side) =>
    siteXml({
      [`ssl.${side}.truststore.location`]: `${STORES}/trust.jks`,
      [`ssl.${side}.truststore.password`]: "store-secret",
      [`ssl.${side}.keystore.location`]: `${STORES}/store.jks`,
      [`ssl.${side}.keystore.password`]: "store-secret",
    });
  const keytab = kdc.keytab("cluster");
  return {
    host: "localhost",
    javaOptions: [`-Djava.security.krb5.conf=${kdc.config}`],
    files: { "ssl-server.xml": stores("server"), "ssl-client.xml": stores("client") },
    settings: {
      "hadoop.security.authentication": "kerberos",
      "hadoop.http.authentication.type": "kerberos",
      "hadoop.http.authentication.kerberos.principal": kdc.principal("HTTP/localhost"),
      "hadoop.http.authentication.kerberos.keytab": keytab,
      "dfs.http.policy": "HTTPS_ONLY",
      "dfs.block.access.token.enable": true,
      "dfs.data.transfer.protection": "authentication",
      "dfs.datanode.hostname": "localhost",
      "dfs.namenode.kerberos.principal": kdc.principal("hdfs/localhost"),
      "dfs.namenode.keytab.file": keytab,
      "dfs.datanode.kerberos.principal": kdc.principal("hdfs/localhost"),
      "dfs.datanode.keytab.file": keytab,
      "dfs.web.authentication.kerberos.principal": kdc.principal("HTTP/localhost"),
      "dfs.web.authentication.kerberos.keytab": keytab,
      ...settings,
    },
  };
}
