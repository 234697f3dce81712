import type { Socket } from "node:net";
import { describeError, type Batch, type SourceContext } from "@millrace/core";
import { LineReader, PARTIAL_HEADER, type Charset, type Lines } from "@millrace/lines";
import { peerOf, type SocketReader } from "@millrace/listener";
import { Replies } from "./replies.ts";

const LF = 0x0a;
/** The most UTF-8 bytes for one of Java's characters. */
const BYTES_PER_CHARACTER = 3;

export interface ConnectionSettings {
  readonly "max-line-length": number;
  readonly "ack-every-event": boolean;
  readonly encoding: Charset;
}

/** One client: its lines become events, and each is answered once it is accepted. */
export class Connection implements SocketReader {
  readonly #settings: ConnectionSettings;
  readonly #context: SourceContext;
  readonly #peer: string;
  readonly #reader: LineReader;
  readonly #decode: (chunk: Buffer) => Buffer;
  readonly #replies: Replies;
  #answered: Promise<void> = Promise.resolve();
  #isSkippingLine = false;
  #isCut = false;

  constructor(socket: Socket, settings: ConnectionSettings, context: SourceContext) {
    this.#settings = settings;
    this.#context = context;
    this.#peer = peerOf(socket);
    this.#reader = new LineReader({
      maxLineBytes: BYTES_PER_CHARACTER * settings["max-line-length"],
      keepCarriageReturn: true,
    });
    this.#decode = settings.encoding.createDecoder();
    this.#replies = new Replies(socket);
  }

  read(chunk: Buffer): void {
    this.#take(this.#reader.push(this.#decode(chunk)));
  }

  end(): void {
    this.#take(this.#reader.flush("line"));
    void this.#answered.then(() => this.#replies.end());
  }

  cut(): void {
    this.#isCut = true;
    this.#take(this.#reader.flush("piece"));
  }

  #take(lines: Lines | undefined): void {
    if (!lines) return;
    const { batch, nexts } = lines;
    const { bodies } = batch;
    const limit = this.#settings["max-line-length"];
    const isTooLong = (row: number) => bodies.sizeOf(row) >= limit && bodies.text(row)!.length >= limit;
    let from = 0;
    for (let row = 0; row < batch.length; row++) {
      if (!this.#isSkippingLine && !isTooLong(row)) continue;
      this.#emit(batch.slice(from, row));
      if (!this.#isSkippingLine) this.#refuse(limit);
      this.#isSkippingLine = bodies.data[nexts[row]! - 1] !== LF;
      from = row + 1;
    }
    const rest = batch.slice(from);
    this.#emit(this.#isCut ? rest : rest.withHeader(PARTIAL_HEADER, undefined));
  }

  #emit(batch: Batch): void {
    if (batch.length === 0) return;
    const { accepted } = this.#context.emit(batch);
    if (!this.#settings["ack-every-event"]) return;
    const reply = accepted.then(
      () => "OK\n",
      (error: unknown) => `FAILED: ${describeError(error)}\n`,
    );
    this.#answer(reply, batch.length);
  }

  #refuse(limit: number): void {
    const { log, count } = this.#context;
    log.warn(`refused a line from ${this.#peer} that is longer than max-line-length (${limit})`);
    count("EventReadFail");
    this.#answer(
      Promise.resolve(`FAILED: Event exceeds the maximum length (${limit} chars, including newline)\n`),
      1,
    );
  }

  #answer(reply: Promise<string>, count: number): void {
    this.#answered = this.#answered.then(async () => this.#replies.add(await reply, count));
  }
}
