// Ways of sharing partitions, under Java's names for them, so that its consumers can be in a group with ours.

import { nameOf, type Place } from "../client/calls.ts";

export interface Subscriber {
  readonly memberId: string;
  readonly topics: readonly string[];
  /** What a cooperative member still reads. */
  readonly owned: readonly Place[];
}

/** By the name of Java's class. Where we lead a group, the sticky ones share out in turn, and do not stick. */
export const ASSIGNORS = {
  RangeAssignor: "range",
  RoundRobinAssignor: "roundrobin",
  StickyAssignor: "sticky",
  CooperativeStickyAssignor: "cooperative-sticky",
} as const;

export type AssignorName = (typeof ASSIGNORS)[keyof typeof ASSIGNORS];

/**
 * Each member's partitions, given how many each topic has. One that must leave a cooperative member goes to nobody:
 * that member gives it up and joins again, and the next sharing-out passes it on.
 */
export function assign(
  assignor: AssignorName,
  subscribers: readonly Subscriber[],
  partitionsOf: (topic: string) => number,
): Map<string, Place[]> {
  const members = subscribers.toSorted((a, b) => (a.memberId < b.memberId ? -1 : 1));
  const shares = new Map(members.map(({ memberId }) => [memberId, [] as Place[]]));
  const holders = assignor === "cooperative-sticky" ? members : [];
  const owners = new Map(
    holders.flatMap(({ memberId, owned }) => owned.map((place) => [nameOf(place), memberId])),
  );
  let turn = 0;
  for (const topic of [...new Set(members.flatMap(({ topics }) => topics))].sort()) {
    const takers = members.filter(({ topics }) => topics.includes(topic));
    const count = partitionsOf(topic);
    for (let partition = 0; partition < count; partition++) {
      const index =
        assignor === "range" ? Math.floor((partition * takers.length) / count) : turn++ % takers.length;
      const [place, { memberId }] = [{ topic, partition }, takers[index]!];
      if ((owners.get(nameOf(place)) ?? memberId) === memberId) shares.get(memberId)!.push(place);
    }
  }
  return shares;
}
