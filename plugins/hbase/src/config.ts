import { field, z } from "@millrace/core";
import { headersField, parseEndpoint, timeoutField } from "@millrace/http-client";
import { clientTlsFields } from "@millrace/tls";

const NO_ENDPOINT =
  "is missing. Millrace reaches HBase through its REST gateway, not through ZooKeeper: " +
  "start one with `hbase rest start -p 8080`, and set this key to http://HOST:8080";
const NO_KERBEROS =
  "Millrace cannot log in to HBase with Kerberos or SASL. Let the REST gateway log in (hbase.rest.keytab.file), " +
  "keep others from it with a proxy that checks a password or a client certificate, and remove this key";
const ASYNC_SECURITY = /security|sasl|kerberos|protection|auth/i;
const TLS_KEYS = ["ssl", "keystore", "truststore"] as const;

const name = (pattern: RegExp, rule: string) =>
  field.parsed({ syntax: "word", shape: "text" }, (text) => {
    if (!pattern.test(text)) throw new Error(rule);
    return text;
  });

export const sinkConfig = z
  .object({
    endpoint: field
      .parsed({ syntax: "text", shape: "URL", secret: true }, (text) => {
        if (text === "") throw new Error(NO_ENDPOINT);
        return parseEndpoint(text);
      })
      .prefault("")
      .describe("The REST gateway. A user and password in it are sent as basic authentication."),
    table: name(
      /^([\p{L}\p{N}_]+:)?[\p{L}\p{N}_][\p{L}\p{N}_.-]*$/u,
      "must be TABLE or NAMESPACE:TABLE, in letters, digits, _, - and .",
    ).describe("The table, or `NAMESPACE:TABLE`. It must exist."),
    columnFamily: name(/^[^:]+$/, "must be one name, with no colon").describe("The family of every column."),
    serializer: field.component("hbase_serializer", "simple").describe("Turns events into rows."),
    batchSize: field.integer({ min: 1 }).default(1000).describe("The most events in a request."),
    connections: field
      .integer({ min: 1, max: 64 })
      .default(4)
      .describe(
        "The most requests with rows at a time. If events give their own row keys, it is one, to keep their order.",
      ),
    connectTimeout: timeoutField().default(5000).describe("Milliseconds to wait for a connection."),
    requestTimeout: timeoutField()
      .default(60_000)
      .meta({ aliases: ["timeout"] })
      .describe("Milliseconds for which the gateway may be silent."),
    "headers.*": headersField(),
    ...clientTlsFields(),
    ssl: field.boolean().default(false).describe("Not needed: an `https://` endpoint uses TLS."),
    zookeeperQuorum: field.ignored("The gateway finds the cluster."),
    znodeParent: field.ignored("The gateway finds the cluster."),
    coalesceIncrements: field.ignored("Increments are always added up."),
    enableWal: field.ignored("The table's own durability applies."),
    maxConsecutiveFails: field.ignored("Every failure leads to new connections."),
    "async.*": field
      .map(field.text())
      .superRefine((settings, context) => {
        for (const [key, value] of settings) {
          if (ASYNC_SECURITY.test(key) && !/^(false|simple)$/i.test(value))
            context.addIssue({ code: "custom", path: [key], message: NO_KERBEROS });
        }
      })
      .describe(
        "Settings of Flume's client library. Those that ask for security are refused, the rest ignored.",
      ),
    kerberosPrincipal: field.refused(NO_KERBEROS),
    kerberosKeytab: field.refused(NO_KERBEROS),
  })
  .superRefine((config, context) => {
    if (config.endpoint.protocol !== "http:") return;
    const message = "needs an endpoint that starts with https://, or events would travel in the clear";
    for (const key of TLS_KEYS) if (config[key]) context.addIssue({ code: "custom", path: [key], message });
  });

export type SinkConfig = z.output<typeof sinkConfig>;
