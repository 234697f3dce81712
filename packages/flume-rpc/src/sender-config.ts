import { field, z } from "@millrace/core";
import { clientTlsFields } from "@millrace/tls";
import type { ConnectionOptions } from "./connection.ts";

export const SENDER_DEFAULTS = { batchSize: 100, timeoutMs: 20_000, maxMessageBytes: 64 << 20 };

/** Flume reads a value below a second as the default, and configs that were meant as seconds rely on it. */
function timeout(description: string) {
  return field
    .integer({ max: 2 ** 31 - 1 })
    .transform((milliseconds) => (milliseconds < 1000 ? SENDER_DEFAULTS.timeoutMs : milliseconds))
    .default(SENDER_DEFAULTS.timeoutMs)
    .describe(`${description} Less than 1000 means the default.`);
}

/** The keys that sinks and clients share. */
export const senderConfig = z.object({
  "batch-size": field
    .integer({ min: 1 })
    .default(SENDER_DEFAULTS.batchSize)
    .describe("The most events in one call. Over Avro, a Millrace receiver gets larger calls."),
  "connect-timeout": timeout("Milliseconds to connect and shake hands."),
  "request-timeout": timeout("Milliseconds to wait for an answer."),
  ...clientTlsFields(),
});

export const compressionFields = {
  "compression-type": field
    .choice("none", "deflate")
    .default("none")
    .describe("Must be the same at both ends."),
  "compression-level": field
    .integer({ min: 0, max: 9 })
    .default(6)
    .describe("For deflate: 1 is fastest, 9 smallest."),
};

export const thriftFields = {
  protocol: field.choice("compact", "binary").default("compact").describe("Must be the same at both ends."),
  kerberos: field
    .boolean()
    .refine(
      (isOn) => !isOn,
      "Kerberos is not supported; use mutual TLS (ssl, keystore and truststore) instead",
    )
    .optional()
    .describe("Only `false`: Kerberos is not supported."),
};

export type SenderConfig = z.output<typeof senderConfig> &
  Partial<z.output<z.ZodObject<typeof compressionFields>>> & { readonly maxMessageBytes?: number };

export function senderOptions(config: SenderConfig): Omit<ConnectionOptions, "protocol" | "host" | "port"> {
  return {
    batchSize: config["batch-size"],
    maxMessageBytes: config.maxMessageBytes,
    connectTimeoutMs: config["connect-timeout"],
    requestTimeoutMs: config["request-timeout"],
    deflateLevel: config["compression-type"] === "deflate" ? config["compression-level"] : undefined,
    tls: config,
  };
}
