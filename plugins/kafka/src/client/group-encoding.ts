// What the members of a consumer group tell each other.

import { byTopic, type Place } from "./calls.ts";
import { MemberAssignment, MemberMetadata } from "./kafkajs-internals.ts";

export const encodeSubscription = (topics: readonly string[]): Buffer =>
  MemberMetadata.encode({ version: 0, topics });

export const decodeSubscription = (data: Buffer): string[] => MemberMetadata.decode(data).topics;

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
