import {
  defineChannel,
  field,
  untilAborted,
  unwatched,
  z,
  type Context,
  type SharedIntake,
  type SharedReader,
  type SharedWriter,
} from "@millrace/core";
import { nameOf, type Place } from "./client/calls.ts";
import { brokerAdvice, brokerErrors, brokerFields } from "./config/brokers.ts";
import { found, reporting } from "./config/client.ts";
import { consumerAdvice, consumerErrors, consumerFields, consumerOptions } from "./config/consumer.ts";
import { producerAdvice, producerErrors, producerFields, producerOptions } from "./config/producer.ts";
import { checkedTopic } from "./config/topics.ts";
import { Consumer } from "./consumer/consumer.ts";
import { MALFORMED, toEvents } from "./consumer/to-events.ts";
import type { Track } from "./consumer/track.ts";
import { EventWriter } from "./producer/event-writer.ts";

const LIMITS = { events: 100_000, bytes: 8 * 1024 * 1024 };
const NO_CAPACITY = "The topic's retention bounds the channel.";

const schema = z
  .object({
    ...brokerFields(),
    "kafka.topic": field
      .parsed({ syntax: "word", shape: "topic" }, checkedTopic)
      .default("flume-channel")
      .meta({ aliases: ["topic"], exact: true })
      .describe("The topic that holds the events."),
    parseAsFlumeEvent: field
      .boolean()
      .default(true)
      .meta({ exact: true })
      .describe(
        "Records hold headers and body in Flume's Avro encoding. If false they hold only bodies, and of the headers only `key` is kept.",
      ),
    "keep-alive": field
      .integer({ min: 0 })
      .default(3)
      .describe(
        "Seconds that a client of a source waits while Kafka is behind, before it is told to try again.",
      ),
    readSmallestOffset: field
      .boolean()
      .default(true)
      .describe("If false, the default of `auto.offset.reset` is `latest`."),
    ...producerFields(),
    ...consumerFields(),
    "kafka.pollTimeout": field
      .ignored("Records are passed on as they arrive.")
      .meta({ aliases: ["pollTimeout"] }),
    capacity: field.ignored(NO_CAPACITY),
    transactionCapacity: field.ignored(NO_CAPACITY),
  })
  .check(
    reporting((config) => ({
      ...brokerErrors(config),
      ...producerErrors(config),
      ...consumerErrors(config),
    })),
  );

type Config = z.output<typeof schema>;

function createWriter(config: Config, context: Context): SharedWriter {
  const writer = new EventWriter(
    producerOptions(config, context),
    {
      isFlumeEncoded: config.parseAsFlumeEvent,
      partitionHeader: config.partitionIdHeader,
      defaultPartition: config.defaultPartitionId,
    },
    context,
  );
  // A put may have to ask about the topic first, and must not be overtaken meanwhile.
  let previous: Promise<unknown> = Promise.resolve();
  return {
    async put(batch) {
      const writing = previous.then(() => writer.write(batch, config["kafka.topic"]));
      previous = writing;
      await (
        await writing
      ).done;
    },
    close: () => writer.close(),
  };
}

function createReader(config: Config, context: Context, intake: SharedIntake): SharedReader {
  const begin = (place: Place, offset: number, token: string): Track => {
    let settled: Promise<unknown> = Promise.resolve();
    const track = {
      ...place,
      token,
      position: offset,
      epoch: undefined as number | undefined,
      safe: offset,
      settled: () => settled,
      end() {},
      deliver: async (records) => {
        const { parts, malformed } = toEvents(records, config.parseAsFlumeEvent);
        const reason = `${MALFORMED}; if ${nameOf(place)} holds plain bodies, set parseAsFlumeEvent to false`;
        const delivered = parts.map(({ batch }) => intake.emit(batch));
        if (malformed) delivered.push(intake.reject(malformed.batch, reason));
        const { next } = records;
        [track.position, track.epoch] = [next, records.lastEpoch];
        settled = unwatched(Promise.all([settled, ...delivered]).then(() => (track.safe = next)));
      },
    } satisfies Track;
    return track;
  };
  const options = consumerOptions(
    config,
    context,
    [config["kafka.topic"]],
    config.readSmallestOffset ? "earliest" : "latest",
  );
  const consumer = new Consumer(
    options,
    { tracks: [], headerNames: [], begin, ready: intake.ready },
    context,
  );
  return {
    async start() {
      await untilAborted(consumer.connect(), intake.signal);
      consumer.run(intake.signal).catch(intake.fail);
    },
    async close() {
      await consumer.quiet();
      await consumer.close();
    },
  };
}

export const kafkaChannel = defineChannel({
  type: "kafka",
  aliases: ["org.apache.flume.channel.kafka.KafkaChannel"],
  config: schema,
  shared: true,
  advise: (config) =>
    found({ ...brokerAdvice(config), ...producerAdvice(config), ...consumerAdvice(config) }),
  create(config, context) {
    for (const counter of ["KafkaEventSendTimer", "KafkaEventGetTimer", "KafkaCommitTimer", "RollbackCount"])
      context.count(counter, 0);
    return {
      shared: true,
      limits: { ...LIMITS, keepAliveMs: 1000 * config["keep-alive"] },
      createWriter: () => createWriter(config, context),
      createReader: (intake) => createReader(config, context, intake),
    };
  },
});
