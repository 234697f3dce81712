// kafkajs carries our calls: connections, TLS, SASL, versions, throttling and encoding. Its producer and consumer are
// not used. The producer can lose records when it retries and is quadratic in their number, the consumer's heartbeats
// wait for its handler, and both make objects per record. So record batches pass through here as bytes.

import { connect, isIP, type Socket } from "node:net";
import { connect as connectSecurely, type ConnectionOptions } from "node:tls";
import { sizeOf } from "../records/encode.ts";
import { byTopic, flatten, type Address, type Calls, type Place } from "./calls.ts";
import { passingError } from "./errors.ts";
import {
  apiKeys,
  Broker,
  ConnectionPool,
  Decoder,
  Encoder,
  requests,
  type Connection,
  type Exchange,
} from "./kafkajs-internals.ts";
import { EPOCH_CALL, epochEndExchange } from "./leader-epoch.ts";

const KEEP_ALIVE_MS = 60_000;
/** The first versions that carry record batches, which came with Kafka 0.11. */
const OLDEST = { Produce: 3, Fetch: 4 };
const SILENT = { namespace: (): object => SILENT, debug() {}, info() {}, warn() {}, error() {} };

export interface Login {
  readonly mechanism: string;
  readonly username: string;
  readonly password: string;
}

export interface LinkOptions {
  readonly clientId: string;
  readonly tls: ConnectionOptions | undefined;
  readonly login: Login | undefined;
  readonly connectMs: number;
  readonly requestMs: number;
}

export interface FetchOptions {
  readonly maxWaitTime: number;
  readonly minBytes: number;
  readonly maxBytes: number;
  readonly isolationLevel: number;
}

export interface RecordBatch extends Place {
  readonly parts: readonly Buffer[];
}

export interface Fetched extends Place {
  readonly errorCode: number;
  readonly aborted: readonly { readonly producer: number; readonly firstOffset: number }[];
  /** Record batches, of which the last may be cut short. */
  readonly data: Buffer;
}

/** One connection to one broker. It retries nothing, and once it has broken it stays closed. */
export class Link {
  readonly #name: string;
  readonly #broker: Broker;
  readonly #connected: Promise<Connection>;
  #socket: Socket | undefined;
  #isClosed = false;

  constructor({ host, port }: Address, { clientId, tls, login, connectMs, requestMs }: LinkOptions) {
    this.#name = `${host}:${port}`;
    const socketFactory = ({ onConnect }: { onConnect: () => void }) => {
      if (this.#isClosed || this.#socket) throw new Error("the connection is closed");
      this.#socket = tls
        ? connectSecurely({ host, port, ...(!isIP(host) && { servername: host }), ...tls }, onConnect)
        : connect({ host, port }, onConnect);
      return this.#socket
        .setNoDelay(true)
        .setKeepAlive(true, KEEP_ALIVE_MS)
        .once("end", () => this.close())
        .once("close", () => (this.#isClosed = true));
    };
    const connectionPool = new ConnectionPool({
      host,
      port,
      clientId,
      socketFactory,
      sasl: login && { ...login },
      connectionTimeout: connectMs,
      requestTimeout: requestMs,
      logger: SILENT,
    });
    this.#broker = new Broker({ connectionPool, logger: SILENT });
    this.#connected = this.#connect();
    this.#connected.catch(() => {});
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  /** Resolves once it is connected and logged in. */
  async open(): Promise<void> {
    await this.#connected;
  }

  /** Throws the first error code in the answer. Only `Metadata` leaves them there, since each concerns one topic. */
  async call<Name extends keyof Calls>(name: Name, parameters: Calls[Name][0]): Promise<Calls[Name][1]> {
    return (await this.#send(name, parameters, (exchange, connection) =>
      connection.send(name === "Metadata" ? unchecked(exchange) : exchange),
    )) as Calls[Name][1];
  }

  /** Sends one record batch to each partition, and returns how each fared. */
  async produce(
    batches: readonly RecordBatch[],
    acks: number,
    timeoutMs: number,
  ): Promise<(Place & { errorCode: number })[]> {
    const { topics } = (await this.#send("Produce", { acks }, async ({ request, response }, connection) => {
      // As `connection.send`, which would copy the batches three times.
      await connection.authenticate();
      if (this.#isClosed || !connection.isConnected()) throw passingError("the connection is closed");
      const correlationId = connection.nextCorrelationId();
      const head = new Encoder()
        .writeInt16(request.apiKey)
        .writeInt16(request.apiVersion)
        .writeInt32(correlationId);
      head.writeString(connection.clientId).writeString(null).writeInt16(acks).writeInt32(timeoutMs);
      const sendRequest = () => {
        this.#socket!.cork();
        for (const piece of framed(head, batches)) this.#socket!.write(piece);
        this.#socket!.uncork();
      };
      const { payload } = await new Promise<{ payload: Buffer }>((resolve, reject) => {
        connection.requestQueue.push({
          entry: { ...request, correlationId, resolve, reject },
          expectResponse: true,
          sendRequest,
        });
      });
      const answer = (await response.decode(payload)) as { clientSideThrottleTime?: number };
      connection.requestQueue.maybeThrottle(answer.clientSideThrottleTime ?? 0);
      return answer;
    })) as { topics: { topicName: string; partitions: { partition: number; errorCode: number }[] }[] };
    return flatten(topics.map(({ topicName, partitions }) => ({ topic: topicName, partitions })));
  }

  async fetch(
    places: readonly (Place & { readonly fetchOffset: number; readonly maxBytes: number })[],
    options: FetchOptions,
  ): Promise<Fetched[]> {
    const parameters = { ...options, replicaId: -1, topics: byTopic(places) };
    const { fetched } = (await this.#send("Fetch", parameters, (exchange, connection) =>
      connection.send({
        ...exchange,
        response: {
          decode: (payload) => decodeFetch(payload, exchange.request.apiVersion),
          parse: (decoded) => decoded,
        },
      }),
    )) as ReturnType<typeof decodeFetch>;
    return fetched;
  }

  /** Where the records of a partition's leader of that epoch end, if this broker can tell. */
  async endOfEpoch(place: Place, epoch: number): Promise<number | undefined> {
    const connection = await this.#connected;
    if ((this.#broker.versions[EPOCH_CALL.apiKey]?.maxVersion ?? 0) < EPOCH_CALL.apiVersion) return undefined;
    const { end } = (await this.#watch("OffsetForLeaderEpoch", () =>
      connection.send(epochEndExchange(place, epoch)),
    )) as { end: number };
    return end < 0 ? undefined : end;
  }

  /** Calls that are under way fail. */
  close(): void {
    this.#isClosed = true;
    this.#socket?.destroy(new Error("the connection was closed"));
  }

  async #connect(): Promise<Connection> {
    try {
      await this.#broker.connect();
      return await this.#broker.connectionPool.getConnection();
    } catch (cause) {
      const hasSocket = this.#socket !== undefined && this.#socket.bytesWritten > 0;
      const isUnanswered = hasSocket && !String(cause).includes("SASL");
      this.close();
      const hint = isUnanswered ? " (does security.protocol match its listener?)" : "";
      throw new Error(`cannot connect to the broker ${this.#name}${hint}`, { cause });
    }
  }

  async #send(
    name: string,
    parameters: object,
    send: (exchange: Exchange, connection: Connection) => Promise<unknown>,
  ): Promise<unknown> {
    const connection = await this.#connected;
    const exchange = this.#broker.lookupRequest(apiKeys[name]!, requests[name])(parameters);
    if (exchange.request.apiVersion < (OLDEST[name as keyof typeof OLDEST] ?? 0))
      throw new Error(`the broker ${this.#name} is older than Kafka 0.11`);
    return this.#watch(name, () => send(exchange, connection));
  }

