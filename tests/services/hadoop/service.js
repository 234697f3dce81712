// HDFS, from Hadoop's published jars.

import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { freePort } from "../../../packages/testkit/dist/index.js";
import { daemon } from "./daemon.js";
import { withHadoopConf, withHadoopJars } from "./jars.js";

export { withHadoopJars };

const LOG4J = `log4j.rootLogger=WARN,stderr
log4j.appender.stderr=org.apache.log4j.ConsoleAppender
log4j.appender.stderr.target=System.err
log4j.appender.stderr.layout=org.apache.log4j.SimpleLayout
`;

/** What every cluster has: loopback, one replica, and quick heartbeats. */
const BASE = {
  "dfs.replication": 1,
  "dfs.heartbeat.interval": "1s",
  "dfs.namenode.safemode.extension": 0,
  "dfs.namenode.fs-limits.min-block-size": 0,
  "dfs.namenode.resource.du.reserved": 0,
  "dfs.datanode.hostname": "127.0.0.1",
  "dfs.datanode.address": "127.0.0.1:0",
  "dfs.datanode.ipc.address": "127.0.0.1:0",
  "dfs.datanode.http.address": "127.0.0.1:0",
  "dfs.datanode.https.address": "127.0.0.1:0",
  "ipc.client.connect.retry.interval": 100,
};

export const siteXml = (settings) =>
  `<configuration>\n${Object.entries(settings)
    .map(([name, value]) => `  <property><name>${name}</name><value>${value}</value></property>\n`)
    .join("")}</configuration>\n`;

async function addresses(count, host) {
  const ports = new Set();
  while (ports.size < count) ports.add(await freePort());
  return Array.from(ports, (port) => `${host}:${port}`);
}

function nameNodeSettings(home, nodes) {
  const keys = ({ rpc, web }, suffix) => ({
    [`dfs.namenode.rpc-address${suffix}`]: rpc,
    [`dfs.namenode.http-address${suffix}`]: web,
    [`dfs.namenode.https-address${suffix}`]: web,
  });
  if (nodes.length === 1) return { "fs.defaultFS": `hdfs://${nodes[0].rpc}`, ...keys(nodes[0], "") };
  return {
    "fs.defaultFS": "hdfs://logs",
    "dfs.nameservices": "logs",
    "dfs.ha.namenodes.logs": "nn1,nn2",
    "dfs.namenode.shared.edits.dir": `file://${home}/edits`,
    "dfs.client.failover.proxy.provider.logs":
      "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider",
    ...keys(nodes[0], ".logs.nn1"),
    ...keys(nodes[1], ".logs.nn2"),
  };
}

/**
 * Starts a NameNode and a DataNode in one JVM, and resolves once files can be written. Call `stop` afterwards.
 *
 * - `dataNodes`: instead, this many DataNodes, each in a JVM of its own that can be killed.
 * - `highAvailability`: the name service `logs`, with a standby in a JVM of its own.
 * - `httpFs`: an HttpFS gateway too.
 * - `settings`: more for hdfs-site.xml and core-site.xml. `files`: more for the conf directory.
 * - `host`: another name for loopback. `javaOptions`: for every JVM.
 */
export async function startHadoop(options = {}) {
  const { dataNodes = 0, highAvailability = false, httpFs = false, host = "127.0.0.1" } = options;
  const home = mkdtempSync(join(tmpdir(), "millrace-hadoop-"));
  const confDir = join(home, "conf");
  const [gateway, ...free] = await addresses(5, host);
  const nodes = (highAvailability ? [0, 2] : [0]).map((at) => ({ rpc: free[at], web: free[at + 1] }));
  const settings = {
    ...BASE,
    "hadoop.tmp.dir": home,
    [`hadoop.proxyuser.${userInfo().username}.hosts`]: "*",
    [`hadoop.proxyuser.${userInfo().username}.groups`]: "*",
    ...nameNodeSettings(home, nodes),
    ...options.settings,
  };
  const files = {
    "core-site.xml": siteXml(settings),
    "hdfs-site.xml": siteXml(settings),
    "httpfs-site.xml": siteXml({ "httpfs.http.hostname": host, "httpfs.http.port": gateway.split(":")[1] }),
    "log4j.properties": LOG4J,
    ...options.files,
  };
  // The daemons want the folders of their status pages, which the jars leave out.
  for (const name of ["hdfs", "datanode", "static"])
    mkdirSync(join(confDir, "webapps", name), { recursive: true });
  mkdirSync(join(home, "edits"));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(confDir, name), content);

  const javaOptions = [
    "--add-opens=java.base/java.lang=ALL-UNNAMED",
    ...["home", "log", "temp"].map((name) => `-Dhttpfs.${name}.dir=${home}`),
    `-Dhttpfs.config.dir=${confDir}`,
    ...(options.javaOptions ?? []),
  ];
  const jvm = (...commands) => daemon({ home, confDir, javaOptions }, ...commands);
  const scheme = settings["dfs.http.policy"] === "HTTPS_ONLY" ? "https" : "http";
  const cluster = {
    /** For HADOOP_CONF_DIR. */
    confDir,
    /** Such as hdfs://127.0.0.1:40123. */
    uri: settings["fs.defaultFS"],
    /** Each NameNode's web address. */
    urls: nodes.map(({ web }) => `${scheme}://${web}`),
    httpFsUrl: `http://${gateway}`,
    superuser: userInfo().username,
    nameNodes: [
      jvm("namenode nn1", ...(highAvailability ? ["activate"] : []), ...(dataNodes ? [] : ["datanode dn"])),
      ...(highAvailability ? [jvm("namenode nn2")] : []),
    ],
    dataNodes: Array.from({ length: dataNodes }, (_, index) => jvm(`datanode dn${index}`)),
    gateways: httpFs ? [jvm("httpfs")] : [],
    /** Runs a class or a source file against this cluster, and gives its output as bytes. */
    java: async (...args) => {
      const limits = { encoding: "buffer", maxBuffer: 2 ** 30 };
      const command = withHadoopConf(confDir, javaOptions, ...args);
      return (await promisify(execFile)("java", command, limits)).stdout;
    },
    /** Runs `hadoop fs`, as in `fs("-text", "/logs/*")`. */
    fs: (...args) => cluster.java("org.apache.hadoop.fs.FsShell", ...args),
    async stop() {
      await Promise.all([...cluster.nameNodes, ...others].map((each) => each.kill()));
      rmSync(home, { recursive: true, force: true });
    },
  };
  const others = [...cluster.nameNodes.slice(1), ...cluster.dataNodes, ...cluster.gateways];
  try {
    await cluster.nameNodes[0].start();
    await Promise.all(others.map((each) => each.start()));
    if (httpFs) await answering(cluster.httpFsUrl, cluster.gateways[0]);
  } catch (error) {
    await cluster.stop();
    throw error;
  }
  return cluster;
}

async function answering(url, gateway) {
  for (let tries = 0; tries < 1200; tries++) {
    if (await fetch(url).catch(() => undefined)) return;
    await sleep(100);
  }
  throw new Error(`${url} did not start:\n${gateway.log.slice(-4000)}`);
}

export const playground = () => [process.execPath, [join(import.meta.dirname, "playground.js")]];
