import { randomUUID } from "node:crypto";
import { describeError, SharedRuns, sleep, unwatched, type Context } from "@millrace/core";
import { nameOf, type Place } from "../client/calls.ts";
import { Cluster, type ClusterOptions } from "../client/cluster.ts";
import { brokerError, errorType, isPassing, passingError, persevere } from "../client/errors.ts";
import { Fetcher, type FetcherSetting } from "./fetcher.ts";
import { Group, type Generation, type GroupOptions } from "./group.ts";
import { Positions, type Move, type Reset } from "./positions.ts";
import type { Recipient, Track } from "./track.ts";

const COMMIT_MS = 200;
/** How long events in flight get to become safe before their partitions are given up. */
const HANDOVER_MS = 3000;
/** How long the last commit and the leaving may take. */
const FAREWELL_MS = 3000;
/** How often a topic that does not exist yet is looked for. */
const MISSING_TOPIC_MS = 1000;

export interface ConsumerOptions extends ClusterOptions, GroupOptions {
  readonly subscription: readonly string[] | ((topic: string) => boolean);
  readonly reset: Reset;
  readonly fetch: FetcherSetting["options"];
}

/** Reads its share of a group's partitions, and commits each offset once all before it is safe. */
export class Consumer {
  readonly #options: ConsumerOptions;
  readonly #recipient: Recipient;
  readonly #context: Pick<Context, "log" | "count">;
  readonly #cluster: Cluster;
  readonly #group: Group;
  readonly #positions: Positions;
  readonly #tracks: Map<string, Track>;
  readonly #committed = new WeakMap<Track, number>();
  readonly #commits = new SharedRuns(() => this.#commit());
  readonly #missing = new Set<string>();
  /** The one whose partitions `#tracks` holds, if any. */
  #generation: Generation | undefined;
  #joined: Generation | undefined;
  #fetching: Promise<unknown> = Promise.resolve();

  constructor(options: ConsumerOptions, recipient: Recipient, context: Pick<Context, "log" | "count">) {
    this.#options = options;
    this.#recipient = recipient;
    this.#context = context;
    this.#cluster = new Cluster(options);
    this.#group = new Group(this.#cluster, options, context);
    this.#positions = new Positions(this.#cluster, options.reset, options.fetch.isolationLevel, context.log);
    this.#tracks = new Map(recipient.tracks.map((track) => [nameOf(track), track]));
    for (const counter of [
      "KafkaEventGetTimer",
      "KafkaCommitTimer",
      "KafkaEmptyCount",
      "KafkaOffsetsSkippedCount",
    ])
      context.count(counter, 0);
  }

  async connect(): Promise<void> {
    await this.#cluster.contact();
  }

  /** Reads until `stopping` aborts. It stays a member, and goes on committing, until `close`. */
  async run(stopping: AbortSignal): Promise<void> {
    try {
      const { formerMember } = this.#recipient;
      if (formerMember) await this.#group.leave(formerMember);
      while (!stopping.aborted) await this.#serveGeneration(stopping);
    } catch (error) {
      if (!stopping.aborted) throw error;
    }
  }

  /** Once `stopping` has aborted: resolves when nothing more is handed on. */
  async quiet(): Promise<void> {
    await this.#fetching.catch(() => {});
  }

