// What the members of a consumer group tell each other.

import { byTopic, type Place } from "./calls.ts";
import { Decoder, MemberAssignment, MemberMetadata } from "./kafkajs-internals.ts";

export const encodeSubscription = (topics: readonly string[]): Buffer =>
  MemberMetadata.encode({ version: 0, topics });

export function decodeSubscription(data: Buffer): { topics: string[]; owned: Place[] } {
  const decoder = new Decoder(data);
  const version = decoder.readInt16();
  const topics = decoder.readArray(() => decoder.readString());
  // The assignor's own data.
  decoder.readBytes();
  const readPlaces = () => {
    const topic = decoder.readString();
    return decoder.readArray(() => ({ topic, partition: decoder.readInt32() }));
  };
  return { topics, owned: version >= 1 ? decoder.readArray(readPlaces).flat() : [] };
}

export function encodeShare(places: readonly Place[]): Buffer {
  const topics = byTopic(places).map(
    ({ topic, partitions }) => [topic, partitions.map(({ partition }) => partition)] as const,
  );
  return MemberAssignment.encode({ version: 0, assignment: Object.fromEntries(topics) });
}

export function decodeShare(data: Buffer): Place[] {
  return Object.entries(MemberAssignment.decode(data)?.assignment ?? {}).flatMap(([topic, partitions]) =>
    partitions.map((partition) => ({ topic, partition })),
  );
}
