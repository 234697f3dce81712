// Version 3 of OffsetForLeaderEpoch, which kafkajs lacks. It came with Kafka 2.3.

import type { Place } from "./calls.ts";
import { createErrorFromCode, apiKeys, Decoder, Encoder, type Exchange } from "./kafkajs-internals.ts";

const CONSUMER = -1;
const ANY_LEADER = -1;

export const EPOCH_CALL = { apiKey: apiKeys["OffsetForLeaderEpoch"]!, apiVersion: 3 };

/** Its answer is `{ end }`: the first offset that a later leader wrote, or -1 if the broker cannot tell. */
export function epochEndExchange({ topic, partition }: Place, epoch: number): Exchange {
  const encode = () =>
    new Encoder()
      .writeInt32(CONSUMER)
      .writeInt32(1)
      .writeString(topic)
      .writeInt32(1)
      .writeInt32(partition)
      .writeInt32(ANY_LEADER)
      .writeInt32(epoch);
  const decode = (payload: Buffer) => {
    const decoder = new Decoder(payload);
    // The throttle time and the number of topics, the topic, and the number of partitions.
    decoder.forward(4 + 4);
    decoder.readString();
    decoder.forward(4);
    const errorCode = decoder.readInt16();
    if (errorCode !== 0) throw createErrorFromCode(errorCode);
    // The partition and the epoch.
    decoder.forward(4 + 4);
    return { end: Number(decoder.readInt64().toString()) };
  };
  return { request: { ...EPOCH_CALL, encode }, response: { decode, parse: (decoded) => decoded } };
}
