// Java's security settings. One that we cannot honour is an error, since ignoring it could expose data.

import { field, type z } from "@millrace/core";
import type { ClientTlsConfig } from "@millrace/tls";
import type { Login } from "../client/link.ts";
import { JAAS_EXAMPLE, parseJaas } from "./jaas.ts";

const UNSUPPORTED = "Other security settings are refused, since they have no counterpart here.";

export function securityFields() {
  const secret = (about: string) =>
    field.text().meta({ secret: true, syntax: "text", shape: "text" }).optional().describe(about);
  const storeType = () =>
    field.choice("JKS", "PKCS12", "PEM").optional().describe("The file's content tells its type.");
  return {
    "security.protocol": field
      .choice("PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL")
      .default("PLAINTEXT")
      .describe("Whether to use TLS, and whether to log in."),
    "sasl.mechanism": field
      .choice("PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512")
      .optional()
      .describe("How to log in."),
    "sasl.jaas.config": field
      .parsed({ secret: true, syntax: "text", shape: "JAAS entry" }, parseJaas)
      .optional()
      .describe("The login module, with its `username` and `password`."),
    "ssl.truststore.location": field
      .path()
      .optional()
      .describe("The certificates to trust, instead of Node's authorities."),
    "ssl.truststore.password": secret("The truststore's password."),
    "ssl.truststore.type": storeType(),
    "ssl.keystore.location": field
      .path()
      .optional()
      .describe("Our certificate chain and key, for mutual TLS."),
    "ssl.keystore.password": secret("The keystore's password."),
    "ssl.keystore.type": storeType(),
    "ssl.key.password": secret("The password of the key, which must be that of its store."),
    "ssl.endpoint.identification.algorithm": field
      .choice("https", "")
      .optional()
      .describe("If empty, a broker's certificate need not name its host."),
    "ssl.disableTLSHostnameVerification": field
      .boolean()
      .default(false)
      .describe("The same, in Flume's spelling."),
    "ssl.enabled.protocols": field
      .names()
      .optional()
      .describe("Allow only these, of `TLSv1.2` and `TLSv1.3`."),
    "ssl.protocol": field
      .choice("TLS", "TLSv1.2", "TLSv1.3")
      .optional()
      .describe("The newest protocol to use."),
    "ssl.cipher.suites": field.names().optional().describe("Allow only these, by Java's names."),
    "ssl.*": field.refused(UNSUPPORTED),
    "sasl.*": field.refused(UNSUPPORTED),
    "security.*": field.refused(UNSUPPORTED),
  };
}

export type SecurityConfig = z.output<z.ZodObject<ReturnType<typeof securityFields>>>;

const usesTls = (config: SecurityConfig) => config["security.protocol"].endsWith("SSL");
const usesSasl = (config: SecurityConfig) => config["security.protocol"].startsWith("SASL");

/** Errors across keys, by key. */
export function securityErrors(config: SecurityConfig): Record<string, string | false> {
  const [storePassword, keyPassword] = [config["ssl.keystore.password"], config["ssl.key.password"]];
  return {
    "sasl.mechanism":
      usesSasl(config) &&
      !config["sasl.mechanism"] &&
      "must be PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512; Java's default, Kerberos, is not supported",
    "sasl.jaas.config":
      usesSasl(config) &&
      !config["sasl.jaas.config"] &&
      `is required, since JAAS files are not read; write ${JAAS_EXAMPLE}`,
    "ssl.key.password":
      (keyPassword ?? storePassword) !== (storePassword ?? keyPassword) &&
      "must be the keystore's password; change it with keytool -keypasswd",
  };
}

export function securityAdvice(config: SecurityConfig): Record<string, string | false> {
  const protocol = `security.protocol is ${config["security.protocol"]}`;
  const unused = (key: keyof SecurityConfig) =>
    config[key] !== undefined && `has no effect, since ${protocol}`;
  return {
    "sasl.jaas.config": !usesSasl(config) && unused("sasl.jaas.config"),
    "ssl.truststore.location": !usesTls(config) && unused("ssl.truststore.location"),
    "ssl.keystore.location": !usesTls(config) && unused("ssl.keystore.location"),
  };
}

export function securityOptions(config: SecurityConfig): { tls: ClientTlsConfig; login: Login | undefined } {
  return {
    login: usesSasl(config)
      ? { mechanism: config["sasl.mechanism"]!, ...config["sasl.jaas.config"]! }
      : undefined,
    tls: {
      ssl: usesTls(config),
      truststore: config["ssl.truststore.location"],
      "truststore-password": config["ssl.truststore.password"],
      keystore: config["ssl.keystore.location"],
      "keystore-password": config["ssl.keystore.password"] ?? config["ssl.key.password"],
      "include-protocols": config["ssl.enabled.protocols"],
      "exclude-protocols": config["ssl.protocol"] === "TLSv1.2" ? ["TLSv1.3"] : undefined,
      "include-cipher-suites": config["ssl.cipher.suites"],
      "verify-hostname":
        config["ssl.endpoint.identification.algorithm"] !== "" &&
        !config["ssl.disableTLSHostnameVerification"],
    },
  };
}
