import { describeError } from "@millrace/core";
import type { TlsConfig } from "./fields.ts";

/** For a component's `advise`: a store without `ssl` looks secure, and is not. */
export function adviseTls(config: TlsConfig): Record<string, string | undefined> {
  const key = (["keystore", "truststore"] as const).find((store) => config[store] !== undefined);
  return key && !config.ssl
    ? { [key]: "has no effect without ssl = true, so events travel in the clear" }
    : {};
}

/** What a client can do about an error of OpenSSL, if that is known. */
export function explainTlsError(error: unknown): string | undefined {
  return /alert number 116\b/.test(describeError(error))
    ? "the receiver wants a client certificate; set keystore"
    : undefined;
}
