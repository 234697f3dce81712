import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import {
  expandPath,
  makeDirectory,
  replaceFile,
  unlessMissing,
  type ChannelLimits,
  type Context,
  type DurableStore,
  type Entry,
  type StoreContents,
} from "@millrace/core";
import { connect, maskUrl, type Connection } from "@millrace/sql-connector";
import { sqlitePathOf, type Config } from "./config.ts";
import { decodeRecord, encodeRecord } from "./record.ts";
import {
  claimQueue,
  createTables,
  deleteRecords,
  insertRecord,
  selectRecords,
  type Queue,
} from "./tables.ts";

const FLUMES_DATABASE = "~/.flume/jdbc-channel/db";
/** A server that is silent for this long has lost the connection without closing it. */
const ANSWER_MS = 120_000;

/** `holder.json` in the state directory: how the database knows this agent, and where its queue last was. */
interface Holder {
  readonly token: string;
  readonly place?: string;
}

export class JdbcStore implements DurableStore {
  readonly durable = true;
  readonly limits: ChannelLimits;
  readonly #config: Config;
  readonly #context: Context;
  readonly #url: string;
  #connection: Connection | undefined;
  #turn: Promise<unknown> = Promise.resolve();
  #queue!: Queue;
  #next = 0;
  #isInDoubt = false;
  #isClosed = false;

  constructor(config: Config, context: Context) {
    const url = config["driver.url"] ?? `jdbc:sqlite:${join(context.stateDirectory, "channel.sqlite")}`;
    this.#config = config;
    this.#context = context;
    this.#url = url.startsWith("jdbc:derby:") ? `jdbc:sqlite:${sqlitePathOf(url)}` : url;
    this.limits = {
      events: config["maximum.capacity"] || Number.MAX_SAFE_INTEGER,
      bytes: Infinity,
      keepAliveMs: 1000 * config["keep-alive"],
    };
  }

  async open(): Promise<StoreContents> {
    const { name, stateDirectory, log } = this.#context;
    const { queue = name, takeOver, "create.schema": createsSchema, "driver.url": url } = this.#config;
    this.#isClosed = false;
    const path = join(stateDirectory, "holder.json");
    const saved = await unlessMissing(readFile(path, "utf8"));
    const holder = saved === undefined ? { token: randomUUID() } : (JSON.parse(saved) as Holder);
    const place = `the queue ${queue} of ${maskUrl(this.#url).replace(/\?.*/s, "")}`;
    if (holder.place !== place) {
      if (holder.place)
        log.warn(
          `this channel used ${holder.place}; any events in that stay there until it is configured again`,
        );
      else if (!url && existsSync(expandPath(FLUMES_DATABASE)))
        log.warn(
          `Flume's Derby database in ${FLUMES_DATABASE} cannot be read; let Flume deliver any events in it`,
        );
      await makeDirectory(stateDirectory);
      await replaceFile(path, JSON.stringify({ token: holder.token, place } satisfies Holder));
    }
    const [, file] = /^jdbc:sqlite:(?:file:)?([^?]+)/.exec(this.#url) ?? [];
    if (file) await makeDirectory(dirname(expandPath(file)));
    this.#queue = await this.#use(async (connection) => {
      if (createsSchema) await createTables(connection);
      return claimQueue(connection, queue, holder.token, takeOver);
    });
    const { id, first, next } = this.#queue;
    this.#next = next;
    return { id, first, next };
  }

  async append(entries: readonly Entry[]): Promise<void> {
    const last = entries.at(-1);
    if (!last) return;
    const record = {
      first: entries[0]!.first,
      next: last.first + last.batch.length,
      data: encodeRecord(entries),
    };
    const isRepeat = this.#isInDoubt || record.next === record.first;
    this.#isInDoubt = true;
    await this.#use((connection) => insertRecord(connection, this.#queue, record, isRepeat));
    this.#isInDoubt = false;
    this.#next = record.next;
  }

  async read(from: number): Promise<Entry[]> {
    const to = this.#next;
    if (from >= to) return [];
    const records = await this.#use((connection) => selectRecords(connection, this.#queue, from, to));
    return records.flatMap(({ first, next, data }) => {
      const entries = decodeRecord(data);
      if (!entries)
        throw new Error(
          `the events ${first} to ${next} are damaged; restore or delete the rows of millrace_events with queue = ${this.#queue.number} and next_event = ${next}`,
        );
      return entries.filter((entry) => entry.first + entry.batch.length > from);
    });
  }

  release(before: number): Promise<void> {
    return this.#use((connection) => deleteRecords(connection, this.#queue, before));
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#connection?.close();
    await this.#turn;
  }

  /** Takes turns on the one connection, which is replaced if it was lost. */
  #use<T>(work: (connection: Connection) => Promise<T>): Promise<T> {
    const result = this.#turn.then(async () => {
      if (!this.#isClosed && !this.#connection?.isOpen) this.#connection = await this.#connect();
      const connection = this.#connection;
      if (this.#isClosed || !connection) {
        await connection?.close();
        throw new Error("the channel is closed");
      }
      const timer = setTimeout(() => void connection.close(), ANSWER_MS);
      return work(connection).finally(() => clearTimeout(timer));
    });
    this.#turn = result.catch(() => {});
    return result;
  }

  async #connect(): Promise<Connection> {
    const { "db.username": user, "db.password": password, "connection.properties.file": file } = this.#config;
    const properties = file
      ? (await import("properties-file")).getProperties(await readFile(file))
      : undefined;
    return connect(this.#context, { url: this.#url, user, password, properties, create: true });
  }
}
