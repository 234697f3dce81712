import { field, z } from "@millrace/core";
import { tcpFields } from "@millrace/listener";
import { checkServerTls, serverTlsFields } from "@millrace/tls";

const tls = serverTlsFields();
const alsoSpelled = <Schema extends z.ZodType>(schema: Schema, alias: string) =>
  schema.meta({ ...schema.meta(), aliases: [alias] });
const jetty = () => field.ignored("Tunes Jetty, which Millrace does not use.");

export const sourceConfig = z
  .object({
    bind: field.word().default("0.0.0.0").describe("The host name or address to listen on."),
    port: field.port().describe("The TCP port."),
    handler: field
      .component("http_handler", "json")
      .describe(
        "Turns a request into events: `json`, `blob`, `morphline_blob`, `lines`, `ndjson` or a plugin's.",
      ),
    maxRequestBytes: field
      .integer({ min: 1, max: 2 ** 30 })
      .default(100_000_000)
      .describe("The largest body, as sent and once inflated. A larger one is answered with 413."),
    ...tcpFields(),
    idleTimeout: field
      .integer({ min: 1, max: 2 ** 31 - 1 })
      .default(30_000)
      .meta({ aliases: ["ServerConnector.idleTimeout"] })
      .describe(
        "Milliseconds after which a silent client is disconnected. A whole request may take ten times as long.",
      ),
    maxHeaderBytes: field
      .integer({ min: 1024, max: 2 ** 24 })
      .default(65_536)
      .meta({ aliases: ["HttpConfiguration.requestHeaderSize"] })
      .describe("The most bytes in a request's URL and HTTP headers. More are answered with 431."),
    ...tls,
    ssl: alsoSpelled(tls.ssl, "enableSSL"),
    "keystore-password": alsoSpelled(tls["keystore-password"], "keystorePassword"),
    "exclude-protocols": alsoSpelled(tls["exclude-protocols"], "excludeProtocols"),
    "SslContextFactory.needClientAuth": field
      .boolean()
      .default(false)
      .describe("Insists on mutual TLS, which `truststore` turns on."),
    "SslContextFactory.*": jetty(),
    "QueuedThreadPool.*": jetty(),
    "HttpConfiguration.*": jetty(),
    "ServerConnector.*": jetty(),
  })
  .superRefine(checkServerTls)
  .refine(
    (config) =>
      !config["SslContextFactory.needClientAuth"] || (config.ssl && config.truststore !== undefined),
    {
      path: ["SslContextFactory.needClientAuth"],
      error: "needs ssl and a truststore that vouches for the clients",
    },
  );

export type SourceConfig = z.output<typeof sourceConfig>;