  async close(): Promise<void> {
    const farewell = async () => {
      await this.#commits.request().catch((error: unknown) => {
        this.#context.log.warn(`could not commit the last offsets: ${describeError(error)}`);
      });
      await this.#group.leave();
    };
    await atMost(FAREWELL_MS, farewell());
    this.#joined?.ending.abort();
    this.#cluster.close();
  }

  async #serveGeneration(stopping: AbortSignal): Promise<void> {
    const { groupId, fetch, sessionMs } = this.#options;
    this.#generation = undefined;
    const topics = await persevere(() => this.#topics(), stopping);
    this.#positions.notice(topics);
    const generation = (this.#joined = await this.#group.join(topics, stopping));
    const { ending, places } = generation;
    if (this.#cluster.isClosed) return ending.abort();
    this.#recipient.joined?.(generation.memberId);
    const ended = new AbortController();
    const end = () => ended.abort();
    for (const signal of [stopping, ending.signal]) signal.addEventListener("abort", end);
    try {
      stopping.throwIfAborted();
      await persevere(() => this.#adopt(generation, ended.signal), ended.signal);
      this.#context.log.info(
        `reads ${places.map(nameOf).join(", ") || "no partition"} for the group ${groupId}`,
      );
      void this.#keepCommitting(generation).catch((error: unknown) => ending.abort(error));
      void this.#watchTopics(generation, topics).catch((error: unknown) => ending.abort(error));
      const fetcher = new Fetcher({
        cluster: this.#cluster,
        options: fetch,
        recipient: this.#recipient,
        context: this.#context,
        tracks: this.#tracks,
        positions: this.#positions,
        move: (track, move) => this.#move(track, move),
      });
      await (this.#fetching = fetcher.run(ended.signal));
    } catch (error) {
      if (!ended.signal.aborted) throw error;
    } finally {
      stopping.removeEventListener("abort", end);
    }
    if (stopping.aborted) return;
    if (!isPassing(ending.signal.reason)) throw ending.signal.reason;
    await atMost(
      Math.min(HANDOVER_MS, sessionMs / 3),
      Promise.all(Array.from(this.#tracks.values(), (track) => track.settled())),
    );
    await this.#commits.request().catch(() => {});
  }

  /** The topics to subscribe to, as the cluster now has them. */
  async #topics(): Promise<string[]> {
    const { subscription } = this.#options;
    if (typeof subscription === "function") {
      const all = await this.#cluster.refresh("all");
      return all
        .flatMap(({ topic, isInternal }) => (!isInternal && subscription(topic) ? [topic] : []))
        .sort();
    }
    for (const { topic, topicErrorCode } of await this.#cluster.refresh(subscription)) {
      const error = topicErrorCode === 0 ? undefined : brokerError(`the topic ${topic}`, topicErrorCode);
      if (error && !isPassing(error)) throw error;
      if (!error) this.#missing.delete(topic);
      else if (!this.#missing.has(topic))
        this.#context.log.warn(`waiting for the topic ${topic}: ${errorType(error)}`);
      if (error) this.#missing.add(topic);
    }
    return [...subscription];
  }

  /** Throws once there is another topic to read, or, for its leader, another partition to share out. */
  async #watchTopics({ ending, shared }: Generation, topics: readonly string[]): Promise<void> {
    const { signal } = ending;
    for (;;) {
      const isWaiting = [...shared.values()].includes(0) || this.#missing.size > 0;
      await sleep(Math.min(this.#options.metadataAgeMs, isWaiting ? MISSING_TOPIC_MS : Infinity), signal);
      if (signal.aborted) return;
      const now = await persevere(() => this.#topics(), signal);
      await persevere(
        () => this.#cluster.refresh([...shared.keys()].filter((topic) => !now.includes(topic))),
        signal,
      );
      const hasGrown = [...shared].some(([topic, count]) => this.#cluster.leadersOf(topic).length !== count);
      if (hasGrown || now.join() !== topics.join()) throw passingError("its topics have changed");
    }
  }

  /** Gives each of the generation's partitions a track, and says so to the group before reading any. */
  async #adopt(generation: Generation, signal: AbortSignal): Promise<void> {
    const { places } = generation;
    await this.#cluster.refresh([...new Set(places.map(({ topic }) => topic))]);
    const commits = new Map(
      (places.length > 0 ? await this.#group.committed(places) : []).map((commit) => [
        nameOf(commit),
        commit,
      ]),
    );
    const starts = await this.#positions.starts(places.filter((place) => !commits.has(nameOf(place))));
    signal.throwIfAborted();

    const names = new Set(places.map(nameOf));
    for (const [name, track] of this.#tracks) {
      const commit = commits.get(name);
      if (names.has(name) && commit?.metadata === track.token) this.#committed.set(track, commit.offset);
      else this.#drop(track);
    }
    for (const place of places) {
      const name = nameOf(place);
      if (!this.#tracks.has(name)) this.#begin(place, commits.get(name)?.offset ?? starts.get(name)!);
    }
    this.#generation = generation;
    await this.#commits.request();
  }

  /** Commits would pass over events of the old track that are not yet safe, so until they are, nothing moves. */
  async #move(track: Track, { offset, problem, skipped }: Move): Promise<void> {
    await atMost(HANDOVER_MS, track.settled());
    if (track.safe < track.position) return;
    this.#context.count("KafkaOffsetsSkippedCount", skipped);
    this.#context.log.error(`${problem}; going on at ${offset}`);
    this.#drop(track);
    this.#begin(track, offset);
  }

  #begin({ topic, partition }: Place, offset: number): void {
    const track = this.#recipient.begin({ topic, partition }, offset, `millrace-${randomUUID()}`);
    this.#tracks.set(nameOf(track), track);
  }

  #drop(track: Track): void {
    track.end();
    this.#tracks.delete(nameOf(track));
  }

  async #keepCommitting({ ending: { signal } }: Generation): Promise<void> {
    for (await sleep(COMMIT_MS, signal); !signal.aborted; await sleep(COMMIT_MS, signal))
      await this.#commits.request();
  }

  async #commit(): Promise<void> {
    if (!this.#generation) return;
    const due = [...this.#tracks.values()]
      .filter((track) => track.safe > (this.#committed.get(track) ?? -1))
      .map((track) => ({
        track,
        topic: track.topic,
        partition: track.partition,
        offset: track.safe,
        metadata: track.token,
      }));
    await this.#group.commit(this.#generation, due);
    for (const { track, offset } of due) this.#committed.set(track, offset);
  }
}

/** Stops waiting for `work` after a time. Its failure counts as its end. */
async function atMost(milliseconds: number, work: Promise<unknown>): Promise<void> {
  const over = new AbortController();
  void unwatched(work.finally(() => over.abort()));
  await sleep(milliseconds, over.signal);
}
