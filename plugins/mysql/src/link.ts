import { Readable } from "node:stream";
import { Condition, errorCode } from "@millrace/core";
import { blockOf, renderSql, type RowBlock, type Sql } from "@millrace/sql-connector";
import type { ResultSetHeader } from "mysql2";
import { BinaryRows } from "./binary-rows.ts";
import type { Definition, Mapping } from "./columns.ts";
import type { Client } from "./log-in.ts";
import { parameterOf } from "./parameters.ts";

/** The driver calls `execute` with each packet of a command's answer, until that returns true. */
interface Command {
  execute: (this: Command, packet: Packet | undefined, client: Client) => boolean;
  /** What the command would do with the next packet. */
  readonly next: unknown;
  readonly row: unknown;
  on(event: "fields", listener: (definitions: Definition[] | undefined) => void): void;
}

interface Packet {
  readonly buffer: Buffer;
  readonly offset: number;
  readonly end: number;
}

type Callback = (error: Error | null, result: unknown) => void;

/** A shutdown, a killed connection, a packet that is too large, and an idle session's end. The socket closes next. */
const FATAL_ERRORS = new Set([1053, 1927, 1153, 4031]);
/** Below the least `max_allowed_packet` that servers come with. */
const PACKET_BYTES = 512 * 1024;

/** The driver's connection as promises, none of which outlives the socket. */
export class Link {
  readonly #client: Client;
  readonly #mapping: Mapping;
  readonly #changed = new Condition();
  #loss: Error | undefined;

  constructor(client: Client, mapping: Mapping) {
    this.#client = client;
    this.#mapping = mapping;
    client.on("error", (error: Error) => this.#lose(error));
    client.stream.on("close", () => this.#lose(new Error("the server closed the connection")));
    client.stream.on("drain", () => this.#changed.notify());
  }

  get isOpen(): boolean {
    return !this.#loss;
  }

  /** Runs a statement of our own that binds nothing and has a small result, if any. */
  command<Result = ResultSetHeader>(text: string): Promise<Result> {
    return this.#call((done) => this.#client.query(text, done));
  }

  /** Runs a `LOAD DATA LOCAL`. The server gets `chunks` whatever file it asks for. */
  load(text: string, chunks: AsyncIterable<Buffer>): Promise<ResultSetHeader> {
    const infileStreamFactory = () => Readable.from(this.#paced(chunks), { highWaterMark: 1 });
    return this.#call((done) => this.#client.query({ sql: text, infileStreamFactory }, done));
  }

  async *run(statement: Sql): AsyncGenerator<RowBlock, number, void> {
    const parameters = statement.values.map(parameterOf);
    const text = renderSql(statement, (index) => parameters[index]!.mark);
    const socket = this.#client.stream;
    const blocks: RowBlock[] = [];
    let rows: BinaryRows | undefined;
    let isDone = false;
    const receive = (block: RowBlock) => {
      if (blocks.push(block) > 1) socket.pause();
      this.#changed.notify();
    };
    const result = this.#call<ResultSetHeader>((done) => {
      const values = parameters.map(({ value }) => value);
      const command = this.#client.execute(text, values, done) as unknown as Command;
      const driversExecute = command.execute;
      command.on("fields", (definitions) => {
        if (!definitions) return;
        rows = new BinaryRows(definitions, this.#mapping, receive);
        receive(blockOf(rows.columns, []));
      });
      command.execute = (packet, client) => {
        if (command.next === command.row && packet?.buffer[packet.offset] === 0) {
          rows!.add(packet.buffer, packet.offset, packet.end);
          return false;
        }
        rows?.flush();
        return driversExecute.call(command, packet, client);
      };
    });
    const finish = () => {
      isDone = true;
      this.#changed.notify();
    };
    result.then(finish, finish);
    try {
      while (!isDone || blocks.length > 0) {
        socket.resume();
        await this.#changed.until(() => isDone || blocks.length > 0);
        while (blocks.length > 0) yield blocks.shift()!;
      }
      const { affectedRows } = await result;
      return rows?.rows ?? affectedRows;
    } catch (error) {
      if (errorCode(error) !== "ER_UNSUPPORTED_PS" || parameters.length > 0) throw error;
      return yield* this.#runUnprepared(text);
    } finally {
      if (isDone) socket.resume();
      else await this.close();
    }
  }

  async close(): Promise<void> {
    const socket = this.#client.stream;
    // Without a goodbye the server counts the connection as aborted, and logs that.
    if (this.isOpen) this.#client.end(() => {});
    this.#lose(new Error("the connection is closed"));
    if (!socket.closed) await new Promise((resolve) => socket.once("close", resolve));
  }

  /** For the few administrative statements that cannot be prepared. */
  async *#runUnprepared(text: string): AsyncGenerator<RowBlock, number, void> {
    let names: string[] = [];
    const result = await this.#call<ResultSetHeader | (string | null)[][]>((done) =>
      this.#client.query({ sql: text, typeCast: (field) => field.string("utf8") }, (error, rows, fields) => {
        names = fields?.map(({ name }) => name) ?? [];
        done(error, rows);
      }),
    );
    if (!Array.isArray(result)) return result.affectedRows;
    yield blockOf(
      names.map((name) => ({ name, type: "text" })),
      result.flat(),
    );
    return result.length;
  }

  /** The driver itself writes without regard to the socket's room. */
  async *#paced(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      for (let at = 0; at < chunk.length; at += PACKET_BYTES) {
        await this.#changed.until(
          () => !this.isOpen || this.#client.stream.writableLength < 4 * PACKET_BYTES,
        );
        if (this.#loss) throw this.#loss;
        yield chunk.subarray(at, at + PACKET_BYTES);
      }
    }
  }

  async #call<Result>(start: (done: Callback) => void): Promise<Result> {
    let outcome: Parameters<Callback> | undefined;
    if (this.isOpen) {
      start((...settled) => {
        outcome ??= settled;
        const { fatal, errno = 0 } = (settled[0] ?? {}) as { fatal?: boolean; errno?: number };
        if (fatal || FATAL_ERRORS.has(errno)) this.#lose(settled[0]!);
        this.#changed.notify();
      });
    }
    await this.#changed.until(() => outcome !== undefined || !this.isOpen);
    const [error, result] = outcome ?? [this.#loss];
    if (error) throw error;
    return result as Result;
  }

  #lose(error: Error): void {
    this.#loss ??= error;
    this.#client.destroy();
    this.#client.stream.destroy();
    this.#changed.notify();
  }
}
