import {
  Batch,
  Column,
  defineSource,
  field,
  overlay,
  overlayHeader,
  untilAborted,
  z,
  type HeaderValues,
  type Source,
  type SourceContext,
  type Stream,
} from "@millrace/core";
import type { Place } from "./client/calls.ts";
import { brokerAdvice, brokerErrors, brokerFields } from "./config/brokers.ts";
import { found, reporting } from "./config/client.ts";
import { consumerAdvice, consumerErrors, consumerFields, consumerOptions } from "./config/consumer.ts";
import { checkedTopic } from "./config/topics.ts";
import { Consumer } from "./consumer/consumer.ts";
import { columnOf, decimals, MALFORMED, numbersOf, toEvents, type Part } from "./consumer/to-events.ts";
import type { Track } from "./consumer/track.ts";
import { SOURCE_TOPIC } from "./header-names.ts";
import type { Received } from "./records/decode.ts";

const NO_WAIT = "Records are passed on as they arrive.";

const schema = z
  .object({
    ...brokerFields(),
    "kafka.topics": field
      .parsed({ syntax: "word", shape: "topics", aliases: ["topic"] }, (text) =>
        [...new Set(text.split(/[\s,]+/).filter(Boolean))].map(checkedTopic),
      )
      .optional()
      .describe("The topics to read."),
    "kafka.topics.regex": field
      .regex()
      .optional()
      .describe("Instead, read each topic whose whole name matches, as it appears."),
    useFlumeEventFormat: field
      .boolean()
      .default(false)
      .describe("A record holds headers and body in Flume's Avro encoding, and not only a body."),
    setTopicHeader: field
      .boolean()
      .default(true)
      .describe("Note the record's topic in `topicHeader` and in `sourceTopic`."),
    topicHeader: field.word().default("topic").describe("The name of that header."),
    "header.*": field
      .map(field.word())
      .describe("`header.NAME = OTHER` gives the event the record's header OTHER as NAME."),
    ...consumerFields(),
    batchSize: field.ignored("Each fetch is a batch."),
    batchDurationMillis: field.ignored(NO_WAIT),
    backoffSleepIncrement: field.ignored(NO_WAIT),
    maxBackoffSleep: field.ignored(NO_WAIT),
  })
  .check(
    reporting((config) => ({
      ...brokerErrors(config),
      ...consumerErrors(config),
      "kafka.topics":
        !config["kafka.topics"]?.length &&
        !config["kafka.topics.regex"] &&
        "is required, unless kafka.topics.regex is set",
    })),
  );

type Config = z.output<typeof schema>;
type Mark = {
  readonly group: string;
  readonly topic: string;
  readonly partition: number;
  readonly token: string;
  readonly epoch?: number;
};

/** Each track is a stream, whose positions are offsets. `shared` holds the member id, for use after a crash. */
class KafkaSource implements Source {
  readonly #config: Config;
  readonly #context: SourceContext;
  /** The record headers to import, each once. */
  readonly #imported: string[];
  #consumer: Consumer | undefined;

  constructor(config: Config, context: SourceContext) {
    this.#config = config;
    this.#context = context;
    this.#imported = [...new Set(config["header.*"].values())];
  }

  async open(): Promise<void> {
    const [config, context] = [this.#config, this.#context];
    const streams = await context.openStreams<Mark, string>();
    const pattern = config["kafka.topics.regex"];
    const subscription = pattern ? (topic: string) => pattern.matches(topic) : config["kafka.topics"]!;
    const options = consumerOptions(config, context, subscription);
    for (const stream of streams) {
      const { group, topic } = stream.checkpoint.mark;
      const isWanted = pattern?.matches(topic) ?? config["kafka.topics"]!.includes(topic);
      if (group !== options.groupId || !isWanted) stream.interrupt();
    }
    this.#consumer = new Consumer(
      options,
      {
        tracks: Array.from(streams, (stream) => this.#trackOf(stream)),
        headerNames: this.#imported.map((name) => Buffer.from(name)),
        begin: (place, position, token) =>
          this.#trackOf(streams.create({ position, mark: { ...place, token, group: options.groupId } })),
        ready: context.ready,
        formerMember: streams.shared,
        joined: (memberId) => {
          streams.shared = memberId;
          streams.save().catch(context.fail);
        },
      },
      context,
    );
  }

  async start(): Promise<void> {
    const { signal, fail } = this.#context;
    await untilAborted(this.#consumer!.connect(), signal);
    this.#consumer!.run(signal).catch(fail);
  }

  async stop(): Promise<void> {
    await this.#consumer?.quiet();
  }

  async close(): Promise<void> {
    await this.#consumer?.close();
  }

  #trackOf(stream: Stream<Mark>): Track {
    const { epoch: savedEpoch, ...mark } = stream.checkpoint.mark;
    let epoch = savedEpoch;
    return {
      ...mark,
      get epoch() {
        return epoch;
      },
      get position() {
        return stream.position;
      },
      get safe() {
        return stream.checkpoint.position;
      },
      settled: () => stream.settled(),
      end: () => stream.end(),
      deliver: async (records) => {
        const { parts, malformed } = toEvents(records, this.#config.useFlumeEventFormat);
        if (malformed) await this.#context.reject(this.#withHeaders(malformed, records, mark), MALFORMED);
        epoch = records.lastEpoch;
        const last = { position: records.next, mark: { ...mark, ...(epoch !== undefined && { epoch }) } };
        for (const part of parts) {
          const ends = numbersOf(records.offsets, part).map((offset) => offset + 1);
          const next = part === parts.at(-1) ? last : { position: ends.at(-1)!, mark };
          await stream.emit(this.#withHeaders(part, records, mark), ends, next);
        }
        if (parts.length === 0) await stream.emit(Batch.from([]), new Float64Array(), last);
      },
    };
  }

  #withHeaders(part: Part, { timestamps, offsets, headers }: Received, { topic, partition }: Place): Batch {
    const { setTopicHeader, topicHeader, "header.*": imports } = this.#config;
    let { batch } = part;
    const setIfAbsent = (name: string, values: HeaderValues) => {
      const fallback = () => (typeof values === "string" ? Column.repeat(values, batch.length) : values);
      batch = batch.withHeader(
        name,
        batch.headers.has(name) ? overlay(batch.column(name), fallback()) : values,
      );
    };
    setIfAbsent("timestamp", decimals(numbersOf(timestamps, part)));
    if (setTopicHeader) {
      setIfAbsent(topicHeader, topic);
      batch = batch.withHeader(SOURCE_TOPIC, topic);
    }
    setIfAbsent("partition", String(partition));
    setIfAbsent("offset", decimals(numbersOf(offsets, part)));
    for (const [name, other] of imports)
      batch = overlayHeader(batch, name, columnOf(headers[this.#imported.indexOf(other)]!.values, part));
    return batch;
  }
}

export const kafkaSource = defineSource({
  type: "kafka",
  aliases: ["org.apache.flume.source.kafka.KafkaSource"],
  config: schema,
  replays: true,
  advise: (config) => found({ ...brokerAdvice(config), ...consumerAdvice(config) }),
  create: (config, context) => new KafkaSource(config, context),
});
