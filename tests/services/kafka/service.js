// Apache Kafka in KRaft mode, from its published jars.

import { execFile, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { freePort } from "@millrace/testkit";
import { fetchJars, withJars } from "../fetch.js";

export const KAFKA_HOME = fetchJars(join(import.meta.dirname, "pom.xml"));
export const STORES = join(import.meta.dirname, "../../../packages/tls/fixtures");
export const USER = { name: "alice", password: "alice-secret" };

const LISTENERS = ["PLAINTEXT", "CONTROLLER", "SSL", "SASL_PLAINTEXT", "SASL_SSL"];
const LOGGING = ["defaultLogLevel=warn", "log.kafka.server.KafkaRaftServer=info"].map(
  (setting) => `-Dorg.slf4j.simpleLogger.${setting}`,
);
const SCRAMS = ["SCRAM-SHA-256", "SCRAM-SHA-512"];

export const withKafkaJars = (...args) => [...LOGGING, ...withJars(KAFKA_HOME, ...args)];

function securitySettings() {
  const jaas = (mechanism, entry) =>
    ["sasl_plaintext", "sasl_ssl"].map((listener) => [
      `listener.name.${listener}.${mechanism.toLowerCase()}.sasl.jaas.config`,
      `org.apache.kafka.common.security.${entry};`,
    ]);
  return {
    "ssl.keystore.location": join(STORES, "store.jks"),
    "ssl.keystore.password": "store-secret",
    "ssl.truststore.location": join(STORES, "trust.jks"),
    "ssl.truststore.password": "store-secret",
    "ssl.client.auth": "required",
    "sasl.enabled.mechanisms": ["PLAIN", ...SCRAMS].join(),
    ...Object.fromEntries([
      ...jaas("PLAIN", `plain.PlainLoginModule required user_${USER.name}="${USER.password}"`),
      ...SCRAMS.flatMap((mechanism) => jaas(mechanism, "scram.ScramLoginModule required")),
    ]),
  };
}

/** Writes and formats the directories of a cluster whose brokers have these ports, by listener. */
function prepare(directory, ports) {
  const clusterId = `m${randomBytes(16).toString("base64url").slice(1)}`;
  const voters = ports.map(({ CONTROLLER }, id) => `${id}@127.0.0.1:${CONTROLLER}`).join();
  const prepareBroker = async (own, id) => {
    const home = join(directory, String(id));
    const settings = {
      "process.roles": "broker,controller",
      "node.id": id,
      "controller.quorum.voters": voters,
      "controller.listener.names": "CONTROLLER",
      listeners: Object.entries(own).map(([name, port]) => `${name}://127.0.0.1:${port}`),
      "listener.security.protocol.map": LISTENERS.map(
        (name) => `${name}:${name.replace("CONTROLLER", "PLAINTEXT")}`,
      ),
      "log.dirs": join(home, "data"),
      "offsets.topic.num.partitions": 1,
      "offsets.topic.replication.factor": ports.length,
      "transaction.state.log.num.partitions": 1,
      "transaction.state.log.replication.factor": 1,
      "transaction.state.log.min.isr": 1,
      "group.initial.rebalance.delay.ms": 0,
      "group.min.session.timeout.ms": 1000,
      "log.cleaner.dedupe.buffer.size": 2 * 1024 * 1024,
      ...(own.SSL && securitySettings()),
    };
    const config = join(home, "server.properties");
    mkdirSync(home, { recursive: true });
    writeFileSync(
      config,
      Object.entries(settings)
        .map(([key, value]) => `${key}=${String(value)}\n`)
        .join(""),
    );
    const users = SCRAMS.flatMap((name) => [
      "--add-scram",
      `${name}=[name=${USER.name},password=${USER.password}]`,
    ]);
    await promisify(execFile)(
      "java",
      withKafkaJars("kafka.tools.StorageTool", "format", "-t", clusterId, "-c", config, ...users),
    );
    return config;
  };
  return Promise.all(ports.map(prepareBroker));
}

function runBroker(config, tune) {
  const child = spawn("java", tune(withKafkaJars("kafka.Kafka", config)), {
    stdio: ["ignore", "pipe", "pipe"],
  });
  const exited = once(child, "close");
  let output = "";
  const started = new Promise((resolve, reject) => {
    const read = (chunk) =>
      (output = output.slice(-8000) + chunk).includes("Kafka Server started") && resolve();
    for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", read);
    exited.then(() => reject(new Error(`Kafka did not start:\n${output}`)), reject);
  });
  return { config, started, kill: () => (child.kill("SIGKILL"), exited) };
}

/** A cluster on free ports. If `secure`, it also has listeners for TLS and SASL. `tune` changes Java's arguments. */
export async function startKafka({ brokers: count = 1, secure = false, tune = (args) => args } = {}) {
  const directory = mkdtempSync(join(tmpdir(), "millrace-kafka-"));
  const names = secure ? LISTENERS : LISTENERS.slice(0, 2);
  const free = new Set();
  while (free.size < count * names.length) free.add(await freePort());
  const unused = [...free];
  const ports = Array.from({ length: count }, () =>
    Object.fromEntries(names.map((name) => [name, unused.pop()])),
  );
  const brokers = [];
  const stop = async () => {
    await Promise.all(brokers.map((broker) => broker.kill()));
    rmSync(directory, { recursive: true, force: true });
  };
  try {
    for (const config of await prepare(directory, ports)) brokers.push(runBroker(config, tune));
    await Promise.all(brokers.map(({ started }) => started));
  } catch (error) {
    await stop();
    throw error;
  }
  const servers = (listener = "PLAINTEXT") => ports.map((own) => `127.0.0.1:${own[listener]}`).join();
  /** Starts a broker that was killed. */
  const revive = (id) => (brokers[id] = runBroker(brokers[id].config, tune)).started;
  const dataOf = (id) => join(directory, String(id), "data");
  return { brokers, servers, stop, revive, dataOf };
}

export async function playground() {
  const directory = mkdtempSync(join(tmpdir(), "millrace-kafka-"));
  process.once("exit", () => rmSync(directory, { recursive: true, force: true }));
  const [config] = await prepare(directory, [{ PLAINTEXT: 9092, CONTROLLER: await freePort() }]);
  console.error("Kafka will listen on 127.0.0.1:9092, and create topics as they are used.");
  return ["java", withKafkaJars("kafka.Kafka", config)];
}
