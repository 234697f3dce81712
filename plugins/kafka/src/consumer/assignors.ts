// Java's two plain ways of sharing partitions, under its names for them, so that its consumers can join our groups.

import type { Place } from "../client/calls.ts";

export interface Subscriber {
  readonly memberId: string;
  readonly topics: readonly string[];
}

export type AssignorName = "range" | "roundrobin";

/** Each member's partitions, given how many each topic has. */
export function assign(
  assignor: AssignorName,
  subscribers: readonly Subscriber[],
  partitionsOf: (topic: string) => number,
): Map<string, Place[]> {
  const members = subscribers.toSorted((a, b) => (a.memberId < b.memberId ? -1 : 1));
  const shares = new Map(members.map(({ memberId }) => [memberId, [] as Place[]]));
  let turn = 0;
  for (const topic of [...new Set(members.flatMap(({ topics }) => topics))].sort()) {
    const takers = members.filter(({ topics }) => topics.includes(topic));
    const count = partitionsOf(topic);
    for (let partition = 0; partition < count; partition++) {
      const place =
        assignor === "range" ? Math.floor((partition * takers.length) / count) : turn++ % takers.length;
      shares.get(takers[place]!.memberId)!.push({ topic, partition });
    }
  }
  return shares;
}
