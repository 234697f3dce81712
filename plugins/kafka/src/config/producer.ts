import { field, type Context, type z } from "@millrace/core";
import { PATIENCE_MS } from "../client/errors.ts";
import type { ProducerOptions } from "../producer/producer.ts";
import { batchCodecs, COMPRESSIONS } from "../records/compression.ts";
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

const PREFIX = "kafka.producer.";

function settings() {
  return {
    acks: field
      .choice("all", "-1", "1", "0")
      .default("all")
      .meta({ aliases: ["requiredAcks"] })
      .describe(
        "Whether all replicas that are in sync must have a record, or only the leader. 0 counts as 1.",
      ),
    "compression.type": field
      .choice(...COMPRESSIONS)
      .default("none")
      .describe("How record batches are compressed."),
    "max.request.size": bytes(
      16 * 1024 * 1024,
      "A larger record goes to the dead letters, as does one above its topic's limit.",
    ),
    "delivery.timeout.ms": milliseconds(
      PATIENCE_MS,
      "How long a batch is sent again before the component starts afresh.",
    ),
    "key.serializer": codingClass("Serializer"),
    "value.serializer": codingClass("Serializer"),
    "partitioner.class": field
      .choice("org.apache.kafka.clients.producer.internals.DefaultPartitioner")
      .optional()
      .meta({ shape: "class" })
      .describe("Only Kafka's default. Choose partitions with `partitionIdHeader`."),
    ...clientFields(),
  };
}

const settingsOf = (config: object) =>
  unprefixed<z.output<z.ZodObject<ReturnType<typeof settings>>>>(PREFIX, config);

/** The keys of a component that writes to Kafka. */
export function producerFields() {
  return {
    defaultPartitionId: field
      .integer({ min: 0 })
      .optional()
      .describe("The partition for all events, whatever their keys."),
    partitionIdHeader: field
      .word()
      .optional()
      .describe("A header that names an event's partition. It comes first."),
    ...prefixed(PREFIX, settings()),
  };
}

export function producerErrors(config: object): Findings {
  return prefixed(PREFIX, securityErrors(settingsOf(config)));
}

export function producerAdvice(config: object): Findings {
  const own = settingsOf(config);
  const acks =
    !waitsForAll(own.acks) && "events are lost if a leader dies before its followers have them; use all";
  return prefixed(PREFIX, { ...clientAdvice(own), acks });
}

export function producerOptions(config: BrokerConfig, context: Context): ProducerOptions {
  const own = settingsOf(config);
  return {
    ...clusterOptions(own, config, context),
    createsTopics: true,
    acks: waitsForAll(own.acks) ? -1 : 1,
    compression: own["compression.type"],
    codecs: batchCodecs(context),
    mostRequestBytes: own["max.request.size"],
    deliveryMs: own["delivery.timeout.ms"],
  };
}

function waitsForAll(acks: string): boolean {
  return acks === "all" || acks === "-1";
}
