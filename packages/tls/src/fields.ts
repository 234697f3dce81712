import { field, type z } from "@millrace/core";

export interface ServerTlsConfig {
  readonly ssl: boolean;
  readonly keystore?: string | undefined;
  readonly "keystore-key"?: string | undefined;
  readonly "keystore-password"?: string | undefined;
  readonly "keystore-type"?: string | undefined;
  readonly "include-protocols"?: string[] | undefined;
  readonly "exclude-protocols"?: string[] | undefined;
  readonly "include-cipher-suites"?: string[] | undefined;
  readonly "exclude-cipher-suites"?: string[] | undefined;
}

/** Flume's keys for a source that can use TLS. Spread them into its schema, and add `checkServerTls`. */
export function serverTlsFields(): { [Key in keyof ServerTlsConfig]-?: z.ZodType<ServerTlsConfig[Key]> } {
  const list = (description: string) => field.names().optional().describe(description);
  return {
    ssl: field.boolean().default(false).describe("Clients must use TLS."),
    keystore: field
      .path()
      .optional()
      .describe("A JKS, PKCS12 or PEM file with the certificate chain and its key."),
    "keystore-key": field.path().optional().describe("For PEM: the key, if it is in a file of its own."),
    "keystore-password": field
      .text()
      .meta({ secret: true, syntax: "text", shape: "text" })
      .optional()
      .describe("The password of the store and of its key."),
    "keystore-type": field
      .choice("JKS", "PKCS12", "PEM")
      .optional()
      .describe("Not needed: the file's content tells its type."),
    "include-protocols": list("Allow only these, of `TLSv1.2` and `TLSv1.3`. Older ones are never allowed."),
    "exclude-protocols": list("Protocols to refuse."),
    "include-cipher-suites": list("Allow only these cipher suites, by Java's names."),
    "exclude-cipher-suites": list("Cipher suites to refuse, by Java's names."),
  };
}

/** Fills the keys that are not set from Flume's environment variables. */
export function withGlobalSettings(config: ServerTlsConfig): ServerTlsConfig {
  const { env } = process;
  const list = (name: string) => env[name]?.split(/[\s,]+/).filter(Boolean);
  return {
    ...config,
    keystore: config.keystore ?? env.FLUME_SSL_KEYSTORE_PATH,
    "keystore-password": config["keystore-password"] ?? env.FLUME_SSL_KEYSTORE_PASSWORD,
    "include-protocols": config["include-protocols"] ?? list("FLUME_SSL_INCLUDE_PROTOCOLS"),
    "exclude-protocols": config["exclude-protocols"] ?? list("FLUME_SSL_EXCLUDE_PROTOCOLS"),
    "include-cipher-suites": config["include-cipher-suites"] ?? list("FLUME_SSL_INCLUDE_CIPHERSUITES"),
    "exclude-cipher-suites": config["exclude-cipher-suites"] ?? list("FLUME_SSL_EXCLUDE_CIPHERSUITES"),
  };
}
