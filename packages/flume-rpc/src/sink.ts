import {
  field,
  unwatched,
  type Batch,
  type Sequence,
  type Sink,
  type SinkContext,
  type z,
} from "@millrace/core";
import { RpcConnection, type ConnectionOptions } from "./connection.ts";
import { senderConfig, senderOptions, type SenderConfig } from "./sender-config.ts";
import type { Protocol } from "./wire/protocol.ts";

/** The keys that the Avro and Thrift sinks share. */
export const rpcSinkConfig = senderConfig.extend({
  hostname: field.word().describe("The receiver's host name or address."),
  port: field.port().describe("The receiver's port."),
  "reset-connection-interval": field
    .integer()
    .default(0)
    .describe(
      "Seconds after which to connect anew, so that a load balancer can choose again. With 0, never.",
    ),
  maxIoWorkers: field.ignored("One thread does all sending."),
});

/** To Millrace, a write only sends, and `sync` awaits the answers. To anyone else, a write awaits its own. */
export class RpcSink implements Sink<null> {
  readonly sync?: () => Promise<null>;
  readonly #options: ConnectionOptions;
  readonly #context: SinkContext;

  readonly #resetMs: number;
  #connection: RpcConnection;
  #resetAt = Infinity;
  #answers: Promise<unknown> = Promise.resolve();

  #isClosed = false;

  constructor(
    protocol: Protocol,
    config: z.output<typeof rpcSinkConfig> & SenderConfig,
    context: SinkContext,
  ) {
    const seconds = config["reset-connection-interval"];
    this.#options = { ...senderOptions(config), protocol, host: config.hostname, port: config.port };

    this.#context = context;
    if (protocol.canPipeline) this.sync = () => this.#answers.then(() => null);
    this.#resetMs = seconds > 0 ? 1000 * seconds : Infinity;
    this.#connection = new RpcConnection(this.#options);
  }

  get batchSize(): number | undefined {
    return this.#connection.isPipelined ? undefined : this.#options.batchSize;
  }

  async start(): Promise<void> {
    await this.#connection.open();

    this.#resetAt = performance.now() + this.#resetMs;
  }

  async write(batch: Batch, _: AbortSignal, sequence?: Sequence): Promise<void> {
    if (this.#connection.isClosed || performance.now() > this.#resetAt) await this.#reconnect();
    const answer = this.#connection.send(batch, sequence);
    if (this.#connection.isPipelined) {
      this.#answers = unwatched(Promise.all([this.#answers, answer]).then(() => {}));
    } else {
      await answer;
      // This receiver cannot drop repeats, so what it took must be committed before the next write can fail.
      if (this.sync) this.#context.requestSync();
    }
  }

  close(): void {
    this.#isClosed = true;
    this.#connection.close();
  }

  /** A connection that ended with every call answered, as an idle one may, is no failure. */
  async #reconnect(): Promise<void> {
    await this.#answers;
    if (this.#isClosed) throw new Error("the sink is closed");
    this.#connection.close();
    this.#connection = new RpcConnection(this.#options);
    await this.start();
  }
}
