import { Condition, describeError, SharedRuns, sleep, type Context } from "@millrace/core";
import { groupBy, nameOf, type Place } from "../client/calls.ts";
import { Cluster, type ClusterOptions } from "../client/cluster.ts";
import { brokerError, errorType, isPassing, passingError, RETRY_MS } from "../client/errors.ts";
import type { BatchCodecs, Compression } from "../records/compression.ts";
import { encodeBatch } from "../records/encode.ts";
import type { Records } from "../records/records.ts";
import { Lane, type Load } from "./lane.ts";

/** Below a broker's default limit, and small enough that the next is encoded while this one is stored. */
const BATCH_BYTES = 512 * 1024;
const REQUEST_BYTES = 1024 * 1024;
const REQUESTS_PER_BROKER = 4;
const TOO_LARGE = new Set(["MESSAGE_TOO_LARGE", "RECORD_LIST_TOO_LARGE"]);
const INVALID = new Set(["INVALID_RECORD", "INVALID_TIMESTAMP", "INVALID_TOPIC_EXCEPTION"]);

export interface ProducerOptions extends ClusterOptions {
  readonly acks: number;
  readonly compression: Compression;
  readonly codecs: BatchCodecs;
  readonly mostRequestBytes: number;
  readonly deliveryMs: number;
}

/** A record that can never be stored. */
export interface Refusal {
  readonly row: number;
  readonly reason: string;
}

/** One call of `send`. */
interface Shipment {
  unanswered: number;
  readonly refusals: Refusal[];
}

interface Sent {
  readonly lane: Lane<Shipment>;
  readonly load: Load<Shipment>;
}

/**
 * Stores records in the partitions that it is told. Whatever gathers for a partition while its last batch is in flight
 * goes as the next, so nothing waits for a timer. Only a batch that was not acknowledged is sent again, and to the same
 * partition. A fault that lasts or cannot pass ends the producer, and fails all that is unanswered.
 */
export class Producer {
  readonly cluster: Cluster;
  readonly #options: ProducerOptions;
  readonly #context: Pick<Context, "log" | "count">;
  readonly #lanes = new Map<string, Lane<Shipment>>();
  /** Those with records and no batch in flight, longest waiting first. */
  readonly #due = new Set<Lane<Shipment>>();
  readonly #inFlight = new Map<number | undefined, number>();
  /** By topic, where it has refused a batch as too large. */
  readonly #batchBytes = new Map<string, number>();
  readonly #staleTopics = new Set<string>();
  readonly #refreshes = new SharedRuns(() => this.#refresh());
  readonly #answered = new Condition();
  readonly #ending = new AbortController();

  constructor(options: ProducerOptions, context: Pick<Context, "log" | "count">) {
    this.cluster = new Cluster(options);
    this.#options = options;
    this.#context = context;
  }

  /** Aborts, with the cause, once it has ended. */
  get signal(): AbortSignal {
    return this.#ending.signal;
  }

  /** Resolves once each record is acknowledged or refused. Within a partition, records keep the order of the calls. */
  async send(
    records: Records,
    parts: readonly (Place & { readonly rows: Uint32Array })[],
  ): Promise<Refusal[]> {
    const shipment: Shipment = { unanswered: 0, refusals: [] };
    for (const part of parts) {
      let lane = this.#lanes.get(nameOf(part));
      if (!lane) this.#lanes.set(nameOf(part), (lane = new Lane(part)));
      lane.add({ records, rows: part.rows, owner: shipment });
      shipment.unanswered += part.rows.length;
      if (!lane.isBusy) this.#due.add(lane);
    }
    this.#dispatch();
    await this.#answered.until(() => shipment.unanswered === 0 || this.signal.aborted);
    if (shipment.unanswered > 0) throw this.signal.reason;
    return shipment.refusals;
  }

  close(reason: unknown = new Error("the producer was closed")): void {
    this.#ending.abort(reason);
    this.cluster.close();
    this.#answered.notify();
  }

