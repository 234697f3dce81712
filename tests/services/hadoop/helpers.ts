// What the HDFS tests share: clients, an agent that tails into a cluster, and a proxy that loses answers.

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { buffer } from "node:stream/consumers";
import { expect, onTestFailed, onTestFinished } from "vitest";
import { WebHdfsClient } from "../../../packages/hdfs-webhdfs/dist/index.js";
import { hdfsFileSystem } from "../../../plugins/hdfs/dist/file-system/index.js";
import { auditLines } from "../../audit.ts";
import { workspace } from "../../binary.ts";

export { default as plugin } from "../../../plugins/hdfs/dist/index.js";

export const ODD_NAMES = [
  "a b+c",
  "100%",
  "%20%2F",
  "a;b=c&d",
  "q?x#y",
  "{a}[b]|^`",
  `'"<\\>`,
  "é日本😀",
  "~$,@!*()",
];

export const newDirectory = () => `/${randomUUID()}`;
export const bytes = (text) => Buffer.from(text);
export const textOf = async (hdfs, path, options?) => String(await buffer(hdfs.read(path, options)));
export const namesIn = async (hdfs, path) =>
  (await hdfs.status(path)) ? (await hdfs.list(path)).map(({ pathSuffix }) => pathSuffix) : [];

export function connect(urls, options = {}) {
  const hdfs = new WebHdfsClient({ urls, ...options });
  onTestFinished(() => hdfs.close());
  return hdfs;
}

export function fileSystem(keys) {
  const logs = [];
  const note = (line) => logs.push(line);
  const log = { debug() {}, info: note, warn: note, error: note };
  const files = hdfsFileSystem.create(hdfsFileSystem.config.parse(keys), { log });
  onTestFinished(() => files.close());
  return Object.assign(files, { logs });
}

/** Takes a file through every call, under each name. */
export async function expectEveryCall(hdfs, names = ["plain"]) {
  for (const name of names) {
    const directory = `${newDirectory()}/${name}`;
    await hdfs.create(`${directory}/${name}.tmp`, bytes("one "));
    await hdfs.append(`${directory}/${name}.tmp`, [bytes("two "), bytes("three")]);
    await hdfs.rename(`${directory}/${name}.tmp`, `${directory}/${name}`);
    expect(await hdfs.list(directory)).toMatchObject([{ pathSuffix: name, length: 13 }]);
    expect(await textOf(hdfs, `${directory}/${name}`, { offset: 4, length: 3 })).toBe("two");
    await hdfs.truncate(`${directory}/${name}`, 0);
    expect(await hdfs.status(`${directory}/${name}`)).toMatchObject({ length: 0 });
    expect(await hdfs.delete(`${directory}/${name}`)).toBe(true);
  }
}

/** Begins an APPEND of `text` that stays open until the result is called. */
export async function holdOpen(hdfs, path, text) {
  const ending = new AbortController();
  async function* body() {
    yield bytes(text);
    await once(ending.signal, "abort");
  }
  const sent = hdfs.append(path, body(), { signal: ending.signal }).catch(() => {});
  const isHeld = async () => (await textOf(hdfs, path)).length > (await hdfs.status(path)).length;
  await expect.poll(isHeld).toBe(true);
  return () => (ending.abort(), sent);
}

/** Passes calls on to `target`. `onCall` may wait, and may return "lose" to have the answer dropped. */
export async function startProxy(target, onCall) {
  async function passOn(incoming, outgoing) {
    const url = new URL(incoming.url, target);
    const verdict = await onCall(url.searchParams.get("op"));
    const passed = request(url, { method: incoming.method, headers: incoming.headers }, (answer) => {
      if (verdict === "lose") return void (answer.resume(), outgoing.destroy());
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers));
    });
    incoming.pipe(passed);
  }
  const server = createServer((incoming, outgoing) => void passOn(incoming, outgoing));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** The real agent, tailing a log into `directory`, which `hdfs` reads back. */
export function tailInto(hdfs, directory, keys, env = {}) {
  const space = workspace();
  const log = space.write("app.log", "");
  const sink = Object.entries({ "hdfs.fileType": "DataStream", "hdfs.batchSize": 100, ...keys });
  const config = space.write(
    "agent.conf",
    `a.sources = r
a.channels = c
a.sinks = k
a.sources.r.type = TAILDIR
a.sources.r.channels = c
a.sources.r.filegroups = g
a.sources.r.filegroups.g = ${log}
a.sources.r.positionFile = ${space.at("positions.json")}
a.channels.c.type = memory
a.channels.c.capacity = 100000
a.sinks.k.type = hdfs
a.sinks.k.channel = c
${sink.map(([key, value]) => `a.sinks.k.${key} = ${String(value)}\n`).join("")}`,
  );
  const runs = [];
  let count = 0;
  const flow = {
    sent: "",
    get stderr() {
      return runs.map(({ stderr }) => stderr).join("");
    },
    start: () =>
      void runs.push(space.run(["agent", "-n", "a", "-f", config, "--state-dir", space.at("state")], env)),
    stop: (signal?) => runs.at(-1).stop(signal),
    log(lines) {
      const text = Array.from({ length: lines }, () => `${++count} café ${"x".repeat(count % 200)}\n`).join(
        "",
      );
      appendFileSync(log, text);
      flow.sent += text;
    },
    /** Keeps logging until the result is called. */
    keepLogging() {
      const timer = setInterval(() => flow.log(50), 50);
      onTestFinished(() => clearInterval(timer));
      return () => clearInterval(timer);
    },
    names: () => namesIn(hdfs, directory),
    stored: async () => {
      const files = (await hdfs.status(directory)) ? await hdfs.list(directory) : [];
      return files.reduce((sum, { length }) => sum + length, 0);
    },
    async untilItGrows() {
      const before = await flow.stored();
      await expect.poll(flow.stored, { timeout: 120_000 }).toBeGreaterThan(before);
    },
    async contents(decode = (content) => content) {
      const names = await flow.names();
      const read = async (name) => decode(await buffer(hdfs.read(`${directory}/${name}`)));
      return String(Buffer.concat(await Promise.all(names.map(read))));
    },
  };
  onTestFailed(() => console.error(`The agent logged:\n${flow.stderr.slice(-4000)}`));
  return flow;
}

/** Waits until all is in finished files, stops the agent, and finds each line there once. */
export async function expectExactlyOnce(flow, decode?) {
  const patience = { timeout: 150_000, interval: 300 };
  const isOpen = (name) => name.endsWith(".tmp");
  const audit = async () => {
    const open = (await flow.names()).filter(isOpen);
    return open.length > 0 ? open : auditLines(flow.sent, await flow.contents(decode));
  };
  const clean = { lost: 0, repeated: 0, torn: 0 };
  await expect.poll(audit, patience).toEqual(clean);
  expect(await flow.stop()).toBe(0);
  expect(await audit()).toEqual(clean);
}
