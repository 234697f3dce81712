import { field, type z } from "@millrace/core";

export interface TlsConfig {
  readonly ssl: boolean;
  readonly keystore?: string | undefined;
  readonly "keystore-key"?: string | undefined;
  readonly "keystore-password"?: string | undefined;
  readonly "keystore-type"?: string | undefined;
  readonly truststore?: string | undefined;
  readonly "truststore-password"?: string | undefined;
  readonly "truststore-type"?: string | undefined;
  readonly "include-protocols"?: string[] | undefined;
  readonly "exclude-protocols"?: string[] | undefined;
  readonly "include-cipher-suites"?: string[] | undefined;
  readonly "exclude-cipher-suites"?: string[] | undefined;
}

export type ServerTlsConfig = TlsConfig;

export interface ClientTlsConfig extends TlsConfig {
  readonly "trust-all-certs"?: boolean | undefined;
  readonly "verify-hostname"?: boolean | undefined;
}

type Fields<Config> = { [Key in keyof Config]-?: z.ZodType<Config[Key]> };

/** Flume's keys for a source that can use TLS. Spread them into its schema, and add `checkServerTls`. */
export function serverTlsFields(): Fields<ServerTlsConfig> {
  return tlsFields({
    ssl: "Clients must use TLS.",
    keystore: "A JKS, PKCS12 or PEM file with the certificate chain and its key.",
    truststore: "For mutual TLS: a JKS, PKCS12 or PEM file. Clients need a certificate that it vouches for.",
  });
}

/** Flume's keys for a sink that can use TLS. Spread them into its schema. */
export function clientTlsFields(): Fields<ClientTlsConfig> {
  return {
    ...tlsFields({
      ssl: "Connect with TLS.",
      keystore: "For mutual TLS: a JKS, PKCS12 or PEM file with our certificate chain and its key.",
      truststore: "A JKS, PKCS12 or PEM file with the certificates to trust, instead of Node's authorities.",
    }),
    "trust-all-certs": field
      .boolean()
      .default(false)
      .describe("Accept any server. Anyone can then pose as it."),
    "verify-hostname": field
      .boolean()
      .default(true)
      .describe("The server's certificate must name the host, unless it is itself in the truststore."),
  };
}

function tlsFields(about: Record<"ssl" | "keystore" | "truststore", string>): Fields<TlsConfig> {
  const password = (description: string) =>
    field.text().meta({ secret: true, syntax: "text", shape: "text" }).optional().describe(description);
  const storeType = () =>
    field
      .choice("JKS", "PKCS12", "PEM")
      .optional()
      .describe("Not needed: the file's content tells its type.");
  const list = (description: string) => field.names().optional().describe(description);
  return {
    ssl: field.boolean().default(false).describe(about.ssl),
    keystore: field.path().optional().describe(about.keystore),
    "keystore-key": field.path().optional().describe("For PEM: the key, if it is in a file of its own."),
    "keystore-password": password("The password of the store and of its key."),
    "keystore-type": storeType(),
    truststore: field.path().optional().describe(about.truststore),
    "truststore-password": password("The truststore's password. A JKS file can be read without it."),
    "truststore-type": storeType(),
    "include-protocols": list("Allow only these, of `TLSv1.2` and `TLSv1.3`. Older ones are never allowed."),
    "exclude-protocols": list("Protocols to refuse."),
    "include-cipher-suites": list("Allow only these cipher suites, by Java's names."),
    "exclude-cipher-suites": list("Cipher suites to refuse, by Java's names."),
  };
}

/** Fills the keys that are not set from Flume's environment variables. */
export function withGlobalSettings(config: TlsConfig, store: "keystore" | "truststore"): TlsConfig {
  const { env } = process;
  const list = (name: string) => env[name]?.split(/[\s,]+/).filter(Boolean);
  return {
    ...config,
    [store]: config[store] ?? env[`FLUME_SSL_${store.toUpperCase()}_PATH`],
    [`${store}-password`]: config[`${store}-password`] ?? env[`FLUME_SSL_${store.toUpperCase()}_PASSWORD`],
    "include-protocols": config["include-protocols"] ?? list("FLUME_SSL_INCLUDE_PROTOCOLS"),
    "exclude-protocols": config["exclude-protocols"] ?? list("FLUME_SSL_EXCLUDE_PROTOCOLS"),
    "include-cipher-suites": config["include-cipher-suites"] ?? list("FLUME_SSL_INCLUDE_CIPHERSUITES"),
    "exclude-cipher-suites": config["exclude-cipher-suites"] ?? list("FLUME_SSL_EXCLUDE_CIPHERSUITES"),
  };
}
