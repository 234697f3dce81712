import type { ConnectionOptions } from "@millrace/flume-rpc";

export interface ClientOptions {
  /** Each as `host:port`, with an IPv6 address in brackets. */
  readonly hosts: readonly string[];
  /** By default `avro`. `thrift` is the compact protocol. */
  readonly protocol?: "avro" | "thrift" | "thrift-binary";
  /** By default `failover`, which stays with a host until it fails. The others spread calls over all hosts. */
  readonly strategy?: "failover" | "round_robin" | "random";
  /** How often a call is tried before it fails. By default, once for each host. */
  readonly maxAttempts?: number | undefined;
  /** A failed host is tried last for 2, 4, 8… seconds, up to this many milliseconds. By default 30,000. */
  readonly maxBackoffMs?: number;
  /** The most events in one call, by default 100. Over Avro, Millrace gets larger calls. */
  readonly batchSize?: number;
  /** The largest call that a Thrift receiver takes, by default 64 MiB. Over Avro, Millrace names its own. */
  readonly maxMessageBytes?: number;
  /** Both are 20,000 by default. */
  readonly connectTimeoutMs?: number;
  readonly requestTimeoutMs?: number;
  /** From 0 to 9, for a source with `compression-type = deflate`. */
  readonly deflateLevel?: number | undefined;
  /** The TLS keys of a sink, such as `{ ssl: true, truststore: "ca.pem" }`. */
  readonly tls?: ConnectionOptions["tls"];
}

const RANGES = {
  maxAttempts: [1, Infinity],
  maxBackoffMs: [0, Infinity],
  batchSize: [1, Infinity],
  maxMessageBytes: [4096, 2 ** 30],
  connectTimeoutMs: [1, 2 ** 31 - 1],
  requestTimeoutMs: [1, 2 ** 31 - 1],
  deflateLevel: [0, 9],
} as const;
const CHOICES = {
  protocol: ["avro", "thrift", "thrift-binary"],
  strategy: ["failover", "round_robin", "random"],
};

export function checkOptions(options: ClientOptions): void {
  if (!Array.isArray(options.hosts) || options.hosts.length === 0)
    throw new TypeError("hosts must list at least one host:port");
  for (const [name, [min, max]] of Object.entries(RANGES)) {
    const value = options[name as keyof typeof RANGES];
    if (value !== undefined && !(Number.isInteger(value) && value >= min && value <= max))
      throw new RangeError(`${name} must be a whole number from ${min} to ${max}`);
  }
  for (const [name, choices] of Object.entries(CHOICES)) {
    const value = options[name as keyof typeof CHOICES];
    if (value !== undefined && !choices.includes(value))
      throw new TypeError(`${name} must be one of ${choices.join(", ")}`);
  }
}

export function parseAddress(address: string): { host: string; port: number } {
  const [, bracketed, plain, port] = /^(?:\[(.+)\]|([^:\s]+))\s*:\s*(\d+)$/.exec(address.trim()) ?? [];
  if (!(Number(port) >= 1 && Number(port) <= 65_535))
    throw new TypeError(`"${address}" must be host:port, with a port from 1 to 65535`);
  return { host: bracketed ?? plain!, port: Number(port) };
}
