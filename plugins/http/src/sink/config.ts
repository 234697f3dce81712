import { field, z } from "@millrace/core";
import { headersField, headerValueField, parseEndpoint, timeoutField } from "@millrace/http-client";
import { clientTlsFields } from "@millrace/tls";

const { ssl: _, ...tls } = clientTlsFields();

const byStatus = (description: string) =>
  field
    .map(field.boolean())
    .transform((rules, context) => {
      for (const key of rules.keys()) {
        if (/^[1-9](\d\d|xx)$/i.test(key)) continue;
        const message = "the key must end in a status, such as 404, or a class, such as 4XX";
        context.issues.push({ code: "custom", message, input: key, path: [key] });
      }
      return new Map(Array.from(rules, ([key, value]) => [key.toUpperCase(), value]));
    })
    .describe(description);

export const sinkConfig = z.object({
  endpoint: field
    .parsed({ syntax: "text", shape: "URL", secret: true }, parseEndpoint)
    .describe("Where to POST. A user and password in it are sent as basic authentication."),
  connectTimeout: timeoutField().default(5000).describe("Milliseconds to wait for a connection."),
  requestTimeout: timeoutField().default(5000).describe("Milliseconds for which the server may be silent."),
  format: field
    .choice("body", "lines", "json")
    .default("body")
    .describe(
      "A request holds one `body`, bodies as `lines`, or events with their headers in Flume's `json`.",
    ),
  batchSize: field
    .integer({ min: 1 })
    .default(1000)
    .describe("The most events in a request of the format `lines` or `json`."),
  compression: field.choice("none", "gzip").default("none").describe("How requests are compressed."),
  contentTypeHeader: headerValueField()
    .optional()
    .describe("By default `text/plain`, or `application/json` for the format `json`."),
  acceptHeader: headerValueField().default("text/plain").describe("The `Accept` header."),
  "headers.*": headersField(),
  "rollback.*": byStatus(
    "By status (`404`) or class (`4XX`): `true` sends the events again, `false` moves on.",
  ),
  defaultRollback: field.boolean().optional().describe("The same, for any other status but 2xx."),
  "backoff.*": byStatus("By status or class: `false` sends the events again with no growing pause."),
  defaultBackoff: field.boolean().default(true).describe("The same, for any other status."),
  "incrementMetrics.*": byStatus(
    "By status or class: with `true`, events that are not rolled back count as delivered. Otherwise they are dead-lettered, unless the status is 2xx.",
  ),
  defaultIncrementMetrics: field.boolean().default(false).describe("The same, for any other status."),
  ...tls,
});

export type SinkConfig = z.output<typeof sinkConfig>;
