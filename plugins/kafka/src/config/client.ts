// The settings that Java's producer and consumer have in common, and how they are placed under their prefixes.

import { field, type Context, type z } from "@millrace/core";
import type { ClusterOptions } from "../client/cluster.ts";
import { findBrokers, type BrokerConfig } from "./brokers.ts";
import { securityAdvice, securityFields, securityOptions } from "./security.ts";

/** Node's timers take no more. */
const LONGEST_MS = 2 ** 31 - 1;

export type Prefixed<Prefix extends string, Keys> = {
  [Key in keyof Keys & string as `${Prefix}${Key}`]: Keys[Key];
};

/** Messages by key. A key that has none is false. */
export type Findings = Readonly<Record<string, string | false>>;

export function prefixed<Prefix extends string, Keys extends object>(
  prefix: Prefix,
  keys: Keys,
): Prefixed<Prefix, Keys> {
  return Object.fromEntries(Object.entries(keys).map(([key, value]) => [prefix + key, value])) as Prefixed<
    Prefix,
    Keys
  >;
}

export function unprefixed<Keys>(prefix: string, config: object): Keys {
  const own = Object.entries(config).filter(([key]) => key.startsWith(prefix));
  return Object.fromEntries(own.map(([key, value]) => [key.slice(prefix.length), value])) as Keys;
}

export function found(findings: Findings): Record<string, string> {
  return Object.fromEntries(
    Object.entries(findings).filter((entry): entry is [string, string] => entry[1] !== false),
  );
}

/** For a schema's `check`. */
export function reporting<Config>(errorsOf: (config: Config) => Findings) {
  return ({ value, issues }: z.core.ParsePayload<Config>) => {
    for (const [key, message] of Object.entries(found(errorsOf(value))))
      issues.push({ code: "custom", message, path: [key], input: undefined });
  };
}

export const milliseconds = (fallback: number, about: string) =>
  field.integer({ min: 1, max: LONGEST_MS }).default(fallback).describe(about);

export const bytes = (fallback: number, about: string) =>
  field
    .integer({ min: 1, max: 2 ** 31 - 1 })
    .default(fallback)
    .describe(about);

/** For `key.serializer` and the like. Another class would change the bytes. */
export const codingClass = (role: "Serializer" | "Deserializer") =>
  field
    .parsed({ syntax: "word", shape: "class" }, (name) => {
      if (
        new RegExp(String.raw`^org\.apache\.kafka\.common\.serialization\.(String|ByteArray)${role}$`).test(
          name,
        )
      )
        return name;
      throw new Error(`only Kafka's String${role} and ByteArray${role} are supported: bytes pass unchanged`);
    })
    .optional()
    .describe("Only Kafka's own, for text or bytes.");

export function clientFields() {
  return {
    "client.id": field
      .word()
      .optional()
      .describe("Its name at the brokers. By default `millrace-` and the component's."),
    "request.timeout.ms": milliseconds(30_000, "How long a broker may take to answer."),
    "socket.connection.setup.timeout.ms": milliseconds(10_000, "How long connecting may take."),
    "metadata.max.age.ms": milliseconds(30_000, "How soon new topics and partitions are noticed."),
    ...securityFields(),
    "*": field.map(field.text()).describe("Any other setting has no counterpart, and draws a warning."),
  };
}

export type ClientConfig = z.output<z.ZodObject<ReturnType<typeof clientFields>>>;

export function clientAdvice(config: ClientConfig): Findings {
  const lettersOf = (key: string) => key.toLowerCase().replace(/[._-]/g, "");
  const others = Array.from(config["*"].keys(), (key) => {
    const meant = Object.keys(config).find((known) => lettersOf(known) === lettersOf(key));
    const advice = meant
      ? `is ignored, as by Flume; did you mean ${meant}?`
      : "has no counterpart here, and is ignored";
    return [`*.${key}`, advice] as const;
  });
  return { ...securityAdvice(config), ...Object.fromEntries(others) };
}

export function clusterOptions(
  config: ClientConfig,
  brokers: BrokerConfig,
  context: Context,
): Omit<ClusterOptions, "createsTopics"> {
  return {
    ...securityOptions(config),
    bootstrap: () => findBrokers(brokers, config["security.protocol"], context),
    clientId: config["client.id"] ?? `millrace-${context.name}`,
    connectMs: config["socket.connection.setup.timeout.ms"],
    requestMs: config["request.timeout.ms"],
    metadataAgeMs: config["metadata.max.age.ms"],
  };
}
