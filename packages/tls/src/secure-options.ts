import type { SecureContextOptions } from "node:tls";
import { negotiable } from "./cipher-suites.ts";
import type { TlsConfig } from "./fields.ts";
import { readIdentity, readTrusted } from "./key-store.ts";

/** What either end makes of its stores, protocols and cipher suites. `ca` holds one PEM text per certificate. */
export async function secureOptions(config: TlsConfig): Promise<SecureContextOptions & { ca?: string[] }> {
  const { keystore, truststore } = config;
  const identity =
    keystore === undefined
      ? {}
      : await readIdentity({
          path: keystore,
          keyPath: config["keystore-key"],
          password: config["keystore-password"],
        });
  const trusted =
    truststore === undefined ? undefined : await readTrusted(truststore, config["truststore-password"]);
  // Java trusts every certificate in a truststore, and not only roots.
  return { ...identity, ...negotiable(config), ca: trusted?.map(String), allowPartialTrustChain: true };
}
