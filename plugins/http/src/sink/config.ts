import { validateHeaderName } from "node:http";
import { field, z } from "@millrace/core";
import { clientTlsFields } from "@millrace/tls";

const { ssl: _, ...tls } = clientTlsFields();

const milliseconds = () => field.integer({ min: 1, max: 2 ** 31 - 1 }).default(5000);

const headerValue = (secret = false) =>
  field.parsed({ syntax: "text", shape: "text", secret }, (text) => {
    if (/[^\t\x20-\x7e]/.test(text)) throw new Error("an HTTP header can hold only printable ASCII");
    return text;
  });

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

function parseEndpoint(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new Error("must be a URL that starts with http:// or https://");
  try {
    decodeURIComponent(url.username + url.password);
  } catch {
    throw new Error("a % in the user name or password must be written %25");
  }
  return url;
}

function checkHeaderNames(headers: ReadonlyMap<string, string>, context: z.RefinementCtx): void {
  for (const name of headers.keys()) {
    const report = (message: string) => context.addIssue({ code: "custom", path: [name], message });
    if (/^(content-(length|encoding)|transfer-encoding)$/i.test(name))
      report("the sink sets this header itself");
    try {
      validateHeaderName(name);
    } catch {
      report("this is not a valid name for an HTTP header");
    }
  }
}

export const sinkConfig = z.object({
  endpoint: field
    .parsed({ syntax: "text", shape: "URL", secret: true }, parseEndpoint)
    .describe("Where to POST. A user and password in it are sent as basic authentication."),
  connectTimeout: milliseconds().describe("Milliseconds to wait for a connection."),
  requestTimeout: milliseconds().describe("Milliseconds for which the server may be silent."),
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
  contentTypeHeader: headerValue()
    .optional()
    .describe("By default `text/plain`, or `application/json` for the format `json`."),
  acceptHeader: headerValue().default("text/plain").describe("The `Accept` header."),
  "headers.*": field
    .map(headerValue(true))
    .superRefine(checkHeaderNames)
    .describe("More HTTP headers, such as `headers.Authorization`. Their values are never logged."),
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