  async #watch(name: string, send: () => Promise<unknown>): Promise<unknown> {
    if (this.#isClosed) throw passingError(`the connection to the broker ${this.#name} is closed`);
    try {
      return await send();
    } catch (error) {
      if (error instanceof Error && "type" in error) throw error;
      // A request that timed out could still overtake its own retry.
      this.close();
      throw new Error(`${name} at the broker ${this.#name} failed`, { cause: error });
    }
  }
}

function unchecked(exchange: Exchange): Exchange {
  return { ...exchange, response: { ...exchange.response, parse: (decoded) => decoded } };
}

/** A produce request of version 3 to 7, after its size. `head` has all that comes before the topics. */
function framed(head: Encoder, batches: readonly RecordBatch[]): Buffer[] {
  const topics = byTopic(batches);
  const pieces = [head.writeInt32(topics.length).buffer];
  for (const { topic, partitions } of topics) {
    pieces.push(new Encoder().writeString(topic).writeInt32(partitions.length).buffer);
    for (const { partition, parts } of partitions) {
      pieces.push(new Encoder().writeInt32(partition).writeInt32(sizeOf(parts)).buffer);
      for (const part of parts) pieces.push(part);
    }
  }
  return [new Encoder().writeInt32(sizeOf(pieces)).buffer, ...pieces];
}

/** Versions 4 to 11. */
function decodeFetch(payload: Buffer, version: number) {
  const decoder = new Decoder(payload);
  const int64 = () => Number(decoder.readInt64().toString());
  const throttleMs = decoder.readInt32();
  // The error and the id of a fetch session, which we do not open.
  if (version >= 7) decoder.forward(2 + 4);
  const fetched = decoder.readArray(() => {
    const topic = decoder.readString();
    return decoder.readArray((): Fetched => {
      const [partition, errorCode] = [decoder.readInt32(), decoder.readInt16()];
      // The high watermark, the last stable offset and the start of the log.
      for (let offsets = version >= 5 ? 3 : 2; offsets > 0; offsets--) int64();
      const aborted = decoder.readArray(() => ({ producer: int64(), firstOffset: int64() }));
      if (version >= 11) decoder.readInt32();
      return { topic, partition, errorCode, aborted, data: decoder.readBytes() ?? Buffer.alloc(0) };
    });
  });
  return { fetched: fetched.flat(), clientSideThrottleTime: version >= 8 ? throttleMs : 0 };
}
