import { defineSink, field, unwatched, z, type Batch, type Sink, type SinkContext } from "@millrace/core";
import { rowsOf, Template } from "@millrace/escapes";
import { brokerAdvice, brokerErrors, brokerFields } from "./config/brokers.ts";
import { found, reporting } from "./config/client.ts";
import { producerAdvice, producerErrors, producerFields, producerOptions } from "./config/producer.ts";
import { checkedTopic } from "./config/topics.ts";
import { SOURCE_TOPIC } from "./header-names.ts";
import { EventWriter } from "./producer/event-writer.ts";

const DEFAULT_TOPIC = "default-flume-topic";

function checkedTemplate(text: string): string {
  if (new Template(text).fixedStart === text) checkedTopic(text);
  return text;
}

const schema = z
  .object({
    ...brokerFields(),
    "kafka.topic": field
      .parsed({ syntax: "word", shape: "topic", aliases: ["topic"] }, checkedTemplate)
      .optional()
      .describe(`It may hold escapes such as \`%{header}\`. By default \`${DEFAULT_TOPIC}\`.`),
    allowTopicOverride: field
      .boolean()
      .optional()
      .describe(
        "Whether `topicHeader` comes first. If not set it does, unless it only tells where a Kafka source read the event.",
      ),
    topicHeader: field.word().default("topic").describe("The header that names an event's topic."),
    useFlumeEventFormat: field
      .boolean()
      .default(false)
      .describe("Send headers and body in Flume's Avro encoding, and not only the body."),
    timestampHeader: field
      .word()
      .optional()
      .describe("The header with a record's time, in milliseconds. By default, the time of sending."),
    "header.*": field
      .map(field.word())
      .describe("`header.NAME = OTHER` sends the event's header NAME as the record's header OTHER."),
    ...producerFields(),
    flumeBatchSize: field.ignored("Batches size themselves to the load.").meta({ aliases: ["batchSize"] }),
    "serializer.class": field.ignored("Flume ignores it too."),
    "key.serializer.class": field.ignored("Flume ignores it too."),
  })
  .check(reporting((config) => ({ ...brokerErrors(config), ...producerErrors(config) })));

type Config = z.output<typeof schema>;

/** A write waits for its acknowledgement only if a broker might refuse part of it. The others share that wait, in `sync`. */
class KafkaSink implements Sink<null> {
  readonly #config: Config;
  readonly #context: SinkContext;
  readonly #template: Template;
  readonly #writer: EventWriter;
  #unsynced: Promise<void>[] = [];

  constructor(config: Config, context: SinkContext) {
    this.#config = config;
    this.#context = context;
    this.#template = new Template(config["kafka.topic"] ?? DEFAULT_TOPIC);
    this.#writer = new EventWriter(
      producerOptions(config, context),
      {
        isFlumeEncoded: config.useFlumeEventFormat,
        partitionHeader: config.partitionIdHeader,
        defaultPartition: config.defaultPartitionId,
        timestampHeader: config.timestampHeader,
        headers: config["header.*"],
      },
      context,
    );
    for (const counter of ["KafkaEventSendTimer", "RollbackCount"]) context.count(counter, 0);
  }

  async start(): Promise<void> {
    await this.#template.start(this.#context.log);
    await this.#writer.connect();
  }

  async write(batch: Batch): Promise<void> {
    const { done, isRoutine } = await this.#writer.write(batch, this.#topicsOf(batch));
    if (isRoutine) this.#unsynced.push(unwatched(done));
    else await done;
  }

  async sync(): Promise<null> {
    await Promise.all(this.#unsynced.splice(0));
    return null;
  }

  close(): void {
    this.#writer.close();
  }

  async destinations(batch: Batch): Promise<string[]> {
    await this.#template.start(this.#context.log);
    const topics = this.#topicsOf(batch);
    return typeof topics === "string" ? Array.from({ length: batch.length }, () => topics) : topics;
  }

  /** The one for all events, or each one's. */
  #topicsOf(batch: Batch): string | string[] {
    const { allowTopicOverride, topicHeader, "kafka.topic": configured } = this.#config;
    const overrideAt = (row: number) => {
      const named = allowTopicOverride === false ? undefined : batch.header(row, topicHeader);
      const isOnlyNote =
        allowTopicOverride === undefined &&
        configured !== undefined &&
        named === batch.header(row, SOURCE_TOPIC);
      return isOnlyNote ? undefined : named;
    };
    const { buckets } = this.#template.split(batch);
    const varies = [topicHeader, SOURCE_TOPIC].some((name) => typeof batch.headers.get(name) === "object");
    if (buckets.length === 1 && !varies) return overrideAt(0) ?? buckets[0]!.text;

    const topicAt = Array.from<string>({ length: batch.length });
    for (const { text, runs } of buckets)
      for (const row of rowsOf(runs)) topicAt[row] = overrideAt(row) ?? text;
    return topicAt;
  }
}

export const kafkaSink = defineSink({
  type: "kafka",
  aliases: ["org.apache.flume.sink.kafka.KafkaSink"],
  config: schema,
  advise: (config) => found({ ...brokerAdvice(config), ...producerAdvice(config) }),
  create: (config, context) => new KafkaSink(config, context),
});
