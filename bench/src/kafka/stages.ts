// The parts of each agent's config. Millrace runs them as they are, and Flume with `tuning` added.

type Keys = Record<string, string | number>;

export interface Stage {
  readonly keys: Keys;
  readonly tuning?: Keys;
}

export interface Pipeline {
  readonly source?: Stage;
  readonly channel: Stage;
  readonly sink?: Stage;
}

const BATCH = 10_000;
const PRODUCER = {
  "kafka.producer.acks": "all",
  "kafka.producer.batch.size": 262_144,
  "kafka.producer.linger.ms": 5,
};
const CONSUMER = { "kafka.consumer.auto.offset.reset": "earliest", "kafka.consumer.max.poll.records": BATCH };

export const tail = (file: string, positionFile: string): Stage => ({
  keys: { type: "TAILDIR", filegroups: "f", "filegroups.f": file, positionFile },
  tuning: { batchSize: BATCH },
});

export const memory: Stage = {
  keys: { type: "memory" },
  tuning: { capacity: 20 * BATCH, transactionCapacity: BATCH },
};

export const files = (directory: string): Stage => ({
  keys: { type: "file_roll", "sink.directory": directory, "sink.rollInterval": 0 },
  tuning: { "sink.batchSize": BATCH },
});

export const hourlyFolders = (directory: string): Stage => ({
  keys: { type: "hdfs", "hdfs.path": `file://${directory}/%Y-%m-%d/%H`, "hdfs.fileType": "DataStream" },
});

export function kafkaStages(servers: string, topic: string, group: string) {
  const brokers = { "kafka.bootstrap.servers": servers };
  const member = { "kafka.consumer.group.id": group };
  return {
    sink: {
      keys: { type: "org.apache.flume.sink.kafka.KafkaSink", ...brokers, "kafka.topic": topic },
      tuning: { ...PRODUCER, flumeBatchSize: BATCH },
    },
    source: {
      keys: {
        type: "org.apache.flume.source.kafka.KafkaSource",
        ...brokers,
        ...member,
        "kafka.topics": topic,
      },
      tuning: { ...CONSUMER, batchSize: BATCH, batchDurationMillis: 100 },
    },
    channel: {
      keys: {
        type: "org.apache.flume.channel.kafka.KafkaChannel",
        ...brokers,
        ...member,
        "kafka.topic": topic,
      },
      tuning: { ...PRODUCER, ...CONSUMER, "kafka.pollTimeout": 50 },
    },
  } satisfies Record<string, Stage>;
}

export function configOf({ source, channel, sink }: Pipeline, isTuned: boolean): string {
  const section = (list: string, stage: Stage | undefined, wiring: Keys) =>
    stage
      ? [
          `a.${list} = x`,
          ...Object.entries({ ...stage.keys, ...(isTuned && stage.tuning), ...wiring }).map(
            ([key, value]) => `a.${list}.x.${key} = ${value}`,
          ),
        ]
      : [];
  return [
    ...section("sources", source, { channels: "x" }),
    ...section("channels", channel, {}),
    ...section("sinks", sink, { channel: "x" }),
    "",
  ].join("\n");
}
