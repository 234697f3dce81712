import { field, type Context, type z } from "@millrace/core";
import { ASSIGNORS, type AssignorName } from "../consumer/assignors.ts";
import type { ConsumerOptions } from "../consumer/consumer.ts";
import { batchCodecs } from "../records/compression.ts";
import type { BrokerConfig } from "./brokers.ts";
import {
  bytes,
  clientAdvice,
  clientFields,
  clusterOptions,
  codingClass,
  milliseconds,
  prefixed,
  unprefixed,
  type Findings,
} from "./client.ts";
import { securityErrors } from "./security.ts";

const PREFIX = "kafka.consumer.";

function settings() {
  return {
    "group.id": field
      .word()
      .min(1)
      .default("flume")
      .meta({ aliases: ["groupId"], exact: true })
      .describe("Agents in one group share the partitions."),
    "auto.offset.reset": field
      .choice("earliest", "latest", "none")
      .optional()
      .describe(
        "Where a group starts in a partition that is new to it; by default at the earliest offset. `none` stops instead.",
      ),
    "isolation.level": field
      .choice("read_committed", "read_uncommitted")
      .default("read_committed")
      .describe("Whether to leave out aborted transactions, and wait for open ones."),
    "session.timeout.ms": milliseconds(
      15_000,
      "How long after an agent falls silent its partitions go to others.",
    ),
    "heartbeat.interval.ms": milliseconds(1000, "How soon it notices a rebalance."),
    "max.poll.interval.ms": milliseconds(
      60_000,
      "How long a rebalance waits for a member. A full channel does not end membership.",
    ),
    "partition.assignment.strategy": field
      .names()
      .optional()
      .describe("Which of Kafka's own assignors to prefer. By default `RangeAssignor`."),
    "fetch.min.bytes": bytes(1, "A broker waits until it has this much."),
    "fetch.max.wait.ms": field
      .integer({ min: 0, max: 20_000 })
      .default(500)
      .describe("It waits no longer than this."),
    "fetch.max.bytes": bytes(
      4 * 1024 * 1024,
      "The most to fetch from a broker at once. A larger record still comes.",
    ),
    "max.partition.fetch.bytes": bytes(1024 * 1024, "The same for one partition."),
    "allow.auto.create.topics": field
      .boolean()
      .default(true)
      .describe("Let the broker create a topic that does not exist."),
    "enable.auto.commit": field.ignored("As in Flume, offsets move only with the events."),
    "key.deserializer": codingClass("Deserializer"),
    "value.deserializer": codingClass("Deserializer"),
    ...clientFields(),
  };
}

const settingsOf = (config: object) =>
  unprefixed<z.output<z.ZodObject<ReturnType<typeof settings>>>>(PREFIX, config);

function assignorOf(className: string): AssignorName | undefined {
  return Object.entries(ASSIGNORS).find(([name]) => name === className.split(".").at(-1))?.[1];
}

/** The keys of a component that reads from Kafka. */
export function consumerFields() {
  return {
    ...prefixed(PREFIX, settings()),
    migrateZookeeperOffsets: field.ignored("Offsets that Kafka 0.8 kept in ZooKeeper are not read."),
  };
}

export function consumerErrors(config: object): Findings {
  const own = settingsOf(config);
  return prefixed(PREFIX, {
    ...securityErrors(own),
    "heartbeat.interval.ms":
      own["heartbeat.interval.ms"] >= own["session.timeout.ms"] && "must be below session.timeout.ms",
  });
}

export function consumerAdvice(config: object): Findings {
  const own = settingsOf(config);
  const other = own["partition.assignment.strategy"]?.find((name) => !assignorOf(name));
  return prefixed(PREFIX, {
    ...clientAdvice(own),
    "partition.assignment.strategy":
      other !== undefined &&
      `${other} has no counterpart here; the group's other members must also offer one of Kafka's own assignors`,
  });
}

export function consumerOptions(
  config: BrokerConfig,
  context: Context,
  subscription: ConsumerOptions["subscription"],
  defaultReset: ConsumerOptions["reset"] = "earliest",
): ConsumerOptions {
  const own = settingsOf(config);
  const preferred = own["partition.assignment.strategy"]?.flatMap((name) => assignorOf(name) ?? []) ?? [];
  return {
    ...clusterOptions(own, config, context),
    subscription,
    // Asking after a matching topic that was deleted would bring it back.
    createsTopics: own["allow.auto.create.topics"] && typeof subscription !== "function",
    groupId: own["group.id"],
    reset: own["auto.offset.reset"] ?? defaultReset,
    sessionMs: own["session.timeout.ms"],
    heartbeatMs: own["heartbeat.interval.ms"],
    rebalanceMs: own["max.poll.interval.ms"],
    assignors: [...new Set<AssignorName>([...preferred, ...Object.values(ASSIGNORS)])],
    fetch: {
      codecs: batchCodecs(context),
      minBytes: own["fetch.min.bytes"],
      maxWaitTime: own["fetch.max.wait.ms"],
      maxBytes: own["fetch.max.bytes"],
      partitionBytes: own["max.partition.fetch.bytes"],
      isolationLevel: own["isolation.level"] === "read_committed" ? 1 : 0,
    },
  };
}
