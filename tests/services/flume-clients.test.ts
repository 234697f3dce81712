// Each side's clients send to the other side's agent.

import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { Client, optionsFromProperties } from "@millrace/client";
import { expect, onTestFinished, test } from "vitest";
import { workspace } from "../binary.ts";
import { expectInEach, KEYSTORE, mapValues, properties, startReceiver } from "./flume/agents.ts";
import { TRUSTSTORE, withPorts, writeLog } from "./flume/agents.ts";
import { withFlumeJars } from "./flume/service.js";

const DEFLATE = { "compression-type": "deflate" };
const THRIFT = { "client.type": "thrift" };
const HOPS = {
  avro: { type: "avro" },
  deflate: { type: "avro", source: DEFLATE, client: DEFLATE },
  tls: { type: "avro", source: KEYSTORE, client: TRUSTSTORE },
  balanced: { type: "avro", client: { "client.type": "default_loadbalance", hosts: "h again" } },
  compact: { type: "thrift", client: THRIFT },
  binary: { type: "thrift", source: { protocol: "binary" }, client: { ...THRIFT, protocol: "binary" } },
};

const clientKeys = ({ port, client }) =>
  mapValues(
    { hosts: "h", "hosts.h": `127.0.0.1:${port}`, "hosts.again": `127.0.0.1:${port}`, ...client },
    (value) => String(value),
  );

/** What flume/Append.java sends too. */
const ALONE = { headers: { ["__proto__"]: "café" }, body: "alone" };
const BATCH = [
  ...["", Buffer.of(0, 0xff, 0x80), "x".repeat(300_000)].map((body) => ({ headers: {}, body })),
  ...Array.from({ length: 250 }, (_, n) => ({ headers: { n: String(n) }, body: `event ${n}` })),
];
const WRITTEN = Buffer.concat(
  [ALONE, ...BATCH].flatMap(({ headers, body }) =>
    [`{${Object.entries(headers).flat().join("=")}} `, body, "\n"].map((part) => Buffer.from(part)),
  ),
);

test("Flume's Java client sends empty, binary and large bodies to Millrace", async () => {
  const space = workspace();
  const hops = await withPorts(HOPS);
  await startReceiver(space, "Millrace", hops);
  const clients = Object.values(hops).map((hop) => properties(clientKeys(hop)));
  const application = join(import.meta.dirname, "flume/Append.java");
  await promisify(execFile)("java", withFlumeJars(application, ...clients), { timeout: 120_000 });
  await expectInEach(space, Object.keys(hops), WRITTEN);
});

test("our client, given the same properties, sends them to Flume", async () => {
  const space = workspace();
  const hops = await withPorts(HOPS);
  await startReceiver(space, "Flume", hops);
  for (const hop of Object.values(hops)) {
    const client = new Client(optionsFromProperties(clientKeys(hop)));
    onTestFinished(() => client.close());
    await client.append(ALONE);
    await client.appendBatch(BATCH);
  }
  await expectInEach(space, Object.keys(hops), WRITTEN);
});

test("avro-client sends a file to Flume, by address or by properties", async () => {
  const space = workspace();
  const expected = writeLog(space, 1000);
  const hops = await withPorts({ avro: HOPS.avro, binary: HOPS.binary });
  await startReceiver(space, "Flume", hops);
  const headers = space.write("headers.properties", String.raw`dc = z\u00fcrich`);
  for (const target of [
    ["-H", "127.0.0.1", "-p", String(hops.avro.port)],
    ["-P", space.write("client.properties", properties(clientKeys(hops.binary)))],
  ])
    expect(await space.run(["avro-client", ...target, "-F", "app.log", "-R", headers]).exited).toBe(0);
  await expectInEach(space, Object.keys(hops), expected);
});
