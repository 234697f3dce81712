import type { ConnectionOptions } from "node:tls";
import { withGlobalSettings, type ClientTlsConfig } from "./fields.ts";

/** The options for `tls.connect` or an HTTPS agent, or nothing if `ssl` is off. Only then is any TLS code loaded. */
export async function loadClientTls(config: ClientTlsConfig): Promise<ConnectionOptions | undefined> {
  if (!config.ssl) return undefined;
  const [{ secureOptions }, { checkServerIdentity, createSecureContext }, { X509Certificate }] =
    await Promise.all([import("./secure-options.ts"), import("node:tls"), import("node:crypto")]);
  const options = await secureOptions(withGlobalSettings(config, "truststore"));
  return {
    secureContext: createSecureContext(options),
    rejectUnauthorized: config["trust-all-certs"] !== true,
    checkServerIdentity(host, certificate) {
      const isPinned = options.ca?.includes(String(new X509Certificate(certificate.raw)));
      return isPinned || config["verify-hostname"] === false
        ? undefined
        : checkServerIdentity(host, certificate);
    },
  };
}
