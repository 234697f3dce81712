// kafkajs through its public API, with no agent around it.

import { crc32 } from "node:zlib";
import kafkajs from "kafkajs";

export const BATCH_SIZES = [250, 500, 1000, 2000, 4000];
const SENDS_IN_FLIGHT = 2;

/** Of lines in any order. */
export const addToChecksum = (sum: number, line: Buffer | string) => (sum + crc32(line)) % 2 ** 48;

export async function bareClient(servers: string) {
  const kafka = new kafkajs.Kafka({ brokers: servers.split(","), logLevel: kafkajs.logLevel.NOTHING });
  const admin = kafka.admin();
  await admin.connect();
  let topics = 0;
  return {
    async createTopic(numPartitions: number): Promise<string> {
      const topic = `bench-${topics++}`;
      await admin.createTopics({ topics: [{ topic, numPartitions }], waitForLeaders: false });
      return topic;
    },

    async recordsIn(topic: string): Promise<number> {
      const offsets = await admin.fetchTopicOffsets(topic).catch(() => []);
      return offsets.reduce((sum, { high }) => sum + Number(high), 0);
    },

    /** Returns events per second. The messages are made beforehand. */
    async produce(topic: string, lines: readonly Buffer[], batchSize: number): Promise<number> {
      const producer = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
      await producer.connect();
      await producer.send({ topic, messages: [{ value: "" }] });
      const batches = Array.from({ length: Math.ceil(lines.length / batchSize) }, (_, index) =>
        lines.slice(index * batchSize, (index + 1) * batchSize).map((value) => ({ value })),
      ).values();
      const started = performance.now();
      const send = async () => {
        for (const messages of batches) await producer.send({ topic, messages });
      };
      await Promise.all(Array.from({ length: SENDS_IN_FLIGHT }, send));
      const rate = (1000 * lines.length) / (performance.now() - started);
      await producer.disconnect();
      return rate;
    },

    /** Reads `count` records or a few more. Returns events per second, from the first fetch on. */
    async consume(
      topic: string,
      count: number,
      maxBytesPerPartition: number,
      see?: (value: Buffer) => void,
    ): Promise<number> {
      const consumer = kafka.consumer({
        groupId: `bare-${topics++}`,
        maxBytesPerPartition,
        maxWaitTimeInMs: 100,
      });
      await consumer.subscribe({ topic, fromBeginning: true });
      const rate = await new Promise<number>((resolve, reject) => {
        let started: number | undefined;
        let read = 0;
        consumer.on(consumer.events.FETCH_START, () => (started ??= performance.now()));
        const eachBatch = async ({ batch }: kafkajs.EachBatchPayload) => {
          if (see) for (const { value } of batch.messages) see(value!);
          read += batch.messages.length;
          if (read >= count) resolve((1000 * read) / (performance.now() - started!));
        };
        consumer.run({ eachBatch }).catch(reject);
      });
      await consumer.disconnect();
      return rate;
    },

    close: () => admin.disconnect(),
  };
}
