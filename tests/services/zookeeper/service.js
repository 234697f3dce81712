// Apache ZooKeeper, from its published jars.

import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fetchJars, withJars } from "../fetch.js";

const HOME = fetchJars(join(import.meta.dirname, "pom.xml"));

/** Arguments for `java` that run one server on loopback, with its files in `directory`. */
export function zookeeperServer(directory, port, keys = {}) {
  const settings = {
    dataDir: directory,
    clientPortAddress: "127.0.0.1",
    clientPort: port,
    "admin.enableServer": false,
    preAllocSize: 64,
    ...keys,
  };
  writeFileSync(
    join(directory, "zoo.cfg"),
    Object.entries(settings)
      .map(([key, value]) => `${key}=${value}\n`)
      .join(""),
  );
  return withJars(HOME, "org.apache.zookeeper.server.ZooKeeperServerMain", join(directory, "zoo.cfg"));
}

/** Arguments for `java` that run a command of ZooKeeper's own client. */
export const zookeeperCli = (servers, ...command) =>
  withJars(HOME, "org.apache.zookeeper.ZooKeeperMain", "-server", servers, ...command);

export function playground() {
  console.error("ZooKeeper will listen on 127.0.0.1:2181.");
  return ["java", zookeeperServer(mkdtempSync(join(tmpdir(), "zookeeper-")), 2181)];
}
