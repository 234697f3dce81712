// Standalone Apache HBase and its REST gateway, from the published jars, on loopback.

import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fetchJars } from "../fetch.js";

const HBASE_HOME = fetchJars(join(import.meta.dirname, "pom.xml"));
const OPENED = ["java.nio", "sun.nio.ch", "java.lang", "java.lang.reflect", "java.util", "jdk.internal.misc"];

const settingsOf = (directory, ports) => ({
  "hbase.tmp.dir": join(directory, "tmp"),
  "hbase.rootdir": `file://${join(directory, "data")}`,
  // Without Hadoop's checksum layer, a flush of the write-ahead log reaches the file, and so outlives a kill.
  "fs.file.impl": "org.apache.hadoop.fs.RawLocalFileSystem",
  "hbase.unsafe.stream.capability.enforce": false,
  "hbase.wal.provider": "filesystem",
  "hbase.zookeeper.quorum": "127.0.0.1",
  "hbase.zookeeper.property.clientPort": ports.zookeeper,
  "hbase.master.hostname": "localhost",
  "hbase.master.ipc.address": "127.0.0.1",
  "hbase.master.port": 0,
  "hbase.master.info.port": -1,
  "hbase.master.wait.on.regionservers.maxtostart": 1,
  "hbase.unsafe.regionserver.hostname": "localhost",
  "hbase.regionserver.ipc.address": "127.0.0.1",
  "hbase.regionserver.port": 0,
  "hbase.regionserver.info.port": -1,
  "hbase.rest.host": "127.0.0.1",
  "hbase.rest.port": ports.gateway,
  "hbase.rest.info.port": -1,
  "hbase.client.pause": 50,
});

/** Arguments for `java` that run `parts`, of `zookeeper`, `server` and `gateway`, in one process. The data is in `directory`. */
export function hbaseArguments(parts, directory, ports, settings = {}) {
  const conf = join(directory, `conf-${ports.gateway}`);
  const properties = Object.entries({ ...settingsOf(directory, ports), ...settings }).map(
    ([name, value]) => `<property><name>${name}</name><value>${value}</value></property>\n`,
  );
  mkdirSync(conf, { recursive: true });
  writeFileSync(join(conf, "hbase-site.xml"), `<configuration>\n${properties.join("")}</configuration>\n`);
  return [
    "-Xmx2g",
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    ...OPENED.map((name) => `--add-opens=java.base/${name}=ALL-UNNAMED`),
    "-cp",
    [conf, join(HBASE_HOME, "lib", "*")].join(delimiter),
    join(import.meta.dirname, "Standalone.java"),
    ...parts,
  ];
}

export function playground() {
  const directory = mkdtempSync(join(tmpdir(), "millrace-hbase-"));
  console.error(`The gateway will be at http://127.0.0.1:8080, and the data in ${directory}. To make a table:
curl -X PUT -H 'Content-Type: application/json' -d '{"ColumnSchema":[{"name":"cf"}]}' http://127.0.0.1:8080/logs/schema`);
  return [
    "java",
    hbaseArguments(["zookeeper", "server", "gateway"], directory, { zookeeper: 2181, gateway: 8080 }),
  ];
}
