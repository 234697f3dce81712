// The hbase sink against real HBase and its REST gateway.

import { join } from "node:path";
import { freePort } from "@millrace/testkit";
import { afterAll, beforeAll, expect, test } from "vitest";
import { workspace } from "../binary.ts";
import { startAgent } from "./hbase/agent.ts";
import { hbaseCluster } from "./hbase/cluster.js";

const FIXTURES = join(import.meta.dirname, "../../packages/tls/fixtures");
const stored = (text) => Buffer.from(text).toString("latin1");
const deadLetters = async (space) => {
  const command = space.run(["dead-letters", "list", "-n", "a", "-f", space.at("a.conf")]);
  await command.exited;
  return command.stdout + command.stderr;
};

let hbase;
beforeAll(async () => {
  hbase = await hbaseCluster();
  await hbase.start(["zookeeper", "server", "gateway"], {
    settings: { "hbase.client.keyvalue.maxsize": 10_000 },
  });
});
afterAll(() => hbase?.dispose());

test("each serializer's cells are read back, and only the events at fault are dead-lettered", async () => {
  const space = workspace();
  const { endpoint } = hbase;
  const json = '{"id":"k1","big":12345678901234567890,"to":{"a":[1]}}';
  space.write("app.log", `GET Zürich\n${"x".repeat(20_000)}\n${json}\n`);
  await Promise.all(["simple", "regex", "json"].map(hbase.createTable));
  const agent = startAgent(space, {
    simple: { endpoint, type: "asynchbase" },
    regex: {
      endpoint,
      type: "hbase2",
      serializer: "org.apache.flume.sink.hbase2.RegexHBase2EventSerializer",
      "serializer.regex": "([A-Z]+) (.*)",
      "serializer.colNames": "method,city",
    },
    json: { endpoint, serializer: "json", "serializer.rowKeyField": "id" },
  });

  await expect.poll(() => hbase.scan("simple")).toHaveLength(3);
  const key = expect.stringMatching(/^default[\da-f-]{36}$/);
  expect(await hbase.scan("simple")).toEqual(
    expect.arrayContaining([
      { key, cells: { "cf:pCol": stored("GET Zürich") } },
      { key, cells: { "cf:pCol": json } },
      { key: "incRow", cells: { "cf:iCol": "\0\0\0\0\0\0\0\x02" } },
    ]),
  );
  await expect
    .poll(() => hbase.scan("regex"))
    .toEqual([
      {
        key: expect.stringMatching(/^\d{13}-\w{10}-0$/),
        cells: { "cf:method": "GET", "cf:city": stored("Zürich") },
      },
    ]);
  await expect
    .poll(() => hbase.scan("json"))
    .toEqual([{ key: "k1", cells: { "cf:big": "12345678901234567890", "cf:to": '{"a":[1]}' } }]);
  await agent.stop();
  const letters = await deadLetters(space);
  for (const reason of ["too large", "does not match", "not a JSON object"])
    expect(letters).toContain(reason);
});

test("events wait for a missing table or family, over verified TLS to a gateway that checks for CSRF", async () => {
  const space = workspace();
  const gatewayPort = await freePort();
  const settings = {
    "hbase.rest.csrf.enabled": true,
    "hbase.rest-csrf.browser-useragents-regex": ".*",
    "hbase.rest.ssl.enabled": true,
    "hbase.rest.ssl.keystore.store": join(FIXTURES, "store.jks"),
    "hbase.rest.ssl.keystore.password": "store-secret",
  };
  await hbase.start(["gateway"], { gatewayPort, settings });
  const endpoint = `https://localhost:${gatewayPort}`;
  const truststore = join(FIXTURES, "trust.jks");
  space.write("app.log", "one\n");
  const agent = startAgent(space, {
    late: { endpoint, truststore, "serializer.increment": false },
    family: { endpoint, truststore, table: "late", columnFamily: "other" },
    untrusting: { endpoint, table: "late" },
  });
  const log = () => agent.stdout + agent.stderr;

  await expect.poll(log).toContain("there is no table late");
  await expect.poll(log).toMatch(/self.signed certificate/);
  await hbase.createTable("late");
  await expect.poll(() => hbase.scan("late")).toMatchObject([{ cells: { "cf:pCol": "one" } }]);
  await expect.poll(log).toContain("has no column family other");
});
