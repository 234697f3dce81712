import type { SecureVersion } from "node:tls";
import type { TlsConfig } from "./fields.ts";

const PROTOCOLS: readonly SecureVersion[] = ["TLSv1.2", "TLSv1.3"];

/** Oldest first. */
export function allowedProtocols(config: TlsConfig): SecureVersion[] {
  const { "include-protocols": included = [], "exclude-protocols": excluded = [] } = config;
  const lists = (names: string[], protocol: string) =>
    names.some((name) => name.toLowerCase() === protocol.toLowerCase());
  return PROTOCOLS.filter(
    (protocol) => (included.length === 0 || lists(included, protocol)) && !lists(excluded, protocol),
  );
}
