import { DEFAULT_CIPHERS, getCiphers, type SecureContextOptions } from "node:tls";
import { stopComponent } from "@millrace/core";
import type { TlsConfig } from "./fields.ts";
import { allowedProtocols } from "./protocols.ts";

/** The protocol versions and cipher suites that a config leaves of Node's defaults. */
export function negotiable(config: TlsConfig): SecureContextOptions {
  const included = (config["include-cipher-suites"] ?? []).map(openSslName);
  const excluded = (config["exclude-cipher-suites"] ?? []).map(openSslName);
  const defaults = DEFAULT_CIPHERS.split(":");
  const bans = defaults.filter((entry) => entry.startsWith("!"));
  const known = getCiphers();
  const suites = (
    included.length > 0
      ? included.filter((suite) => known.includes(suite.toLowerCase()))
      : defaults.filter((entry) => !bans.includes(entry))
  ).filter((suite) => !excluded.includes(suite));

  // Given no suite for a version, OpenSSL would use its own defaults.
  const versions = allowedProtocols(config).filter((version) =>
    suites.some((suite) => isForTls13(suite) === (version === "TLSv1.3")),
  );
  if (versions.length === 0)
    throw stopComponent(
      "include-cipher-suites and exclude-cipher-suites leave none for the allowed protocols",
    );
  // The defaults name whole groups too, so leaving a suite out of the list does not ban it.
  bans.push(...excluded.filter((suite) => !isForTls13(suite)).map((suite) => `!${suite}`));
  return {
    minVersion: versions[0],
    maxVersion: versions.at(-1),
    ciphers: [...suites, ...(versions.includes("TLSv1.2") ? bans : [])].join(":"),
  };
}

function isForTls13(openSslSuite: string): boolean {
  return openSslSuite.startsWith("TLS_");
}

/** `TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA` is `ECDHE-RSA-AES128-SHA`. The suites of TLS 1.3 have one name. */
function openSslName(javaName: string): string {
  const name = javaName.toUpperCase();
  if (!name.includes("_WITH_")) return name;
  return name
    .replace(/^(TLS|SSL)_(RSA_WITH_)?/, "")
    .replace(/WITH_|CBC_/g, "")
    .replace(/(AES|ARIA|CAMELLIA)_/, "$1")
    .replace("POLY1305_SHA256", "POLY1305")
    .replaceAll("_", "-");
}
