// The calls of Kafka's protocol that kafkajs encodes for us, in its spelling. It gives 64-bit numbers as text.

interface Member {
  readonly groupId: string;
  readonly memberId: string;
}

type ByTopic<Partition> = readonly {
  readonly topic: string;
  readonly partitions: readonly (Partition & { readonly partition: number })[];
}[];

export interface Address {
  readonly host: string;
  readonly port: number;
}

export interface TopicMetadata {
  readonly topic: string;
  readonly topicErrorCode: number;
  readonly isInternal: boolean;
  readonly partitionMetadata: readonly { readonly partitionId: number; readonly leader: number }[];
}

/** Each as its request and its answer. */
export interface Calls {
  /** No topics stands for all. */
  Metadata: [
    { topics: readonly string[]; allowAutoTopicCreation: boolean },
    { brokers: readonly (Address & { nodeId: number })[]; topicMetadata: readonly TopicMetadata[] },
  ];
  ListOffsets: [
    { isolationLevel: number; topics: ByTopic<{ timestamp: number }> },
    { responses: ByTopic<{ offset: string }> },
  ];
  GroupCoordinator: [{ groupId: string }, { coordinator: Address }];
  JoinGroup: [
    Member & {
      sessionTimeout: number;
      rebalanceTimeout: number;
      protocolType: "consumer";
      groupProtocols: readonly { name: string; metadata: Buffer }[];
    },
    {
      generationId: number;
      groupProtocol: string;
      leaderId: string;
      memberId: string;
      members: readonly { memberId: string; memberMetadata: Buffer }[];
    },
  ];
  SyncGroup: [
    Member & {
      generationId: number;
      groupAssignment: readonly { memberId: string; memberAssignment: Buffer }[];
    },
    { memberAssignment: Buffer },
  ];
  Heartbeat: [Member & { groupGenerationId: number }, unknown];
  LeaveGroup: [Member, unknown];
  OffsetFetch: [
    { groupId: string; topics: ByTopic<object> },
    { responses: ByTopic<{ offset: string; metadata: string | null }> },
  ];
  OffsetCommit: [
    Member & { groupGenerationId: number; topics: ByTopic<{ offset: number; metadata: string }> },
    unknown,
  ];
}

/** One partition of one topic. */
export interface Place {
  readonly topic: string;
  readonly partition: number;
}

/** As Kafka's own tools write it. */
export function nameOf({ topic, partition }: Place): string {
  return `${topic}-${partition}`;
}

export function byTopic<Partition extends Place>(
  places: readonly Partition[],
): { topic: string; partitions: Partition[] }[] {
  return Array.from(
    groupBy(places, ({ topic }) => topic),
    ([topic, partitions]) => ({ topic, partitions }),
  );
}

export function flatten<Partition>(topics: ByTopic<Partition>): (Partition & Place)[] {
  return topics.flatMap(({ topic, partitions }) => partitions.map((partition) => ({ ...partition, topic })));
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
