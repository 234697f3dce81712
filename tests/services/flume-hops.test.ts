// A Flume agent at one end of a hop, and the real binary at the other.

import { mkdirSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { workspace } from "../binary.ts";
import { BLOBS, DIRECTIONS, expectInEach, KEYSTORE, mapValues, startReceiver } from "./flume/agents.ts";
import { startSender, TRUSTSTORE, withPorts, writeLog } from "./flume/agents.ts";

const DEFLATE = { "compression-type": "deflate" };
const BINARY = { protocol: "binary" };

const VARIANTS = {
  avro: {
    plain: {},
    deflate: { source: DEFLATE, sink: DEFLATE },
    tls: { source: KEYSTORE, sink: TRUSTSTORE },
    tlsDeflate: { source: { ...KEYSTORE, ...DEFLATE }, sink: { ...TRUSTSTORE, ...DEFLATE } },
  },
  thrift: {
    compact: {},
    binary: { source: BINARY, sink: BINARY },
    tls: { source: KEYSTORE, sink: TRUSTSTORE },
  },
  http: { blobs: { source: BLOBS } },
};

describe.each(DIRECTIONS)("from $from to $to", ({ from, to }) => {
  test.each(Object.keys(VARIANTS))("%s carries each line and header once and in order", async (type) => {
    const space = workspace();
    const expected = writeLog(space, type === "http" ? 300 : 5000);
    const hops = await withPorts(mapValues(VARIANTS[type], (variant) => ({ type, ...variant })));
    await startReceiver(space, to, hops);
    await startSender(space, from, hops);
    await expectInEach(space, Object.keys(hops), expected);
  });

  test("http carries JSON arrays of events", async () => {
    const space = workspace();
    const events = [
      { headers: { city: "Zürich" }, body: 'a "café"' },
      { headers: {}, body: "second" },
    ];
    space.write("app.log", `${JSON.stringify(events)}\n`.repeat(50));
    const hops = await withPorts({ json: { type: "http", sink: { contentTypeHeader: "application/json" } } });
    await startReceiver(space, to, hops);
    await startSender(space, from, hops);
    await expectInEach(space, ["json"], '{city=Zürich} a "café"\n{} second\n'.repeat(50));
  });

  test("what a full channel refuses arrives once when there is room", async () => {
    const space = workspace();
    const expected = writeLog(space, 600);
    const hops = await withPorts({
      avro: { type: "avro", folder: "blocked/avro" },
      thrift: { type: "thrift", folder: "blocked/thrift" },
      http: { type: "http", folder: "blocked/http", source: BLOBS },
    });
    const folders = Object.values(hops).map(({ folder }) => folder);
    space.write("blocked", "a file where the sinks want a directory");
    await startReceiver(space, to, hops, { channel: { capacity: 250, "keep-alive": 1 } });
    const sender = await startSender(space, from, hops);

    const refusals =
      from === "Flume"
        ? [/Avro RPC call returned Status: FAILED/, /Server returned status : FAILED/, /Got status code 503/]
        : [/sink avro.*(FAILED|full)/, /sink thrift.*(FAILED|full)/, /sink http.*503/];
    await expect.poll(() => refusals.filter((refusal) => !refusal.test(sender.stderr))).toEqual([]);
    rmSync(space.at("blocked"));
    for (const folder of folders) mkdirSync(space.at(folder), { recursive: true });
    await expectInEach(space, folders, expected);
  });
});
