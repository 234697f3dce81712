import type { TlsOptions } from "node:tls";
import type { z } from "@millrace/core";
import { withGlobalSettings, type ServerTlsConfig } from "./fields.ts";
import { allowedProtocols } from "./protocols.ts";

/** For a schema's `superRefine`: what can be found wrong without reading a file. */
export function checkServerTls(given: ServerTlsConfig, context: z.RefinementCtx): void {
  if (!given.ssl) return;
  const config = withGlobalSettings(given, "keystore");
  const report = (message: string) => context.addIssue({ code: "custom", path: ["ssl"], message });
  if (config.keystore === undefined)
    report("needs the key keystore, or FLUME_SSL_KEYSTORE_PATH; -Djavax.net.ssl.keyStore is not read");
  if (allowedProtocols(config).length === 0)
    report("include-protocols and exclude-protocols must leave TLSv1.2 or TLSv1.3");
}

/** The options for a TLS server, or nothing if `ssl` is off. Only then is any TLS code loaded. */
export async function loadServerTls(given: ServerTlsConfig): Promise<TlsOptions | undefined> {
  if (!given.ssl) return undefined;
  const { secureOptions } = await import("./secure-options.ts");
  const options = await secureOptions(withGlobalSettings(given, "keystore"));
  return { ...options, requestCert: options.ca !== undefined };
}
