import { Condition, describeError, SharedRuns, sleep, type Context } from "@millrace/core";
import { groupBy, nameOf } from "../client/calls.ts";
import type { Cluster } from "../client/cluster.ts";
import { brokerError, errorType, isPassing, passingError, PATIENCE_MS, RETRY_MS } from "../client/errors.ts";
import type { Fetched, FetchOptions } from "../client/link.ts";
import type { BatchCodecs } from "../records/compression.ts";
import { decodeRecords } from "../records/decode.ts";
import type { Move, Positions } from "./positions.ts";
import type { Recipient, Track } from "./track.ts";

export interface FetcherSetting {
  readonly cluster: Cluster;
  readonly options: FetchOptions & { readonly partitionBytes: number; readonly codecs: BatchCodecs };
  readonly recipient: Recipient;
  readonly context: Pick<Context, "log" | "count">;
  /** By the names of their partitions. */
  readonly tracks: ReadonlyMap<string, Track>;
  readonly positions: Positions;
  /** Replaces a track whose position is gone. */
  readonly move: (track: Track, move: Move) => Promise<void>;
}

/** Reads the partitions of one generation, with one fetch in flight to each of their leaders. */
export class Fetcher {
  readonly #setting: FetcherSetting;
  /** Partitions that no fetch is asking for. */
  readonly #idle: Set<string>;
  readonly #busyLeaders = new Set<number | undefined>();
  readonly #failingSince = new Map<string, number>();
  readonly #changed = new Condition();
  readonly #refreshes: SharedRuns;
  readonly #handovers = new Set<Promise<void>>();
  #failure: { error: unknown } | undefined;

  constructor(setting: FetcherSetting) {
    const { cluster, tracks } = setting;
    this.#setting = setting;
    this.#idle = new Set(tracks.keys());
    this.#refreshes = new SharedRuns(async () => {
      await cluster.refresh([...new Set(Array.from(tracks.values(), ({ topic }) => topic))]).catch(() => {});
    });
  }

  /** Until `signal` aborts or a fault lasts. Nothing is handed on once it has settled. */
  async run(signal: AbortSignal): Promise<void> {
    const { cluster, tracks } = this.#setting;
    const isOver = () => signal.aborted || this.#failure !== undefined;
    const leaderOf = (name: string) => cluster.leaderOf(tracks.get(name)!);
    while (!isOver()) {
      for (const [leader, names] of groupBy(this.#idle, leaderOf)) {
        if (this.#busyLeaders.has(leader)) continue;
        this.#busyLeaders.add(leader);
        for (const name of names) this.#idle.delete(name);
        void this.#fetch(leader, names, isOver, signal)
          .catch((error: unknown) => (this.#failure ??= { error }))
          .finally(() => {
            // A broker fills its answer in the order asked, so each partition gets its turn at the front.
            for (const name of [...names.slice(1), names[0]!]) this.#idle.add(name);
            this.#busyLeaders.delete(leader);
            this.#changed.notify();
          });
      }
      const hasWork = () => [...this.#idle].some((name) => !this.#busyLeaders.has(leaderOf(name)));
      await this.#changed.until(() => isOver() || hasWork(), signal);
    }
    await Promise.allSettled(this.#handovers);
    if (this.#failure && !signal.aborted) throw this.#failure.error;
  }

  async #fetch(
    leader: number | undefined,
    names: readonly string[],
    isOver: () => boolean,
    signal: AbortSignal,
  ): Promise<void> {
    const { cluster, options, recipient, tracks, context } = this.#setting;
    await recipient.ready();
    if (isOver()) return;
    const began = Date.now();
    const wanted = names.map((name) => {
      const { topic, partition, position } = tracks.get(name)!;
      return { topic, partition, fetchOffset: position, maxBytes: options.partitionBytes };
    });
    let hasFailed = false;
    const tolerate = (name: string, error: unknown) => {
      if (isOver()) return;
      hasFailed = true;
      const since = this.#failingSince.get(name);
      if (since === undefined) {
        this.#failingSince.set(name, began);
        context.log.warn(`cannot read ${name} for now: ${describeError(error)}`);
      }
      if (!isPassing(error) || began - (since ?? began) > PATIENCE_MS) throw error;
    };

    let answers: Fetched[] = [];
    try {
      answers = await cluster.linkToBroker(leader, "records").fetch(wanted, options);
    } catch (error) {
      for (const name of names) tolerate(name, error);
    }
    context.count("KafkaEventGetTimer", Date.now() - began);
    if (answers.every(({ data }) => data.length === 0)) context.count("KafkaEmptyCount");
    for (const answer of answers) {
      const name = nameOf(answer);
      if (answer.data.length > 0) await recipient.ready();
      if (isOver()) return;
      const handover = this.#handOver(tracks.get(name)!, answer);
      this.#handovers.add(handover);
      await handover.then(
        () => this.#failingSince.delete(name),
        (error: unknown) => tolerate(name, error),
      );
      this.#handovers.delete(handover);
    }
    if (!hasFailed) return;
    await sleep(RETRY_MS, signal);
    if (!isOver()) await this.#refreshes.request();
  }

  async #handOver(track: Track, answer: Fetched): Promise<void> {
    const { recipient, options, positions, move } = this.#setting;
    if (answer.errorCode !== 0) {
      const error = brokerError(nameOf(track), answer.errorCode);
      const gap = errorType(error) === "OFFSET_OUT_OF_RANGE" ? await positions.afterGap(track) : false;
      if (gap) return move(track, gap);
      throw gap === false
        ? error
        : passingError(`its leader has the offset ${track.position}, but does not serve it`);
    }
    if (answer.data.length === 0) return;
    const records = await decodeRecords(answer, track.position, recipient.headerNames, options.codecs).catch(
      (cause: unknown) => {
        throw new Error(`cannot read ${nameOf(track)} at offset ${track.position}`, { cause });
      },
    );
    if (records.next <= track.position) return;
    const cut = records.firstEpoch !== track.epoch && (await positions.afterCut(track));
    await (cut ? move(track, cut) : track.deliver(records));
  }
}