  #dispatch(): void {
    if (this.signal.aborted) return;
    const mostBytes = Math.min(REQUEST_BYTES, this.#options.mostRequestBytes);
    for (const [leader, lanes] of groupBy(this.#due, (lane) => this.cluster.leaderOf(lane))) {
      while (lanes.length > 0 && (this.#inFlight.get(leader) ?? 0) < REQUESTS_PER_BROKER) {
        const request: Sent[] = [];
        for (let size = 0; size < mostBytes && lanes.length > 0; size += request.at(-1)!.load.size) {
          const lane = lanes.shift()!;
          lane.isBusy = true;
          this.#due.delete(lane);
          request.push({
            lane,
            load: lane.take(Math.min(mostBytes, this.#batchBytes.get(lane.topic) ?? BATCH_BYTES)),
          });
        }
        this.#inFlight.set(leader, (this.#inFlight.get(leader) ?? 0) + 1);
        this.#deliver(leader, request).catch((error: unknown) => {
          if (!this.signal.aborted) this.#context.count("RollbackCount");
          this.close(error);
        });
      }
    }
  }

  async #deliver(leader: number | undefined, request: readonly Sent[]): Promise<void> {
    const errors = await this.#produce(leader, request).catch((error: unknown) => request.map(() => error));
    this.#inFlight.set(leader, this.#inFlight.get(leader)! - 1);
    const failed = request.filter((sent, index) => !this.#conclude(sent, errors[index]));
    this.#answered.notify();
    this.#dispatch();
    if (failed.length === 0) return;
    await sleep(RETRY_MS, this.signal);
    for (const { lane } of failed) this.#staleTopics.add(lane.topic);
    await this.#refreshes.request();
    for (const { lane } of failed) this.#free(lane);
    this.#dispatch();
  }

  /** Returns each batch's error, if it has one. */
  async #produce(leader: number | undefined, request: readonly Sent[]): Promise<unknown[]> {
    const { acks, compression, codecs, requestMs } = this.#options;
    const link = this.cluster.linkToBroker(leader, "records");
    const batches = await Promise.all(
      request.map(async ({ lane: { topic, partition }, load }) => ({
        topic,
        partition,
        parts: await encodeBatch(load.pieces, compression, codecs),
      })),
    );
    const began = Date.now();
    const answers = await link.produce(batches, acks, requestMs);
    this.#context.count("KafkaEventSendTimer", Date.now() - began);
    const codes = new Map(answers.map((answer) => [nameOf(answer), answer.errorCode]));
    return request.map(({ lane }) => {
      const code = codes.get(nameOf(lane));
      if (code === undefined) return passingError(`the broker did not answer for ${nameOf(lane)}`);
      return code === 0 ? undefined : brokerError(nameOf(lane), code);
    });
  }

  /** Returns false if the batch is to be sent again after a rest. */
  #conclude({ lane, load }: Sent, error: unknown): boolean {
    const type = errorType(error) ?? "";
    if (error !== undefined && !TOO_LARGE.has(type) && !INVALID.has(type)) {
      this.signal.throwIfAborted();
      const isFirst = lane.failingSince === undefined;
      lane.failingSince ??= performance.now();
      if (!isPassing(error) || performance.now() - lane.failingSince > this.#options.deliveryMs) throw error;
      if (isFirst) this.#context.log.warn(`sending to ${nameOf(lane)} again: ${describeError(error)}`);
      lane.putBack(load);
      return false;
    }
    lane.failingSince = undefined;
    if (error !== undefined && load.count > 1) {
      // A broker refuses a batch whole, so halving finds the records to blame and repeats none.
      if (TOO_LARGE.has(type)) this.#batchBytes.set(lane.topic, load.size / 2);
      else lane.mostRecords = Math.ceil(load.count / 2);
      lane.putBack(load);
    } else {
      if (error === undefined) lane.mostRecords *= 2;
      else
        load.pieces[0]!.owner.refusals.push({ row: load.pieces[0]!.rows[0]!, reason: describeError(error) });
      for (const { owner, rows } of load.pieces) owner.unanswered -= rows.length;
    }
    this.#free(lane);
    return true;
  }

  #free(lane: Lane<Shipment>): void {
    lane.isBusy = false;
    if (!lane.isEmpty) this.#due.add(lane);
  }

  async #refresh(): Promise<void> {
    const topics = [...this.#staleTopics];
    this.#staleTopics.clear();
    // If no broker answers, the next attempt to send says so.
    await this.cluster.refresh(topics).catch(() => {});
  }
}
