// Runs Flume or Millrace on one and the same config.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { freePort } from "@millrace/testkit";
import { expect, onTestFailed, onTestFinished } from "vitest";
import { flumeAgent } from "./service.js";

const STORES = join(import.meta.dirname, "../../../packages/tls/fixtures");
export const KEYSTORE = { ssl: true, keystore: `${STORES}/store.jks`, "keystore-password": "store-secret" };
export const TRUSTSTORE = {
  ssl: true,
  truststore: `${STORES}/trust.jks`,
  "truststore-password": "store-secret",
};

export const DIRECTIONS = [
  { from: "Flume", to: "Millrace" },
  { from: "Millrace", to: "Flume" },
];

export const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value, name)]));

export const properties = (keys, prefix = "") =>
  Object.entries(keys)
    .map(([key, value]) => `${prefix}${key} = ${String(value)}\n`)
    .join("");

function runFlume(space, config) {
  const child = spawn("java", flumeAgent(config), { cwd: space.at(), stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(child, "close");
  const agent = { stderr: "", stop: (signal = "SIGTERM") => (child.kill(signal), exited) };
  child.stderr.setEncoding("utf8").on("data", (chunk) => (agent.stderr += chunk));
  onTestFinished(() => agent.stop("SIGKILL"));
  return agent;
}

/** Starts an agent and waits for its sources. A flow is the keys of a `source`, a `channel` and a `sink`. */
async function startAgent(space, program, role, flows) {
  const names = Object.keys(flows).join(" ");
  const sections = Object.entries(flows).flatMap(([name, { source, channel, sink }]) => [
    properties({ ...source, channels: name }, `a.sources.${name}.`),
    properties({ type: "memory", capacity: 10_000, ...channel }, `a.channels.${name}.`),
    properties({ ...sink, channel: name }, `a.sinks.${name}.`),
  ]);
  const wiring = properties({ sources: names, channels: names, sinks: names }, "a.");
  const config = space.write(`${role}.conf`, wiring + sections.join(""));
  const agent =
    program === "Flume"
      ? runFlume(space, config)
      : space.run(["agent", "-n", "a", "-f", config, "--state-dir", space.at(`${role}-state`)]);
  onTestFailed(() => console.error(`${program}, the ${role}, logged:\n${agent.stderr.slice(-4000)}`));
  const signs =
    program === "Flume" ? Object.keys(flows).map((name) => `SOURCE, name: ${name} started`) : ["is running"];
  await expect.poll(() => signs.filter((sign) => !agent.stderr.includes(sign))).toEqual([]);
  return agent;
}

/** Gives each hop a port. A hop has a `type`, and may have more keys for its `source` and its `sink`. */
export async function withPorts(hops) {
  const ports = new Set();
  while (ports.size < Object.keys(hops).length) ports.add(await freePort());
  const unused = [...ports];
  return mapValues(hops, (hop) => ({ ...hop, port: unused.pop() }));
}

/** Writes what comes over each hop to the folder of that name, with headers unless `serializer` says otherwise. */
export function startReceiver(space, program, hops, { channel = {}, serializer = "header_and_text" } = {}) {
  const flows = mapValues(hops, ({ type, port, source, folder }, name) => {
    if (!folder) mkdirSync(space.at(name), { recursive: true });
    return {
      source: { type, bind: "127.0.0.1", port, ...source },
      channel,
      sink: {
        type: "file_roll",
        "sink.directory": space.at(folder ?? name),
        "sink.rollInterval": 0,
        "sink.batchSize": channel.transactionCapacity ?? 100,
        "sink.serializer": serializer,
      },
    };
  });
  return startAgent(space, program, "receiver", flows);
}

/** Tails each hop's `input`, by default `app.log`, and sends its lines with the header `dc=zürich`. */
export function startSender(space, program, hops, { channel = {} } = {}) {
  const flows = mapValues(hops, ({ type, port, sink, input = "app.log" }, name) => ({
    source: {
      type: "TAILDIR",
      filegroups: "g",
      "filegroups.g": space.at(input),
      "headers.g.dc": String.raw`z\u00fcrich`,
      positionFile: space.at(`${name}.positions.json`),
    },
    channel,
    sink:
      type === "http"
        ? {
            type,
            endpoint: `http://127.0.0.1:${port}/?dc=z%C3%BCrich`,
            "rollback.2XX": false,
            "backoff.2XX": false,
            ...sink,
          }
        : { type, hostname: "127.0.0.1", port, ...sink },
  }));
  return startAgent(space, program, "sender", flows);
}

/** The source's keys under which an http hop carries a line and its header as the other hops do. */
export const BLOBS = {
  handler: "org.apache.flume.source.http.BLOBHandler",
  "handler.mandatoryParameters": "dc",
};

/** Waits until each folder holds as much as `expected`, and then compares the bytes. */
export async function expectInEach(space, folders, expected) {
  const bytes = Buffer.from(expected);
  await expect.poll(() => folders.filter((folder) => space.outputBytes(folder) < bytes.length)).toEqual([]);
  for (const folder of folders)
    expect(`${folder}:\n${space.output(folder).toString("latin1")}`).toBe(
      `${folder}:\n${bytes.toString("latin1")}`,
    );
}

/** Writes `app.log`, and returns what a receiver makes of it. */
export function writeLog(space, count) {
  const lines = Array.from(
    { length: count },
    (_, index) => `order ${index} at the café ${"x".repeat(index % 200)}\n`,
  );
  space.write("app.log", lines.join(""));
  return lines.map((line) => `{dc=zürich} ${line}`).join("");
}
