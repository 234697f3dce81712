import { stopComponent, type Context } from "@millrace/core";
import { byTopic, flatten, groupBy, nameOf, type Place } from "../client/calls.ts";
import type { Cluster } from "../client/cluster.ts";
import type { Track } from "./track.ts";

const TIMESTAMP_OF = { earliest: -2, latest: -1 };

type Edge = keyof typeof TIMESTAMP_OF;
export type Reset = Edge | "none";

/** Where a track goes on once its position is gone. */
export interface Move {
  readonly offset: number;
  readonly problem: string;
  readonly skipped: number;
}

/** Decides where reading starts in a partition, and where it goes on after the log has changed under it. */
export class Positions {
  readonly #cluster: Cluster;
  readonly #reset: Reset;
  readonly #isolationLevel: number;
  readonly #log: Context["log"];
  /** How many partitions each topic had when the consumer started. */
  #original: Map<string, number> | undefined;

  constructor(cluster: Cluster, reset: Reset, isolationLevel: number, log: Context["log"]) {
    this.#cluster = cluster;
    this.#reset = reset;
    this.#isolationLevel = isolationLevel;
    this.#log = log;
  }

  /** Call it whenever the cluster has described the topics to read. */
  notice(topics: readonly string[]): void {
    this.#original ??= new Map(topics.map((topic) => [topic, this.#cluster.leadersOf(topic).length]));
  }

  /** By name, for partitions in which the group has no offset. All of one that appeared since the start is new. */
  async starts(places: readonly Place[]): Promise<Map<string, number>> {
    const edgeOf = (place: Place) => {
      const edge = this.#edge(`the group has no offset for ${nameOf(place)}`);
      return place.partition < (this.#original?.get(place.topic) ?? 0) ? edge : "earliest";
    };
    const starts = new Map<string, number>();
    for (const [edge, some] of groupBy(places, edgeOf)) {
      for (const [name, offset] of await this.#offsets(some, edge)) {
        this.#log.info(`the group is new to ${name}, and starts at its ${edge} offset, ${offset}`);
        starts.set(name, offset);
      }
    }
    return starts;
  }

  /** For a track whose position a broker called out of range. */
  async afterGap(track: Track): Promise<Move | undefined> {
    const [name, { position }] = [nameOf(track), track];
    const first = (await this.#offsets([track], "earliest")).get(name)!;
    const end = (await this.#offsets([track], "latest")).get(name)!;
    if (position >= first && position <= end) return undefined;
    const cut = position > end && (await this.afterCut(track));
    if (cut) return cut;
    const edge = this.#edge(`${name} has the offsets from ${first} to ${end}, and not ${position}`);
    if (position > end) {
      const problem = `${name} ends at ${end}, before the offset ${position}`;
      return { offset: edge === "earliest" ? first : end, problem, skipped: 0 };
    }
    // Whatever the policy, nothing that retention has left is skipped.
    const skipped = first - position;
    return {
      offset: first,
      problem: `${skipped} offsets of ${name} were deleted before they were read`,
      skipped,
    };
  }

  /** If a new leader lacks records that the track has read, it gives their offsets to others, which are yet to be read. */
  async afterCut(track: Track): Promise<Move | undefined> {
    const { epoch, position } = track;
    if (epoch === undefined) return undefined;
    const leader = this.#cluster.linkToBroker(this.#cluster.leaderOf(track), "metadata");
    const offset = await leader.endOfEpoch(track, epoch);
    if (offset === undefined || offset >= position) return undefined;
    const problem = `${nameOf(track)} was cut back to ${offset} after it was read up to ${position}`;
    this.#edge(problem);
    return { offset, problem, skipped: 0 };
  }

  /** Throws if the user would rather stop. */
  #edge(problem: string): Edge {
    if (this.#reset === "none")
      throw stopComponent(`${problem}, and kafka.consumer.auto.offset.reset is none`);
    return this.#reset;
  }

  async #offsets(places: readonly Place[], edge: Edge): Promise<Map<string, number>> {
    const answers = await Promise.all(
      Array.from(
        groupBy(places, (place) => this.#cluster.leaderOf(place)),
        async ([leader, led]) => {
          const topics = byTopic(
            led.map(({ topic, partition }) => ({ topic, partition, timestamp: TIMESTAMP_OF[edge] })),
          );
          return this.#cluster
            .linkToBroker(leader, "metadata")
            .call("ListOffsets", { isolationLevel: this.#isolationLevel, topics });
        },
      ),
    );
    return new Map(
      answers
        .flatMap(({ responses }) => flatten(responses))
        .map((answer) => [nameOf(answer), Number(answer.offset)]),
    );
  }
}
