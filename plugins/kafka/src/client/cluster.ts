import { loadClientTls, type ClientTlsConfig } from "@millrace/tls";
import type { Address, Place, TopicMetadata } from "./calls.ts";
import { brokerError, passingError } from "./errors.ts";
import { Link, type LinkOptions } from "./link.ts";

export interface ClusterOptions extends Omit<LinkOptions, "tls"> {
  /** Asked whenever no broker that is known answers. */
  readonly bootstrap: () => Promise<readonly Address[]>;
  readonly tls: ClientTlsConfig;
  readonly createsTopics: boolean;
  readonly metadataAgeMs: number;
}

/** A broker answers a connection's calls in turn, so those that may wait long each get their own. */
export type Purpose = "metadata" | "records" | "group";

/** A cluster's brokers, who leads each partition, and the connections to them. */
export class Cluster {
  readonly options: ClusterOptions;
  readonly #links = new Map<string, Link>();
  readonly #leaders = new Map<string, readonly (number | undefined)[]>();
  #brokers = new Map<number, Address>();
  #linkOptions: LinkOptions | undefined;
  #contact: Promise<Link> | undefined;
  #isClosed = false;

  constructor(options: ClusterOptions) {
    this.options = options;
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  /** A connection to whichever broker answers. */
  async contact(): Promise<Link> {
    const known = this.#contact;
    const link = await known?.catch(() => undefined);
    if (link && !link.isClosed) return link;
    if (this.#contact === known) this.#contact = this.#findContact();
    return this.#contact!;
  }

  /** Learns the leaders of some topics, or of all, and returns the topics with whatever error each has. */
  async refresh(topics: readonly string[] | "all"): Promise<readonly TopicMetadata[]> {
    if (topics.length === 0) return [];
    const { brokers, topicMetadata } = await (
      await this.contact()
    ).call("Metadata", {
      topics: topics === "all" ? [] : topics,
      allowAutoTopicCreation: this.options.createsTopics,
    });
    this.#brokers = new Map(brokers.map(({ nodeId, host, port }) => [nodeId, { host, port }]));
    for (const { topic, partitionMetadata } of topicMetadata) {
      const leaders: (number | undefined)[] = [];
      for (const { partitionId, leader } of partitionMetadata)
        leaders[partitionId] = this.#brokers.has(leader) ? leader : undefined;
      this.#leaders.set(topic, leaders);
    }
    return topicMetadata;
  }

  /** As `refresh`, but throws a topic's error. */
  async describe(topics: readonly string[]): Promise<void> {
    const failed = (await this.refresh(topics)).find(({ topicErrorCode }) => topicErrorCode !== 0);
    if (failed) throw brokerError(`the topic ${failed.topic}`, failed.topicErrorCode);
  }

  /** By partition, as last learnt. */
  leadersOf(topic: string): readonly (number | undefined)[] {
    return this.#leaders.get(topic) ?? [];
  }

  leaderOf({ topic, partition }: Place): number | undefined {
    return this.leadersOf(topic)[partition];
  }

  linkToBroker(id: number | undefined, purpose: Purpose): Link {
    const address = id === undefined ? undefined : this.#brokers.get(id);
    if (!address) throw passingError("a partition has no leader");
    return this.linkTo(address, purpose);
  }

  linkTo(address: Address, purpose: Purpose): Link {
    if (this.#isClosed) throw new Error("the client is closed");
    const key = `${purpose} ${address.host}:${address.port}`;
    let link = this.#links.get(key);
    if (!link || link.isClosed) this.#links.set(key, (link = new Link(address, this.#linkOptions!)));
    return link;
  }

  close(): void {
    this.#isClosed = true;
    for (const link of this.#links.values()) link.close();
  }

  async #findContact(): Promise<Link> {
    this.#linkOptions ??= { ...this.options, tls: await loadClientTls(this.options.tls) };
    const tryEach = async (addresses: readonly Address[]) => {
      const first = Math.floor(Math.random() * addresses.length);
      let failure: unknown = passingError("no broker is known");
      for (const address of [...addresses.slice(first), ...addresses.slice(0, first)]) {
        const link = this.linkTo(address, "metadata");
        try {
          await link.open();
          return link;
        } catch (error) {
          failure = error;
        }
      }
      throw failure;
    };
    return tryEach([...this.#brokers.values()]).catch(async () => tryEach(await this.options.bootstrap()));
  }
}
