import { field } from "@millrace/core";
import { compressionFields, senderConfig, senderOptions, thriftFields } from "@millrace/flume-rpc";
import { MAX_BACKOFF_MS } from "./client.ts";
import type { ClientOptions } from "./options.ts";

const TYPES_BY_CLASS = new Map([
  ["org.apache.flume.api.NettyAvroRpcClient", "default"],
  ["org.apache.flume.api.FailoverRpcClient", "default_failover"],
  ["org.apache.flume.api.LoadBalancingRpcClient", "default_loadbalance"],
  ["org.apache.flume.api.ThriftRpcClient", "thrift"],
]);

const schema = senderConfig.extend({
  ...compressionFields,
  ...thriftFields,
  "client.type": field
    .choice("default", "default_failover", "default_loadbalance", "thrift")
    .default("default"),
  hosts: field.names().default([]),
  "max-attempts": field.integer({ min: 1 }).optional(),
  "host-selector": field.choice("round_robin", "random").default("round_robin"),
  backoff: field.boolean().default(false),
  maxBackoff: field.integer({ min: 0 }).default(0),
});

/** The options that the properties of Flume's `RpcClientFactory` stand for. Throws an error that lists what is wrong. */
export function optionsFromProperties(properties: Readonly<Record<string, string>>): ClientOptions {
  const keys = new Map(
    Object.entries(properties).map(([key, value]) => [key, key.endsWith("password") ? value : value.trim()]),
  );
  const type = keys.get("client.type");
  const { data: config, error } = schema.safeParse({
    ...Object.fromEntries(keys),
    "client.type": TYPES_BY_CLASS.get(type!) ?? type,
  });
  if (error)
    throw new Error(error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`).join("; "));

  const hosts = config.hosts.map((name) => {
    const address = keys.get(`hosts.${name}`);
    if (address === undefined) throw new Error(`hosts lists ${name}, but there is no key hosts.${name}`);
    return address;
  });
  const common = { ...senderOptions(config), hosts: hosts.slice(0, 1) };
  switch (config["client.type"]) {
    case "default":
      return common;
    case "thrift":
      return {
        ...common,
        protocol: config.protocol === "binary" ? "thrift-binary" : "thrift",
        deflateLevel: undefined,
      };
    case "default_failover":
      return { ...common, hosts, maxAttempts: config["max-attempts"] };
    case "default_loadbalance":
      return {
        ...common,
        hosts,
        strategy: config["host-selector"],
        maxBackoffMs: config.backoff ? config.maxBackoff || MAX_BACKOFF_MS : 0,
      };
  }
}
