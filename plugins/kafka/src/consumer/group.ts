import { sleep, type Context } from "@millrace/core";
import { byTopic, flatten, type Address, type Calls, type Place } from "../client/calls.ts";
import type { Cluster, Purpose } from "../client/cluster.ts";
import { errorType, persevere } from "../client/errors.ts";
import {
  decodeShare,
  decodeSubscription,
  encodeShare,
  encodeSubscription,
} from "../client/group-encoding.ts";
import { assign, type AssignorName } from "./assignors.ts";

export interface GroupOptions {
  readonly groupId: string;
  readonly sessionMs: number;
  readonly heartbeatMs: number;
  readonly rebalanceMs: number;
  /** The preferred one first. */
  readonly assignors: readonly AssignorName[];
}

/** One sharing-out of the group's partitions. */
export interface Generation {
  readonly id: number;
  readonly memberId: string;
  readonly places: readonly Place[];
  /** For its leader: the number of partitions of each topic that it shared out. */
  readonly shared: ReadonlyMap<string, number>;
  /** Aborted when the member must join again. */
  readonly ending: AbortController;
}

export interface Commit extends Place {
  readonly offset: number;
  readonly metadata: string;
}

/** Membership of a consumer group. Its heartbeats go on however long events take to deliver. */
export class Group {
  readonly #cluster: Cluster;
  readonly #options: GroupOptions;
  readonly #context: Pick<Context, "count">;
  #coordinator: Address | undefined;
  #memberId = "";

  constructor(cluster: Cluster, options: GroupOptions, context: Pick<Context, "count">) {
    this.#cluster = cluster;
    this.#options = options;
    this.#context = context;
  }

  async join(topics: readonly string[], signal: AbortSignal): Promise<Generation> {
    const generation = await persevere(() => this.#join(topics), signal);
    this.#beat(generation).catch((error: unknown) => generation.ending.abort(error));
    return generation;
  }

  /** Those of the partitions that have one. */
  async committed(places: readonly Place[]): Promise<Commit[]> {
    const { responses } = await this.#call("OffsetFetch", {
      groupId: this.#options.groupId,
      topics: byTopic(places),
    });
    return flatten(responses)
      .map(({ offset, metadata, ...place }) => ({
        ...place,
        offset: Number(offset),
        metadata: metadata ?? "",
      }))
      .filter(({ offset }) => offset >= 0);
  }

  /** The coordinator refuses it once a later generation has formed. */
  async commit({ id, memberId }: Generation, commits: readonly Commit[]): Promise<void> {
    if (commits.length === 0) return;
    const began = Date.now();
    const { groupId } = this.#options;
    await this.#call("OffsetCommit", { groupId, memberId, groupGenerationId: id, topics: byTopic(commits) });
    this.#context.count("KafkaCommitTimer", Date.now() - began);
  }

  /** Spares the others the wait for a member's session to expire. If it fails, they wait. */
  async leave(memberId = this.#memberId): Promise<void> {
    // A join may be holding up the group's own connection.
    if (memberId)
      await this.#call("LeaveGroup", { groupId: this.#options.groupId, memberId }, "metadata").catch(
        () => {},
      );
  }

  async #join(topics: readonly string[]): Promise<Generation> {
    const { groupId, sessionMs, rebalanceMs, assignors } = this.#options;
    const request = () =>
      this.#call("JoinGroup", {
        groupId,
        memberId: this.#memberId,
        sessionTimeout: sessionMs,
        rebalanceTimeout: rebalanceMs,
        protocolType: "consumer",
        groupProtocols: assignors.map((name) => ({ name, metadata: encodeSubscription(topics) })),
      });
    const { generationId, memberId, groupProtocol, members } = await request().catch((error: unknown) => {
      const offered = (error as { cause?: { memberId?: string } }).cause?.memberId;
      if (!offered) throw error;
      this.#memberId = offered;
      return request();
    });
    this.#memberId = memberId;

    // Only the leader is told the members.
    const subscribers = members.map((member) => ({
      ...member,
      ...decodeSubscription(member.memberMetadata),
    }));
    const described = await this.#cluster.refresh([
      ...new Set(subscribers.flatMap((member) => member.topics)),
    ]);
    const shared = new Map(
      described.map(({ topic, partitionMetadata }) => [topic, partitionMetadata.length]),
    );
    const shares = assign(groupProtocol as AssignorName, subscribers, (topic) => shared.get(topic) ?? 0);
    const { memberAssignment } = await this.#call("SyncGroup", {
      groupId,
      memberId,
      generationId,
      groupAssignment: Array.from(shares, ([id, places]) => ({
        memberId: id,
        memberAssignment: encodeShare(places),
      })),
    });
    return {
      id: generationId,
      memberId,
      places: decodeShare(memberAssignment),
      shared,
      ending: new AbortController(),
    };
  }

  async #beat({ id, memberId, ending: { signal } }: Generation): Promise<void> {
    const { groupId, heartbeatMs } = this.#options;
    for (await sleep(heartbeatMs, signal); !signal.aborted; await sleep(heartbeatMs, signal))
      await this.#call("Heartbeat", { groupId, memberId, groupGenerationId: id });
  }

  async #call<Name extends keyof Calls>(
    name: Name,
    parameters: Calls[Name][0],
    purpose: Purpose = "group",
  ): Promise<Calls[Name][1]> {
    const { groupId } = this.#options;
    try {
      this.#coordinator ??= (
        await (await this.#cluster.contact()).call("GroupCoordinator", { groupId })
      ).coordinator;
      return await this.#cluster.linkTo(this.#coordinator, purpose).call(name, parameters);
    } catch (cause) {
      const type = errorType(cause);
      if (type === undefined || type.includes("COORDINATOR")) this.#coordinator = undefined;
      if (type === "UNKNOWN_MEMBER_ID") this.#memberId = "";
      throw new Error(`the group ${groupId}`, { cause });
    }
  }
}
